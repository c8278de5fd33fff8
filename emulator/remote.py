"""A phone that a front end plays: it sends its hierarchy, and is told what to do (see docs/front-ends.md)."""

import itertools
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, get_args

from emulator.action import Action, FlowOp
from emulator.device import Receipt
from emulator.errors import (
    ActionRefusedError,
    BadScreenError,
    DeviceUnavailableError,
    OutcomeUnknownError,
    UnsupportedError,
)
from emulator.screen import Screen
from emulator.screenshots import BadScreenshotError, from_base64

TIMEOUT = 10.0
SCREENSHOT_TIMEOUT = 3.0
SCREENSHOT_PAUSE = 600.0
"""For so long, a front end that left the call `screenshot` unanswered is not asked again. It may not know the call."""

Message = Mapping[str, Any]


class RemoteDevice:
    """It outlives its connections, so a run rides out a front end that drops and comes back under the same name."""

    def __init__(self, name: str, timeout: float = TIMEOUT) -> None:
        self.name = name
        self._timeout = timeout
        self._link = threading.Condition()
        self._send: Callable[[Message], object] | None = None
        self._numbers = itertools.count(1)
        self._awaited: dict[int, Future[Message | None]] = {}
        self._no_screenshot_until = 0.0

    @property
    def connected(self) -> bool:
        return self._send is not None

    def connect(self, send: Callable[[Message], object]) -> None:
        with self._link:
            self._send, self._no_screenshot_until = send, 0.0
            self._link.notify_all()

    def disconnect(self) -> None:
        with self._link:
            self._send = None
            while self._awaited:
                self._awaited.popitem()[1].set_result(None)

    def receive(self, reply: Message) -> None:
        """A reply that comes too late, or twice, is dropped."""
        with self._link:
            if isinstance(reply.get("id"), int) and (awaited := self._awaited.pop(reply["id"], None)):
                awaited.set_result(reply)

    def identity(self) -> str:
        return f"front end {self.name}"

    def observe(self) -> Screen:
        xml = self._read("observe")
        if not isinstance(xml, str | None):
            raise BadScreenError("The front end must answer `observe` with the XML of its hierarchy.")
        return Screen(xml or "<hierarchy/>")

    def perform(self, action: Action) -> Receipt:
        if action.op in get_args(FlowOp):
            raise UnsupportedError(
                f"The front end {self.name} has no {action.op} action. That needs a phone behind adb."
            )
        fields = {name: getattr(action, name) for name in ("op", "point", "end", "text", "fling")}
        reply = self._call({"call": "perform", "action": fields})
        if reply and reply.get("result") in ("done", "resumed"):
            return "resumed" if reply["result"] == "resumed" else "done"
        if reply and reply.get("result") == "refused":
            raise ActionRefusedError(f"The front end {self.name} refused the action.")
        raise OutcomeUnknownError(f"The front end {self.name} did not confirm the action.")

    def screenshot(self) -> bytes | None:
        if time.monotonic() < self._no_screenshot_until:
            return None
        with suppress(DeviceUnavailableError, BadScreenshotError):
            if (reply := self._call({"call": "screenshot"}, min(self._timeout, SCREENSHOT_TIMEOUT))) is None:
                self._no_screenshot_until = time.monotonic() + SCREENSHOT_PAUSE
            elif isinstance(encoded := reply.get("result"), str):
                return from_base64(encoded)
        return None

    def apps(self) -> Collection[str]:
        packages = self._read("apps")
        return [package for package in packages if isinstance(package, str)] if isinstance(packages, list) else []

    def focused_text(self) -> str | None:
        text = self._read("focused_text")
        return text if isinstance(text, str) else None

    def is_awake(self) -> bool:
        return self._read("is_awake") is not False

    def is_locked(self) -> bool:
        return self._read("is_locked") is True

    def release(self) -> None:
        """A front end runs beside the screen reader, so there is nothing to let go of."""

    def _read(self, call: str) -> object:
        for _ in range(2):
            with self._link:
                self._link.wait_for(lambda: self._send, self._timeout)
            if reply := self._call({"call": call}):
                return reply.get("result")
        raise self._gone()

    def _call(self, request: Message, timeout: float | None = None) -> Message | None:
        """The reply, or None if the request was sent and none came."""
        with self._link:
            if not self._send:
                raise self._gone()
            number = next(self._numbers)
            awaited = self._awaited[number] = Future()
            self._send({"id": number, **request})
        with suppress(TimeoutError):
            return awaited.result(timeout or self._timeout)
        with self._link:
            self._awaited.pop(number, None)
        return None

    def _gone(self) -> DeviceUnavailableError:
        return DeviceUnavailableError(f"The front end {self.name} does not answer. Connect it again.")
