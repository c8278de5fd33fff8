"""What the tasks change on a phone, each with a way to read it and to write it that does not go through tapwise."""

import re
from dataclasses import dataclass
from typing import Protocol

from benchmarks.live.inspector import AbsentError, Inspector, is_named, label, nodes_of, row_of, touchable
from emulator.screen import Node, Screen

TABS = ("Alarm|Alarms", "Clock|World clock", "Timer|Timers", "Stopwatch", "Bedtime")


class Value(Protocol):
    @property
    def name(self) -> str: ...

    def read(self, phone: Inspector) -> str:
        """Raises AbsentError unless `write` could put it back."""

    def write(self, phone: Inspector, value: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Setting:
    table: str
    key: str

    @property
    def name(self) -> str:
        return f"settings {self.table} {self.key}"

    def read(self, phone: Inspector) -> str:
        if not re.fullmatch(r"\d+|null", value := phone.shell("settings", "get", self.table, self.key)):
            raise AbsentError(f"{self.name} can't be read")
        return value

    def write(self, phone: Inspector, value: str) -> None:
        if value == "null":
            phone.shell("settings", "delete", self.table, self.key)
        else:
            phone.shell("settings", "put", self.table, self.key, value)


@dataclass(frozen=True, slots=True)
class NightMode:
    """Android does not follow a write to the setting that holds it."""

    name: str = "cmd uimode night"

    def read(self, phone: Inspector) -> str:
        if not (mode := re.fullmatch(r"Night mode: (yes|no)", phone.shell(*self.name.split()))):
            raise AbsentError("its dark theme follows a schedule, or can't be read")
        return mode[1]

    def write(self, phone: Inspector, value: str) -> None:
        phone.shell(*self.name.split(), value)


@dataclass(frozen=True, slots=True)
class ClockTab:
    name: str = "Clock's tab"

    def read(self, phone: Inspector) -> str:
        selected = [node for node in nodes_of(phone.open("Clock")) if node.selected]
        for tab in TABS:
            if any(is_named(node, tab) for node in selected):
                return tab
        raise AbsentError("its Clock shows no selected tab")

    def write(self, phone: Inspector, value: str) -> None:
        phone.tap(phone.walk("Clock", [value])[2])


@dataclass(frozen=True, slots=True)
class ClockRow:
    """A row of Clock's settings, which the shell can't read. It is a switch, `on` or `off`, unless it has options."""

    title: str
    options: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"Clock's {self.title}"

    @property
    def route(self) -> str:
        return f"More options > Settings > {self.title}"

    def read(self, phone: Inspector) -> str:
        return self._shown(*phone.walk("Clock", [self.route])[1:])

    def write(self, phone: Inspector, value: str) -> None:
        _, screen, title = phone.walk("Clock", [self.route])
        if self._shown(screen, title) != value:
            screen = phone.tap(title)
            if self.options and (option := touchable(screen, value)):
                phone.tap(option)

    def _shown(self, screen: Screen, title: Node) -> str:
        for node in screen.subtree(row_of(title) or title):
            if label(node) in self.options:
                return label(node)
            if node.checkable and not self.options:
                return "on" if node.checked else "off"
        raise AbsentError(f"{self.name} shows no value")
