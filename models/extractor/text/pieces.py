"""Cleaned text as word pieces, in windows that fit the model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.extractor.text.cleaning import clean
from models.extractor.text.edited import Range

WINDOW = 224
PART, LOOK_BACK, LOOK_AHEAD = 112, 28, 12
"""A longer text is read in short parts: far into a window, the model takes a repeated step for a caption."""
CLS = 101
CASELESS, LOWER, CAPITALISED, UPPER = range(4)
SHAPES = 8
SHOUTED = 0.8
LOWER_WORD, CAPITAL_LINK = re.compile(r" [a-z]"), re.compile(r"\w,? (?:The|And|Then|To|In|On|Your) ")
SPECIAL_PIECE = re.compile(r"\[(?=(?:CLS|SEP|PAD|UNK|MASK)\])")


@dataclass(frozen=True, slots=True)
class Window:
    """A run of pieces after a [CLS], at which a pointer means "no span"."""

    ids: NDArray[np.int64]
    shapes: NDArray[np.int64]
    """What the uncased vocabulary loses: twice the piece's case, plus 1 if no space follows it."""
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    """Places in the original text."""
    opens: NDArray[np.bool_]
    closes: NDArray[np.bool_]
    """Whether a span can start, or end, with this piece."""
    owned: NDArray[np.bool_]
    """False for the pieces that are here only as context for the others."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    quotes: list[Range]
    alternatives: list[Range]
    windows: list[Window]


def read(text: str, tokenizer: Tokenizer) -> Reading:
    cleaned = clean(text)
    edited = cleaned.edited
    plain = edited.text + " "
    encoding = tokenizer.encode(SPECIAL_PIECE.sub("(", plain), add_special_tokens=False)
    offsets, word_ids = encoding.offsets, [-1, *encoding.word_ids, -1]
    cased = _case_tells(plain)
    rows = [(CLS, 0, 0, 0, False, False)]
    stops, gaps = [], []
    for index, (piece, (start, end)) in enumerate(zip(encoding.ids, offsets, strict=True), 1):
        first, last, glued = edited.starts[start], edited.ends[end - 1], not plain[end].isspace()
        shape = 2 * (_case(plain[start:end]) if cased else CASELESS) + glued
        before, word, after = word_ids[index - 1 : index + 2]
        rows.append((piece, shape, first, last, first < last and word != before, first < last and word != after))
        gaps.append(not glued)
        stops.append(not glued and plain[max(0, end - 2) : end].rstrip('")').endswith((".", "!", "?")))
    table = np.array(rows, np.int64)
    windows = []
    for low, start, end, high in _cuts(2 * np.array(stops, np.int64) + np.array(gaps, np.int64)):
        places = np.r_[0, low + 1 : high + 1]
        ids, shapes, starts, ends, opens, closes = table[places].T
        windows.append(Window(ids, shapes, starts, ends, opens > 0, closes > 0, (places > start) & (places <= end)))
    return Reading(text, cleaned.quotes, cleaned.alternatives, windows)


def _case_tells(text: str) -> bool:
    """Whether capitals set labels apart, as they do not in lower case, in all capitals, or With Each Word Like This."""
    each_word = CAPITAL_LINK.search(text) and not LOWER_WORD.search(text)
    return not each_word and 0 < sum(map(str.isupper, text)) < SHOUTED * sum(map(str.isalpha, text))


def _case(piece: str) -> int:
    if len(piece) > 1 and piece.isupper():
        return UPPER
    return CAPITALISED if piece[:1].isupper() else LOWER


def _cuts(strength: NDArray[np.int64]) -> Iterator[tuple[int, int, int, int]]:
    """Each window's first piece, its owned range, and its end. `strength` rates a cut after each piece."""
    count, low, start = len(strength), 0, 0
    while count > WINDOW and count - low > PART:
        high = low + PART
        end = high - LOOK_AHEAD - int(strength[high - PART // 2 : high - LOOK_AHEAD][::-1].argmax())
        yield low, start, end, high - int(strength[end:high][::-1].argmax())
        low, start = end - LOOK_BACK + 1 + int(strength[end - LOOK_BACK : end - LOOK_BACK // 3].argmax()), end
    if count:
        yield low, start, count, count
