"""A recorded action as a person would tell it, and whether a step comes to the same."""

from dataclasses import dataclass

from emulator.action import TaskOp
from emulator.screen import Screen
from models.english.instructions import PLAIN_KEYS, app_name
from models.grounder.grounder import Grounder
from models.grounder.grounding import Candidate
from models.records.tasks import PIXELHELP, RecordedAction, Task
from models.screen.objects import objects_of
from models.screen.pages import is_launcher
from models.step import Kind, Step, words
from models.wording import fold, wording

_KINDS: dict[TaskOp, tuple[Kind, ...]] = {
    "CLICK": ("tap", "on", "off", "toggle"),
    "LONG_CLICK": ("hold",),
    "TEXT": ("type",),
    "KEY": ("key",),
    "SWIPE": ("swipe", "find"),
    "LAUNCH": ("open",),
}


@dataclass(frozen=True, slots=True)
class Agreement:
    exact: bool
    row: bool
    sure: bool = True
    """A run would have acted without asking."""
    fault: str = ""


@dataclass(frozen=True, slots=True)
class Recorded:
    task: Task
    action: RecordedAction
    screen: Screen

    @classmethod
    def of(cls, task: Task, action: RecordedAction) -> "Recorded":
        return cls(task, action, task.screen_of(action))

    @property
    def label(self) -> str:
        """That of the row which was touched; else the key or the package."""
        action, things = self.action, objects_of(self.screen)
        if not action.box:
            return action.key or action.text or action.direction or ""
        holders = [thing for thing in things if thing.bounds == action.box]
        if action.node is not None:
            node = self.screen.nodes[action.node]
            holders = [thing for thing in things if thing.node.holds(node) or thing.switch is node] or holders
        inside = [thing for thing in things if action.box.encloses(thing.bounds)]
        return max(holders, key=lambda thing: thing.node.depth).label if holders else inside[0].label if inside else ""

    def is_named(self, label: str) -> bool:
        return wording(label).key == wording(self.label).key

    def opens(self, step: Step) -> bool:
        """Whether this is the `open` step's action. A recording that starts inside its app has none."""
        if self.action.op == "LAUNCH" or self.task.source == PIXELHELP:
            return self.action.op in ("LAUNCH", "CLICK")
        return self.action.op == "CLICK" and is_launcher(self.screen) and self.is_named(app_name(words(step.target)))

    def match(self, step: Step, grounder: Grounder) -> Agreement:
        """The step on the recorded screen."""
        action = self.action
        if step.kind not in _KINDS[action.op] and not (step.kind == "open" and self.opens(step)):
            return _miss(f"The recording has a {action.op}, and the text was read as {step.kind}.")
        if action.op == "TEXT" and action.text not in (None, words(step.argument)):
            return _miss(f'The recording types "{action.text}", and the text was read as "{words(step.argument)}".')
        keys = PLAIN_KEYS.findall(fold(words(step.target)))
        if action.op == "KEY" and keys and action.key and fold(action.key) not in keys:
            return _miss(f"The recording presses {action.key}, and the text was read as {keys[0]}.")
        if not action.box or action.op in ("KEY", "LAUNCH") or (action.op == "SWIPE" and step.kind == "swipe"):
            return Agreement(exact=True, row=True)
        grounding = grounder.ground(step, self.screen)
        if not grounding.candidates:
            return _miss(f'The recording touches "{self.label}", and nothing on the screen fits the step.')
        best = grounding.candidates[0]
        if not action.box.holds(best.point):
            return _miss(
                f'The recording touches "{self.label}", and "{words(step.target)}" found "{best.object.label}".'
            )
        exact = self._is_exactly(best)
        fault = "" if exact else f'The touch is on the recorded row, "{self.label}", but on another of its views.'
        return Agreement(exact, row=True, sure=grounding.status == "found", fault=fault)

    def _is_exactly(self, candidate: Candidate) -> bool:
        """The chosen view is the switch, if the touch is on one; else the object, or the view that names it."""
        thing = candidate.object
        if self.action.node is None:
            return thing.bounds == self.action.box
        node = self.screen.nodes[self.action.node]
        if thing.switch and thing.switch.clickable and thing.switch.bounds.holds(candidate.point):
            return node is thing.switch
        return node is thing.node or (thing.node.holds(node) and thing.label in (node.text.strip(), node.description))


def _miss(fault: str) -> Agreement:
    return Agreement(exact=False, row=False, sure=False, fault=fault)
