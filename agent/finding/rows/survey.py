"""Walks along a list, and keeps the map of its rows."""

from collections.abc import Callable
from typing import Literal

from agent.finding.lists import scrollables
from agent.finding.popups import decline_popups
from agent.finding.rows.row_map import Row, RowMap
from agent.finding.scrolling import STRIDE, Scroller
from agent.steps.moves import Moves
from agent.steps.view import View
from emulator.screen import Node
from models.screen.layers import free_area
from models.screen.objects import ScreenObject

Way = Literal["up", "down"]

_MOST_STROKES = 160
_MOST_PAGES = 40
_MOST_GAPS = 10


class LostError(Exception):
    """The list has gone, has no end, or has moved by an unknown number of rows."""


class Survey:
    """`holder` is a list, or a page that does not scroll. Without `taps` no pop-up is declined."""

    def __init__(self, view: View, holder: Node, *, taps: bool) -> None:
        self._view, self._taps = view, taps
        self.scrolls = holder in scrollables(view.screen, sideways=False)
        self._scroller = Scroller(view, holder)
        self.began_at_top = self._scroller.seems_at_top()
        self._restart(holder)

    @staticmethod
    def resumed(view: View, known: RowMap) -> "Survey":
        """For the screen on which the map was last added to."""
        survey = Survey(view, known.holder_on(view.screen) or known.holder, taps=True)
        survey.map = known
        return survey

    @property
    def rows(self) -> list[Row]:
        return self.map.rows

    @property
    def shown(self) -> dict[Row, ScreenObject]:
        return self.map.in_view(self._view.screen, self.map.offset)

    def jump(self, way: Way, until: Callable[[], object] = lambda: False) -> Moves[None]:
        """To an end of the list, forgetting the rows on the way. `until` is asked of each view."""
        for _ in self._scroller.strokes(way):
            if until() or not (yield from self._stroke(self._scroller, way)):
                return
            self._restart(self.map.holder)
        raise LostError

    def walk(self, way: Way, until: Callable[[], object] = lambda: False, pages: int | None = None) -> Moves[bool]:
        """Tells whether `until` came true or the list ended, as against going on for more than so many pages."""
        start = self.map.offset
        for _ in range(_MOST_STROKES):
            if until():
                return True
            if abs(self.map.offset - start) > (pages or _MOST_PAGES) * STRIDE * self.map.holder.bounds.height:
                break
            if not (yield from self._step(way)):
                return True
        return False

    def seek(self, is_in_view: Callable[[], object]) -> Moves[bool]:
        """Down the list, and on past any gap in the map. Tells whether the map has all the rows that were passed."""
        for gaps in range(_MOST_GAPS):
            try:
                return (yield from self.walk("down", is_in_view)) and not gaps
            except LostError:
                if not self.map.holder_on(self._view.screen):
                    raise
                self._restart(self.map.holder)
        raise LostError

    def bring(self, row: Row) -> Moves[None]:
        """Until the row can be touched, or the list goes no further."""

        def is_there() -> bool:
            thing, holder = self.shown.get(row), self.map.holder_on(self._view.screen)
            if not thing or not holder or thing.obstacle == "clipped":
                return False
            return thing.bounds.height >= min(row.bottom - row.top, holder.bounds.height // 3) and (
                row.whole or holder.bounds.top < thing.bounds.top or way == "down"
            )

        middle = (row.top + row.bottom) // 2 - self.map.offset
        way: Way = "up" if middle < self.map.holder.bounds.centre.y else "down"
        yield from self.walk(way, is_there)

    def _restart(self, holder: Node) -> None:
        self.map = RowMap(holder)
        self.map.add(self._view.screen, 0)

    def _step(self, way: Way) -> Moves[bool]:
        screen, scroller = self._view.screen, self._scroller
        holder = self.map.holder_on(screen)
        if not self.scrolls or not holder or not (area := free_area(screen, holder)):
            return False
        usual, safe = scroller.stride, self.map.safe_stroke(screen, down=way == "down")
        length = min(int(usual * area.height), safe or area.height)
        if is_short := length < int(usual * area.height):
            # A scroller that has been going up flicks the list, which then coasts past rows that look alike.
            scroller = Scroller(self._view, holder) if way == "up" else scroller
            scroller.stride = length / area.height
        moved = yield from self._stroke(scroller, way)
        if is_short:
            scroller.stride = usual
        if moved:
            at, sign = self.map.offset, 1 if way == "down" else -1
            offset = self.map.offset_of(self._view.screen, range(at + sign, at + sign * (length + length // 8), sign))
            if offset is None:
                raise LostError
            self.map.add(self._view.screen, offset)
        return moved

    def _stroke(self, scroller: Scroller, way: Way) -> Moves[bool]:
        if not self.scrolls:
            return False
        before = self._view.looks
        moved = yield from scroller.scroll(way)
        if self._taps and self._view.looks != before and (yield from decline_popups(self._view)):
            moved = self._view.looks != before or (yield from scroller.scroll(way))
        if not self.map.holder_on(self._view.screen):
            raise LostError
        return moved
