"""The seq2act vocabulary, in whose subtokens the released records count their spans."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import IO

from models.records.errors import BadRecordError

_ADVICE = "Give the vocabulary that the records were made with, commoncrawl_rico_vocab_subtoken_44462."
_MOST_BYTES = 16 * 2**20
_RUN = re.compile(r"[^\W_]+|[\W_]+")
_ESCAPE = re.compile(r"\\(u|\\|\d{1,7};)")
_ESCAPED = {"_": r"\u", "\\": r"\\"}

Place = tuple[int, int]


class SubtokenVocabulary:
    def __init__(self, stream: IO[bytes]) -> None:
        lines = [line.strip() for line in stream.read(_MOST_BYTES).decode("utf-8-sig", "replace").rstrip().split("\n")]
        for number, line in enumerate(lines, 1):
            if len(line) < 2 or line[0] != "'" or line[-1] != "'":
                raise BadRecordError(f"line {number}: It is not a subtoken between single quotes. {_ADVICE}")
        self._pieces = [line[1:-1] for line in lines]
        self._ids = {piece: number for number, piece in enumerate(self._pieces)}
        self._alphabet = set("".join(self._pieces))
        self._longest = max(map(len, self._pieces))

    def encode(self, text: str) -> list[int]:
        runs = _RUN.findall(text)
        kept = [run for index, run in enumerate(runs) if run != " " or index in (0, len(runs) - 1)]
        return [number for run in kept for number in self._cut("".join(map(self._escape, run)) + "_")]

    def places(self, text: str, ids: Sequence[int] = ()) -> list[Place]:
        """Where in the text the word of each subtoken lies. `ids` are those of the record, where it has them."""
        places: list[Place] = []
        pieces, cursor = [], 0
        for number in [number for number in ids if number] or self.encode(text):
            if not 0 < number < len(self._pieces):
                raise BadRecordError(f"The vocabulary has no subtoken {number}. {_ADVICE}")
            pieces.append(self._pieces[number])
            if pieces[-1].endswith("_"):
                run = _ESCAPE.sub(_unescape, "".join(pieces)[:-1])
                start = text.find(run, cursor, cursor + len(run) + 1)
                if start < 0:
                    raise BadRecordError(f"Its subtokens do not spell its instruction. {_ADVICE}")
                cursor = start + len(run)
                places += [(start, cursor)] * len(pieces)
                pieces.clear()
        return places

    def _escape(self, character: str) -> str:
        return _ESCAPED.get(character) or (character if character in self._alphabet else f"\\{ord(character)};")

    def _cut(self, run: str) -> Iterator[int]:
        start = 0
        while start < len(run):
            ends = range(min(len(run), start + self._longest), start, -1)
            end = next((end for end in ends if run[start:end] in self._ids), None)
            if end is None:
                raise BadRecordError(f"The vocabulary can't spell its instruction. {_ADVICE}")
            yield self._ids[run[start:end]]
            start = end


def place_of(span: Place, places: Sequence[Place], text: str) -> Place | None:
    """A span of subtokens as one of code points, without the spaces that punctuation carries."""
    first, last = span
    if first == last:
        return None
    if not 0 <= first < last <= len(places):
        raise BadRecordError(f"Its span [{first}, {last}) lies outside its {len(places)} subtokens. {_ADVICE}")
    start, end = places[first][0], places[last - 1][1]
    start = end - len(text[start:end].lstrip())
    return (start, start + len(text[start:end].rstrip())) if start < end else None


def _unescape(match: re.Match[str]) -> str:
    return {"u": "_", "\\": "\\"}.get(match[1]) or chr(min(int(match[1][:-1]), sys.maxunicode))
