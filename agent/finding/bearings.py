"""What a run has found out about its lists by moving them, so that no search need find it out again."""

from collections.abc import Hashable

from cachetools import LRUCache, TTLCache

from emulator.clock import Clock
from emulator.screen import Screen
from models.screen.identity import Page

_MOST_KEPT = 500
_END_LASTS = 20.0
"""Seconds, after which a list may have grown."""


class Bearings:
    def __init__(self, clock: Clock) -> None:
        self.depths: LRUCache[Hashable, int] = LRUCache(_MOST_KEPT)
        """How far from its top the run has brought a list, by the rows that it then showed."""
        self.ends: TTLCache[Hashable, bool] = TTLCache(_MOST_KEPT, _END_LASTS, clock.monotonic)
        """For a screen, a list and a way in which it did not move in this step: whether that was made sure of."""
        self._scrolled: set[Page] = set()

    def may_be_scrolled(self, screen: Screen) -> None:
        """The run has found this page open, gone back to it, or swiped on it."""
        self._scrolled.add(Page.of(screen))

    def is_as_opened(self, screen: Screen) -> bool:
        return Page.of(screen) not in self._scrolled
