"""Reads values before a task, and puts them back after it however it ends."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from benchmarks.live.inspector import AbsentError, Inspector
from benchmarks.live.values import Value
from emulator.errors import TapwiseError

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

_TRIES = 3
_PAUSE = 2.0


class NotPutBackError(TapwiseError):
    code = "not_put_back"


@contextmanager
def keeping(phone: Inspector, values: Iterable[Value]) -> Iterator[dict[Value, str]]:
    """Gives the first values. One that can't be read is left out, and must not be written."""
    first = {}
    for value in values:
        with suppress(AbsentError):
            first[value] = value.read(phone)
    try:
        yield first
    finally:
        with undisturbed():
            left = [f"{value.name} was {was}" for value, was in first.items() if not _put_back(phone, value, was)]
            if left:
                raise NotPutBackError(f"NOT PUT BACK, or not checked. See to these by hand: {'; '.join(left)}.")


@contextmanager
def undisturbed() -> Iterator[None]:
    """A Ctrl-C meanwhile takes effect at the end."""
    caught = []
    handlers = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if caught:
        raise KeyboardInterrupt


def _put_back(phone: Inspector, value: Value, first: str) -> bool:
    for _ in range(_TRIES):
        with suppress(TapwiseError, AbsentError):
            if value.read(phone) == first:
                return True
            value.write(phone, first)
            if value.read(phone) == first:
                return True
        phone.clock.sleep(_PAUSE)
    return False
