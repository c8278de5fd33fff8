"""What tapwise is timed against: a selector script, tuned by someone who knows the app."""

from collections.abc import Sequence
from dataclasses import dataclass

from emulator.adb import Adb, Address, Automator, Link
from emulator.clock import REAL_TIME

_WAIT = 3.0
"""Seconds for a row to come, as tapwise allows."""


@dataclass(frozen=True, slots=True)
class Hop:
    label: str
    scrolls: bool = False
    """Its row is out of view as the page opens."""
    landmark: str = ""
    """Words that show that this page has come, and so may be scrolled."""


class Script:
    """It has tapwise's two socket fixes, and scrolls only for the rows that need it."""

    def __init__(self, address: Address, serial: str) -> None:
        self._device = Automator(Link(Adb(address, 120), serial), REAL_TIME)
        self._device.start()

    def follow(self, package: str, hops: Sequence[Hop]) -> bool:
        """Whether each row was there."""
        device = self._device
        device.app_start(package, ".MainActivity")
        for hop in hops:
            if hop.scrolls:
                device(text=hop.landmark).must_wait(timeout=_WAIT)
                if not device(scrollable=True).scroll.to(text=hop.label):
                    return False
            if not device(text=hop.label, resourceId="android:id/title").click_exists(timeout=_WAIT):
                return False
        return True

    def sees_switch_on(self) -> bool:
        """All the others are off. It does not read the switch before its tap, as tapwise does."""
        return bool(self._device(checked=True).wait(timeout=_WAIT))
