"""The sliders, wheels and drop-downs in view, with their names and what they show."""

import re
from dataclasses import dataclass
from typing import Literal

from emulator.screen import Node, Screen
from models.controls.values import Amount, amount_of, amounts_in, total_of
from models.controls.widgets import (
    caption_under,
    captions_of,
    is_slider,
    is_wheel,
    said_by,
    text_beside,
    texts_above,
    texts_near,
    words_of,
)
from models.english.controls.settings import bare_name
from models.screen.grouping import LETTERS, kind_of
from models.screen.layers import free_area
from models.screen.pages import front_nodes
from models.screen.windows import once_per_screen
from models.wording import fold, identifier_words, wording

Sort = Literal["slider", "wheel", "drop-down"]

_VALUE_IN_NAME = re.compile(r"^[\d.]+ ?%?[,\n] ?|(?:[:,] |\n| \(| (?=[\d.]+ ?%))\W?\d.*|[:*\s]+$", re.S)


@dataclass(frozen=True, slots=True)
class Control:
    screen: Screen
    node: Node
    sort: Sort
    names: tuple[str, ...]
    """The likeliest first."""

    @property
    def label(self) -> str:
        return self.names[0] if self.names else self.sort

    def is_called(self, name: str) -> bool:
        if self.sort == "drop-down" and not self.names and name:
            # A web page runs the name and the choice together.
            return fold(self.node.text).startswith(f"{bare_name(name)} ")
        return any(stems_of(own) == stems_of(name) for own in self.names if name)

    def counts_in(self, amount: Amount) -> bool:
        """Whether it is named after the amount's unit, or is a wheel that shows that unit."""
        shown = amount_of(self.shows) if self.sort == "wheel" else None
        units = [shown.unit] if shown and shown.unit else map(fold, self.names)
        return bool(amount.unit) and any(map(amount.is_in, units))

    def on(self, screen: Screen) -> "Control | None":
        """The same control in a later dump."""
        twins = [one for one in controls_of(screen) if (one.sort, one.label) == (self.sort, self.label)]
        return min(twins, key=lambda one: _gap(one.node, self.node), default=None)

    @property
    def shows(self) -> str:
        """A wheel's middle line, or a drop-down's choice."""
        if self.sort != "wheel":
            return words_of(self.screen, self.node)
        lines = [one for one in self.screen.subtree(self.node) if one.text]
        middle = [one for one in lines if one.editable or one.bounds.holds(self.node.bounds.centre)]
        return middle[-1].text if middle else ""

    def neighbour(self, way: int) -> Node | None:
        """A wheel's line below the middle one for 1, and above it for -1."""
        y = self.node.bounds.centre.y
        lines = [one for one in self.node.children if one.text and not one.editable and one.bounds.area]
        beyond = [one for one in lines if (one.bounds.top > y if way > 0 else one.bounds.bottom < y)]
        return min(beyond, key=lambda one: abs(one.bounds.centre.y - y), default=None)

    @property
    def level(self) -> float | None:
        """A slider's own number. No dump tells its range."""
        own = (amount_of(text) for one in self.screen.subtree(self.node) for text in (one.text, one.description))
        return next((amount.number for amount in own if amount and not amount.unit), None)

    @property
    def readouts(self) -> list[Amount]:
        """The amounts that are written on and around a slider. Some may only mark its scale."""
        screen, node = self.screen, self.node
        others = [one.node for one in controls_of(screen) if one.node is not node]
        titles = {title for other in others for title in captions_of(screen, other)}
        near = [
            said_by(one)
            for one in texts_near(screen, node)
            if _gap(one, node) < screen.bounds.width // 12 and one not in titles
            if one in texts_above(screen, node) or all(_gap(one, node) < _gap(one, other) for other in others)
        ]
        own = [text for one in screen.subtree(node) for text in (one.text, one.description)]
        own = [text for text in own if not (bare := amount_of(text)) or bare.unit]
        return [amount for text in (*own, *near) if (amount := total_of(amounts_in(text)))]


def stems_of(name: str) -> frozenset[str]:
    return frozenset(wording(bare_name(name)).stems)


@once_per_screen
def controls_of(screen: Screen) -> list[Control]:
    found: list[Control] = []
    for node in front_nodes(screen):
        # A Material slider has its thumb inside it, as another slider.
        if (sort := _sort_of(node)) and not (found and found[-1].node.holds(node)):
            # A drop-down's arrow may be a button that lies on it.
            free, least = free_area(screen, node), 0.6 if sort == "drop-down" else 0.9
            if free and free.area > least * node.bounds.area and 80 * free.height > screen.bounds.width:
                found.append(Control(screen, node, sort, _names(screen, node, sort)))
    return found


def plain_drop_down(screen: Screen, name: str) -> Node | None:
    """The one view that takes a tap and shows a choice under that label, though it is not marked as a drop-down."""
    found = [
        node
        for node in front_nodes(screen)
        if node.clickable and not (node.editable or node.checkable or _sort_of(node) or kind_of(node) == "Button")
        if stems_of(name) in map(stems_of, filter(None, (node.hint, *map(said_by, captions_of(screen, node)))))
    ]
    return found[0] if len(found) == 1 and stems_of(name) else None


def _sort_of(node: Node) -> Sort | None:
    if kind_of(node).endswith("Spinner"):
        return "drop-down"
    return "slider" if is_slider(node) else "wheel" if is_wheel(node) else None


def _names(screen: Screen, node: Node, sort: Sort) -> tuple[str, ...]:
    captions = captions_of(screen, node)
    if sort == "wheel":
        # A wheel's unit follows it, so the words on its left may be those of the wheel before.
        after = text_beside(screen, node, right=True)
        captions = [after, *texts_above(screen, node)] if after else captions
    if sort != "drop-down" and (under := caption_under(screen, node)):
        captions = [under]
    inner = [one.text for one in screen.subtree(node)[1:] if node.text and sort == "drop-down"]
    own = node.text if sort == "slider" or node.text.endswith(":") else ""
    said = [node.description, node.hint, *inner, *map(said_by, captions), own]
    names = [_VALUE_IN_NAME.sub("", text) for text in (*said, identifier_words(node.resource_id))]
    return tuple(dict.fromkeys(name for name in names if LETTERS.search(bare_name(name))))


def _gap(one: Node, other: Node) -> int:
    shared = one.bounds.overlap(other.bounds)
    return max(-shared.width, -shared.height, 0)
