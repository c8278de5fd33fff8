"""Plain text as word pieces with their features, in windows that fit the network."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.english.documents import CAPITAL_LINK
from models.extractor.document import Block, BlockKind, Mark, UnreadableError
from models.extractor.text.cleaning import Plain

WINDOW = 256
PART, LOOK_BACK, LOOK_AHEAD = 192, 30, 10
"""A longer text is read in parts, each with some pieces of its neighbours."""
MOST_PIECES = 20_000
"""Prose of 50,000 characters has about 12,000."""
CLS = 101
SHOUTED = 0.8
LOWER_WORD = re.compile(r" [a-z]")
SPECIAL_PIECE = re.compile(r"\[(?=(?:CLS|SEP|PAD|UNK|MASK)\])")

BLOCK_KINDS: tuple[BlockKind, ...] = get_args(BlockKind)
# Where each group of a piece's features starts. The first are its marks.
CASE = len(Mark)
GLUED = CASE + 3
OPENS_MARK, OPENS_BLOCK = GLUED + 1, GLUED + 2
BLOCK = OPENS_BLOCK + 1
MARKER = BLOCK + len(BLOCK_KINDS)
NESTED = MARKER + 3
FEATURES = NESTED + 2


@dataclass(frozen=True, slots=True)
class TextWindow:
    """A run of pieces after a [CLS], at which a pointer means "no span"."""

    ids: NDArray[np.int64]
    bits: NDArray[np.int64]
    """What the uncased vocabulary and the plain text lose: the piece's case, its marks and its block."""
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    """Places in the plain text."""
    opens: NDArray[np.bool_]
    closes: NDArray[np.bool_]
    """Whether a span can start, or end, with this piece."""
    clauses: NDArray[np.int64]
    """The clause that each piece is in."""
    reach: NDArray[np.int64]
    """The first piece of the next block, before which a span that starts here must end."""
    owned: NDArray[np.bool_]
    """False for the pieces that are here only as context for the others."""


def features_of(bits: NDArray[np.int64]) -> NDArray[np.float32]:
    """With a last axis of FEATURES."""
    return (bits[..., None] >> np.arange(FEATURES) & 1).astype(np.float32)


def windows_of(plain: Plain, tokenizer: Tokenizer) -> list[TextWindow]:
    text, edited = plain.text + " ", plain.edited
    encoding = tokenizer.encode(SPECIAL_PIECE.sub("(", text), add_special_tokens=False)
    if len(encoding.ids) > MOST_PIECES:
        raise UnreadableError(f"A text may have at most {MOST_PIECES:,} words and punctuation marks. Split it.")
    word_ids, cased = [-1, *encoding.word_ids, -1], _case_tells(text)
    blocks = dict(zip(plain.lines, map(_block_bits, plain.document.blocks), strict=False))
    quoted = bytearray(len(text))
    for start, end in plain.quotes:
        quoted[start:end] = bytes([Mark.QUOTED]) * (end - start)
    clause_ends = {end for _, end in plain.clauses}
    rows, strengths = [(CLS, 0, 0, 0, False, False, 0)], []
    block = marks = last = 0
    for index, (piece, (start, end)) in enumerate(zip(encoding.ids, encoding.offsets, strict=True), 1):
        written, glued = edited.starts[start] < edited.ends[end - 1], not text[end].isspace()
        before, marks = marks, written * plain.document.marks[edited.starts[start]] | quoted[start]
        gap = plain.document.marks[last : edited.starts[start]]
        opens_mark = bool(marks) and (marks != before or bool(gap.count(0) > 2))
        block, last = blocks.get(start, block), edited.ends[end - 1]
        bits = marks | glued << GLUED | opens_mark << OPENS_MARK | (start in blocks) << OPENS_BLOCK | block
        bits |= cased << CASE + _case(text[start:end])
        previous, word, following = word_ids[index - 1 : index + 2]
        edges = written and word != previous, written and word != following
        rows.append((piece, bits, start, end, *edges, plain.clause_at(start)))
        strengths.append((not glued) + 2 * (end in clause_ends) + (text[end] == "\n"))
    table, windows = np.array(rows, np.int64), []
    for low, start, end, high in _cuts(np.array(strengths, np.int64)):
        places = np.r_[0, low + 1 : high + 1]
        ids, flags, starts, ends, opens, closes, clauses = table[places].T
        lines = np.cumsum(flags >> OPENS_BLOCK & 1)
        reach, owned = np.searchsorted(lines, lines, "right"), (places > start) & (places <= end)
        windows.append(TextWindow(ids, flags, starts, ends, opens > 0, closes > 0, clauses, reach, owned))
    return windows


def _block_bits(block: Block) -> int:
    bits = 1 << BLOCK + BLOCK_KINDS.index(block.kind) | (block.depth > 0) << NESTED | (block.depth > 1) << NESTED + 1
    return bits | bool(block.marker) << MARKER + (block.marker != "-") + block.marker.startswith("Step")


def _case_tells(text: str) -> bool:
    """Whether capitals set labels apart, as they do not in lower case, in all capitals, or With Each Word Like This."""
    each_word = CAPITAL_LINK.search(text) and not LOWER_WORD.search(text)
    return not each_word and 0 < sum(map(str.isupper, text)) < SHOUTED * sum(map(str.isalpha, text))


def _case(piece: str) -> int:
    """Lower, capitalised or upper."""
    return 2 if len(piece) > 1 and piece.isupper() else piece[:1].isupper()


def _cuts(strength: NDArray[np.int64]) -> Iterator[tuple[int, int, int, int]]:
    """Each window's first piece, its owned range, and its end. `strength` rates a cut after each piece."""
    count, low, start = len(strength), 0, 0
    while count > WINDOW and count - low > PART:
        high = low + PART
        end = high - LOOK_AHEAD - int(strength[high - PART // 4 : high - LOOK_AHEAD][::-1].argmax())
        yield low, start, end, high - int(strength[end:high][::-1].argmax())
        low, start = end - LOOK_BACK + 1 + int(strength[end - LOOK_BACK : end - LOOK_BACK // 3].argmax()), end
    if count:
        yield low, start, count, count
