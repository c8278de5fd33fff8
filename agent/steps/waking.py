"""Wakes a sleeping phone and dismisses a lock that needs only a swipe."""

from agent.errors import StopError
from agent.finding.scrolling import stroke
from agent.steps.context import Turn
from agent.steps.move import Move, Moves, press
from emulator.action import Action
from emulator.screen import Screen
from models.screen.pages import front_package
from models.screen.windows import SYSTEM_UI


def wake(turn: Turn) -> Moves[None]:
    device, watcher = turn.run.phone.device, turn.watcher
    if watcher.stale:
        watcher.glance()
        if not device.is_awake():
            yield press("wakeup", aside=True, checked=True)
        # A launch aims at nothing on the screen, so it need not wait for it to be steady.
        if turn.step.kind != "open" or not watcher.looks:
            watcher.settle()
        watcher.stale = False
    if _is_locked(turn) and not _wants_secret(turn.screen):
        start, end = stroke(turn.screen, turn.screen.bounds, "up")
        yield Move(Action("SWIPE", start, end, fling=True), aside=True, checked=True)
    if _is_locked(turn):
        raise StopError("locked", "The phone is locked. Unlock it, then run this again.")


def _is_locked(turn: Turn) -> bool:
    """Asking the phone costs a large dumpsys, so that is done only when no app is in front."""
    return front_package(turn.screen) == SYSTEM_UI and (_wants_secret(turn.screen) or turn.run.phone.device.is_locked())


def _wants_secret(screen: Screen) -> bool:
    labels = {label for node in screen.nodes for label in (node.text, node.description)}
    return labels >= set("0123456789") or any(
        node.password or "lockPattern" in node.resource_id for node in screen.nodes
    )
