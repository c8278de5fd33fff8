"""Which of two sibling views lies on top, also where a dump has no drawing order."""

import re

from emulator.geometry import Box
from emulator.screen import Node

_FLOATING = re.compile(r"/(\w+_)?(fab|floating_action_button)$")
_MAP = re.compile(r"/map(_?[vV]iew|_?[fF]ragment|_?[cC]ontainer)?$")
_MODAL = re.compile(r"sheet|dialog|scrim|popup|touch_outside", re.I)
_MOST_LAYERS = 8
"""A view with more children is a list or a grid, and not a stack."""
_MOST_WRAPPERS = 3


def takes_touches(node: Node) -> bool:
    return node.clickable or node.long_clickable or node.editable


def fills(node: Node, display: Box) -> bool:
    return node.bounds.area > 0.8 * display.area


def top_first(parent: Node, nodes: list[Node], display: Box) -> list[Node]:
    """The parent's children. `nodes` are all those of the screen."""
    children = parent.children
    if len(children) < 2:
        return children
    if len(children) > _MOST_LAYERS or any(child.drawing_order for child in children):
        heights = [(child.drawing_order, _named_height(child)) for child in children]
    else:
        heights = [(0, _habit(child, children[place + 1 :], nodes, display)) for place, child in enumerate(children)]
    return [children[place] for place in sorted(range(len(children)), key=lambda at: (heights[at], at), reverse=True)]


def _named_height(node: Node) -> int:
    return bool(_FLOATING.search(node.resource_id)) - bool(_MAP.search(node.resource_id))


def _habit(node: Node, later: list[Node], nodes: list[Node], display: Box) -> int:
    """Such a dump lists siblings by their place. Maps lie low; floating buttons, and the page being typed in, high."""
    if _is_map(node):
        return -1
    over = [other for other in later if other.bounds.overlap(node.bounds).area]
    if not over:
        return _named_height(node)
    if any(_is_modal(other, display) for other in over):
        return 0
    inside = nodes[node.number : node.end]
    if field := next((one for one in inside if one.focused and one.editable), None):
        rivals = (one for other in over for one in nodes[other.number : other.end])
        hidden = any(takes_touches(one) and one.bounds.holds(field.bounds.centre) for one in rivals)
        if hidden or (node.clickable and fills(node, display)):
            return 2
    return int(_named_height(node) > 0 or _holds_lone_button(inside, display))


def _wrapped(node: Node) -> list[Node]:
    """It, and the first views in it that are as large."""
    chain = [node]
    while len(chain) <= _MOST_WRAPPERS and chain[-1].children and chain[-1].children[0].bounds == node.bounds:
        chain.append(chain[-1].children[0])
    return chain


def _is_map(node: Node) -> bool:
    chain = _wrapped(node)
    # A page of its own, with a map for its background, has controls beside the map.
    alone = all(len(one.children) <= 2 for one in chain[:-1])
    return bool(_MAP.search(node.resource_id)) or (alone and any(_MAP.search(one.resource_id) for one in chain))


def _is_modal(node: Node, display: Box) -> bool:
    views = [*_wrapped(node), *node.children[:_MOST_LAYERS]]
    is_drawer = node.bounds.height > 0.8 * display.height and node.bounds.width < 0.95 * display.width
    return is_drawer or any(
        (one.clickable and fills(one, display)) or _MODAL.search(f"{one.resource_id} {one.class_name}") for one in views
    )


def _holds_lone_button(inside: list[Node], display: Box) -> bool:
    """Whether it is a layer that holds nothing but one round button, low on the page."""
    button = inside[-1]
    if not 1 < len(inside) <= _MOST_WRAPPERS + 1 or any(takes_touches(one) or one.text for one in inside[:-1]):
        return False
    box = button.bounds
    return button.clickable and box.width == box.height < display.width / 4 and box.top > display.centre.y
