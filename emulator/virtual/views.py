"""The virtual phone's view trees: what a touch hits in one, and how it reads as a dump."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from xml.sax.saxutils import escape

from emulator.errors import BadScreenError
from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from emulator.virtual.pages import Effect, Field, State

DISPLAY = Box(0, 0, 1080, 2400)
TURNED_DISPLAY = Box(0, 0, 2400, 1080)

_LOST = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff\U00010000-\U0010ffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_WORD = ("false", "true")


@dataclass(frozen=True, slots=True)
class Scroll:
    key: str
    sideways: bool
    limit: int
    page: int = 0
    """The width of a page, if it turns by whole ones."""


@dataclass(slots=True, eq=False)
class View:
    kind: str
    """Its class, within android.widget unless it has a dot."""
    bounds: Box
    children: Sequence["View"] = ()
    _: KW_ONLY
    text: str = ""
    description: str = ""
    hint: str = ""
    id: str = ""
    checked: bool | None = None
    enabled: bool = True
    focused: bool = False
    selected: bool = False
    label: str | None = None
    """What the record calls it. A view takes touches if it has one."""
    tap: Effect = None
    hold: Effect = None
    double_tap: Effect = None
    drag: Callable[[str, State], Effect] | None = None
    key: str = ""
    """The key that a touch presses."""
    field: Field | None = None
    scroll: Scroll | None = None

    @property
    def class_name(self) -> str:
        return self.kind if "." in self.kind else f"android.widget.{self.kind}"

    def walk(self) -> Iterator["View"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def under(self, point: Point) -> Iterator["View"]:
        """The views at a point, in the order in which they are offered a touch."""
        if self.bounds.holds(point):
            for child in reversed(self.children):
                yield from child.under(point)
            yield self


def placed(views: Iterable[View], within: Box, right: int = 0, down: int = 0) -> list[View]:
    """The views moved and then cut to a box, less those of which nothing is left."""
    kept = []
    for view in views:
        box = view.bounds
        box = Box(box.left + right, box.top + down, box.right + right, box.bottom + down).overlap(within)
        if box.area:
            kept.append(replace(view, bounds=box, children=placed(view.children, box, right, down)))
    return kept


@dataclass(frozen=True, eq=False)
class Window:
    package: str
    root: View
    display: int = 0

    @cached_property
    def xml(self) -> str:
        return self._node(self.root, 0)

    def resource_id(self, view: View) -> str:
        return view.id if not view.id or ":" in view.id else f"{self.package}:id/{view.id}"

    def _node(self, view: View, index: int) -> str:
        clickable = view.label is not None
        nameless = clickable and view.enabled and not any(part.text or part.description for part in view.walk())
        start = '<node NAF="true"' if nameless else "<node"
        box = view.bounds
        tag = (
            f'{start} index="{index}" text="{_attribute(view.text)}" resource-id="{_attribute(self.resource_id(view))}"'
            f' class="{view.class_name}" package="{self.package}" content-desc="{_attribute(view.description)}"'
            f' checkable="{_WORD[view.checked is not None]}" checked="{_WORD[bool(view.checked)]}"'
            f' clickable="{_WORD[clickable]}" enabled="{_WORD[view.enabled]}" focusable="{_WORD[clickable]}"'
            f' focused="{_WORD[view.focused]}" scrollable="{_WORD[view.scroll is not None]}"'
            f' long-clickable="{_WORD[bool(view.hold or view.field)]}"'
            f' password="{_WORD[bool(view.field and view.field.password)]}" selected="{_WORD[view.selected]}"'
            f' visible-to-user="true" bounds="[{box.left},{box.top}][{box.right},{box.bottom}]"'
            f' drawing-order="{index + (view is not self.root)}" hint="{_attribute(view.hint)}"'
            f' display-id="{self.display}"'
        )
        inner = "".join(self._node(child, number) for number, child in enumerate(view.children))
        return f"{tag}>\n{inner}</node>\n" if inner else f"{tag} />\n"


def dump(windows: Iterable[Window], rotation: int = 0) -> str:
    nodes = "".join(window.xml for window in windows)
    hierarchy = f'<hierarchy rotation="{rotation}"' + (f">\n{nodes}</hierarchy>" if nodes else " />")
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n{hierarchy}"


@lru_cache(maxsize=16)
def read_windows(xml: str) -> tuple[Window, ...]:
    """The windows of a raw dump, the largest at the bottom. A scripted frame may be broken on purpose."""
    try:
        roots = sorted(Screen(xml).windows, key=lambda root: -root.bounds.area)
    except BadScreenError:
        return ()
    return tuple(Window(root.package, _view(root)) for root in roots)


def _view(node: Node) -> View:
    view = View(
        node.class_name,
        node.bounds,
        [_view(child) for child in sorted(node.children, key=lambda child: child.drawing_order)],
        text=node.text,
        description=node.description,
        id=node.resource_id,
        checked=node.checked if node.checkable else None,
        enabled=node.enabled,
        focused=node.focused,
        selected=node.selected,
        field=Field(node.hint) if node.editable else None,
    )
    if node.clickable:
        view.label = next(filter(None, (part.text or part.description for part in view.walk())), node.resource_id)
    return view


def _attribute(text: str) -> str:
    """Android writes a dot for each control character and each half of a surrogate pair."""
    return text and escape(_LOST.sub(lambda lost: ".." if lost[0] > "\uffff" else ".", text), _ENTITIES)
