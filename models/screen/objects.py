"""The objects that a person sees on a screen."""

import re
from dataclasses import dataclass
from typing import Literal

from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.screen.grouping import (
    LETTERS,
    SWITCHES,
    Group,
    Role,
    groups_in,
    is_picture,
    kind_of,
    lines_of,
    shown_text,
)
from models.screen.layers import Obstacle, visibility_of
from models.screen.names import is_spoken_tab, name_first, split_lines
from models.screen.stacking import takes_touches
from models.screen.windows import around, once_per_screen, windows_of
from models.wording import identifier_words

Place = Literal["app", "bar", "keyboard", "overlay"]

_MOST_LAYERS = 12
_TAB = re.compile(r"(?<![a-z])tabs?(?![a-z])|(?<=[a-z])Tabs?(?![a-z])|^Tab(?!le)|bottom_?[nN]av|navigation_bar_item")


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
    """With its switch, if that lies beside it."""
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
    source: Literal["text", "description", "caption", "identifier", "picture", "none"] = "text"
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


@once_per_screen
def objects_of(screen: Screen) -> tuple[ScreenObject, ...]:
    """In reading order. Those of the system bars, overlays and the keyboard are among them, and say so in `place`."""
    windows = windows_of(screen)
    places: dict[Node, Place] = dict.fromkeys(windows.apps, "app")
    places |= dict.fromkeys(windows.overlays, "overlay")
    places |= dict.fromkeys(windows.bars, "bar")
    places |= dict.fromkeys(windows.keyboards, "keyboard")
    # A dump that marks nothing as clickable says nothing about what is.
    unmarked = not any(node.clickable for node in screen.nodes)
    hints_known = " hint=" in screen.xml
    objects = []
    for rank, (window, place) in enumerate(places.items()):
        above = windows.apps[: min(rank, _MOST_LAYERS)] if place == "app" else ()
        layer = sum(windows.hides[other].overlap(window.bounds).area > 0 for other in above)
        for group in groups_in(screen.subtree(window), windows.display):
            group.touchable = group.touchable or unmarked
            found = _describe(group, screen, place, layer, hints_known)
            if found.source in ("text", "description") or found.obstacle is None or found.role == "field":
                objects.append(found)
    return tuple(sorted(objects, key=lambda found: (found.bounds.top, found.bounds.left)))


def _describe(group: Group, screen: Screen, place: Place, layer: int, hints_known: bool) -> ScreenObject:
    node, visibility = group.node, visibility_of(screen)
    lines = lines_of(group)
    descriptions = [line for part in group.parts if part.description for line in split_lines(part.description)]
    descriptions = name_first(descriptions)
    named = [node, *(part for part in group.parts[1:4] if is_picture(part))]
    if node.parent and (len(node.parent.children) == 1 or node.editable) and not takes_touches(node.parent):
        named += [node.parent] if node.parent.bounds.area < 3 * node.bounds.area else []
    identifier = " ".join(dict.fromkeys(word for part in named for word in identifier_words(part.resource_id).split()))
    if node.editable:
        # Before Android 8 a dump has no hints, and an empty field shows its placeholder as text.
        may_be_hint = not (hints_known or node.password or node.focused) and LETTERS.search(node.text)
        lines = split_lines(node.hint or (node.text if may_be_hint else "")) + lines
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
    beside = group.switch and node.bounds.area and not node.holds(group.switch)
    titles = [part for part in group.parts if shown_text(part)]
    return ScreenObject(
        node,
        names[0],
        tuple(names[1:]),
        role,
        around([node.bounds, group.switch.bounds]) if group.switch and beside else node.bounds,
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


def _role(group: Group, worded: bool) -> Role:
    node, kind = group.node, kind_of(group.node)
    if node.editable:
        return "field"
    if group.switch:
        return SWITCHES.get(kind_of(group.switch), "switch")
    if kind == "SeekBar":
        return "slider"
    if not group.touchable:
        return "text" if worded or "Text" in kind else "image"
    hints = [node, *group.parts[1:4], *filter(None, [node.parent, node.parent and node.parent.parent])]
    spoken = any(is_spoken_tab(f"{part.description} {part.text}") for part in group.parts[:4])
    if spoken or any(_TAB.search(f"{kind_of(n)} {n.resource_id}") for n in hints):
        return "tab"
    if not worded:
        return "icon" if node.bounds.width < 2.5 * node.bounds.height or is_picture(node) else "button"
    return (
        "row"
        if node.children and not kind.endswith("Button") and node.bounds.width > 3 * node.bounds.height
        else "button"
    )
