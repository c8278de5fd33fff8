"""Time as the step loop and the virtual phone see it, so that long waits can be tested without waiting."""

import threading
import time
from typing import Protocol


class Clock(Protocol):
    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


REAL_TIME: Clock = time


class SimulatedClock:
    """Time that passes only when someone sleeps."""

    def __init__(self) -> None:
        self._now = 0.0
        self._lock = threading.Lock()

    def monotonic(self) -> float:
        return self._now

    def sleep(self, seconds: float, /) -> None:
        with self._lock:
            self._now += seconds
