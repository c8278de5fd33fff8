"""Training from scratch, fine-tuning on a user's own tasks, and cross-validation by app."""

import logging
import shutil
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path

import torch

from models.extractor import Extractor
from models.grounder.fit import grounder_fit
from models.grounder.grounder import GROUNDER_FILE, ground_with
from models.grounder.names import Names
from models.grounder.second_look import SecondLook
from models.grounder.verdict import Thresholds
from models.runtime.manifest import verify
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.config import CONFIG, Config, Grounding, Ranker
from models.training.export import restore
from models.training.grounding.corpus import Corpus, Planner, fold_of
from models.training.grounding.descriptions import described_cases
from models.training.grounding.evaluation import Figure, Marks, figures, mark_cases, mark_tasks
from models.training.grounding.examples import (
    EncodedExercise,
    Exercise,
    examples_of,
    real_exercises,
    stored_names,
    synthetic_exercises,
    without_targets,
)
from models.training.grounding.fitting import export_network, fit, in_torch, rankings
from models.training.grounding.network import GroundingNetwork
from models.training.grounding.second_look import comparisons_of, train_second_look
from models.training.grounding.vocabulary import LabelVocabulary
from models.training.provenance import record_fine_tuning
from models.training.rows import read_file

log = logging.getLogger(__name__)


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    """Train the ranker and the second look on the `train` rows. `out` holds the extractor and the name encoder."""
    torch.manual_seed(seed)
    corpus, own = Corpus.in_folder(data), config.grounder
    vocabulary = LabelVocabulary(corpus, corpus.training_screens())
    cases = [case for case in corpus.cases(planner(out)) if case.split == "train"]
    worded = [*real_exercises(cases), *_described(corpus, vocabulary, own, seed)]
    with stored_names(out, checkpoints) as names:
        examples = _examples(corpus, worded, vocabulary, names, own, seed)
    ranker = GroundingNetwork(own.members)
    fit(ranker, examples, names, own, seed, checkpoints)
    _export(ranker, examples, names, out)
    log.info("Training the second look")
    comparisons = comparisons_of(worded, rankings(ranker, examples[: len(worded)], names), seed)
    train_second_look(comparisons, out, own.second_look, seed, checkpoints / "second-look.pt")


def fine_tune(
    tasks: Path, screens: Path, out: Path, seed: int = 0, *, start: Path = SHIPPED_WEIGHTS, config: Config = CONFIG
) -> None:
    """Teach the network in `start` one's own tasks and screens, and write a grounder to `out`.

    The files are JSON lines, gzipped or not, in the forms of `tasks/recorded` and `screens/screens`.
    Rows whose `split` is given and is not `train` are left out.
    """
    torch.manual_seed(seed)
    corpus = Corpus({"tasks/recorded": read_file(tasks), "screens/screens": read_file(screens)})
    try:
        cases = [case for case in corpus.cases(lambda _: []) if case.split == "train"]
    except KeyError as error:
        raise ValueError(f"{tasks} must hold tasks, and {screens} all their screens. There is no {error}.") from None
    if not cases:
        raise ValueError(f"{tasks} has no step that touches the screen to learn from.")
    verify(start, "grounder", grounder_fit)
    names, network = Names(start, "cpu", capacity=10**7), GroundingNetwork(config.grounder.members)
    restore(network, start / GROUNDER_FILE)
    vocabulary, own = LabelVocabulary(corpus, corpus.training_screens()), config.fine_tuning.grounder
    examples = _examples(corpus, [*real_exercises(cases)], vocabulary, names, own, seed)
    fit(network, examples, names, own, seed)
    if out.resolve() != start.resolve():
        shutil.copytree(start, out, dirs_exist_ok=True)
    _export(network, examples, names, out)
    record_fine_tuning(out, "grounder", seed, own, TASKS=tasks, SCREENS=screens)


def cross_validate(
    data: Path,
    folder: Path,
    seed: int,
    *,
    checkpoints: Path,
    thresholds: Sequence[Thresholds] = (Thresholds(),),
    folds: int = 3,
    config: Config = CONFIG,
) -> dict[Thresholds, dict[str, dict[str, Figure]]]:
    """Score every `train` and `dev` row with a ranker that never saw its app. The other networks are `folder`'s."""
    torch.manual_seed(seed)
    corpus, plan, own = Corpus.in_folder(data), planner(folder), config.grounder
    cases = corpus.cases(plan)
    marks: dict[Thresholds, Marks] = {setting: {} for setting in thresholds}
    vocabulary, second_look = LabelVocabulary(corpus, corpus.training_screens()), SecondLook(folder, "cpu")
    worded = [*real_exercises(cases), *_described(corpus, vocabulary, own, seed)]
    with stored_names(folder, checkpoints) as names:
        examples = _examples(corpus, worded, vocabulary, names, own, seed)
    for fold in range(folds):
        network = GroundingNetwork(own.members)
        fit(network, [e for e in examples if fold_of(e.group, folds) != fold], names, own, seed)
        tasks = [task for task in corpus.rows("tasks/recorded") if fold_of(corpus.task_group(task), folds) == fold]
        for setting in thresholds:
            ground = cache(partial(ground_with, in_torch(network, names, second_look), names.vectors, setting))
            mark_tasks(corpus, tasks, plan, ground, marks[setting])
            mark_cases((case for case in cases if fold_of(case.group, folds) == fold), ground, marks[setting])
    return {setting: figures(marked) for setting, marked in marks.items()}


def planner(folder: Path) -> Planner:
    return cache(Extractor(folder, "cpu").extract)


def _described(corpus: Corpus, vocabulary: LabelVocabulary, config: Grounding, seed: int) -> list[Exercise]:
    cases = (case for case in described_cases(corpus, vocabulary, seed) if case.split == "train")
    exercises = list(real_exercises(list(islice(cases, config.described))))
    return [*exercises, *without_targets([one for one in exercises if one.set != "reworded"], seed)]


def _examples(
    corpus: Corpus, worded: list[Exercise], vocabulary: LabelVocabulary, names: Names, config: Ranker, seed: int
) -> list[EncodedExercise]:
    """Those of `worded` come first."""
    made = list(synthetic_exercises(corpus, corpus.training_screens(), vocabulary, config.commands_per_screen, seed))
    log.info("Computing the features of %d written and %d synthesised commands", len(worded), len(made))
    return examples_of(worded + made, names)


def _export(network: GroundingNetwork, examples: list[EncodedExercise], names: Names, out: Path) -> None:
    export_network(network, max(examples, key=lambda example: len(example.cells)), names, out / GROUNDER_FILE)
