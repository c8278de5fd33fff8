"""A text without its markup: blocks of plain words, each character with its marks and its place in the original."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from typing import Literal

from emulator.errors import TapwiseError
from models.extractor.text.edited import Edited
from models.step import Span

BlockKind = Literal["paragraph", "item", "heading", "note", "caption", "code", "cell"]

NAMELESS = "¤"
"""Stands for a picture that has no name, and for a character that is none."""
SHIELD = "^"
"""Stands for a character of a text to type that would be taken for markup."""


class UnreadableError(TapwiseError):
    code = "unreadable_text"


class TooDeepError(UnreadableError):
    pass


class Mark(IntFlag):
    BOLD = 1
    ITALIC = 2
    CODE = 4
    LINK = 8
    PICTURE = 16
    QUOTED = 32


@dataclass(frozen=True, slots=True)
class Listing:
    """An outermost list or table."""

    number: int
    """Tells it from the document's other lists."""
    ordered: bool
    resumed: bool = False
    """It is numbered on from an earlier one."""


@dataclass(frozen=True, slots=True)
class Block:
    words: Edited
    kind: BlockKind = "paragraph"
    depth: int = 0
    """The number of lists around it."""
    marker: str = ""
    """For the first block of an item: "-", "3." or "Step 3"."""
    level: int = 0
    """Of a heading: 1 is the highest."""
    listing: Listing | None = None
    column: int | None = None
    """Of a table's cell, from 0."""

    @property
    def start(self) -> int:
        return self.words.starts[0]


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    start: int


@dataclass(frozen=True, slots=True)
class Document:
    source: str
    blocks: Sequence[Block]
    marks: bytes
    """The `Mark`s of each character of the source."""
    comments: Sequence[Comment] = ()
    verbatim: bool = True
    """A text to type is the source's very characters. In HTML it is what a browser would show."""
    values: Sequence[Span] = ()
    """What may be a text to type, as it would be typed, in order."""
