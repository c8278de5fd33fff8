"""Tells from a list's words how far it has moved between two dumps."""

from collections import Counter
from typing import Literal

from emulator.geometry import Box

Direction = Literal["up", "down", "left", "right"]
Rows = list[tuple[str, Box]]


def places(rows: Rows) -> list[tuple[str, int, int]]:
    return [(text, box.left, box.top) for text, box in rows]


def landmarks_of(rows: Rows) -> dict[str, Box]:
    """The words that only one row has."""
    counts = Counter(text for text, _ in rows)
    return {text: box for text, box in rows if text and counts[text] == 1}


def way_gone(old: dict[str, Box], new: dict[str, Box], finger: Direction) -> int | None:
    """How far most rows went with the finger. One that an edge cuts, or that sticks to it, says nothing."""
    axis, sign = int(finger in ("up", "down")), -1 if finger in ("up", "left") else 1
    ways = Counter(
        way
        for text, box in old.items()
        if (now := new.get(text))
        and (now.width, now.height) == (box.width, box.height)
        and (way := sign * (now[axis] - box[axis])) > 0
    )
    return ways.most_common(1)[0][0] if ways else None
