"""The adb and uiautomator2 clients, made to keep to a time limit, to send a call once, and to waste no time."""

import logging
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from subprocess import SubprocessError
from typing import Any

import adbutils
import uiautomator2
from uiautomator2.core import DEFAULT_SERVER_PORT, _jsonrpc_call

from emulator.clock import Clock

Address = tuple[str, int]

_LAUNCH_POLL = 0.02

# ValueError is a cut JSON body or a garbled length; RuntimeError is a missing adb binary.
LINK_ERRORS: tuple[type[Exception], ...] = (
    uiautomator2.exceptions.BaseException,
    adbutils.AdbError,
    OSError,
    EOFError,
    HTTPException,
    ValueError,
    RuntimeError,
    SubprocessError,
)

# At the debug level this logger prints every request, typed text included.
logging.getLogger("uiautomator2.core").setLevel(logging.INFO)


class UnreachedError(ConnectionError):
    """No stream to the phone could be opened, so nothing was sent to it."""


@contextmanager
def after_sending() -> Iterator[None]:
    """For reads that check on an action. Failing to reach the phone no longer means that nothing was sent."""
    try:
        yield
    except UnreachedError as error:
        raise ConnectionError from error


def is_network_address(serial: str) -> bool:
    return re.fullmatch(r"\S+:\d{1,5}", serial) is not None


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def close(self) -> None:
        """As the stock one, less its 10 ms sleep."""
        with suppress(OSError):
            self.conn.shutdown(socket.SHUT_WR)
        self.conn.close()


class _NamedServerConnection(_Connection):
    def _safe_connect(self) -> Any:
        """The stock one answers a refusal with `adb start-server`, which is no help with someone else's server."""
        return self._create_socket()


class Adb(adbutils.AdbClient):  # type: ignore[misc]
    """An adb server. The usual local one is started if need be; one that was named never is."""

    def __init__(self, address: Address | None, timeout: float) -> None:
        super().__init__(*address or ())
        named = address or os.environ.keys() & {"ANDROID_ADB_SERVER_HOST", "ANDROID_ADB_SERVER_PORT"}
        self._connection = _NamedServerConnection if named else _Connection
        self._version = 0
        self.timeout = timeout

    def make_connection(self, timeout: float | None = None) -> Any:
        connection = self._connection(self.host, self.port)
        connection.conn.settimeout(min(timeout or self.timeout, self.timeout))
        connection.conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    @contextmanager
    def allowing(self, timeout: float) -> Iterator[None]:
        usual, self.timeout = self.timeout, timeout
        try:
            yield
        finally:
            self.timeout = usual

    def server_version(self) -> int:
        self._version = self._version or super().server_version()
        return self._version

    def states(self) -> dict[str, str]:
        return {device.serial: device.state for device in self.list()}

    def dial(self, serial: str) -> str:
        """Connect to HOST:PORT, unless connected, and return what adb says."""
        state = self.states().get(serial)
        if state == "offline":
            # Left to itself, adb tries a dead link only every ten seconds.
            self.disconnect(serial)
        return str(self.connect(serial)) if state in (None, "offline") else ""


class Link(adbutils.AdbDevice):  # type: ignore[misc]
    """One phone's streams. A failure to open one is told apart from a failure on an open one."""

    def __init__(self, adb: Adb, serial: str) -> None:
        super().__init__(adb, serial)
        self.adb = adb

    def open_transport(self, command: str | None = None, timeout: float | None = None) -> Any:
        try:
            return super().open_transport(command, timeout)
        except LINK_ERRORS as error:
            raise UnreachedError(str(error)) from error

    def create_connection(self, network: Any, address: int | str) -> Any:
        try:
            return super().create_connection(network, address)
        except LINK_ERRORS as error:
            raise UnreachedError(str(error)) from error

    def shell(self, cmdargs: str | list[str], stream: bool = False, **options: Any) -> Any:
        output = super().shell(cmdargs, stream, **options | {"timeout": self.adb.timeout})
        if stream:
            # The only stream is that of the uiautomator server, which is silent for as long as it lives.
            output.conn.settimeout(None)
        return output


class Automator(uiautomator2.Device):  # type: ignore[misc]
    """The uiautomator2 client, which here starts its server only when told to, and never repeats a call."""

    def __init__(self, link: Link, clock: Clock) -> None:
        super().__init__(link)
        self._clock = clock

    def start_uiautomator(self) -> None:
        """The constructor calls this."""

    def start(self) -> None:
        super().start_uiautomator()

    def jsonrpc_call(self, method: str, params: Any = None, timeout: float = 0) -> Any:
        return _jsonrpc_call(self.adb_device, DEFAULT_SERVER_PORT, method, params, timeout, False)

    def _wait_ready(self, launch_timeout: float = 20) -> None:
        """As the stock one, which looks only twice a second."""
        deadline = self._clock.monotonic() + launch_timeout
        while not self._check_alive():
            ended = self._process.pool() is not None
            if b"already registered" in self._process.output:
                raise uiautomator2.exceptions.AccessibilityServiceAlreadyRegisteredError
            if ended or self._clock.monotonic() > deadline:
                raise uiautomator2.exceptions.LaunchUiAutomationError
            self._clock.sleep(_LAUNCH_POLL)
