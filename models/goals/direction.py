"""Which way a goal or a title points. To an encoder, "turn on" and "turn off" are much the same."""

import re

from models.english.goals import EITHER_WAY, FAILS, MORE_OR_LESS, ON_OR_OFF, REVERSES

Direction = tuple[int, int]
"""On or off, and more or less. Each is 1, -1, or 0 where the words do not say."""


def direction_of(text: str) -> Direction:
    """Of a folded text."""
    amount = _first(MORE_OR_LESS, text)
    if amount or EITHER_WAY.search(text):
        return 0, amount
    return _first(ON_OR_OFF, text) or (-1 if REVERSES.search(text) else 1 if FAILS.search(text) else 0), 0


def _first(ways: re.Pattern[str], text: str) -> int:
    if not (said := ways.search(text)):
        return 0
    return (1 if said["more"] else -1) * (-1 if REVERSES.search(text, 0, said.start()) else 1)
