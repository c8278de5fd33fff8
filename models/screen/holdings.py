"""What a thing on the screen holds: a field's text, a row's value, a switch's state."""

import re

from emulator.screen import Node, Screen
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, texts_in

_LABELLED = re.compile(r"(?P<label>.+?)(?:(?: ?[:=,]| -) +| +#| +(?=\S*\d))(?P<value>\S.*)", re.S)


def held_by_view(screen: Screen, node: Node) -> str | None:
    """None for a password, and for a view without words."""
    if node.editable:
        return _in_field(node)
    if node.checkable and not node.text:
        return "on" if node.checked else "off"
    inner = [one for one in screen.subtree(node) if one.editable]
    if inner:
        return _in_field(inner[0]) if len(inner) == 1 else None
    return " ".join(texts_in(screen, node)) or ("" if node.class_name.endswith("TextView") else None)


def held_by(screen: Screen, thing: ScreenObject) -> str | None:
    """For one without a switch. None if it is only a name."""
    if thing.node.editable:
        return _in_field(thing.node)
    if said := [text for text in thing.details if text != thing.node.description]:
        return " ".join(said)
    return _beside(screen, thing)


def labelled_values(text: str) -> list[tuple[str, str]]:
    """The ways to take one text for a label and its value: "Total: $5", "Count 4", "Line 2 total: 7"."""
    found, pairs = _LABELLED.fullmatch(text), list[tuple[str, str]]()
    while found and len(pairs) < 4:
        pairs.append((text[: found.end("label")], found["value"]))
        found = _LABELLED.fullmatch(text, found.start("value"))
    return pairs


def _in_field(node: Node) -> str | None:
    """A password shows bullets or nothing, so only its hint proves that it is empty."""
    if node.password:
        return "" if node.hint and node.text == node.hint else None
    return node.content


def _beside(screen: Screen, label: ScreenObject) -> str | None:
    """The one other text in a box that holds nothing else, to its right or under it."""
    box = label.node.parent
    if label.role != "text" or not box:
        return None
    others = [thing for thing in app_objects(screen) if box.holds(thing.node) and thing.node is not label.node]
    level = [one for one in others if one.bounds.top < label.bounds.centre.y < one.bounds.bottom]
    found = level or (others if not label.listed or not box.scrollable else [])
    if len(found) != 1 or found[0].role != "text" or found[0].node.number < label.node.number:
        return None
    return " ".join((found[0].label, *found[0].details))
