"""A uiautomator dump, parsed."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree

from emulator.errors import BadScreenError, ScreenTooLargeError
from emulator.geometry import Box

MAX_NODES = 10_000
MAX_DEPTH = 200

_BOUNDS = re.compile(r"\[(-?\d{1,10}),\s*(-?\d{1,10})\]\[(-?\d{1,10}),\s*(-?\d{1,10})\]")
_FIELDS = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")
_ADVICE = "Send the XML of a uiautomator dump, unchanged."


@dataclass(slots=True, eq=False)
class Node:
    """One view. Not frozen, since that would triple the cost of building one; treat it as read-only."""

    number: int
    """Its place in document order, from 0."""
    depth: int
    parent: "Node | None" = field(repr=False)
    text: str
    description: str
    hint: str
    resource_id: str
    class_name: str
    package: str
    bounds: Box
    drawing_order: int
    checkable: bool
    checked: bool
    clickable: bool
    long_clickable: bool
    enabled: bool
    focused: bool
    scrollable: bool
    password: bool
    selected: bool
    visible: bool
    editable: bool
    children: "list[Node]" = field(default_factory=list, repr=False)
    end: int = 0
    """One past the number of its last descendant."""

    @property
    def content(self) -> str:
        """What a field holds. An empty one repeats its hint as its text."""
        return "" if self.text == self.hint else self.text

    def holds(self, other: "Node") -> bool:
        """Whether the other, which must be of the same dump, is this node or a descendant."""
        return self.number <= other.number < self.end


class Screen:
    """The nodes of a dump in document order. Its windows are the default display's top-level ones, in no order."""

    def __init__(self, xml: str, home: str = "") -> None:
        self.xml = xml if xml.isascii() else _encodable(xml)
        self.home = home
        """The package of the phone's home app, if the device knows it."""
        self.nodes: list[Node] = []
        root = _parse(self.xml)
        # A dump holds the windows of every display, but touches go to the default one.
        displays = [element.get("display-id", "0") for element in root.iterchildren("node")]
        roots = zip(self._read(root, None), displays, strict=True)
        self.windows = [window for window, display in roots if not display.isdecimal() or not display.strip("0")]

    @cached_property
    def id(self) -> str:
        return screen_id(self.xml)

    @cached_property
    def bounds(self) -> Box:
        """The display, as far as the windows reveal it."""
        boxes = [window.bounds for window in self.windows]
        return Box(0, 0, max([1, *(box.right for box in boxes)]), max([1, *(box.bottom for box in boxes)]))

    def subtree(self, node: Node) -> list[Node]:
        return self.nodes[node.number : node.end]

    def _read(self, holder: etree._Element, parent: Node | None) -> list[Node]:
        depth = parent.depth + 1 if parent else 0
        siblings = []
        for element in holder.iterchildren("node"):
            if len(self.nodes) == MAX_NODES or depth == MAX_DEPTH:
                raise _too_large()
            node = _node(dict(element.items()), len(self.nodes), depth, parent)
            self.nodes.append(node)
            if len(element):
                node.children = self._read(element, node)
            node.end = len(self.nodes)
            siblings.append(node)
        return siblings


def screen_id(xml: str) -> str:
    return hashlib.sha256(xml.encode()).hexdigest()[:24]


def _encodable(xml: str) -> str:
    """JSON can carry half of a surrogate pair, which could be neither hashed nor stored."""
    try:
        xml.encode()
    except UnicodeEncodeError:
        return xml.encode(errors="replace").decode()
    return xml


def _too_large() -> ScreenTooLargeError:
    return ScreenTooLargeError(f"A screen may have at most {MAX_NODES} nodes, nested at most {MAX_DEPTH} deep.")


def _parse(xml: str) -> etree._Element:
    if "<!DOCTYPE" in xml:
        raise BadScreenError(f"The screen has a DOCTYPE, and entities are never expanded. {_ADVICE}")
    # The parser would build the whole tree before its nodes could be counted.
    if xml.count("<") > 2 * MAX_NODES + 10 or xml.count("=") > 30 * MAX_NODES:
        raise _too_large()
    parser = etree.XMLParser(resolve_entities=False, remove_blank_text=True, collect_ids=False, encoding="utf-8")
    try:
        root = etree.fromstring(xml.encode().lstrip("\ufeff \t\r\n".encode()), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise _too_large() from error
        raise BadScreenError(f"The screen is not well-formed XML: {error.msg}. {_ADVICE}") from error
    if root.tag != "hierarchy" or any(child.tag != "node" for child in root.iterchildren("*")):
        raise BadScreenError(f"The screen must be a <hierarchy> of <node> elements. {_ADVICE}")
    return root


def _node(attributes: dict[str, str], number: int, depth: int, parent: Node | None) -> Node:
    get = attributes.get
    corners = _BOUNDS.fullmatch(get("bounds", "[0,0][0,0]"))
    if not corners:
        raise BadScreenError(f"The bounds of node {number} are not of the form [left,top][right,bottom]. {_ADVICE}")
    order, class_name, password = get("drawing-order", ""), get("class", ""), get("password") == "true"
    return Node(
        number,
        depth,
        parent,
        text=get("text", ""),
        description=get("content-desc", ""),
        hint=get("hint", ""),
        resource_id=get("resource-id", ""),
        class_name=class_name,
        package=get("package", ""),
        bounds=Box._make(map(int, corners.groups())),
        drawing_order=int(order[:9]) if order.isdecimal() else 0,
        checkable=get("checkable") == "true",
        checked=get("checked") == "true",
        clickable=get("clickable") == "true",
        long_clickable=get("long-clickable") == "true",
        enabled=get("enabled") != "false",
        focused=get("focused") == "true",
        scrollable=get("scrollable") == "true",
        password=password,
        selected=get("selected") == "true",
        visible=get("visible-to-user") != "false",
        editable=password or class_name.endswith(_FIELDS),
    )
