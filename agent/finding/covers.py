"""What comes between a step and the app for a while: a notification, a system alert, a video or a snackbar."""

import re
from collections.abc import Callable

from agent.codes import Cause, Reason
from agent.finding.popups import decline_popups, declines, gist, refer_dialog, warns
from agent.finding.sweep import LOAD_TIME
from agent.runs.questions import Asking
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import ON_THE_WAY, Depart, Move, Moves, ask, changes_by
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node, Screen
from models.english.prompts import PANEL_TOPICS, SYSTEM_TROUBLE
from models.screen.layers import app_windows
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, system_alert, texts_in
from models.screen.windows import SYSTEM_UI, windows_of
from models.step import words
from models.wording import fold

_PASSING_TIME = 10.0
"""A heads-up notification stays for 5 s, and a long snackbar for 10."""
_GLANCE = 0.25
_PANEL_ID = re.compile(r":id/(?:global_)?(volume(?=_dialog)|screenshot(?=_static|_preview|_actions)|clipboard(?=_ui))")
_CALLER = re.compile(r"\.(dialer|incallui)$")


def wait_out_alert(view: View) -> Moves[bool]:
    """Tells whether there was one. Its buttons are not the step's, unless the text speaks of that alert."""

    def is_alerting() -> bool:
        return system_alert(view.screen) is not None

    if not is_alerting() or SYSTEM_TROUBLE.search(fold(f"{view.clause} {words(view.step.condition)}")):
        return False
    yield from decline_popups(view)
    if not (yield from _wait_while(view, is_alerting)):
        yield from refer_dialog(view)
    return True


def wait_out_panel(view: View) -> Moves[bool]:
    """Tells whether there was one that the text says nothing of: the volume panel, a preview or a call."""

    def stray() -> Node | None:
        windows = app_windows(view.screen)
        for window in windows[:-1]:
            if window.package != windows[-1].package and (topic := _topic_of(view.screen, window)):
                return None if topic.search(fold(view.text_so_far())) else window
        return None

    if not stray():
        return False
    if not (yield from _wait_while(view, stray)) and (window := stray()):
        message = "One of the phone's own windows lies over the app. Move it away, and say done."
        yield from ask(Asking("manual", "unexpected_dialog", message, about=window.package, foreseen=False))
    return True


def _topic_of(screen: Screen, window: Node) -> re.Pattern[str] | None:
    if _CALLER.search(window.package) and window.bounds.area < screen.bounds.area / 3:
        return PANEL_TOPICS["call"]
    nodes = screen.subtree(window) if window.package == SYSTEM_UI else []
    return next((PANEL_TOPICS[found[1]] for node in nodes if (found := _PANEL_ID.search(node.resource_id))), None)


def wait_out_notice(view: View) -> Moves[bool]:
    """Tells whether there was one that may have hidden the target, or its namesake."""

    def may_hide_target() -> bool:
        if not any(window.package == SYSTEM_UI for window in windows_of(view.screen).overlays):
            return False
        if not view.sees(view.step):
            return True
        label = view.ground().candidates[0].object.label
        return any(thing.label == label and thing.obstacle == "covered" for thing in app_objects(view.screen))

    if noticed := may_hide_target():
        yield from _wait_while(view, may_hide_target)
    return noticed


def outlast_cover(view: View, thing: ScreenObject) -> Moves[bool]:
    """Waits for it to go, closes it, or has the person move it. False if there is nothing more to try."""
    start = view.now
    if overlay := _overlay_on(view.screen, thing):
        if not (yield from _wait_while(view, lambda: _overlay_on(view.screen, thing))):
            yield from _refer_overlay(view, overlay, thing)
        return True
    if (yield from changes_by(start + LOAD_TIME)):
        return True
    if view.may_decline_popup() and (closing := _closing(view.screen, thing)):
        button, heading = closing[0], gist(view.screen, closing[1])
        yield Move(
            Action("CLICK", button.point), button.label, button, does=ON_THE_WAY, checked=True, declines_popup=True
        )
        yield Depart(Reason(Cause.POPUP_DECLINED, label=button.label, heading=heading))
        return True
    return (yield from changes_by(start + _PASSING_TIME))


def _wait_while(view: View, lasts: Callable[[], object]) -> Moves[bool]:
    """Tells whether it ended. An overlay's going is no change of the app's screen, so each dump has to be looked at."""
    deadline = view.now + _PASSING_TIME
    while lasts() and view.now < deadline:
        yield from changes_by(view.now + _GLANCE)
    return not lasts()


def _overlay_on(screen: Screen, thing: ScreenObject) -> Node | None:
    windows = windows_of(screen)
    return next((window for window in windows.overlays if windows.hides[window].overlap(thing.bounds).area), None)


def _refer_overlay(view: View, overlay: Node, thing: ScreenObject) -> Moves[None]:
    """Its words are left out, as a notification may hold a code or a private message."""
    what = "A notification" if overlay.package == SYSTEM_UI else "Another app's window"
    message = f"{what} covers {quoted(thing.label or view.target, LONG_QUOTE)}. Move it away, and say done."
    yield from ask(Asking("manual", "unexpected_dialog", message, about=overlay.package, foreseen=False))


def _closing(screen: Screen, thing: ScreenObject) -> tuple[ScreenObject, Node] | None:
    """The button that sends away the app's own banner over the thing without deciding anything, and that banner."""
    for button in app_objects(screen):
        if not (button.touchable and button.point and button.enabled and declines(button)):
            continue
        banner = button.node.parent
        while banner and not banner.bounds.holds(thing.bounds.centre):
            banner = banner.parent
        if not banner or banner.holds(thing.node) or banner.bounds.area > screen.bounds.area / 3:
            continue
        if not (warns(texts_in(screen, banner)) or any(node.editable for node in screen.subtree(banner))):
            return button, banner
    return None
