"""The line of a file that a place lies on."""

import re
from bisect import bisect_right


class Lines:
    def __init__(self, source: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source))]

    def at(self, place: int) -> int:
        """Counted from 1."""
        return bisect_right(self._starts, place)
