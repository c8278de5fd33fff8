"""A phone or an emulator behind adb, driven by uiautomator2."""

import base64
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, TypeVar

from adbutils import AdbTimeout
from uiautomator2 import exceptions as u2

from emulator.action import Action
from emulator.adb import LINK_ERRORS, Adb, Address, Automator, Link, UnreachedError, is_network_address
from emulator.clock import REAL_TIME, Clock
from emulator.device import Receipt
from emulator.errors import (
    ActionRefusedError,
    BadScreenError,
    DeviceUnavailableError,
    NoDeviceError,
    OutcomeUnknownError,
    ScreenTooLargeError,
    TapwiseError,
    UnknownDeviceError,
)
from emulator.geometry import Point
from emulator.screen import MAX_DEPTH, Screen

T = TypeVar("T")

TIMEOUT = 10.0
"""Seconds of silence after which a call is given up."""
PATIENCE = 8.0
"""Seconds for which a read goes on reconnecting."""
KEYS = frozenset(
    {"home", "back", "left", "right", "up", "down", "center", "menu", "search", "enter", "delete", "del", "recent"}
    | {"volume_up", "volume_down", "volume_mute", "camera", "power", "wakeup"}
)

_RETRY_PAUSE = 0.1
_HOLD_MS = 800
_DRAG_STEPS = 30
_FLING_STEPS = 12
# With `instance` the server neither taps the field first nor hides a refusal.
_FOCUSED = {"mask": 0x1020000, "childOrSibling": [], "childOrSiblingSelector": [], "focused": True, "instance": 0}
_LAUNCHER = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"]
_COMPONENT = re.compile(r"^\s*(([\w.]+)/[\w.$]+)\s*$", re.MULTILINE)
_KEYGUARD = re.compile(r"(isKeyguardShowing|mShowingLockscreen|mDreamingLockscreen)=true")
_RESUMED = re.compile(r"brought to the front|delivered to currently running")
_NOT_STARTED = re.compile(r"^(Error|Exception|Security exception|java\.lang\.)|: (inaccessible or )?not found", re.M)
_EMPTY = Screen('<hierarchy rotation="0" />')


class AndroidDevice:
    """Making one does no I/O: it takes hold of the phone at the first call that needs to."""

    def __init__(
        self,
        serial: str,
        *,
        adb: Address | None = None,
        name: str | None = None,
        clock: Clock = REAL_TIME,
        timeout: float = TIMEOUT,
    ) -> None:
        self.serial = serial
        self.name = name or serial
        self._address = adb
        self._clock = clock
        self._timeout = timeout
        self._held = False

    def observe(self) -> Screen:
        # The client's own dump_hierarchy() sleeps for two seconds over an empty dump.
        xml = self._read(lambda: self._rpc().dumpWindowHierarchy(False, MAX_DEPTH - 2))
        try:
            return Screen(xml) if isinstance(xml, str) else _EMPTY
        except ScreenTooLargeError:
            raise
        except BadScreenError:
            return _EMPTY

    def perform(self, action: Action) -> Receipt:
        send: Callable[[], Receipt] | None = None
        try:
            send = self._prepare(action)
            return send()
        except LINK_ERRORS as error:
            self._note(error)
            failure = self._judge(error) if send else self._unavailable(error)
        # Raised out here so that it keeps no link to the client's error, which quotes the typed text.
        raise failure

    def screenshot(self) -> bytes | None:
        try:
            return base64.b64decode(self._rpc().takeScreenshot(1, 80) or "") or None
        except LINK_ERRORS as error:
            self._note(error)
            return None

    def apps(self) -> Collection[str]:
        return list(self._read(self._activities)) or re.findall(r"package:([\w.]+)", self._ask("pm list packages"))

    def focused_text(self) -> str | None:
        """Android gives the hint for an empty field, and bullets for a password."""

        def read() -> str | None:
            try:
                return str(self._rpc().getText(_FOCUSED) or "")
            except u2.UiObjectNotFoundError:
                return None

        return self._read(read)

    def is_awake(self) -> bool:
        return bool((self._read(lambda: self._rpc().deviceInfo()) or {}).get("screenOn", True))

    def is_locked(self) -> bool:
        return _KEYGUARD.search(self._ask("dumpsys window")) is not None

    def android_version(self) -> str:
        return self._ask("getprop ro.build.version.release")

    def identity(self) -> str:
        """The same for one phone under any serial. Emulators share a serial number, hence the Android id too."""
        marks = [self._ask("getprop ro.serialno"), self._ask("settings get secure android_id")]
        known = [mark for mark in marks if re.fullmatch(r"[\w.-]+", mark) and mark not in ("null", "unknown")]
        return "-".join(known) or self.serial

    def release(self) -> None:
        self._held = False
        self._automator.stop_uiautomator(wait=False)

    @cached_property
    def _link(self) -> Link:
        return Link(Adb(self._address, self._timeout), self.serial)

    @cached_property
    def _automator(self) -> Automator:
        return Automator(self._link, self._clock)

    def _rpc(self) -> Any:
        if not self._held:
            self._automator.start()
            self._held = True
        return self._automator.jsonrpc

    def _ask(self, command: str) -> str:
        return str(self._read(lambda: self._link.shell(command))).strip()

    def _read(self, read: Callable[[], T]) -> T:
        deadline = None
        silences = 0
        while True:
            try:
                return read()
            except LINK_ERRORS as error:
                self._note(error)
                failure = self._unavailable(error)
                silences += isinstance(error.__cause__ or error, TimeoutError | AdbTimeout)
            if deadline is None:
                deadline = self._clock.monotonic() + PATIENCE
            else:
                self._clock.sleep(_RETRY_PAUSE)
            if silences > 1 or self._clock.monotonic() > deadline:
                raise failure
            if is_network_address(self.serial):
                with suppress(*LINK_ERRORS):
                    self._link.adb.dial(self.serial)

    def _note(self, error: Exception) -> None:
        """Have the next call make sure of the server, and start a new one if this one is sick."""
        self._held = False
        if isinstance(error, u2.HTTPError | u2.UiAutomationError):
            self.release()

    def _prepare(self, action: Action) -> Callable[[], Receipt]:
        """Do all that can't change the phone, without waiting out an outage, and return the one call that does."""
        match action:
            case Action("CLICK", Point() as point):
                return partial(self._touch, self._rpc().click, *_pixels(point))
            case Action("LONG_CLICK", Point() as point):
                return partial(self._touch, self._rpc().click, *_pixels(point), _HOLD_MS)
            case Action("SWIPE", Point() as start, Point() as end, fling=True):
                return partial(self._touch, self._rpc().swipe, *_pixels(start, end), _FLING_STEPS)
            case Action("SWIPE", Point() as start, Point() as end):
                return partial(self._touch, self._rpc().swipePoints, _pixels(start, end, end), _DRAG_STEPS)
            case Action("TEXT", text=str(text)):
                return partial(self._type, self._rpc(), text)
            case Action("KEY", text=str(key)) if key in KEYS:
                return partial(self._press, self._rpc(), key)
            case Action("KEY"):
                raise ActionRefusedError(f"The phone has no such key. It has {', '.join(sorted(KEYS))}.")
            case Action("LAUNCH", text=str(package)):
                return partial(self._launch, self._activity(package))
        raise ActionRefusedError(f"The {action.op} action lacks its point or its text.")

    def _touch(self, call: Callable[..., Any], *arguments: object) -> Receipt:
        if call(*arguments) is False:
            # The finger may have gone down before the injection failed.
            raise OutcomeUnknownError(f"The phone {self.name} could not finish the touch. Check what it shows.")
        return "done"

    def _type(self, rpc: Any, text: str) -> Receipt:
        if (rpc.setText(_FOCUSED, text) if text else rpc.clearTextField(_FOCUSED)) is False:
            raise ActionRefusedError("The field did not accept the text.")
        return "done"

    def _press(self, rpc: Any, key: str) -> Receipt:
        if key == "wakeup":
            rpc.wakeUp()
        else:
            # The reply is false whenever the screen stays the same, though the key was sent.
            rpc.pressKey(key)
        return "done"

    def _launch(self, activity: str) -> Receipt:
        # shell2 demands the exit status, so a reply that was cut short is noticed.
        output = self._link.shell2(["am", "start", *_LAUNCHER, "-n", activity]).output
        if _RESUMED.search(output):
            return "resumed"
        if _NOT_STARTED.search(output):
            raise ActionRefusedError(f"The phone would not open {activity.partition('/')[0]}. Open it by hand.")
        return "done"

    def _activities(self) -> dict[str, str]:
        listing = self._link.shell(["cmd", "package", "query-activities", "--brief", *_LAUNCHER])
        return {package: activity for activity, package in reversed(_COMPONENT.findall(listing))}

    def _activity(self, package: str) -> str:
        if activity := self._activities().get(package):
            return activity
        resolved = self._link.shell(["cmd", "package", "resolve-activity", "--brief", package])
        for activity, owner in _COMPONENT.findall(resolved):
            if owner == package:
                return str(activity)
        raise ActionRefusedError(f"The phone has no app {package} that can be opened. Install it first.")

    def _judge(self, error: Exception) -> TapwiseError:
        if isinstance(error, UnreachedError):
            return self._unavailable(error)
        if isinstance(error, u2.UiObjectNotFoundError):
            return ActionRefusedError("No field has the focus, so there is nowhere to type.")
        if isinstance(error, u2.RPCUnknownError) and "INJECT_EVENTS" in str(error.args[2:]):
            return ActionRefusedError(
                "The phone does not allow simulated touches. Turn on USB debugging (Security settings) "
                "in its Developer options."
            )
        return OutcomeUnknownError(
            f"The phone {self.name} did not confirm the action, which may or may not have happened. "
            "Check what it shows."
        )

    def _unavailable(self, error: Exception) -> DeviceUnavailableError:
        if isinstance(error, u2.AccessibilityServiceAlreadyRegisteredError):
            return DeviceUnavailableError(f"Another automation tool holds the phone {self.name}. Stop that tool first.")
        # Only adb's own words are safe to repeat: the phone's may quote what is on its screen.
        cause = str(error) if isinstance(error, UnreachedError) else type(error).__name__
        return DeviceUnavailableError(
            f"The phone {self.name} does not answer ({cause}). Check its cable or network, and that it is switched on."
        )


def _pixels(*points: Point) -> list[int]:
    return [max(int(coordinate), 1) for point in points for coordinate in point]


def list_devices(adb: Address | None = None) -> dict[str, str]:
    """Each serial that adb knows, with its state: `device` when it is ready, else `unauthorized`, `offline`, ..."""
    try:
        return Adb(adb, TIMEOUT).states()
    except LINK_ERRORS as error:
        raise NoDeviceError(
            f"The adb server can't be reached ({error}). Start it with `adb start-server`, and check "
            "ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT; or try the virtual phone with --device demo."
        ) from error


def attach(serial: str, adb: Address | None = None) -> AndroidDevice:
    """The ready device with this serial, or at this HOST:PORT."""
    states = list_devices(adb)
    said = ""
    if is_network_address(serial) and states.get(serial) != "device":
        try:
            said = Adb(adb, TIMEOUT).dial(serial).strip()
        except LINK_ERRORS as error:
            said = str(error)
        states = list_devices(adb)
    match states.get(serial):
        case "device":
            return AndroidDevice(serial, adb=adb)
        case None if said:
            problem = f"can't be reached ({said}). Check the address, and that wireless debugging is on."
        case None:
            known = f"It lists {', '.join(states)}." if states else "It lists none."
            problem = f"is unknown to adb. {known} Connect a phone with USB debugging on, or use --device demo."
        case "unauthorized" | "authorizing":
            problem = "has not authorised this computer. Unlock it and accept the USB debugging prompt."
        case "no":
            problem = "is there, but adb has no permission to open it. Add a udev rule for it, and plug it in again."
        case state:
            problem = f"is {state}. Wait until it has started, or plug it in again and run `adb reconnect`."
    raise UnknownDeviceError(f"The device {serial} {problem}")
