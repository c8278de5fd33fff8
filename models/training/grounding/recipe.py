"""Training from scratch, fine-tuning on a user's own tasks, and cross-validation by app."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path

import torch

from models.extractor import EXTRACTOR_FILE, Extractor
from models.grounder.grounder import GROUNDER_FILE, ground_with
from models.grounder.names import NAMES_FILE, Names
from models.grounder.second_look import SECOND_LOOK_FILE, SecondLook
from models.grounder.verdict import Thresholds
from models.risk.judge import GUARD_FILES
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import TABLE_FILE, TOKENIZER_FILE, load_tokens
from models.training.encoder import pretrained_encoder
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
from models.training.grounding.naming import export_names, tune_names
from models.training.grounding.network import MEMBERS, GroundingNetwork, NameEncoder
from models.training.grounding.second_look import comparisons_of, train_second_look
from models.training.grounding.vocabulary import LabelVocabulary
from models.training.rows import Row, read_file

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Effort:
    name_epochs: int = 3
    """With 0, the name encoder that is there already is kept."""
    commands_per_screen: int = 24
    epochs: int = 3
    rate: float = 2e-3
    members: int = MEMBERS
    """Fine-tuning needs as many as the network that it starts from has."""
    described: int | None = None
    """How many of the written descriptions to learn from, if not from all."""
    second_look_epochs: int = 2
    """With 0, the second look that is there already is kept."""


FULL = Effort()
FINE_TUNING = Effort(name_epochs=0, commands_per_screen=12, epochs=12, rate=1e-3)


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, effort: Effort = FULL) -> None:
    """Train the name encoder, the ranker and the second look on the `train` rows of `data`, and write them to `out`."""
    torch.manual_seed(seed)
    _supply(out, SHIPPED_WEIGHTS, TOKENIZER_FILE, TABLE_FILE, *GUARD_FILES)
    corpus = Corpus.in_folder(data)
    screens = _training_screens(corpus)
    vocabulary = LabelVocabulary(corpus, screens)
    if effort.name_epochs:
        log.info("Tuning the name encoder")
        encoder = NameEncoder(pretrained_encoder())
        export_names(tune_names(encoder, load_tokens(out), vocabulary, effort.name_epochs, seed), out / NAMES_FILE)
    _supply(out, SHIPPED_WEIGHTS, NAMES_FILE)
    cases = [case for case in corpus.cases(_planner(out)) if case.split == "train"]
    worded = [*real_exercises(cases), *_described(corpus, vocabulary, effort, seed)]
    with stored_names(out, checkpoints) as names:
        examples = _examples(corpus, worded, screens, vocabulary, names, effort, seed)
    ranker = GroundingNetwork(effort.members)
    _fit_and_export(ranker, examples, names, effort, seed, out)
    if effort.second_look_epochs:
        log.info("Training the second look")
        comparisons = comparisons_of(worded, rankings(ranker, examples[: len(worded)], names), seed)
        train_second_look(comparisons, out, effort.second_look_epochs, seed)
    _supply(out, SHIPPED_WEIGHTS, SECOND_LOOK_FILE)


def fine_tune(
    tasks: Path, screens: Path, out: Path, seed: int = 0, *, start: Path = SHIPPED_WEIGHTS, effort: Effort = FINE_TUNING
) -> None:
    """Teach the network in `start` one's own tasks and screens, and write a grounder to `out`.

    The files are JSON lines, gzipped or not, in the forms of `tasks/recorded` and `screens/screens`.
    Rows whose `split` is given and is not `train` are left out.
    """
    torch.manual_seed(seed)
    corpus = Corpus({"tasks/recorded": read_file(tasks), "screens/screens": read_file(screens)})
    cases = [case for case in corpus.cases(lambda _: []) if case.split == "train"]
    if not cases:
        raise ValueError(f"{tasks} has no step that touches the screen to learn from.")
    shown = _training_screens(corpus)
    names, network = Names(start, "cpu", capacity=10**7), GroundingNetwork(effort.members)
    restore(network, start / GROUNDER_FILE)
    examples = _examples(corpus, [*real_exercises(cases)], shown, LabelVocabulary(corpus, shown), names, effort, seed)
    if out.resolve() != start.resolve():
        shutil.copytree(start, out, dirs_exist_ok=True)
    _fit_and_export(network, examples, names, effort, seed, out)


def cross_validate(
    data: Path,
    folder: Path,
    seed: int,
    *,
    checkpoints: Path,
    thresholds: Sequence[Thresholds] = (Thresholds(),),
    folds: int = 3,
    effort: Effort = FULL,
) -> dict[Thresholds, dict[str, dict[str, Figure]]]:
    """Score every `train` and `dev` row with a ranker that never saw its app. The other networks are `folder`'s."""
    torch.manual_seed(seed)
    corpus, plan = Corpus.in_folder(data), _planner(folder)
    screens, cases = _training_screens(corpus), corpus.cases(plan)
    marks: dict[Thresholds, Marks] = {setting: {} for setting in thresholds}
    vocabulary, second_look = LabelVocabulary(corpus, screens), SecondLook(folder, "cpu")
    worded = [*real_exercises(cases), *_described(corpus, vocabulary, effort, seed)]
    with stored_names(folder, checkpoints) as names:
        examples = _examples(corpus, worded, screens, vocabulary, names, effort, seed)
    for fold in range(folds):
        network = GroundingNetwork(effort.members)
        fit(network, [e for e in examples if fold_of(e.group, folds) != fold], names, effort.epochs, seed, effort.rate)
        tasks = [task for task in corpus.rows("tasks/recorded") if fold_of(corpus.task_group(task), folds) == fold]
        for setting in thresholds:
            ground = cache(partial(ground_with, in_torch(network, names, second_look), names.vectors, setting))
            mark_tasks(corpus, tasks, plan, ground, marks[setting])
            mark_cases((case for case in cases if fold_of(case.group, folds) == fold), ground, marks[setting])
    return {setting: figures(marked) for setting, marked in marks.items()}


def _supply(folder: Path, source: Path, *files: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in files:
        if not (folder / name).exists():
            shutil.copyfile(source / name, folder / name)


def _training_screens(corpus: Corpus) -> list[Row]:
    return [row for row in corpus.rows("screens/screens") if row.get("split", "train") == "train"]


def _planner(folder: Path) -> Planner:
    """The extractor that will be served beside this grounder: the folder's own, or else the shipped one."""
    return cache(Extractor(folder if (folder / EXTRACTOR_FILE).exists() else SHIPPED_WEIGHTS, "cpu").extract)


def _described(corpus: Corpus, vocabulary: LabelVocabulary, effort: Effort, seed: int) -> list[Exercise]:
    cases = (case for case in described_cases(corpus, vocabulary, seed) if case.split == "train")
    exercises = list(real_exercises(list(islice(cases, effort.described))))
    return [*exercises, *without_targets([one for one in exercises if one.set != "reworded"], seed)]


def _examples(
    corpus: Corpus,
    worded: list[Exercise],
    screens: list[Row],
    vocabulary: LabelVocabulary,
    names: Names,
    effort: Effort,
    seed: int,
) -> list[EncodedExercise]:
    """Those of `worded` come first."""
    made = list(synthetic_exercises(corpus, screens, vocabulary, effort.commands_per_screen, seed))
    log.info("Computing the features of %d written and %d synthesised commands", len(worded), len(made))
    return examples_of(worded + made, names)


def _fit_and_export(
    network: GroundingNetwork, examples: list[EncodedExercise], names: Names, effort: Effort, seed: int, out: Path
) -> None:
    fit(network, examples, names, effort.epochs, seed, effort.rate)
    export_network(network, max(examples, key=lambda example: len(example.cells)), names, out / GROUNDER_FILE)
