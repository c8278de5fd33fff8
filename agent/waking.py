"""Wakes a sleeping phone and dismisses a lock that needs only a swipe."""

from agent.errors import StopError
from agent.move import Move, Moves, press
from agent.pages import front_package
from agent.scrolling import stroke
from agent.turn import Turn
from emulator.action import Action


def wake(turn: Turn) -> Moves[None]:
    device, watcher = turn.run.phone.device, turn.watcher
    if watcher.stale:
        watcher.glance()
        if not device.is_awake():
            yield press("wakeup", aside=True, checked=True)
        watcher.settle()
        watcher.stale = False
    # Asking costs a large dumpsys, so it is done only when no app is in front.
    if front_package(turn.screen) not in ("", "com.android.systemui") or not device.is_locked():
        return
    if not any(node.password or node.resource_id.endswith(("key1", "lockPatternView")) for node in turn.screen.nodes):
        start, end = stroke(turn.screen, turn.screen.bounds, "up")
        yield Move(Action("SWIPE", start, end, fling=True), aside=True, checked=True)
    if device.is_locked():
        raise StopError("locked", "The phone is locked. Unlock it, then run this again.")
