"""A phone or an emulator behind adb, driven by uiautomator2."""

import base64
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from adbutils import AdbTimeout
from uiautomator2 import exceptions as u2

from emulator import flow_actions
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
from emulator.focus import focused_field_selector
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
_DRAG_STEPS = 11
"""For each of a drag's three parts: one of moving and two of resting, which must last 100 ms or the list flings."""
_FLING_STEPS = 12
_CARRY_STEPS = 40
"""Of a drag and drop. The finger rests one step short of the end, so a step must be small."""
_SLOW_GESTURE = 3
"""Times the usual limit. The phone takes a swipe's events one frame at a time, and a touch must never overtake them."""
_AWAKE_FOR = 5.0
"""Seconds for which an input keeps the screen on. The shortest timeout is 15, and a lock screen's is 10."""
# KEYCODE_WAKEUP would not do: Android keeps it from the apps, and only what reaches them counts as activity.
_KEYCODE_UNKNOWN = 0
_LOG_TAGS = ("UIAutomatorStub", "UiObject", "UiObject2", "uidumper")
"""Under these the server logs each request, typed text, toasts and the clipboard."""
_HOME = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.HOME"]
_NO_HOME = ("android", "com.android.settings")
"""They answer for the home screen while none is chosen, and while the phone starts."""
_LAUNCHER = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"]
_COMPONENT = re.compile(r"^\s*(([\w.]+)/[\w.$]+)\s*$", re.MULTILINE)
_KEYGUARD = re.compile(r"(isKeyguardShowing|mShowingLockscreen|mDreamingLockscreen)=true")
_RESUMED = re.compile(r"brought to the front|delivered to currently running")
_NOT_STARTED = re.compile(r"^(Error|Exception|Security exception|java\.lang\.)|: (inaccessible or )?not found", re.M)
_JAVA_CLASS = re.compile(r"\b(?:java|androidx?|com)(?:\.[a-z]\w*)+\.([A-Z]\w*(?:Exception|Error))\b")
_WINDOW_ORDERS = 6
"""An app and the two system bars are dumped in any order."""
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
        self._home = ""
        self._seen = _EMPTY
        """The last dump, until an action outdates it."""
        self._parse = lru_cache(_WINDOW_ORDERS)(Screen)
        """The dumps of a wait are mostly the same, and parsing one costs as much as fetching it."""
        self._aim: Point | None = None
        """Where the last touch or text went."""
        self._awake_until = float("-inf")
        self._logs_text = self._has_logged_text = False

    def observe(self) -> Screen:
        # The client's own dump_hierarchy() sleeps for two seconds over an empty dump.
        xml = self._read(lambda: self._rpc().dumpWindowHierarchy(False, MAX_DEPTH - 2))
        try:
            self._seen = self._parse(xml, self._home) if isinstance(xml, str) else _EMPTY
        except ScreenTooLargeError:
            raise
        except BadScreenError:
            self._seen = _EMPTY
        return self._seen

    def perform(self, action: Action) -> Receipt:
        send: Callable[[], Receipt] | None = None
        try:
            self._aim = action.point or self._aim
            send, self._seen = self._prepare(action), _EMPTY
            self._parse.cache_clear()
            if action.point or action.op == "KEY":
                self._awake_until = self._clock.monotonic() + _AWAKE_FOR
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
        packages = [package for _, package in self._read(self._activities)]
        return packages or re.findall(r"package:([\w.]+)", self._ask("pm list packages"))

    def focused_text(self) -> str | None:
        """Android gives the hint for an empty field, and bullets for a password."""

        def read() -> str | None:
            try:
                return str(self._rpc().getText(focused_field_selector(self._seen, self._aim)) or "")
            except u2.UiObjectNotFoundError:
                return None

        return self._read(read)

    def is_awake(self) -> bool:
        """A phone that can't tell counts as asleep, since waking one that is awake does nothing."""

        def read() -> bool:
            # Not `deviceInfo`: it throws on Android 17, and stalls while no window is active.
            with suppress(u2.RPCUnknownError):
                return self._rpc().isScreenOn() is True
            return False

        return self._read(read)

    def stay_awake(self) -> None:
        if (now := self._clock.monotonic()) < self._awake_until:
            return
        self._awake_until = now + _AWAKE_FOR
        with suppress(*LINK_ERRORS):
            if self._held:
                self._automator.jsonrpc.pressKeyCode(_KEYCODE_UNKNOWN)
            else:
                self._link.shell(f"input keyevent {_KEYCODE_UNKNOWN}")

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
        if self._has_logged_text:
            with suppress(*LINK_ERRORS):
                self._link.shell("logcat -c")
                self._has_logged_text = False

    @cached_property
    def _link(self) -> Link:
        return Link(Adb(self._address, self._timeout), self.serial)

    @cached_property
    def _automator(self) -> Automator:
        return Automator(self._link, self._clock)

    def _rpc(self) -> Any:
        if not self._held:
            self._logs_text = not self._silence_server()
            self._home = self._home_package()
            self._automator.start()
            self._held = True
        return self._automator.jsonrpc

    def _silence_server(self) -> bool:
        """It lasts until the phone restarts."""
        commands = [*(f"setprop log.tag.{tag} S" for tag in _LOG_TAGS), f"getprop log.tag.{_LOG_TAGS[0]}"]
        return str(self._link.shell(" && ".join(commands))).strip() == "S"

    def _home_package(self) -> str:
        resolved = self._link.shell(["cmd", "package", "resolve-activity", "--brief", *_HOME])
        return next((package for _, package in _COMPONENT.findall(resolved) if package not in _NO_HOME), "")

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
                return partial(self._swipe, self._rpc().swipe, *_pixels(start, end), _FLING_STEPS)
            case Action("SWIPE", Point() as start, Point() as end):
                return partial(self._swipe, self._rpc().swipePoints, _pixels(start, end, end, end), _DRAG_STEPS)
            case Action("DRAG", Point() as start, Point() as end):
                return partial(self._swipe, self._rpc().drag, *_pixels(start, end), _CARRY_STEPS)
            case Action("TEXT", text=str(text)):
                return partial(self._type, self._rpc(), focused_field_selector(self._seen, self._aim), text)
            case Action("KEY", text=str(key)) if key in KEYS:
                return partial(self._press, self._rpc(), key)
            case Action("KEY"):
                raise ActionRefusedError(f"The phone has no such key. It has {', '.join(sorted(KEYS))}.")
            case Action("LAUNCH", text=str(package)):
                return partial(self._launch, self._activity(package))
        if send := flow_actions.prepare(action, self._link, self._rpc, self._clock):
            return send
        raise ActionRefusedError(f"The {action.op} action lacks its point or its text.")

    def _touch(self, call: Callable[..., Any], *arguments: object) -> Receipt:
        if call(*arguments) is False:
            # The finger may have gone down before the injection failed.
            raise OutcomeUnknownError(f"The phone {self.name} could not finish the touch. Check what it shows.")
        return "done"

    def _swipe(self, call: Callable[..., Any], *arguments: object) -> Receipt:
        with self._link.adb.allowing(_SLOW_GESTURE * self._timeout):
            return self._touch(call, *arguments)

    def _type(self, rpc: Any, field: dict[str, object], text: str) -> Receipt:
        self._has_logged_text |= self._logs_text
        if (rpc.setText(field, text) if text else rpc.clearTextField(field)) is False:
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

    def _activities(self) -> list[tuple[str, str]]:
        """Each with its package. A debug build's leak finder has an icon too, but is no app."""
        listing = self._link.shell(["cmd", "package", "query-activities", "--brief", *_LAUNCHER])
        return [found for found in dict.fromkeys(_COMPONENT.findall(listing)) if "leakcanary" not in found[0]]

    def _activity(self, package: str) -> str:
        for activity, owner in self._activities():
            if owner == package:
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
        if isinstance(error, u2.RPCUnknownError) and (thrown := _JAVA_CLASS.search(str(error.args[:1]))):
            return DeviceUnavailableError(
                f"The automation server on the phone {self.name} failed with {thrown[1]}. Restart the phone. "
                "If that does not help, its version of Android may be too new for uiautomator2."
            )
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
