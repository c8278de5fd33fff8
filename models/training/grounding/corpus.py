"""The screens and the real examples of a data folder."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lxml import etree

from emulator.geometry import Box
from emulator.screen import Screen
from models.step import Span, Step, step_to_ground, words
from models.training.rows import Row, read_file

Planner = Callable[[str], list[Step]]

SETS = (
    *("screens/screens", "screens/icons", "screens/wordings", "tasks/recorded", "tasks/help", "tasks/single"),
    *("howto/steps", "android/settings"),
)


@dataclass(frozen=True, slots=True)
class Case:
    """A step on a real screen."""

    set: str
    split: str
    group: str
    """Cases of one group, most often an app, stay together in cross-validation."""
    step: Step
    screen: Screen
    box: Box | None
    """Where a touch is right, or None if the target is not there."""
    nodes: frozenset[int] = frozenset()
    """The numbers of the right objects' nodes, where those are known. A box may hold other objects too."""


def fold_of(group: str, folds: int) -> int:
    return zlib.crc32(group.encode()) % folds


def labelled_step(text: str, step: Row) -> Step:
    spans = {
        name: Span(text[slice(*step[name])], *step[name]) if step.get(name) else None
        for name in ("verb", "target", "argument", "context")
    }
    return Step(step["kind"], **spans)  # type: ignore[arg-type]


def touches(task: Row) -> Iterator[Row]:
    return (action for action in task["actions"] if action["op"] not in ("SWIPE", "KEY", "LAUNCH"))


def without_target(case: Case) -> Case | None:
    """The case with its object cut out of the screen. None unless that takes the target's very name off it."""
    if case.box is None or case.step.target is None or case.step.kind == "type":
        return None
    name, nodes = words(case.step.target).casefold(), case.screen.nodes
    named = [node for node in nodes if name in (text.casefold() for text in (node.text, node.description, node.hint))]
    cut = [node for node in nodes if case.box.encloses(node.bounds)]
    if not named or not all(any(gone.holds(node) for gone in cut) for node in named):
        return None
    root = etree.fromstring(case.screen.xml.encode())
    elements = list(root.iter("node"))
    for node in cut:
        parent = elements[node.number].getparent()
        assert parent is not None
        parent.remove(elements[node.number])
    return replace(case, screen=Screen(etree.tostring(root, encoding="unicode")), box=None, nodes=frozenset())


class Corpus:
    """Rows in the formats of the data folder, by the names of its files. A set that is not given is empty."""

    def __init__(self, sets: dict[str, list[Row]]) -> None:
        self._sets = sets
        self._parsed: dict[str, Screen] = {}

    @classmethod
    def in_folder(cls, data: Path) -> "Corpus":
        """Reads `screens/screens.jsonl.gz`, and any `screens/screens-*.jsonl.gz` too; the same for the other sets."""
        paths = {name: sorted(data.glob(f"{name}*.jsonl.gz")) for name in SETS}
        if not paths["screens/screens"]:
            raise FileNotFoundError(f"{data} has no screens/screens.jsonl.gz.")
        return cls({name: [row for path in found for row in read_file(path)] for name, found in paths.items()})

    def rows(self, name: str) -> list[Row]:
        return self._sets.get(name, [])

    def training_screens(self) -> list[Row]:
        return [row for row in self.rows("screens/screens") if row.get("split", "train") == "train"]

    @cached_property
    def _xml(self) -> dict[str, str]:
        return {row["id"]: row["xml"] for row in self.rows("screens/screens")}

    def screen(self, screen_id: str) -> Screen:
        if screen_id not in self._parsed:
            self._parsed[screen_id] = Screen(self._xml[screen_id])
        return self._parsed[screen_id]

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each screen's app, or the screen itself where that is not known."""
        packages = ((row["id"], row.get("package", "unknown")) for row in self.rows("screens/screens"))
        return {screen: screen if package == "unknown" else package for screen, package in packages}

    def task_group(self, task: Row) -> str:
        return str(task.get("package") or self.groups[task["actions"][0]["screen"]])

    def cases(self, plan: Planner) -> list[Case]:
        """Every labelled step. `plan` finds the step of a one-step text that has none."""
        cases: list[Case] = []
        for task in self.rows("tasks/recorded"):
            cases += self._cases("task_steps", task, self.task_group(task), touches(task))
        for text in self.rows("tasks/help"):
            cases += self._cases("help_steps", text, text["id"], text["places"])
        for row in self.rows("tasks/single"):
            steps = [labelled_step(row["text"], step) for step in row.get("steps", ())] or plan(row["text"])
            name = "intents" if row["source"] == "sphinx" else row["source"]
            screen, step = row["screen"], step_to_ground(row["text"], steps)
            cases.append(Case(name, row["split"], self.groups[screen], step, self.screen(screen), Box(*row["box"])))
        return cases

    def _cases(self, name: str, row: Row, group: str, places: Iterable[Row]) -> Iterator[Case]:
        for place in places:
            step = labelled_step(row["text"], row["steps"][place["step"]])
            box = Box(*place["box"]) if place["box"] else None
            case = Case(name, row.get("split", "train"), group, step, self.screen(place["screen"]), box)
            yield case
            if cut := without_target(case):
                yield cut
