"""Text that can be rewritten while each character remembers its place in the original."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Range = tuple[int, int]
Edit = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Edited:
    """Character `i` stands for `original[starts[i]:ends[i]]`, which is empty where the character was added."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @staticmethod
    def of(original: str) -> "Edited":
        return Edited(original, range(len(original)), range(1, len(original) + 1))

    def edit(self, edits: Iterable[Edit]) -> "Edited":
        """Replace each `[start, end)`, given in order and without overlap."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in [*edits, (len(self.text), len(self.text), "")]:
            first = self.starts[start] if start < end else self.ends[start - 1] if start else 0
            last = self.ends[end - 1] if start < end else first
            parts += self.text[done:start], new
            starts += [*self.starts[done:start], *[first] * len(new)]
            ends += [*self.ends[done:start], *[last] * len(new)]
            done = end
        return Edited("".join(parts), starts, ends)

    def sub(self, pattern: re.Pattern[str], new: str) -> "Edited":
        edits = [(*match.span(), new) for match in pattern.finditer(self.text)]
        return self.edit(edits) if edits else self

    def unwrap(self, pattern: re.Pattern[str], mark: str = "") -> "Edited":
        """Keep the group `inner` of each match, with `mark` in place of what is on either side of it."""
        edits: list[Edit] = []
        for match in pattern.finditer(self.text):
            edits += (match.start(), match.start("inner"), mark), (match.end("inner"), match.end(), mark)
        return self.edit(edits) if edits else self
