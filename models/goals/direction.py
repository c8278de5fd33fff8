"""Which way a goal or a title points. To an encoder, "turn on" and "turn off" are much the same."""

import re

from models.english.goals import EITHER_WAY, FAILS, LAST_PARTICLE, MORE_OR_LESS, ON_OR_OFF, REVERSES

Direction = tuple[int, int]
"""On or off, and more or less. Each is 1, -1, or 0 where the words do not say."""


def direction_of(text: str) -> Direction:
    """Of a folded text."""
    if amount := MORE_OR_LESS.search(text):
        is_undone = _first(ON_OR_OFF, text[: amount.start()]) < 0
        return 0, _first(MORE_OR_LESS, text) * (-1 if is_undone else 1)
    if EITHER_WAY.search(text):
        return 0, 0
    switched = _first(LAST_PARTICLE, text) or _first(ON_OR_OFF, text)
    return switched or (-1 if REVERSES.search(text) else 1 if FAILS.search(text) else 0), 0


def _first(ways: re.Pattern[str], text: str) -> int:
    if not (said := ways.search(text)):
        return 0
    return (1 if said["more"] else -1) * (-1 if REVERSES.search(text, 0, said.start()) else 1)
