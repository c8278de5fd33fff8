"""Types a code that has a box for each character, and reads the boxes back."""

import re

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.sweep import LOAD_TIME
from agent.steps.moves import ON_THE_WAY, Move, Moves, Result, attempt, changes_by
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node
from models.controls.boxes import code_boxes
from models.english.controls.settings import CODE
from models.screen.pages import app_objects, dialog, focused_field
from models.step import words

LABEL = "the code"
_PATIENCE = 0.5


def means_boxes(view: View) -> bool:
    """Whether the step's field is a line of boxes, and not one of them nor another field."""
    boxes, step = code_boxes(view.screen), view.step
    if not boxes or (not step.needs_input and 0 < len(words(step.argument)) < len(boxes)):
        return False
    if not step.target:
        return (focused_field(view.screen) or boxes[0]) in boxes
    best = view.ground().candidates[0].object if view.may_see(step) and view.ground().candidates else None
    if best and best.role == "field" and best.node not in boxes:
        return False
    return bool(CODE.search(view.target) or (best and best.node in boxes))


def fill_boxes(view: View, text: str) -> Moves[None]:
    """Box by box, which suits those that spread a longer text too. A card's number goes in by groups."""
    parts = _parts(text, len(code_boxes(view.screen)))
    for place, part in enumerate(parts):
        result = yield from attempt(_fill, view, place, part)
    deadline = view.now + LOAD_TIME
    while not _holds(view, parts, result):
        if not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.TEXT_MISMATCH, label=LABEL))


def _parts(text: str, count: int) -> list[str]:
    """As the text groups it, if it has a group for each box, or else in equal parts."""
    groups = re.findall(r"[^\s.:/-]+", text)
    if groups and len(groups) == count:
        return groups
    code = "".join(groups)
    if not count or not code or len(code) % count:
        raise StopError(Reason(Cause.TEXT_MISMATCH, label=LABEL))
    size = len(code) // count
    return [code[start : start + size] for start in range(0, len(code), size)]


def _fill(view: View, place: int, part: str) -> Moves[Result]:
    if not _box(view, place).focused:
        yield _move(view, place, None)
    if not _box(view, place).focused:
        raise StopError(Reason(Cause.NO_FOCUS, label=LABEL))
    return (yield _move(view, place, part))


def _move(view: View, place: int, text: str | None) -> Move:
    box = _box(view, place)
    thing = next((one for one in app_objects(view.screen) if one.node is box), None)
    if not thing or not (text or thing.point):
        raise StopError(Reason(Cause.COVERED, label=LABEL))
    action = Action("TEXT", box.bounds.centre, text=text) if text else Action("CLICK", thing.point)
    return Move(action, LABEL, thing, does=view.step if text else ON_THE_WAY, checked=True, patience=_PATIENCE)


def _box(view: View, place: int) -> Node:
    boxes = code_boxes(view.screen)
    if place >= len(boxes):
        raise StopError(Reason(Cause.TEXT_MISMATCH, label=LABEL))
    return boxes[place]


def _holds(view: View, parts: list[str], last: Result) -> bool:
    if not (boxes := code_boxes(view.screen)):
        # A full code may send itself.
        return last.changed and not dialog(view.screen)
    held = ["*" * len(box.content) if box.password else box.content.casefold() for box in boxes]
    return held == ["*" * len(part) if boxes[0].password else part.casefold() for part in parts]
