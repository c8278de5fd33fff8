"""What must be true of the phone after a task."""

from dataclasses import dataclass

from benchmarks.live.inspector import Inspector, is_named, nodes_of, row_of, touchable
from benchmarks.live.values import Value
from emulator.screen import Screen


@dataclass(frozen=True, slots=True)
class InFront:
    app: str

    def holds(self, phone: Inspector, screen: Screen) -> bool:
        return bool(nodes_of(screen, self.app))


@dataclass(frozen=True, slots=True)
class Titled:
    """The row that leads to a page has the same words as its title, but can be touched."""

    names: str

    def holds(self, phone: Inspector, screen: Screen) -> bool:
        return any(is_named(node, self.names) and not row_of(node) for node in nodes_of(screen))


@dataclass(frozen=True, slots=True)
class Scrolled:
    past: str
    to: str

    def holds(self, phone: Inspector, screen: Screen) -> bool:
        return bool(touchable(screen, self.to)) and not touchable(screen, self.past)


@dataclass(frozen=True, slots=True)
class Typed:
    text: str
    result: str = ""
    """A row that the search must list."""

    def holds(self, phone: Inspector, screen: Screen) -> bool:
        nodes = nodes_of(screen)
        listed = not self.result or any(is_named(node, self.result) and not node.editable for node in nodes)
        return listed and any(node.editable and node.content == self.text for node in nodes)


@dataclass(frozen=True, slots=True)
class Changed:
    value: Value
    start: str
    end: str

    def holds(self, phone: Inspector, screen: Screen) -> bool:
        return self.value.read(phone) == self.end


Goal = InFront | Titled | Scrolled | Typed | Changed
