"""Wakes a sleeping phone, and dismisses a lock that needs only a swipe."""

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.scrolling import stroke
from agent.steps.acting import act
from agent.steps.active import ActiveStep
from agent.steps.moves import ON_THE_WAY, Move, press
from agent.steps.settle import is_bare
from emulator.action import Action
from emulator.screen import Screen
from models.screen.pages import front_package
from models.screen.windows import SYSTEM_UI

_TREE_TIME = 1.5
"""Flutter and a WebView build their trees only once something reads them, so the first dumps are hollow."""


def wake(step: ActiveStep) -> None:
    while not _try_to_wake(step):
        pass
    if _is_locked(step):
        raise StopError(Reason(Cause.LOCKED))


def watch_awake(step: ActiveStep, deadline: float) -> bool:
    """Whether the screen changes by then. One that goes dark meanwhile is woken."""
    try:
        return step.watch(deadline)
    except StopError as stop:
        if stop.reason.cause is not Cause.NO_SCREEN or step.run.control.phone.device.is_awake():
            raise
    step.run.watcher.stale = True
    wake(step)
    return True


def _try_to_wake(step: ActiveStep) -> bool:
    """False if a move was overtaken."""
    watcher = step.run.watcher
    # A dark screen may still show the system's clock.
    if watcher.stale or front_package(watcher.screen) == SYSTEM_UI:
        is_first = not watcher.looks
        watcher.glance()
        if not step.run.control.phone.device.is_awake() and act(step, press("wakeup", does=ON_THE_WAY)).overtaken:
            return False
        # Also before a launch: the end of an earlier transition would be taken for its effect.
        if not (is_first and step.view.step.kind == "open" and watcher.recalls([], None)):
            watcher.settle()
        if is_first:
            watcher.remember([], None)
        if step.view.step.kind != "open" and _is_hollow(watcher.screen):
            watcher.settle(_TREE_TIME)
        watcher.stale = False
        step.run.bearings.may_be_scrolled(watcher.screen)
    if not _is_locked(step) or _wants_secret(watcher.screen):
        return True
    start, end = stroke(watcher.screen, watcher.screen.bounds, "up")
    return not act(step, Move(Action("SWIPE", start, end, fling=True), does=ON_THE_WAY, checked=True)).overtaken


def _is_hollow(screen: Screen) -> bool:
    return is_bare(screen) or any(
        node.class_name.endswith("WebView") and not node.children and node.bounds.area for node in screen.nodes
    )


def _is_locked(step: ActiveStep) -> bool:
    """Asking the phone costs a large dumpsys, so that is done only when no app is in front."""
    screen = step.view.screen
    return front_package(screen) == SYSTEM_UI and (_wants_secret(screen) or step.run.control.phone.device.is_locked())


def _wants_secret(screen: Screen) -> bool:
    labels = {label for node in screen.nodes for label in (node.text, node.description) if len(label) == 1}
    return len({int(label) for label in labels if label.isdecimal()}) == 10 or any(
        node.password or "lockPattern" in node.resource_id for node in screen.nodes
    )
