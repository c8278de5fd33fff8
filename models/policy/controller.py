"""Cuts an instruction into typed segments: Viterbi decoding of BIO tags, whose scores a BiLSTM gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.grounder.placement import Floats
from models.runtime.tokens import Tokens

OUTSIDE = 0
"""The tag of a piece in no segment. Type `t` has the tag `2t + 1` where a segment begins, and `2t + 2` inside."""


@dataclass(frozen=True, slots=True)
class Segment:
    type: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Pieces:
    """A text's word pieces, between the two marks that have no place in it."""

    ids: NDArray[np.int64]
    places: NDArray[np.int64]
    """(pieces, 2), in code points."""

    def within(self, start: int, end: int) -> NDArray[np.int64]:
        return np.flatnonzero((self.places[:, 0] < end) & (self.places[:, 1] > start))


def pieces_of(tokens: Tokens, text: str) -> Pieces:
    encoding = tokens.tokenizer.encode(text.encode(errors="replace").decode())
    return Pieces(np.array(encoding.ids, np.int64), np.array(encoding.offsets, np.int64))


def tags_of(pieces: Pieces, segments: Sequence[Segment]) -> NDArray[np.int64]:
    tags = np.full(len(pieces.ids), OUTSIDE, np.int64)
    for segment in segments:
        inside = pieces.within(segment.start, segment.end)
        tags[inside] = 2 * segment.type + 2
        tags[inside[:1]] = 2 * segment.type + 1
    return tags


def segments_of(pieces: Pieces, tags: Sequence[int]) -> list[Segment]:
    segments: list[Segment] = []
    for (start, end), before, tag in zip(pieces.places.tolist(), [OUTSIDE, *tags], tags, strict=False):
        if tag == OUTSIDE or start == end:
            continue
        if segments and tag % 2 == 0 and before in (tag - 1, tag):
            start = segments.pop().start
        segments.append(Segment((tag - 1) // 2, start, end))
    return segments


def viterbi(scores: Floats, transitions: Floats) -> list[int]:
    """The best tags, from `scores[piece, tag]` and `transitions[before, after]`."""
    best, sources = scores[0], []
    for row in scores[1:]:
        ways = best[:, None] + transitions
        sources.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + row
    tags = [int(best.argmax())]
    for source in reversed(sources):
        tags.append(int(source[tags[-1]]))
    return tags[::-1]
