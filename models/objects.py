"""The objects that a person sees on a screen."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Literal

from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.layers import Obstacle, takes_touches, visibility_of
from models.windows import once_per_screen, windows_of
from models.wording import identifier_words

Role = Literal["row", "button", "icon", "field", "switch", "checkbox", "radio", "tab", "slider", "image", "text"]
Place = Literal["app", "bar", "keyboard"]

_STATE = re.compile(r"on|off|checked|unchecked|not checked|(not )?selected", re.I)
_LETTERS = re.compile(r"[^\W\d_]{2}")
_TAB = re.compile(r"(?<![a-z])tabs?(?![a-z])|(?<=[a-z])Tabs?(?![a-z])|^Tab(?!le)|bottom_?[nN]av|navigation_bar_item")
_SWITCHES: dict[str, Role] = {
    "Switch": "switch",
    "SwitchCompat": "switch",
    "SwitchMaterial": "switch",
    "ToggleButton": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio",
    "CheckedTextView": "radio",
}
_MOST_LINES = 8
_NEIGHBOURS = 12


@dataclass(frozen=True, slots=True)
class ScreenObject:
    node: Node
    """The view that takes the touch: the row, not its title."""
    label: str
    """What a person would call it. For a field, its hint or the label beside it, never what it holds."""
    details: tuple[str, ...]
    """Its other words, such as a row's summary."""
    role: Role
    bounds: Box
    point: Point | None
    """Where to touch it now, or None if `obstacle` is in the way."""
    obstacle: Obstacle | None
    enabled: bool
    touchable: bool
    """Whether it or something around it takes touches, as a heading does not."""
    switch: Node | None
    """The switch, check box or radio button that holds its state."""
    switch_point: Point | None
    """Where a touch changes that state. On a row that opens a page and has a switch too, that is not `point`."""
    source: Literal["text", "description", "caption", "identifier", "none"] = "text"
    """Where the label comes from."""
    identifier: str = ""
    """The words of its resource id, and of those of the pictures in it."""
    caption: str = ""
    """For a control without words of its own, the text beside or above it."""
    listed: bool = False
    """Whether it is in a list."""
    place: Place = "app"
    layer: int = 0
    """How many app windows lie over its own."""


@dataclass(slots=True)
class _Group:
    """A view and the descendants that are part of it."""

    node: Node
    touchable: bool
    parts: list[Node] = field(default_factory=list)
    switch: Node | None = None
    caption: str = ""

    @property
    def worded(self) -> bool:
        return any(_shown_text(part) for part in self.parts)


@once_per_screen
def objects_of(screen: Screen) -> tuple[ScreenObject, ...]:
    """In reading order. Those of the system bars and the keyboard are among them, and say so in `place`."""
    windows = windows_of(screen)
    places: dict[Node, Place] = dict.fromkeys(windows.apps, "app")
    places |= dict.fromkeys(windows.bars, "bar")
    places |= dict.fromkeys(windows.keyboards, "keyboard")
    # A dump that marks nothing as clickable says nothing about what is.
    unmarked = not any(node.clickable for node in screen.nodes)
    hints_known = " hint=" in screen.xml
    objects = []
    for rank, (window, place) in enumerate(places.items()):
        above = windows.apps[: min(rank, _NEIGHBOURS)] if place == "app" else ()
        layer = sum(windows.hides[other].overlap(window.bounds).area > 0 for other in above)
        groups = _attach_switches(_groups(screen.subtree(window), windows.display))
        _add_captions(groups, windows.display)
        for group in groups:
            group.touchable = group.touchable or unmarked
            found = _describe(group, screen, place, layer, hints_known)
            if found.source in ("text", "description") or found.obstacle is None or found.role == "field":
                objects.append(found)
    return tuple(sorted(objects, key=lambda found: (found.bounds.top, found.bounds.left)))


def _kind(node: Node) -> str:
    return node.class_name.rpartition(".")[2]


def _is_switch(node: Node) -> bool:
    return node.checkable or _kind(node) in _SWITCHES


def _is_picture(node: Node) -> bool:
    return "Image" in node.class_name


def _shown_text(node: Node) -> str:
    if node.editable or _kind(node) in ("SeekBar", "ProgressBar", "RatingBar"):
        return ""
    return "" if _is_switch(node) and _STATE.fullmatch(node.text) else node.text.strip()


def _groups(nodes: list[Node], display: Box) -> list[_Group]:
    """Give every word and picture to the nearest view around it that takes touches."""
    owners: dict[Node | None, _Group | None] = {None: None}
    controls: list[_Group] = []
    loose: list[tuple[Node, bool]] = []
    for node in nodes:
        parent, owner = node.parent, owners[node.parent]
        # These lists take the touch themselves, and hand it to the row.
        is_item = parent is not None and _kind(parent).endswith(("ListView", "GridView"))
        # Some toolkits stop calling a button clickable while it is disabled.
        is_control = _is_switch(node) or (not node.enabled and node.class_name.endswith("Button"))
        if takes_touches(node) or is_item or _kind(node) == "SeekBar" or (owner is None and is_control):
            owner = _Group(node, touchable=True)
            controls.append(owner)
        owners[node] = owner
        if owner and (node.text or node.description or not node.children or node is owner.node):
            owner.parts.append(node)
        elif _shown_text(node) or node.description or (not node.children and (_is_picture(node) or node.depth == 1)):
            loose.append((node, False))
    for group in controls:
        lines = sum(bool(_shown_text(part)) for part in group.parts)
        switches = [part for part in group.parts if _is_switch(part)]
        large = group.node.bounds.area > display.area / 2
        if lines > _MOST_LINES or len(switches) > 2 or (large and lines > 1) or group.node.scrollable:
            # A page or a list that happens to be clickable is not one thing.
            inner = [part for part in group.parts[1:] if part.text or part.description or _is_switch(part)]
            loose += [(part, True) for part in inner]
            del group.parts[1:]
        elif switches:
            group.switch = switches[0]
    controls += [_Group(node, touchable, [node], node if _is_switch(node) else None) for node, touchable in loose]
    return _join_summaries(sorted(controls, key=lambda group: group.node.number))


def _join_summaries(groups: list[_Group]) -> list[_Group]:
    """A setting's summary belongs to its title, also where no row around them is marked as clickable."""
    kept: list[_Group] = []
    for group in groups:
        title = kept[-1].node if kept else None
        follows_title = title and title.parent is group.node.parent and title.resource_id.endswith("/title")
        if follows_title and group.node.resource_id.endswith("/summary"):
            kept[-1].parts += group.parts
        else:
            kept.append(group)
    return kept


def _attach_switches(groups: list[_Group]) -> list[_Group]:
    """Make a switch that has no words part of the row around it, or of the label beside it."""
    kept = []
    for index, group in enumerate(groups):
        bare = group.switch is group.node and not group.worded
        row = _row_of(group.node, _near(groups, index)) if bare else None
        if row:
            row.switch = group.node
            row.parts += group.parts
        else:
            kept.append(group)
    return kept


def _near(groups: list[_Group], index: int) -> list[_Group]:
    return groups[max(index - _NEIGHBOURS, 0) : index][::-1] + groups[index + 1 : index + 1 + _NEIGHBOURS]


def _row_of(switch: Node, near: list[_Group]) -> _Group | None:
    labels = [group for group in near if group.switch is None and group.worded]
    holder = switch.parent
    for _ in range(4):
        if holder is None or any(other.switch and holder.holds(other.switch) for other in near):
            break
        inside = [group for group in labels if holder.holds(group.node)]
        if inside:
            first = min(inside, key=lambda group: group.node.number)
            if first.node is holder or (len(inside) == 1 and holder.parent is not None):
                return first
            break
        holder = holder.parent
    beside = [group for group in labels if _level(group.node.bounds, switch.bounds)]
    return min(beside, key=lambda group: (group.node.bounds.top, _gap(group.node.bounds, switch.bounds)), default=None)


def _level(one: Box, other: Box) -> bool:
    shorter, taller = sorted((one.height, other.height))
    return one.overlap(other).height > shorter / 3 > 0 and taller < 5 * shorter


def _gap(one: Box, other: Box) -> int:
    return max(one.left - other.right, other.left - one.right, 0)


def _add_captions(groups: list[_Group], display: Box) -> None:
    texts = [(group.node, text) for group in groups for text in _lines(group)[:1] if _LETTERS.search(text)]
    numbers = [node.number for node, _ in texts]
    for group in groups:
        if group.touchable and (group.node.editable or not any(_LETTERS.search(line) for line in _lines(group))):
            index = bisect_left(numbers, group.node.number)
            near = texts[max(index - 4, 0) : index + 3]
            distances = [(_caption_distance(group.node, node, display), text) for node, text in near]
            distance, text = min(distances, default=(1, ""))
            group.caption = text if distance < 1 else ""


def _caption_distance(control: Node, text: Node, display: Box) -> float:
    """Under 1 if the text could be the control's label; the less, the likelier."""
    box, other, unit = control.bounds, text.bounds, max(min(display.width, display.height), 1)
    if control.editable and takes_touches(text) and text.class_name.endswith("Button"):
        return 1
    if _level(box, other):
        on_the_right = other.left >= box.right
        return min(_gap(box, other) / unit, 1) / 4 + (0.7 if on_the_right and control.editable else 0)
    rise = (box.top - other.bottom) / unit
    if -0.03 < rise < 0.1 and other.top < box.top and _gap(box, other) == 0:
        return 0.3 + abs(rise)
    return 1


def _lines(group: _Group) -> list[str]:
    """The words that it shows, the title first."""
    shown = [part for part in group.parts if _shown_text(part)]
    if len(shown) > 1:
        shown.sort(key=lambda part: (not part.resource_id.endswith("/title"), not _LETTERS.search(part.text)))
    return [line for part in shown for line in _split(part.text)]


def _split(text: str) -> list[str]:
    """Flutter and the web merge a title and its summary into one string."""
    return [line.strip() for line in text.strip().split("\n", 3) if line.strip()]


def _describe(group: _Group, screen: Screen, place: Place, layer: int, hints_known: bool) -> ScreenObject:
    node, visibility = group.node, visibility_of(screen)
    lines = _lines(group)
    descriptions = [line for part in group.parts if part.description for line in _split(part.description)]
    named = [node, *(part for part in group.parts[1:4] if _is_picture(part))]
    if node.parent and (len(node.parent.children) == 1 or node.editable) and not takes_touches(node.parent):
        named += [node.parent] if node.parent.bounds.area < 3 * node.bounds.area else []
    identifier = " ".join(dict.fromkeys(word for part in named for word in identifier_words(part.resource_id).split()))
    if node.editable:
        # Before Android 8 a dump has no hints, and an empty field shows its placeholder as text.
        may_be_hint = not (hints_known or node.password or node.focused) and _LETTERS.search(node.text)
        lines = _split(node.hint or (node.text if may_be_hint else "")) + lines
    elif node.hint:
        lines.append(node.hint)
    if descriptions and lines and not any(character.isalnum() for character in lines[0]):
        lines, descriptions = [], descriptions + lines
    role = _role(group, bool(lines))
    caption = group.caption if role in ("field", "switch", "checkbox", "radio", "slider") else ""
    names = list(dict.fromkeys(lines + descriptions)) or [caption or identifier]
    reach = visibility.reach(node)
    point = None if isinstance(reach, str) else reach
    switch_point = None
    if group.switch:
        on_switch = visibility.reach(group.switch)
        fallback = None if group.switch.clickable else point
        switch_point = fallback if isinstance(on_switch, str) else on_switch
    titles = [part for part in group.parts if _shown_text(part)]
    return ScreenObject(
        node,
        names[0],
        tuple(names[1:]),
        role,
        node.bounds,
        point,
        reach if isinstance(reach, str) else None,
        enabled=node.enabled and (not titles or any(part.enabled for part in titles)),
        touchable=group.touchable or group.switch is not None,
        switch=group.switch,
        switch_point=switch_point,
        source="text" if lines else "description" if descriptions else "caption" if caption else _unnamed(identifier),
        identifier=identifier,
        caption=group.caption,
        listed=visibility.list_around(node) is not None,
        place=place,
        layer=layer,
    )


def _unnamed(identifier: str) -> Literal["identifier", "none"]:
    return "identifier" if identifier else "none"


def _role(group: _Group, worded: bool) -> Role:
    node, kind = group.node, _kind(group.node)
    if node.editable:
        return "field"
    if group.switch:
        return _SWITCHES.get(_kind(group.switch), "switch")
    if kind == "SeekBar":
        return "slider"
    if not group.touchable:
        return "text" if worded or "Text" in kind else "image"
    hints = [node, *group.parts[1:4], *filter(None, [node.parent, node.parent and node.parent.parent])]
    if "Tab " in node.description or any(_TAB.search(f"{_kind(n)} {n.resource_id}") for n in hints):
        return "tab"
    if not worded:
        return "icon" if node.bounds.width < 2.5 * node.bounds.height or _is_picture(node) else "button"
    return (
        "row"
        if node.children and not kind.endswith("Button") and node.bounds.width > 3 * node.bounds.height
        else "button"
    )
