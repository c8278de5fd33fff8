"""Guide mode: the run says what to touch and where, and watches until the person has done it."""

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.runs.questions import Asking
from agent.speech import quoted
from agent.steps.active import ActiveStep
from agent.steps.evidence import AGAIN, DONE, UNSURE, Evidence, Verdict
from agent.steps.looks import agree
from agent.steps.moves import (
    NOTHING,
    OVERTAKEN,
    Move,
    Result,
    heeded,
)
from emulator.screen import Screen
from models.english.numbers import ORDINAL_WORDS
from models.screen.identity import Page
from models.screen.layers import visibility_of
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import app_objects, focused_field, shows_package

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
    evidence = Evidence(view, move, dict(step.run.visited), step.run.touched)
    step.run.visited[Page.of(before)] = before
    scrolling = action.op == "SWIPE" and move.checked
    deadline = view.now + (SCROLL_TIME if scrolling else control.question_timeout)
    warned = ""
    while step.watch(deadline, closely=True):
        if _is_done(move, view.screen):
            return Result("changed")
        if action.op in ("TEXT", "LAUNCH") or (agree(looked, view.looks) and not warned):
            continue
        verdict = evidence.verdict()
        has_acted = verdict.warning or (verdict is DONE and not scrolling and not agree(looked, view.looks))
        if warned and not has_acted and evidence.is_back():
            return OVERTAKEN
        if verdict is UNSURE:
            verdict = _ask_whether_done(step, move, evidence)
            deadline = view.now + control.question_timeout
        if verdict is DONE:
            return Result("changed")
        if verdict is AGAIN:
            return OVERTAKEN
        if verdict.warning and verdict.warning != warned:
            control.recorder.guide(warned := verdict.warning, move, view.screen)
            deadline = view.now + control.question_timeout
    if scrolling and not warned:
        return NOTHING
    raise StopError(Reason(Cause.GUIDE_EXPIRED))


def _ask_whether_done(step: ActiveStep, move: Move, evidence: Evidence) -> Verdict:
    name = quoted(move.label or "")
    message = f"I can't tell from the screen whether you touched {name}. Did you?"
    asking = Asking("approve", "unclear", message, foreseen=False)
    # The first call holds the answer back for a skill that must aim again, which nothing here does.
    answer = step.ask(asking) or step.ask(asking)
    assert answer
    step.run.watcher.settle()
    if answer.reply != "no":
        heeded(answer)
        return DONE
    return AGAIN if evidence.is_back() else Verdict("astray", f"Go back to the page with {name} first.")


def directions(move: Move, screen: Screen) -> str:
    action = move.action
    if action.op == "TEXT":
        return f"Type {quoted(action.text, 1000)}." if action.text else "Delete the text in this field."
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
    if action.op == "CLICK" and (thing := move.object) and thing.role == "tab":
        return any((one.label, one.role) == (thing.label, "tab") and one.node.selected for one in app_objects(screen))
    return action.op == "LAUNCH" and shows_package(screen, action.text or "")
