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
        if not (edits := list(edits)):
            return self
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
        return self.edit((*match.span(), new) for match in pattern.finditer(self.text))

    def unwrap(self, pattern: re.Pattern[str], before: str = "", after: str = "") -> "Edited":
        """Keep the group `inner` of each match, with `before` and `after` in place of what is on either side of it."""
        edits: list[Edit] = []
        for match in pattern.finditer(self.text):
            edits += (match.start(), match.start("inner"), before), (match.end("inner"), match.end(), after)
        return self.edit(edits)

    def cut(self, start: int, end: int) -> "Edited":
        return Edited(self.text[start:end], self.starts[start:end], self.ends[start:end])

    @staticmethod
    def joined(parts: Iterable["Edited"], joint: str) -> "Edited":
        """None of the parts is empty, and `joint` is one character."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for part in parts:
            starts += [*ends[-1:], *part.starts]
            ends += [*ends[-1:], *part.ends]
            texts.append(part.text)
        return Edited(joint.join(texts), starts, ends)
