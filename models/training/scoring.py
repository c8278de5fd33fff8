"""Each stage's figures: percentages for its files as they are served, on rows that it has not learnt from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np

from models.extractor import Extractor
from models.grounder.grounder import Grounder
from models.grounder.names import Names
from models.icons.recognition import Recognizer
from models.languages.encoder import load_encoder
from models.policy.policy import MODULES, START, Policy
from models.records.tasks import Task
from models.risk import RISKS
from models.risk.judge import RiskJudge
from models.risk.language import Strangeness
from models.runtime.sessions import Graph
from models.runtime.tokens import load_tokens
from models.training import extraction, grounding
from models.training.extraction.evaluation import Figures, percent
from models.training.grounding.corpus import Corpus, labelled_step
from models.training.grounding.naming import is_unseen
from models.training.grounding.recipe import planner
from models.training.icons.samples import described_crops
from models.training.modular.recipe import recorded_tasks
from models.training.modular.trajectories import NO_OBJECT, Trajectory, trajectory_of
from models.training.multilingual.catalogues import LANGUAGES
from models.training.multilingual.judging import is_label
from models.training.risk.examples import examples_of
from models.training.risk.language import draw_texts
from models.training.risk.sources import gather
from models.training.rows import read_rows
from models.wording import wording

_IN_A_LIST, _TEXTS = 8, 4000


def _percentages(marks: Mapping[str, Sequence[bool]]) -> Figures:
    return {name: percent(marked) for name, marked in marks.items() if marked}


def extractor(data: Path, folder: Path) -> Figures:
    table = extraction.evaluate(Extractor(folder, "cpu").extract, data)
    return {f"{name} {measure}": figure for name, row in table.items() for measure, figure in row.items()}


def grounder(data: Path, folder: Path) -> Figures:
    table = grounding.evaluate(Corpus.in_folder(data), planner(folder), Grounder(folder, "cpu").ground)
    return {f"{name} {measure}": round(one.value, 1) for name, row in table.items() for measure, one in row.items()}


def names(data: Path, folder: Path) -> Figures:
    encoder, nearer = Names(folder, "cpu"), []
    for row in Corpus.in_folder(data).rows("screens/wordings"):
        if is_unseen(row["label"]):
            label, same, different = (
                encoder.vectors([wording(text).plain for text in texts])
                for texts in ([row["label"]], row["same"], row["different"])
            )
            nearer += (same @ label.T > label @ different.T).ravel().tolist()
    return _percentages({"wording nearer than look-alike": nearer})


def multilingual(data: Path, folder: Path) -> Figures:
    encoder, random, first = load_encoder(folder, "cpu"), Random(0), []
    rows = [row["text"] for row in read_rows(data, "android/strings", "dev") if is_label(row["text"]["en"])]
    for language in LANGUAGES:
        pairs = list({texts["en"]: texts[language] for texts in rows if language in texts}.items())
        random.shuffle(pairs)
        for start in range(0, len(pairs) - _IN_A_LIST + 1, _IN_A_LIST):
            english, labels = map(encoder.vectors, zip(*pairs[start : start + _IN_A_LIST], strict=True))
            first += ((english @ labels.T).argmax(axis=1) == np.arange(_IN_A_LIST)).tolist()
    return _percentages({"right label first of eight": first})


def risk(data: Path, folder: Path) -> Figures:
    corpus, judge, strangeness = gather(data, "dev"), RiskJudge(folder, "cpu"), Strangeness(folder)
    examples, marks = [one for one in examples_of(corpus, 0) if "label" in one.classes], defaultdict(list)
    for example in Random(0).sample(examples, min(len(examples), _TEXTS)):
        is_risky, asked = example.classes["label"] in RISKS, bool(judge.risk(example.text, "label"))
        marks["risky labels caught" if is_risky else "harmless labels let through"].append(asked == is_risky)
    for text, foreign in draw_texts(corpus, _TEXTS, Random(0)):
        told = (strangeness.chance(text) > 0.5) == foreign
        marks["unknown languages told" if foreign else "known languages told"].append(told)
    return _percentages(marks)


def icons(data: Path, folder: Path) -> Figures:
    described = list(described_crops(data, "dev", set()))
    chances = Recognizer(folder, "cpu").chances([crop for crop, _ in described])
    right = [one.argmax() in labels for one, (_, labels) in zip(chances, described, strict=True)]
    return _percentages({"icon as its app describes it": right})


def policies(data: Path, folder: Path) -> Figures:
    """On the recorded tasks, each decision after the person's earlier actions."""
    modular, tokens = Policy("modular", folder, "cpu"), load_tokens(folder)
    tasks = list(map(Task.model_validate, recorded_tasks(Corpus.in_folder(data), "dev")))
    trajectories, marks = [trajectory_of(task, modular.observer, tokens) for task in tasks], defaultdict(list)
    for task in tasks:
        steps = [labelled_step(task.text, step.model_dump()) for step in task.steps]
        for step, subgoal in zip(steps, modular.subgoals(task.text, steps), strict=True):
            marks["controller's module right"].append(MODULES[subgoal.module] == step.kind)
    for name in ("monolithic", "modular"):
        graph = Graph(folder / f"{name}.onnx", "cpu")
        for trajectory in trajectories:
            marks[f"{name} decisions right"] += _decisions_right(graph, trajectory, has_modules=name == "modular")
    return _percentages(marks)


def _decisions_right(graph: Graph, trajectory: Trajectory, *, has_modules: bool) -> Iterator[bool]:
    memory, vectors = START.memory, trajectory.vectors.numpy()[None]
    for current, rows, labels in zip(trajectory.current, trajectory.observations, trajectory.labels, strict=True):
        module, last, operation, row = labels.numpy()[:, None]
        seen = {"current": current.numpy()[None], "rows": rows.numpy()[None]}
        operations, pointer, memory = graph(
            vectors=vectors, module=module * has_modules, last=last, memory=memory, **seen
        )
        yield operations.argmax() == operation[0] and row[0] in (NO_OBJECT, pointer.argmax())
