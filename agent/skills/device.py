"""The steps for the phone itself: its shade, its rotation, its keyboard, and a screenshot."""

from collections.abc import Callable
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.skills.swipe import swipe
from agent.skills.tap import tap
from agent.speech import describe_step
from agent.steps.moves import PATIENCE, Move, Moves, Photograph, Result, attempt, hand_over, press
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Screen
from models.english.flows.commands import CLOSES, QUICK_SETTINGS
from models.screen.layers import keyboard_box
from models.screen.pages import front_package
from models.screen.windows import SYSTEM_UI
from models.step import Span, words

_SHADE_FOLDS = 2
"""The first Back may only fold its quick settings."""


def command(view: View, move: Callable[[], Move]) -> Moves[Result | None]:
    """For what needs adb. Without it the step is named, and left to the person."""
    if view.has_adb:
        return (yield move())
    yield from hand_over("manual_step", f"I can't {describe_step(view.step)} on this device, so that is yours.")
    return None


def rotate(view: View) -> Moves[None]:
    now = _orientation(view.screen)
    wanted = words(view.step.argument).casefold() or ("landscape" if now == "portrait" else "portrait")
    if wanted not in ("landscape", "portrait"):
        raise StopError(Reason(Cause.BAD_VALUE, target=wanted, detail="landscape or portrait"))
    move = Move(Action("ROTATE", text=wanted), wanted, does=view.step, patience=0.0 if now == wanted else PATIENCE)
    if (yield from attempt(command, view, lambda: move)) and _orientation(view.screen) != wanted:
        raise StopError(Reason(Cause.NOT_ROTATED, state=wanted))


def _orientation(screen: Screen) -> str:
    return "landscape" if screen.bounds.width > screen.bounds.height else "portrait"


def panel(view: View) -> Moves[None]:
    """A page may have a row of that name, which comes first."""
    step, quick = view.step, QUICK_SETTINGS.search(view.target) is not None
    if CLOSES.match(words(step.verb)):
        return (yield from attempt(_close_panel, view))
    if view.can_tap(as_tap := replace(step, kind="tap")):
        return (yield from tap(view.of(as_tap)))
    if view.has_adb:
        action = Action("PANEL", text="quick_settings" if quick else "notifications")
        yield from attempt(command, view, lambda: Move(action, view.target, does=step))
    else:
        pulls = Span("down twice" if quick else "down")
        yield from swipe(view.of(replace(step, kind="swipe", verb=Span("Swipe"), argument=pulls)))
    if front_package(view.screen) != SYSTEM_UI:
        yield from attempt(hand_over, "manual_step", f"I could not {describe_step(step)}, so that is yours.")


def _close_panel(view: View) -> Moves[None]:
    if front_package(view.screen) != SYSTEM_UI:
        raise Skip(Reason(Cause.ALREADY_SET, label=view.target, state="closed"))
    for _ in range(_SHADE_FOLDS):
        yield press("back", does=view.step)
        if front_package(view.screen) != SYSTEM_UI:
            return
    raise StopError(Reason(Cause.STAYS_OPEN, target=view.target))


def hide_keyboard(view: View) -> Moves[None]:
    yield from attempt(_hide_keyboard, view)


def _hide_keyboard(view: View) -> Moves[None]:
    """Without a keyboard, Back would leave the page."""
    if not keyboard_box(view.screen):
        raise Skip(Reason(Cause.NO_KEYBOARD))
    yield press("back", does=view.step)
    if keyboard_box(view.screen):
        raise StopError(Reason(Cause.STAYS_OPEN, target="keyboard"))


def screenshot(view: View) -> Moves[None]:
    yield Photograph(words(view.step.argument))
