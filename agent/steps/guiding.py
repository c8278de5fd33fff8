"""Guide mode: the run says what to touch and where, and watches until the person has done it."""

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.speech import quoted
from agent.steps.active import ActiveStep
from agent.steps.evidence import astray
from agent.steps.moves import (
    NOTHING,
    OVERTAKEN,
    Move,
    Result,
)
from agent.steps.settle import agree
from emulator.screen import Screen
from models.english.numbers import ORDINAL_WORDS
from models.screen.layers import visibility_of
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import app_objects, dialog, focused_field, shows_package, title

SCROLL_TIME = 15.0
"""A list that does not move in this time is taken to be at its end."""

_ROLES = {"checkbox": "a check box", "radio": "a radio button", "field": "a text field", "icon": "an icon"}
_ROLES |= {"image": "an image", "text": "a label"}


def guide(step: ActiveStep, move: Move) -> Result:
    control, view = step.run.control, step.view
    action, before, looked = move.action, view.screen, view.looks
    # The first half of a double tap is not announced.
    if move.patience is None or _is_done(move, before):
        return NOTHING
    control.recorder.guide(directions(move, before), move, before)
    scrolling = action.op == "SWIPE" and move.checked
    deadline = view.now + (SCROLL_TIME if scrolling else control.question_timeout)
    warned = ""
    while step.watch(deadline):
        if warned and (agree(looked, view.looks) or _is_as_it_was(move.object, before, view.screen)):
            return OVERTAKEN
        if agree(looked, view.looks) or (action.op in ("TEXT", "LAUNCH") and not _is_done(move, view.screen)):
            continue
        if not (scrolling or _is_done(move, view.screen)) and (warning := astray(view, move, before)):
            if warning != warned:
                control.recorder.guide(warning, move, view.screen)
            warned = warning
            continue
        if action.op in ("CLICK", "LONG_CLICK") and move.object and _only_scrolled(move.object, before, view.screen):
            return OVERTAKEN
        return Result("changed")
    if scrolling:
        return NOTHING
    raise StopError(Reason(Cause.GUIDE_EXPIRED))


def directions(move: Move, screen: Screen) -> str:
    action = move.action
    if action.op == "TEXT":
        return f"Type {quoted(action.text or '', 1000)}."
    place = whereabouts(move.object, screen) if move.object else None
    what = ", ".join(filter(None, [move.label and quoted(move.label), place]))
    if action.op == "SWIPE" and action.point and action.end:
        dx, dy = action.end.x - action.point.x, action.end.y - action.point.y
        finger, content = {
            (True, True): ("right", "left"),
            (True, False): ("left", "right"),
            (False, True): ("down", "up"),
            (False, False): ("up", "down"),
        }[abs(dx) > abs(dy), dx + dy > 0]
        return f"Swipe {finger}{f' on {what}' if move.object else ''}." if action.fling else f"Scroll {content}."
    return {
        "CLICK": f"Tap {what}.",
        "LONG_CLICK": f"Touch and hold {what}.",
        "KEY": f"Press the {action.text} key.",
        "LAUNCH": f"Open {what}.",
    }[action.op]


def whereabouts(thing: ScreenObject, screen: Screen) -> str:
    """Such as "a switch, second in the list", or "an icon, at the top right"."""
    role = _ROLES.get(thing.role, f"a {thing.role}")
    if holder := visibility_of(screen).list_around(thing.node):
        above = [
            one
            for one in objects_of(screen)
            if one.touchable and holder.holds(one.node) and one.node.number < thing.node.number
        ]
        place = ORDINAL_WORDS[len(above)] if len(above) < len(ORDINAL_WORDS) else f"number {len(above) + 1}"
        return f"{role}, {place} in the list"
    (x, y), display = thing.bounds.centre, screen.bounds
    row = ("top", "middle", "bottom")[min(3 * y // display.height, 2)]
    column = (" left", "", " right")[min(3 * x // display.width, 2)]
    return f"{role}, {'in' if row == 'middle' else 'at'} the {row}{column}"


def _is_done(move: Move, screen: Screen) -> bool:
    action, field = move.action, focused_field(screen)
    if action.op == "TEXT" and field:
        # A dump shows bullets for a password and dots for an emoji; the skill reads the field back exactly.
        return len(field.content) == len((action.text or "").encode("utf-16-le")) // 2 and (
            field.password or not (action.text or "").isascii() or field.content == action.text
        )
    return action.op == "LAUNCH" and shows_package(screen, action.text or "")


def _is_as_it_was(thing: ScreenObject | None, before: Screen, after: Screen) -> bool:
    """Whether the person is back where it is still to be touched."""
    if not thing or title(before) != title(after) or bool(dialog(before)) != bool(dialog(after)):
        return False
    state = thing.switch and thing.switch.checked
    return any(one.label == thing.label and (one.switch and one.switch.checked) == state for one in app_objects(after))


def _only_scrolled(thing: ScreenObject, before: Screen, after: Screen) -> bool:
    """Whether the person has moved the list, which is not the touch that was asked for."""
    holder = visibility_of(before).list_around(thing.node)
    if not holder or bool(dialog(before)) != bool(dialog(after)) or title(before) != title(after):
        return False
    places = {one.label: one.bounds.top for one in objects_of(before) if holder.holds(one.node)}
    moved = [places[one.label] != one.bounds.top for one in objects_of(after) if one.label in places]
    return bool(moved) and all(moved)
