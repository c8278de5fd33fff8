"""Moves lists by swiping inside them."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from agent.steps.moves import (
    NOTHING,
    ON_THE_WAY,
    Move,
    Moves,
    Result,
)
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.screen.layers import app_windows, free_area, is_list
from models.screen.pages import dialog
from models.step import Step

Direction = Literal["up", "down", "left", "right"]
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

STRIDE = 0.6
SCROLL_PATIENCE = 1.5
"""A list that seems not to have moved may only be slow to show it, and a touch would then land on another row."""
MAX_SWIPES = 40


def stroke(screen: Screen, area: Box, finger: Direction, share: float = STRIDE) -> tuple[Point, Point]:
    """A line through the middle of the area, clear of the screen's sides, where a swipe means Back."""
    display = screen.bounds
    margin = display.width // 10
    inner = area.overlap(Box(margin, 1, display.right - margin, display.bottom))
    area = inner if inner.area else area
    x, y = area.centre
    dx = int(area.width * share / 2) * {"left": -1, "right": 1}.get(finger, 0)
    dy = int(area.height * share / 2) * {"up": -1, "down": 1}.get(finger, 0)
    return Point(x - dx, y - dy), Point(x + dx, y + dy)


def is_sideways(node: Node) -> bool:
    if "Horizontal" in node.class_name or "ViewPager" in node.class_name:
        return True
    if node.class_name.endswith(("ScrollView", "WebView", "ListView")):
        return False
    boxes = [child.bounds for child in node.children if child.bounds.area]
    if len(boxes) < 2:
        return node.bounds.width > 4 * node.bounds.height
    in_one_row = max(box.top for box in boxes) < min(box.bottom for box in boxes)
    return (
        in_one_row and all(2 * box.height > node.bounds.height > 0 for box in boxes) and boxes[0].left != boxes[-1].left
    )


def scrollables(screen: Screen, *, sideways: bool) -> list[Node]:
    """The largest first. A pager that fills the page is no list: swiping it opens another page, or dismisses a row."""
    holder = dialog(screen)
    lists = [
        node
        for window in ([holder] if holder else app_windows(screen))
        for node in screen.subtree(window)
        if (node.scrollable or _overflows(screen, node))
        and not node.editable
        and not node.class_name.endswith(("Spinner", "NumberPicker", "SeekBar"))
        and is_sideways(node) == sideways
        and not (sideways and node.bounds.height > screen.bounds.height // 2)
        and free_area(screen, node)
    ]
    # A list inside a larger one that only folds its toolbar is the one that moves.
    outer = {
        a for a in lists[:20] for b in lists[:20] if a is not b and a.holds(b) and 2 * b.bounds.area > a.bounds.area
    }
    return sorted((node for node in lists if node not in outer), key=lambda node: -node.bounds.area)


def _overflows(screen: Screen, node: Node) -> bool:
    """For a list that does not say that it scrolls: whether its words run up to its lower edge."""
    inside = screen.subtree(node)[-6:] if is_list(node) else []
    return any(one.text and one.bounds.bottom >= node.bounds.bottom for one in inside)


def scrollable_around(node: Node) -> Node | None:
    holder = node.parent
    while holder and not holder.scrollable:
        holder = holder.parent
    return holder


@dataclass(slots=True)
class Scroller:
    """One list, followed from dump to dump."""

    view: View
    node: Node
    does: Step | None = ON_THE_WAY
    stride: float = STRIDE

    def scroll(self, towards: Direction) -> Moves[bool]:
        """Show more in that direction, and tell whether the list moved."""
        before = self._rows()
        result = yield from self._drag(towards, self.stride)
        after = self._rows()
        moved = bool(after) and after != before and result.changed
        old, new = _landmarks(before), _landmarks(after)
        # If no row stays in view the list has flung: go back, and take smaller steps.
        if moved and len(old) > 2 and self.stride > 0.1 and old.isdisjoint(new):
            yield from self._drag(OPPOSITE[towards], self.stride)
            self.stride /= 2
        return moved

    def _drag(self, towards: Direction, share: float) -> Moves[Result]:
        screen = self.view.screen
        node = self._current()
        if node and (area := free_area(screen, node)):
            start, end = stroke(screen, area, OPPOSITE[towards], share)
            return (yield Move(Action("SWIPE", start, end), does=self.does, checked=True, patience=SCROLL_PATIENCE))
        return NOTHING

    def _current(self) -> Node | None:
        old = self.node
        twins = [
            node
            for node in self.view.screen.nodes
            if (node.class_name, node.resource_id, node.depth) == (old.class_name, old.resource_id, old.depth)
            and is_list(node)
        ]
        return max(twins, key=lambda node: node.bounds.overlap(old.bounds).area, default=None)

    def _rows(self) -> list[tuple[str, Point]]:
        node = self._current()
        inside = self.view.screen.subtree(node)[1:] if node else []
        return [(row.text or row.description, Point(*row.bounds[:2])) for row in inside if not row.children]


def _landmarks(rows: list[tuple[str, Point]]) -> set[str]:
    """The words that only one row has."""
    return {text for text, count in Counter(text for text, _ in rows).items() if text and count == 1}
