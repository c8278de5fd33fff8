"""The rows that a list has shown, each at its distance from the others, so that none is counted twice."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from emulator.geometry import Box
from emulator.screen import Node, Screen
from models.screen.objects import ScreenObject, objects_of

_SLACK = 4
"""Pixels by which a row's place may differ between two dumps."""
_MOST_TRIED = 40


@dataclass(slots=True, eq=False)
class Row:
    """An object of the list. A row with a button in it is two."""

    thing: ScreenObject
    """As it looked when most of it was in view."""
    top: int
    bottom: int
    whole: bool


@dataclass(frozen=True, slots=True)
class _Shown:
    thing: ScreenObject
    cut_above: bool
    cut_below: bool

    @property
    def whole(self) -> bool:
        return not (self.cut_above or self.cut_below)


@dataclass(slots=True)
class RowMap:
    """A row's place is its height on the screen plus `offset`, which grows as the list is scrolled down."""

    holder: Node
    rows: list[Row] = field(default_factory=list)
    """In reading order."""
    offset: int = 0
    _last_shown: set[tuple[object, Box]] = field(default_factory=set)

    def add(self, screen: Screen, offset: int) -> None:
        shown = self._shown(screen)
        stuck = self._last_shown if offset != self.offset else set()
        for one in shown:
            thing, box = one.thing, one.thing.bounds
            if (row := self._row_of(one, offset)) is None:
                # A heading that sticks to the top is in its own place already.
                if thing.touchable or (_words(thing), box) not in stuck:
                    self.rows.append(Row(thing, box.top + offset, box.bottom + offset, one.whole))
            elif not row.whole:
                if one.whole or box.height > row.thing.bounds.height:
                    row.thing = thing
                row.top, row.bottom = min(row.top, box.top + offset), max(row.bottom, box.bottom + offset)
                row.whole = one.whole
        self.rows.sort(key=lambda row: (row.top, row.thing.bounds.left))
        self.offset, self._last_shown = offset, {(_words(one.thing), one.thing.bounds) for one in shown}

    def in_view(self, screen: Screen, offset: int) -> dict[Row, ScreenObject]:
        rows = ((self._row_of(one, offset), one.thing) for one in self._shown(screen))
        return {row: thing for row, thing in rows if row}

    def offset_of(self, screen: Screen, reach: range | None = None) -> int | None:
        """How far the list is scrolled on this screen. None if that can't be told, as when it shows no known row.

        Rows that are all alike fit at many offsets. `reach` has those that the last stroke can have come to.
        """
        shown = self._shown(screen)
        if not reach and self._last_shown == {(_words(one.thing), one.thing.bounds) for one in shown}:
            return self.offset
        known = Counter(_words(row.thing) for row in self.rows)
        now = Counter(_words(one.thing) for one in shown)
        votes, landmarks = Counter[int](), Counter[int]()
        for one in shown:
            words = _words(one.thing)
            for row in self.rows if known[words] and not (one.cut_above and one.cut_below) else ():
                if _words(row.thing) == words and (offset := _offset_between(row, one)) is not None:
                    offset = next((near for near in votes if abs(near - offset) <= _SLACK), offset)
                    votes[offset] += 1
                    landmarks[offset] += known[words] == now[words] == 1
        expected = reach or range(self.offset - _SLACK, self.offset + _SLACK + 1)
        likely = sorted(votes, key=lambda offset: (landmarks[offset], offset in expected), reverse=True)[:_MOST_TRIED]
        misfits = {offset: self._misfits(shown, offset, exactly=reach is not None) for offset in likely}
        fitting = [offset for offset in likely if misfits[offset] == min(misfits.values()) <= votes[offset]]
        if reach:
            # A list that says the same twice fits as well a whole repetition away.
            fitting = [offset for offset in fitting if offset in reach] or fitting
        if fitting and landmarks[fitting[0]] > max((landmarks[other] for other in fitting[1:]), default=0):
            return fitting[0]
        fitting = [offset for offset in fitting if offset in expected] or fitting
        return fitting[0] if len(fitting) == 1 else None

    def safe_stroke(self, screen: Screen, *, down: bool) -> int | None:
        """The longest after which `offset_of` can still tell where the list is. None if a full one will do."""
        shown, holder = [one.thing for one in self._shown(screen) if one.whole], self.holder_on(screen)
        tops: dict[object, list[int]] = {}
        for thing in shown:
            tops.setdefault(_words(thing), []).append(thing.bounds.top)
        periods = [lower - upper for places in tops.values() for upper, lower in pairwise(places)]
        if not holder or not periods:
            return None
        edge = holder.bounds
        rooms = [
            (thing.bounds.top - edge.top if down else edge.bottom - thing.bounds.bottom) - 2 * _SLACK
            for thing in shown
            if len(tops[_words(thing)]) == 1
        ]
        return max([int(0.8 * max(min(periods), 10 * _SLACK)), *rooms])

    def holder_on(self, screen: Screen) -> Node | None:
        old = self.holder
        build = (old.class_name, old.resource_id, old.depth, old.package)
        twins = [
            node for node in screen.nodes if (node.class_name, node.resource_id, node.depth, node.package) == build
        ]
        twins = [node for node in twins if 2 * node.bounds.overlap(old.bounds).width > old.bounds.width]
        return max(twins, key=lambda node: node.bounds.overlap(old.bounds).area, default=None)

    def _shown(self, screen: Screen) -> list[_Shown]:
        if not (holder := self.holder_on(screen)):
            return []
        edge = holder.bounds
        return [
            _Shown(thing, thing.bounds.top <= edge.top, thing.bounds.bottom >= edge.bottom)
            for thing in objects_of(screen)
            if holder.holds(thing.node) and thing.node is not holder and thing.bounds.overlap(edge).area
        ]

    def _row_of(self, one: _Shown, offset: int) -> Row | None:
        thing, box = one.thing, one.thing.bounds
        top, bottom = box.top + offset, box.bottom + offset
        for row in self.rows:
            shared = min(row.bottom, bottom) - max(row.top, top)
            if shared > 0 and shared > min(row.bottom - row.top, box.height) / 2 and _in_one_column(row.thing, thing):
                return row
        return None

    def _misfits(self, shown: list[_Shown], offset: int, *, exactly: bool) -> int:
        """How many of the rows in view would lie where the list is known to have something else.

        A summary tells rows apart only while the list is scrolled, as a touch may change it.
        """
        first, last = self.rows[0].top, max(row.bottom for row in self.rows)
        inside = [one for one in shown if one.whole and first <= one.thing.bounds.top + offset]
        rows = [(one, self._row_of(one, offset)) for one in inside if one.thing.bounds.bottom + offset <= last]
        said = _words if exactly else attrgetter("label")
        return sum(not row or (row.whole and said(row.thing) != said(one.thing)) for one, row in rows)


def _words(thing: ScreenObject) -> object:
    return thing.label, thing.details, thing.node.bounds.left


def _in_one_column(one: ScreenObject, other: ScreenObject) -> bool:
    first, second = one.node, other.node
    alike = (first.class_name, first.depth) == (second.class_name, second.depth)
    return alike and abs(first.bounds.left - second.bounds.left) <= _SLACK


def _offset_between(row: Row, one: _Shown) -> int | None:
    """By an edge that the list cuts in neither."""
    box = one.thing.bounds
    if row.whole or (one.whole and abs(row.bottom - row.top - box.height) <= _SLACK):
        return row.bottom - box.bottom if one.cut_above else row.top - box.top
    return row.top - box.top if not one.whole and row.bottom - row.top == box.height else None
