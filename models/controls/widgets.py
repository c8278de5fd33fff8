"""Tells controls apart by their views, and finds the words beside them."""

import re

from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.screen.grouping import LETTERS, kind_of
from models.screen.pages import front_nodes

_WHEEL = re.compile(r"NumberPicker$|Wheel(View|Picker)$")
_SLIDER = re.compile(r"SeekBar$|Slider$")
DIALS = ("radial_picker", "material_clock_face")
_MONTHS = ("day_picker_view_pager", "mtrl_calendar_months")
_CAPTION = re.compile(rf"(?![\d.]+ ?%).*{LETTERS.pattern}", re.S)
_NEIGHBOURS = 14


def id_of(node: Node) -> str:
    return node.resource_id.rpartition("/")[2]


def is_wheel(node: Node) -> bool:
    return _WHEEL.search(node.class_name) is not None


def is_slider(node: Node) -> bool:
    return _SLIDER.search(node.class_name) is not None


def is_typed_in(node: Node) -> bool:
    """A wheel's middle line is a field too."""
    return node.editable and not (node.parent and is_wheel(node.parent))


def may_be_dummy(node: Node) -> bool:
    """Compose apps disable a field so that a tap on it opens a search or a picker. It has its words inside it."""
    return node.editable and node.clickable and bool(node.children)


def is_set_by_dragging(node: Node) -> bool:
    """Whether a drag that starts on it changes a value, or leafs through a calendar. No search may make one."""
    return is_wheel(node) or is_slider(node) or kind_of(node) == "RatingBar" or id_of(node) in (*DIALS, *_MONTHS)


def with_id(screen: Screen, *names: str) -> Node | None:
    return next((node for node in front_nodes(screen) if id_of(node) in names), None)


def words_of(screen: Screen, node: Node) -> str:
    """The first that it or a view inside it shows."""
    return next(filter(None, (inner.content.strip() for inner in screen.subtree(node))), "")


def clear_of_controls(screen: Screen, area: Box, start: Point, end: Point) -> tuple[Point, Point] | None:
    """A stroke of the same direction in the area that starts on nothing which a drag would set, if there is one."""
    boxes = [node.bounds for node in front_nodes(screen) if is_set_by_dragging(node)]
    margin = screen.bounds.width // 50
    boxes = [Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin) for box in boxes]
    upright = start.x == end.x
    low, size = (area.left, area.width) if upright else (area.top, area.height)
    lanes = [start.x if upright else start.y, *(low + size * eighth // 8 for eighth in (3, 5, 2, 6, 1, 7))]
    for share in (step / 20 for step in range(15)):
        for lane in lanes:
            x, y = int(start.x + (end.x - start.x) * share), int(start.y + (end.y - start.y) * share)
            begin, stop = (Point(lane, y), Point(lane, end.y)) if upright else (Point(x, lane), Point(end.x, lane))
            if not any(box.holds(begin) for box in boxes):
                return begin, stop
    return None


def texts_near(screen: Screen, control: Node) -> list[Node]:
    """The views around it that only show words."""
    near = screen.nodes[max(control.number - _NEIGHBOURS, 0) : control.end + _NEIGHBOURS]
    front = set(front_nodes(screen))
    return [node for node in near if node in front and said_by(node) and _only_shows(node, control)]


def said_by(node: Node) -> str:
    return (node.text or node.description).strip()


def _only_shows(node: Node, control: Node) -> bool:
    if node.children or node.editable or node.checkable or kind_of(node).endswith(("Button", "ImageView")):
        return False
    holder: Node | None = node
    while holder and not holder.holds(control):
        if is_set_by_dragging(holder) or kind_of(holder) == "Spinner" or (holder.clickable and holder.children):
            return False
        holder = holder.parent
    return not control.holds(node)


def is_level_with(one: Box, other: Box) -> bool:
    return min(one.bottom, other.bottom) - max(one.top, other.top) > min(one.height, other.height) / 2


def text_beside(screen: Screen, control: Node, *, right: bool = False) -> Node | None:
    box = control.bounds
    level = [one for one in _captions(screen, control) if is_level_with(one.bounds, box)]
    if right:
        return min((one for one in level if one.bounds.centre.x > box.right), key=lambda one: one.bounds, default=None)
    return max((one for one in level if one.bounds.centre.x < box.left), key=lambda one: one.bounds, default=None)


def texts_above(screen: Screen, control: Node) -> list[Node]:
    """The text over it, after the title of which that is the summary."""
    box, reach = control.bounds, screen.bounds.width // 7
    over = [
        one
        for one in _captions(screen, control)
        if one.bounds.centre.y < box.top and one.bounds.left < box.right and one.bounds.right > box.left - reach
    ]
    over.sort(key=lambda one: (-one.bounds.bottom // 16, abs(one.bounds.centre.x - box.centre.x)))
    in_column = [one for one in over if one.bounds.right > box.left]
    over = in_column if in_column and box.top - in_column[0].bounds.bottom < reach else over
    if not over or box.top - over[0].bounds.bottom >= reach:
        return []
    titles = [one for one in over[1:2] if id_of(one) == "title" and one.parent is over[0].parent]
    return [*titles, over[0]]


def caption_under(screen: Screen, control: Node) -> Node | None:
    """Where such controls have their names beneath them, so that the text above one is the name of another."""
    alike = [node for node in front_nodes(screen) if node.class_name == control.class_name]
    hugging = {node: text for node in alike[:_NEIGHBOURS] if (text := _text_under(screen, node))}
    if control not in hugging or len(hugging) < max(len(alike), 2) or text_beside(screen, control):
        return None
    claims = (
        other.bounds.top - text.bounds.bottom > 2 * (text.bounds.top - node.bounds.bottom) + screen.bounds.width // 30
        for node, text in hugging.items()
        for other in alike
        if text in texts_above(screen, other)
    )
    side_by_side = all(is_level_with(node.bounds, control.bounds) for node in alike)
    shares_title = side_by_side and len({tuple(texts_above(screen, node)) for node in alike}) < len(alike)
    return hugging[control] if shares_title or any(claims) else None


def _text_under(screen: Screen, control: Node) -> Node | None:
    """Two texts there mark the ends of a scale."""
    box = control.bounds
    under = [
        one
        for one in _captions(screen, control)
        if 0 <= one.bounds.top - box.bottom < screen.bounds.width // 30 and one.bounds.overlap(box).width > 0
    ]
    return under[0] if len(under) == 1 else None


def captions_of(screen: Screen, control: Node) -> list[Node]:
    return [beside] if (beside := text_beside(screen, control)) else texts_above(screen, control)


def _captions(screen: Screen, control: Node) -> list[Node]:
    return [node for node in texts_near(screen, control) if _CAPTION.match(said_by(node))]
