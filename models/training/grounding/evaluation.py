"""The grounder's measures, in process, with intervals that treat each app as one draw."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from emulator.geometry import Box
from emulator.screen import Screen
from models.grounder.grounding import Grounding
from models.step import Step, words
from models.training.grounding.corpus import Case, Corpus, Planner
from models.training.rows import Row

Ground = Callable[[Step, Screen], Grounding]
Marks = dict[tuple[str, str], list[tuple[str, float]]]
"""For each set and measure, the group and the mark of each row."""

KINDS_OF_OP = {"CLICK": ("tap", "on", "off", "toggle"), "LONG_CLICK": ("hold",), "TEXT": ("type",), "KEY": ("key",)}


@dataclass(frozen=True, slots=True)
class Figure:
    """A percentage of `count` rows, with its 95% interval."""

    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"


def is_hit(grounding: Grounding, box: Box | None) -> bool:
    return bool(box and grounding.candidates and box.holds(grounding.candidates[0].point))


def mark_cases(cases: Iterable[Case], ground: Ground, marks: Marks) -> None:
    for case in cases:
        grounding = ground(case.step, case.screen)
        found, hit = grounding.status == "found", is_hit(grounding, case.box)
        hit = hit or any(one.object.node.number in case.nodes for one in grounding.candidates[:1])
        if case.box:
            results = {"best": hit, "right": found and hit, "wrong": found and not hit}
        else:
            results = {"wrong_absent": found, "said_absent": grounding.status == "absent"}
        for measure, mark in results.items():
            marks.setdefault((case.set, measure), []).append((case.group, mark))


def mark_tasks(corpus: Corpus, tasks: Iterable[Row], plan: Planner, ground: Ground, marks: Marks) -> None:
    """From raw text to touches, each step on its recorded screen."""
    for task in tasks:
        steps = plan(task["text"])
        steps = steps[1:] if steps and steps[0].kind == "open" else steps
        actions = [action for action in task["actions"] if action["op"] != "SWIPE"]
        results = [_does(step, action, corpus, ground) for step, action in zip(steps, actions, strict=False)]
        complete, partial = match_of([hit for hit, _ in results], len(steps), len(actions))
        unasked = complete and all(found for _, found in results)
        for measure, mark in {"complete": complete, "partial": partial, "unasked": unasked}.items():
            marks.setdefault(("tasks", measure), []).append((corpus.task_group(task), mark))


def match_of(hits: list[bool], steps: int, actions: int) -> tuple[bool, float]:
    """The paper's complete and partial match."""
    return steps == actions and all(hits), [*hits, False].index(False) / actions


def _does(step: Step, action: Row, corpus: Corpus, ground: Ground) -> tuple[bool, bool]:
    """Whether the step makes the recorded action, and whether without asking."""
    if step.kind not in KINDS_OF_OP[action["op"]] or (
        action["op"] == "TEXT" and words(step.argument) != action["text"]
    ):
        return False, False
    if action["op"] == "KEY":
        return True, True
    grounding = ground(step, corpus.screen(action["screen"]))
    return is_hit(grounding, Box(*action["box"])), grounding.status == "found"


def figures(marks: Marks) -> dict[str, dict[str, Figure]]:
    table: dict[str, dict[str, Figure]] = defaultdict(dict)
    for (name, measure), marked in marks.items():
        table[name][measure] = _figure(marked)
    return dict(table)


def differences(ours: Marks, theirs: Marks) -> Marks:
    """Row by row, for two grounders that were marked on the same rows in the same order."""
    return {
        key: [(group, mark - other) for (group, mark), (_, other) in zip(marked, theirs[key], strict=True)]
        for key, marked in ours.items()
    }


def _figure(marked: Sequence[tuple[str, float]]) -> Figure:
    _, groups = np.unique([group for group, _ in marked], return_inverse=True)
    sums, counts = np.bincount(groups, [mark for _, mark in marked]), np.bincount(groups)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(100 * sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return Figure(float(100 * sums.sum() / counts.sum()), float(low), float(high), len(marked))


def evaluate(corpus: Corpus, plan: Planner, ground: Ground, split: str = "dev") -> dict[str, dict[str, Figure]]:
    marks: Marks = {}
    mark_tasks(corpus, (task for task in corpus.rows("tasks/recorded") if task["split"] == split), plan, ground, marks)
    mark_cases((case for case in corpus.cases(plan) if case.split == split), ground, marks)
    return figures(marks)
