"""A demo phone behind adb, which can be put back as it was made."""

from collections.abc import Callable

from emulator.adb import Address
from emulator.android import AndroidDevice


class DemoDevice(AndroidDevice):
    def __init__(self, serial: str, adb: Address, name: str, reset: Callable[[], None]) -> None:
        super().__init__(serial, adb=adb, name=name)
        self.reset = reset
