"""Reads and prepares the phone by its shell and by exact labels, with none of tapwise's models or steps."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from emulator.action import Action
from emulator.adb import LINK_ERRORS, Adb, Address, Link
from emulator.android import TIMEOUT, AndroidDevice
from emulator.clock import Clock
from emulator.errors import DeviceUnavailableError
from emulator.geometry import Point
from emulator.screen import Node, Screen

PACKAGES = {
    "Settings": (
        "com.android.settings",
        "com.google.android.settings.intelligence",
        "com.android.settings.intelligence",
    ),
    "Clock": ("com.google.android.deskclock", "com.android.deskclock"),
}
"""The packages that may draw each app. Settings' search has one of its own."""

_PAUSE = 0.4
_MOST_LOOKS = 15
_MOST_DRAGS = 12
_LAUNCHER = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")


class AbsentError(Exception):
    """The phone lacks what a task needs."""


def label(node: Node) -> str:
    return node.text or node.description


def is_named(node: Node, names: str) -> bool:
    """`names` are alternatives, as in "Sound|Sound & vibration"."""
    return label(node).strip().casefold() in names.casefold().split("|")


def row_of(node: Node) -> Node | None:
    """What takes a touch on it."""
    return next((one for one in _upwards(node) if one.clickable), None)


def nodes_of(screen: Screen, *apps: str) -> list[Node]:
    packages = set(chain.from_iterable(PACKAGES[app] for app in apps or PACKAGES))
    return [node for node in screen.nodes if node.package in packages]


def touchable(screen: Screen, names: str) -> Node | None:
    """A tab that is selected no longer counts as clickable."""
    return next((node for node in nodes_of(screen) if is_named(node, names) and (row_of(node) or node.selected)), None)


def _upwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _layout(screen: Screen) -> set[object]:
    """Without the words, as a clock's never hold still."""
    return {(node.resource_id, node.bounds, node.checked) for node in nodes_of(screen)}


def _labels(screen: Screen) -> set[object]:
    return {(label(node), node.bounds) for node in nodes_of(screen)}


class Inspector:
    def __init__(self, device: AndroidDevice, adb: Address | None, clock: Clock) -> None:
        self.device, self.clock = device, clock
        self._link = Link(Adb(adb, TIMEOUT), device.serial)

    def shell(self, *words: str) -> str:
        try:
            return str(self._link.shell(list(words))).strip()
        except LINK_ERRORS as error:
            raise DeviceUnavailableError("The phone's shell does not answer. Check its cable or network.") from error

    def look(self, app: str = "") -> Screen:
        """The screen once it holds still, and shows the app if one is named; or as it is after some seconds."""
        earlier = None
        for _ in range(_MOST_LOOKS):
            self.clock.sleep(_PAUSE)
            screen = self.device.observe()
            if _layout(screen) == earlier and (nodes_of(screen, app) if app else screen.nodes):
                break
            earlier = _layout(screen)
        return screen

    def activity(self, app: str) -> str:
        for package in PACKAGES[app]:
            resolved = self.shell("cmd", "package", "resolve-activity", "--brief", package)
            if activity := re.search(rf"^{re.escape(package)}/\S+", resolved, re.M):
                return activity[0]
        raise AbsentError(f"it has no stock {app}")

    def open(self, app: str) -> Screen:
        """Its first page. A force-stop would do that too, but it would cancel Clock's alarms."""
        self.shell("am", "start", "--activity-clear-task", *_LAUNCHER, "-n", self.activity(app))
        return self.look(app)

    def go_home(self) -> Screen:
        self.device.perform(Action("KEY", text="home"))
        return self.look()

    def tap(self, node: Node) -> Screen:
        self.device.perform(Action("CLICK", node.bounds.centre))
        return self.look()

    def walk(self, app: str, routes: Sequence[str]) -> tuple[list[str], Screen, Node]:
        """The labels of the first route that the phone has, as in "Display > Dark theme". Its end is not touched."""
        for route in routes:
            with suppress(AbsentError):
                *pages, last = route.split(" > ")
                screen, labels = self.open(app), []
                for names in pages:
                    _, node = self._seek(screen, names)
                    labels.append(label(node))
                    screen = self.tap(node)
                screen, node = self._seek(screen, last)
                return [*labels, label(node)], screen, node
        raise AbsentError(f"it has no {app} > {routes[0]}")

    def _seek(self, screen: Screen, names: str) -> tuple[Screen, Node]:
        for _ in range(_MOST_DRAGS):
            node = touchable(screen, names)
            # A row at the foot of a list may be cut off, or lie under the navigation bar.
            if node and (
                node.bounds.bottom < 0.8 * screen.bounds.bottom or not any(n.scrollable for n in _upwards(node))
            ):
                return screen, node
            before, screen = screen, self._drag(screen)
            if _labels(screen) != _labels(before):
                continue
            if node:
                return screen, node
            if not (folded := touchable(screen, "Advanced")):
                break
            screen = self.tap(folded)
        raise AbsentError

    def _drag(self, screen: Screen) -> Screen:
        """Left of where a volume's slider begins."""
        x, height = screen.bounds.right // 10, screen.bounds.bottom
        self.device.perform(Action("SWIPE", Point(x, height * 3 // 4), Point(x, height * 3 // 10)))
        return self.look()
