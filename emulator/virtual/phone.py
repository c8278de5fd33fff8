"""A virtual phone: a system whose dumps lag behind it, that can be made to fail, and that records what it gets."""

import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar
from uuid import uuid4

from emulator.action import Op
from emulator.clock import REAL_TIME, Clock
from emulator.geometry import Point
from emulator.virtual.apps import DEMO_APPS
from emulator.virtual.faults import (
    ACTION_FAULTS,
    INSTANT,
    LINK_FAULTS,
    NO_FAULTS,
    PERMISSION,
    RATE_APP,
    Delays,
    Fault,
    Faults,
)
from emulator.virtual.pages import App, Page, Scripted, State
from emulator.virtual.record import Input, Record
from emulator.virtual.system import System
from emulator.virtual.system_ui import Panel, second_display
from emulator.virtual.traits import PLAIN, Lock, Traits
from emulator.virtual.views import View, Window, dump, placed

T = TypeVar("T")

_DOUBLE_TAP_GAP = (0.04, 0.3)


class LostReplyError(Exception):
    """The call was carried out, but a fault takes the place of its reply."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass(frozen=True, slots=True)
class Picture:
    """What a dump shows. `raw` is the XML of a scripted frame."""

    windows: Sequence[Window]
    raw: str | None = None
    rotation: int = 0


class VirtualPhone:
    def __init__(
        self,
        apps: Sequence[App] = DEMO_APPS,
        *,
        clock: Clock = REAL_TIME,
        seed: int = 0,
        delays: Delays = INSTANT,
        faults: Faults = NO_FAULTS,
        traits: Traits = PLAIN,
        start: str | None = None,
        record_to: Path | None = None,
    ) -> None:
        """`start` is the package of an app that is open from the start."""
        self.clock = clock
        self.delays = delays
        self.faults = faults
        self.traits = traits
        self.record = Record(record_to)
        self.system = System(apps, clock.monotonic(), traits)
        self.android_id = uuid4().hex[:16]
        self.authorized = True
        self.held_by_another = False
        """Another automation tool is attached, so no uiautomator server can start."""
        self.files: dict[str, tuple[int, str]] = {}
        """The size and MD5 of each pushed file."""
        self.properties: dict[str, str] = {}
        """Those that `setprop` has set."""
        self.servers: set[object] = set()
        """The streams that keep a uiautomator server alive."""
        self.hang_ups: set[Callable[[], None]] = set()
        """Each ends a connection that a disconnect would end."""
        self._luck = random.Random(seed)
        self._shuffler = random.Random(seed)
        self._mutex = threading.RLock()
        self._planned: dict[str, list[Fault]] = {"action": [], "dump": []}
        self._popups: list[tuple[float, Page]] = []
        self._offline_until = self._stale_until = self._moving_until = float("-inf")
        self._moves = False
        """The last action has turned the page or scrolled it."""
        self._stale = Picture([])
        self._lifted: tuple[Point, float] | None = None
        if start:
            self.system.launch(start)

    @property
    def state(self) -> State:
        with self._present() as system:
            return system.state

    @property
    def app(self) -> str:
        with self._present() as system:
            return system.front

    @property
    def page(self) -> str:
        with self._present() as system:
            return system.page_name

    @property
    def page_under_popups(self) -> str:
        with self._present() as system:
            pages = [visit.page for visit in system.stacks[system.front] if visit.page not in (RATE_APP, PERMISSION)]
            return system.name_of(pages[-1])

    @property
    def awake(self) -> bool:
        with self._present() as system:
            return system.awake

    @property
    def online(self) -> bool:
        return self.clock.monotonic() >= self._offline_until

    @property
    def automated(self) -> bool:
        """Whether a uiautomator server is running, which on a real phone suspends the screen reader."""
        return bool(self.servers)

    def reset(self) -> None:
        """Its apps are as new, and it shows the home screen."""
        with self._present() as system:
            apps = [app for app in system.apps.values() if app is not system.home]
            self.system = System(apps, system.now, self.traits)
            self._stale_until = self._moving_until = float("-inf")

    def fail_next(self, *faults: Fault, on: Literal["action", "dump"] = "action") -> None:
        """Give each of the coming actions or dumps one of these faults. An `empty_dump` always goes to a dump."""
        for fault in faults:
            self._planned["dump" if fault == "empty_dump" else on].append(fault)

    def pop_up(self, popup: Page = RATE_APP, *, after: float = 0.0) -> None:
        """Show a dialog, as the first dump after that time begins: no touch can meet it unseen."""
        self._popups = sorted([*self._popups, (self.clock.monotonic() + after, popup)], key=lambda entry: entry[0])

    def disconnect(self, seconds: float) -> None:
        self._offline_until = self.clock.monotonic() + seconds
        self.servers.clear()
        for hang_up in list(self.hang_ups):
            hang_up()

    def turn_off_screen(self, lock: Lock | None = None) -> None:
        self.system.awake, self.system.lock = False, lock

    def open_shade(self) -> None:
        self.system.panel = "notifications"

    def keep_awake(self) -> None:
        """A key that means nothing. It is no input to any app, but it puts the screen's timeout off."""
        with self._present() as system:
            system.used = system.now

    def dump(self) -> str:
        picture = self.look()
        if picture.raw is not None:
            return picture.raw
        windows = [*picture.windows, *([second_display()] if picture.windows and self.traits.second_display else [])]
        return dump(self._shuffler.sample(windows, len(windows)), picture.rotation)

    def look(self) -> Picture:
        """The screen as it is when the call begins, after the time that a dump takes."""
        with self._present():
            self.record.dumps += 1
            fault = self._dump_fault()
            picture = Picture([], None, self.system.rotation) if fault == "empty_dump" else self._picture()
        self._reply(self.delays.dump, fault)
        return picture

    def touch(self, point: Point, *, long: bool = False) -> None:
        def touch() -> None:
            last, self._lifted = self._lifted, (point, self.system.now)
            gap = self.system.now - self.delays.tap - last[1] if last and last[0] == point else 0.0
            self.system.touch(point, long=long, double=_DOUBLE_TAP_GAP[0] <= gap <= _DOUBLE_TAP_GAP[1])

        op: Op = "LONG_CLICK" if long else "CLICK"
        if not self._swallows(op, point):
            self._act(op, touch, point=point)

    def swipe(self, start: Point, end: Point, *, fling: bool = False, events: int = 0) -> None:
        def swipe() -> None:
            self.system.swipe(start, end, fling=fling)
            self.record.refreshes = self.system.refreshes

        if not self._swallows("SWIPE", start):
            self._act("SWIPE", swipe, point=start, end=end, longer=self.delays.swipe + events * self.delays.frame)

    def drag(self, start: Point, end: Point, *, events: int = 0) -> None:
        self._act("DRAG", lambda: self.system.drag(start, end), point=start, end=end, longer=events * self.delays.frame)

    def press(self, key: str) -> bool:
        """Whether the screen changed."""

        def press() -> bool:
            before = list(self.system.windows())
            self.system.press(key)
            return before != list(self.system.windows())

        return self._act("KEY", press, text=key)

    def launch(self, package: str) -> bool:
        """Whether the app was already running."""
        return self._act("LAUNCH", lambda: self.system.launch(package), text=package)

    def open_link(self, address: str) -> bool:
        """Whether an app took it."""
        return self._act("LINK", lambda: self.system.open_link(address), text=address)

    def stop(self, package: str) -> None:
        self._act("STOP", lambda: self.system.stop(package), text=package)

    def clear_data(self, package: str) -> None:
        self._act("CLEAR_DATA", lambda: self.system.clear_data(package), text=package)

    def set_permission(self, package: str, permission: str, *, granted: bool) -> None:
        def change() -> None:
            self.system.set_permission(package, permission, granted=granted)

        self._act("GRANT" if granted else "REVOKE", change, text=package, label=permission)

    def rotate(self, quarters: int) -> None:
        def rotate() -> None:
            self.system.locked_rotation = quarters

        self._act("ROTATE", rotate, text="landscape" if quarters % 2 else "portrait")

    def open_panel(self, panel: Panel) -> None:
        def open_panel() -> None:
            self.system.panel = None if self.system.blocked else panel

        self._act("PANEL", open_panel, text=panel)

    def set_text(self, view: View, text: str) -> bool:
        """Whether the view accepted it. On a scripted page, it counts as a touch on the field."""

        def fill() -> bool:
            accepted = view.field is not None and view.enabled and self.system.fill(view.field, text)
            if accepted and isinstance(self.system.visit.page, Scripted):
                self.system.touch(view.bounds.centre)
            return accepted

        return self._act("TEXT", fill, text=text, label=view.label)

    def windows(self) -> Sequence[Window]:
        """What is really there, with no lag, delay or fault."""
        with self._present() as system:
            return system.windows()

    @contextmanager
    def _present(self) -> Iterator[System]:
        with self._mutex:
            self.system.advance(self.clock.monotonic())
            yield self.system

    def _swallows(self, op: Op, point: Point) -> bool:
        with self._present() as system:
            if not (self.delays.deaf and self._moves) or system.now >= self._moving_until:
                return False
            self.record.add(Input(op, system.now, system.front, system.page_name, point=point, miss=True))
        self._reply(self.delays.tap, None)
        return True

    def _act(
        self,
        op: Op,
        change: Callable[[], T],
        *,
        point: Point | None = None,
        end: Point | None = None,
        text: str | None = None,
        label: str | None = None,
        longer: float = 0.0,
    ) -> T:
        with self._present() as system:
            touched = point if op != "SWIPE" else None
            if touched and (view := system.hit(touched)):
                label = view.label
            miss = bool(touched and system.misses(touched))
            self.record.add(Input(op, system.now, system.front, system.page_name, label, point, end, text, miss))
            if system.now >= self._stale_until:
                self._stale = Picture(system.windows(), system.script(), system.rotation)
            before = system.visit
            # All that follows from an input is timed from its reply.
            system.now += self.delays.tap + longer
            result = change()
            turned = system.visit is not before
            fault, self._moves = self._action_fault(turned), turned or op == "SWIPE"
            if fault in ("popup", "permission"):
                system.apply(RATE_APP if fault == "popup" else PERMISSION)
            lag = self.faults.stale_seconds if fault == "stale_dump" else 0.0
            self._moving_until = system.now + lag + self.delays.transition
            self._stale_until = self._moving_until - (self.delays.transition / 2 if turned else 0.0)
        self._reply(self.delays.tap + longer, fault)
        return result

    def _picture(self) -> Picture:
        system = self.system
        if system.now < self._stale_until:
            return self._stale
        if system.now < self._moving_until and system.script() is None and not system.blocked:
            page, *others = system.windows()
            way = 1 + int(system.display.width * (self._moving_until - system.now) / self.delays.transition / 2)
            sliding = [Window(page.package, root) for root in placed([page.root], system.display, way)]
            return Picture([*sliding, *others], None, system.rotation)
        if self._popups and self._popups[0][0] <= system.now and not system.starting:
            self._struck("popup")
            system.apply(self._popups.pop(0)[1])
        raw = system.script(dumping=True)
        return Picture(system.windows(), raw, system.rotation)

    def _action_fault(self, turned: bool) -> Fault | None:
        if self._planned["action"]:
            return self._struck(self._planned["action"].pop(0))
        system, page = self.system, self.system.visit.page
        in_app = turned and system.front != system.home.package and isinstance(page, Page) and page.kind == "page"
        for fault in ACTION_FAULTS:
            if self._luck.random() < getattr(self.faults, fault) and (in_app or fault not in ("popup", "permission")):
                return self._struck(fault)
        return None

    def _dump_fault(self) -> Fault | None:
        if self._planned["dump"]:
            return self._struck(self._planned["dump"].pop(0))
        if self._luck.random() < self.faults.empty_dump:
            return self._struck("empty_dump")
        if self._luck.random() < self.faults.failed_dump:
            return self._struck(self._luck.choice(LINK_FAULTS))
        return None

    def _struck(self, fault: Fault) -> Fault:
        self.record.faults.append((self.clock.monotonic(), fault))
        return fault

    def _reply(self, seconds: float, fault: Fault | None) -> None:
        if seconds := seconds + (self.faults.delay_seconds if fault == "delay" else 0.0):
            self.clock.sleep(seconds)
        if fault == "disconnect":
            self.disconnect(self.faults.disconnect_seconds)
        if fault in LINK_FAULTS and fault != "delay":
            raise LostReplyError(fault)
