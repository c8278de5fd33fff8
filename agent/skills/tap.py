"""Taps and long presses."""

from dataclasses import replace

from agent.errors import Skip, StopError
from agent.finding.choosing import choose_target
from agent.finding.search import EXPANDER, NotFoundError, Search, report_renaming
from agent.skills.amounts import repeats, seconds
from agent.skills.apps import is_called_app, package_named
from agent.skills.open import open_app, to_main_page
from agent.steps.context import Turn
from agent.steps.move import PATIENCE, Move, Moves
from agent.steps.speech import quoted
from emulator.action import Action
from models.screen.pages import dialog, front_package, has_up_button, is_launcher, title
from models.step import Step, words
from models.wording import fold

_BETWEEN_REPEATS = 0.5
"""The wait between repeated taps once a whole one has shown that they change nothing."""
_LONGEST_HOLD = 3.0


def tap(turn: Turn) -> Moves[None]:
    if turn.step.needs_input or not turn.step.target:
        choose_target(turn)
    step = turn.step
    if not turn.sent and _means_app(turn):
        turn.step = replace(step, kind="open")
        return (yield from open_app(turn))
    starts_app = step.kind == "tap" and bool(turn.later_steps) and is_launcher(turn.screen)
    double = "double" in words(step.verb).casefold()
    count = repeats(words(step.argument)) if step.kind == "tap" else 1
    if count is None or (seconds(words(step.argument)) or 0) > _LONGEST_HOLD:
        return turn.hand_over("unclear", f"I can't do this as written: {quoted(turn.run.request.quote(turn.index))}.")
    while turn.sent < count:
        try:
            found = yield from Search(turn).locate()
        except NotFoundError:
            if not turn.sent:
                _skip_if_passed(turn, missing=True)
            raise
        thing = found.object
        if not (thing.touchable and found.literal) and not turn.sent:
            _skip_if_passed(turn, missing=False)
        report_renaming(turn, found)
        action = Action("LONG_CLICK" if step.kind == "hold" else "CLICK", found.point)
        patience = _BETWEEN_REPEATS if 0 < turn.sent < count - 1 and turn.outcome == "unchanged" else PATIENCE
        move = Move(action, thing.label, thing, turn.ground().candidates, patience=patience)
        if double:
            yield replace(move, patience=None)
        yield move
        if turn.outcome == "unchanged" and turn.sent >= count:
            if not thing.touchable:
                raise StopError("no_effect", f"{quoted(thing.label)} is only a label here: tapping it did nothing.")
            turn.run.depart("no_effect", f"Nothing on the screen changed after I tapped {quoted(thing.label)}.")
    # An icon brings its app back where it was left, and the next step assumes the main page.
    if starts_app and has_up_button(turn.screen) and package_named(words(step.target), turn.run.phone):
        turn.step = replace(step, kind="open")
        yield from to_main_page(turn, front_package(turn.screen), fresh=False)


def _means_app(turn: Turn) -> bool:
    """ "Tap Settings" at the start names an app, whose icon need not be on the screen that the phone was left on."""
    target = words(turn.step.target)
    if turn.step.kind != "tap" or not (is_launcher(turn.screen) or (turn.index == 0 and is_called_app(target))):
        return False
    return not turn.sees(turn.step) and package_named(target, turn.run.phone) is not None


def _skip_if_passed(turn: Turn, *, missing: bool) -> None:
    """Skip a tap that would only lead to where the phone is already."""
    if turn.step.kind != "tap" or dialog(turn.screen):
        return
    target, heading = words(turn.step.target), title(turn.screen)
    path: list[Step] = [turn.step]
    for later in turn.later_steps:
        if later.kind != "tap":
            break
        path.append(later)
    arrived = [step for step in path if heading and fold(words(step.target)) == fold(heading)]
    if arrived and not turn.can_tap(arrived[0]):
        reason = f"The phone is on the page {quoted(heading)} already."
        turn.run.depart("already_done", reason)
        raise Skip(reason)
    if missing and EXPANDER.fullmatch(fold(target)) and any(later.target for later in turn.later_steps[:1]):
        reason = f"This page has no {quoted(target)} row, so I looked for the next step without it."
        turn.run.depart("missing_row", reason)
        raise Skip(reason)
