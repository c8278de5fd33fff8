"""A device that times tapwise's calls to a phone, and counts the dumps that follow each action."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import TypeVar

from emulator.action import Action
from emulator.android import AndroidDevice
from emulator.clock import Clock
from emulator.device import Receipt
from emulator.screen import Screen

T = TypeVar("T")


class Meter:
    def __init__(self, device: AndroidDevice, clock: Clock) -> None:
        self.name = device.name
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.dumps: dict[str, list[int]] = defaultdict(list)
        """For each action of a kind, those from it to the next action or to the end of its run."""
        self._device, self._clock = device, clock
        self._last = ""

    def timed(self, kind: str, call: Callable[[], T]) -> T:
        start = self._clock.monotonic()
        try:
            return call()
        finally:
            self.seconds[kind].append(self._clock.monotonic() - start)

    def begin_run(self) -> None:
        self._last = ""

    def observe(self) -> Screen:
        if self._last:
            self.dumps[self._last][-1] += 1
        return self.timed("dump", self._device.observe)

    def perform(self, action: Action) -> Receipt:
        self._last = action.op
        self.dumps[action.op].append(0)
        return self.timed(action.op, lambda: self._device.perform(action))

    def identity(self) -> str:
        return self.timed("identity", self._device.identity)

    def screenshot(self) -> bytes | None:
        return self.timed("screenshot", self._device.screenshot)

    def apps(self) -> Collection[str]:
        return self.timed("list apps", self._device.apps)

    def focused_text(self) -> str | None:
        return self.timed("read field", self._device.focused_text)

    def is_awake(self) -> bool:
        return self.timed("is awake", self._device.is_awake)

    def is_locked(self) -> bool:
        return self.timed("is locked", self._device.is_locked)

    def stay_awake(self) -> None:
        self._device.stay_awake()

    def release(self) -> None:
        """The inspector goes on with the same automation server, so an idle service must not stop it."""
