"""A code that has a field for each character."""

from emulator.screen import Node, Screen
from models.controls.widgets import is_level_with, is_typed_in
from models.screen.grouping import LETTERS
from models.screen.pages import front_nodes

_FEWEST = 4


def code_boxes(screen: Screen) -> list[Node]:
    """A line of small equal fields, from the left."""
    small = [node for node in front_nodes(screen) if is_typed_in(node) and 4 * node.bounds.width < screen.bounds.width]
    small = [node for node in small if not LETTERS.search(node.hint)]
    for first in small:
        box = first.bounds
        line = [one for one in small if is_level_with(one.bounds, box) and abs(one.bounds.width - box.width) < 8]
        if len(line) >= _FEWEST:
            return sorted(line, key=lambda one: one.bounds.left)
    return []
