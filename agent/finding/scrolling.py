"""Moves lists by swiping inside them, and never pulls one past its top."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.landmarks import Direction, Rows, landmarks_of, places, way_gone
from agent.finding.lists import is_plain_at, seems_at_top
from agent.steps.moves import ON_THE_WAY, Move, Moves, changes_by
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.controls.widgets import clear_of_controls
from models.screen.layers import free_area, is_list
from models.screen.pages import dialog, is_launcher, is_loading
from models.step import ACTING_KINDS, Step

OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

STRIDE = 0.6
SCROLL_PATIENCE = 1.5
"""A list that seems not to have moved may only be slow to show it, and a touch would then land on another row."""
MAX_SWIPES = 40

_NUDGE = 0.045
"""Of the display's longer side: about 40 dp. A pull of 64 dp past a list's top refreshes it."""
_SLOP = 0.25
"""Of a nudge. A list does not follow a finger's first 8 dp."""
_LONGEST_STRIDE = 0.8
_NUDGES_IN_A_SWIPE = 8
_MOST_STROKES_BACK = 6
_LOADING_TIME = 5.0
_LONG_LIST = 0.5
"""Of its own height, to scroll."""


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


@dataclass(frozen=True, slots=True)
class _Drag:
    moved: bool = False
    way: int | None = None
    """How far the rows went, if any could be followed."""
    skipped: bool = False
    """No row stayed in view."""
    on_row: bool = False
    """The finger came down on nothing that might keep a drag for itself."""


@dataclass(frozen=True, slots=True)
class Seeking:
    """What a search knows that saves strokes."""

    has_found: Callable[[], bool]
    has_second_best: Callable[[], bool]


@dataclass(slots=True)
class Scroller:
    """One list, followed from dump to dump.

    A drag down that goes on past the top refreshes a feed, reloads a web page or closes a sheet. So a full stroke goes
    up only as far as the run has come down. Beyond that the finger moves no more than a nudge.
    """

    view: View
    node: Node
    does: Step | None = ON_THE_WAY
    stride: float = STRIDE
    seeking: Seeking | None = None
    _room: int = field(default=0, init=False)
    """How far the list is known to be from its top."""
    _last: tuple[Direction, Literal["freely", "short"]] | None = field(default=None, init=False)
    """How the last drag moved it."""
    _flicks: bool = field(default=True, init=False)
    _landing: object = field(default=None, init=False)
    """The rows on which the last drag that skipped some has ended."""

    def scroll(self, towards: Direction) -> Moves[bool]:
        """Show more in that direction, and tell whether the list moved. Some rows stay in view."""
        return (yield from self._advance(towards)).moved

    def seems_at_top(self) -> bool:
        """Without a drag. That is likely enough only where something good is in hand already."""
        node, screen = self._current(), self.view.screen
        return node is not None and self.view.bearings.is_as_opened(screen) and seems_at_top(screen, node)

    def go_back(self) -> Moves[None]:
        """Up, as far as it has come down."""
        while self._room and (yield from self.scroll("up")):
            pass

    def turn_page(self, towards: Direction) -> Moves[bool]:
        """Move by about a full stroke, however many nudges that takes. Tells whether the list moved."""
        if towards != "up":
            return (yield from self.scroll(towards))
        wanted, come = self.stride * self.node.bounds.height, 0
        for made in range(_NUDGES_IN_A_SWIPE):
            drag = yield from self._advance(towards)
            if not drag.moved:
                return made > 0
            if drag.way is None or (come := come + drag.way) > wanted / 2:
                break
        return True

    def to_end(
        self, towards: Direction, until: Callable[[], object] = lambda: False
    ) -> Moves[Literal["end", "found", "endless"]]:
        """`until` is asked after each stroke that moved the list."""
        for _ in self.strokes(towards):
            if not (yield from self.scroll(towards)):
                return "end"
            if until():
                return "found"
        return "endless"

    def strokes(self, towards: Direction) -> Iterator[None]:
        """One for each stroke that may be made before the list is taken to be endless."""
        left = MAX_SWIPES * (2.0 if towards in ("up", "left") else 1.0)
        while left > 0:
            left -= 0.5 if towards == "up" and not self._room else 1
            yield

    def _advance(self, towards: Direction) -> Moves[_Drag]:
        view, before, seeking = self.view, landmarks_of(self._rows()), self.seeking
        # A feed that has come this far may fetch more rows without a sign, and add them out of view.
        may_grow = towards == "down" and self._room > _LONG_LIST * self.node.bounds.height
        at_end = self._last == (towards, "short") and not may_grow
        # A search that has nothing in hand is about to fail, and makes sure first.
        only_acts, ends = _only_acts(view.written), view.bearings.ends
        insists = not only_acts or may_grow or (seeking is not None and not seeking.has_second_best())
        was_sure = ends.get(self._end(towards))
        if only_acts and was_sure is not None and was_sure >= insists and not self._is_fetching():
            return _Drag()
        drag = yield from self._drag(towards)
        # A map or a slider may have taken the drag, or the list may be fetching more rows.
        if not drag.moved and self._current():
            at_end = at_end or (drag.on_row and not insists)
            if self._is_fetching():
                yield from changes_by(view.now + _LOADING_TIME)
                at_end = False
            if landmarks_of(self._rows()).keys() - before.keys():
                return _Drag(moved=True)
            if not at_end:
                drag = yield from self._drag(towards, elsewhere=True)
        if not drag.moved:
            ends[self._end(towards)] = insists
        elif drag.skipped and self.stride > 0.1 and not (seeking and seeking.has_found()):
            # A list that lands on the same rows after a shorter stroke turns by pages, and has skipped none.
            last, self._landing = self._landing, places(self._rows())
            if last != self._landing:
                yield from self._return_to(before, OPPOSITE[towards])
        return drag

    def _end(self, towards: Direction) -> int:
        return hash((self.node.bounds, towards, *self.view.looks))

    def _return_to(self, landmarks: dict[str, Box], towards: Direction) -> Moves[None]:
        """The list has flung past rows that were never seen: go back, and take smaller steps."""
        if towards == "up":
            self._room += int(self.stride * self.node.bounds.height)
        for _ in range(_MOST_STROKES_BACK if towards == "down" else 1):
            if not (yield from self._drag(towards)).moved or landmarks.keys() & landmarks_of(self._rows()).keys():
                break
        self.stride, self._flicks = self.stride / 2, False

    def _drag(self, towards: Direction, *, elsewhere: bool = False) -> Moves[_Drag]:
        screen, node, before = self.view.screen, self._current(), self._rows()
        if not node or not (area := free_area(screen, node)):
            return _Drag()
        self._room = max(self._room, self.view.bearings.depths.get(_position(node, before), 0))
        nudge = int(_NUDGE * max(screen.bounds.width, screen.bounds.height))
        old, stride = landmarks_of(before), self.stride
        if self.seeking and towards == "down" and stride == STRIDE and not elsewhere:
            stride = _longest_stride(area, old, screen.bounds.bottom - 2 * nudge)
        line = stroke(screen, _other_part(area, towards) if elsewhere else area, OPPOSITE[towards], stride)
        if not (clear := clear_of_controls(screen, area, *line)):
            return _Drag()
        start, end = clear
        sheet, flick = dialog(screen), False
        if towards == "up":
            end = Point(end.x, min(end.y, start.y + self._room + nudge))
            # A list that coasts to its top is not refreshed. But a flick does close a sheet or a drawer.
            closes = sheet or is_launcher(screen) or area.top > screen.bounds.height // 3
            flick = self._flicks and not self._room and self._last == ("up", "freely") and not closes
        length = abs(end.x - start.x) + abs(end.y - start.y)

        def has_followed() -> bool:
            """The finger rested before it lifted, so rows that have come as far as it did will go no further."""
            way = way_gone(old, landmarks_of(self._rows()), OPPOSITE[towards])
            return not flick and way is not None and 0 <= length - way <= _SLOP * nudge

        action = Action("SWIPE", start, end, fling=flick)
        result = yield Move(action, does=self.does, checked=True, patience=SCROLL_PATIENCE, at_rest=has_followed)
        after = self._rows()
        if sheet and not self._current() and not dialog(self.view.screen):
            raise StopError(Reason(Cause.CLOSED_BY_SCROLL))
        if not (result.changed and after and places(after) != places(before)):
            self._last, self._room = None, 0 if towards == "up" else self._room
            self._note_depth(node, before)
            return _Drag(on_row=is_plain_at(screen, node, start))
        new = landmarks_of(after)
        way = way_gone(old, new, OPPOSITE[towards])
        self._last = towards, "short" if way is not None and length - way > 0.6 * nudge else "freely"
        if towards == "down":
            self._room += min(way or 0, length + nudge)
        elif towards == "up":
            self._room = max(self._room - (length if way is None else way), 0)
        self._note_depth(node, after)
        return _Drag(moved=True, way=way, skipped=len(old) > 2 and old.keys().isdisjoint(new))

    def _note_depth(self, node: Node, rows: Rows) -> None:
        """Rows that all look alike may look the same at any depth."""
        if landmarks_of(rows):
            self.view.bearings.depths[_position(node, rows)] = self._room

    def _current(self) -> Node | None:
        old = self.node
        twins = [
            node
            for node in self.view.screen.nodes
            if (node.class_name, node.resource_id, node.depth) == (old.class_name, old.resource_id, old.depth)
            and is_list(node)
        ]
        return max(twins, key=lambda node: node.bounds.overlap(old.bounds).area, default=None)

    def _inside(self) -> list[Node]:
        node = self._current()
        return self.view.screen.subtree(node)[1:] if node else []

    def _rows(self) -> Rows:
        return [(row.text or row.description, row.bounds) for row in self._inside() if not row.children]

    def _is_fetching(self) -> bool:
        last = self._inside()[-2:]
        return is_loading(self.view.screen) and any(node.class_name.endswith("ProgressBar") for node in last)


def _only_acts(step: Step) -> bool:
    """Whether nothing but a failure would come of its target's being missing."""
    return step.kind in ("open", *ACTING_KINDS) and step.is_unconditional


def _other_part(area: Box, towards: Direction) -> Box:
    """A part of the list in which a stroke starts far from where one through the whole of it does."""
    x, y = area.centre
    if towards in ("left", "right"):
        return area._replace(bottom=y)
    third = area.height // 3
    return Box(area.left, area.top + third * (towards == "up"), x, area.bottom - third * (towards == "down"))


def _longest_stride(area: Box, landmarks: dict[str, Box], floor: int) -> float:
    """One that keeps the last two of these words in view, and starts above the floor, where a swipe means Home."""
    tops = sorted(box.top for box in landmarks.values() if box.bottom < area.bottom)[-2:]
    kept = (tops[0] - area.top) / area.height if tops else 0
    return max(STRIDE, min(kept, 2 * (floor - area.centre.y) / area.height, _LONGEST_STRIDE))


def _position(holder: Node, rows: Rows) -> int:
    return hash((holder.package, holder.resource_id, *places(rows)))
