"""A document as the one plain text that the network reads, in training and in serving, with its clauses and quotes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from models.english.meaning import ABBREVIATION, CONTRAST
from models.extractor.document import NAMELESS, SHIELD, Block, Document, Mark
from models.extractor.text.edited import Edit, Edited, Range
from models.extractor.text.quotes import find_quotes
from models.step import Span

_QUOTE_EDGE = 30
_CLAUSE_END = re.compile(rf"[.!?;][\"')]?(?= )|,(?= {CONTRAST}\b)", re.I)
_DOUBLED_QUOTE = re.compile(r'(?<!\S)""(?=\w)|(?<=\w)""')
_MARKUP = re.compile(r"[*_`<>\[\]\\\r\n{|\x1b]|&#?\w+;")


@dataclass(frozen=True, slots=True)
class Plain:
    """Every place here is one in `text`, which has a line for each block."""

    document: Document
    edited: Edited
    lines: list[int]
    """Where each block starts."""
    quotes: list[Range]
    """What stands between quotation marks."""
    clauses: list[Range]

    @property
    def text(self) -> str:
        return self.edited.text

    def block_at(self, place: int) -> Block:
        return self.document.blocks[self.line_at(place)]

    def line_at(self, place: int) -> int:
        return bisect_right(self.lines, place) - 1

    def clause_at(self, place: int) -> int:
        return max(0, bisect_right(self.clauses, (place, len(self.text) + 1)) - 1)

    def quote_at(self, place: int) -> Range | None:
        """The quoted words that it lies in, or is a mark of."""
        at = bisect_right(self.quotes, (place + 1, len(self.text))) - 1
        return self.quotes[at] if at >= 0 and place <= self.quotes[at][1] else None

    def span(self, start: int, end: int) -> Span:
        return Span(self.text[start:end], start, end)

    def of_source(self, span: Span) -> Span | None:
        """The plain words of a span of the source."""
        start, end = bisect_right(self.edited.ends, span.start), bisect_left(self.edited.starts, span.end)
        start += len(self.text[start:end]) - len(self.text[start:end].lstrip())
        return self.span(start, start + length) if (length := len(self.text[start:end].rstrip())) else None

    def in_source(self, span: Span, *, value: bool = False) -> Span:
        """Its words are the source's own unless those hold markup. A quoted `value` is all between its marks."""
        edited, document = self.edited, self.document
        start, end = edited.starts[span.start], edited.ends[span.end - 1]
        if value and (found := self._value_at(span)):
            return found
        value = value and document.verbatim
        if value and (span.start, span.end) == self.quote_at(span.start) and not document.marks[start] & Mark.CODE:
            start, end = edited.ends[span.start - 1], edited.starts[span.end]
            return Span(document.source[start:end], start, end)
        written = document.source[start:end]
        one_mark = len(set(document.marks[start:end])) == 1 and "\n" not in written
        return Span(
            written if (value and one_mark) or not _MARKUP.search(written) else self._unshielded(span), start, end
        )

    def _value_at(self, span: Span) -> Span | None:
        """The whole of a text to type that was found before the markup was parsed."""
        values, start, end = self.document.values, self.edited.starts[span.start], self.edited.ends[span.end - 1]
        at = bisect_right(values, start, key=lambda value: value.start) - 1
        if at < 0 or end > (value := values[at]).end:
            return None
        if self.quote_at(span.start) in (None, (span.start, span.end)) or self.document.marks[start] & Mark.CODE:
            return value
        ends_clause = self.quote_at(span.start) == (span.start, span.end + 1) and value.text.endswith(",")
        return Span(value.text[:-1], value.start, value.end - 1) if ends_clause else None

    def _unshielded(self, span: Span) -> str:
        places = zip(span.text, self.edited.starts[span.start : span.end], strict=True)
        return "".join(self.document.source[at : at + 1] if letter == SHIELD else letter for letter, at in places)


def clean(document: Document) -> Plain:
    return _assembled(document, [_with_plain_quotes(block.words) for block in document.blocks])


def rewritten(plain: Plain, edits: Sequence[Edit]) -> Plain:
    """The edits are in order, and each is within a line. A line that they leave empty goes."""
    by_line = {line: list(own) for line, own in groupby(edits, lambda edit: plain.line_at(edit[0]))}
    ends = [*plain.lines[1:], len(plain.text) + 1]
    lines = [
        plain.edited.cut(start, end - 1).edit((a - start, b - start, new) for a, b, new in by_line.get(line, ()))
        for line, (start, end) in enumerate(zip(plain.lines, ends, strict=True))
    ]
    lines = [line.cut(0, len(line.text.rstrip())) for line in lines]
    blocks = [block for block, line in zip(plain.document.blocks, lines, strict=True) if line.text]
    return _assembled(replace(plain.document, blocks=blocks), [line for line in lines if line.text])


def _assembled(document: Document, lines: list[Edited]) -> Plain:
    edited = Edited.joined(lines, "\n")
    starts = list(accumulate((len(line.text) + 1 for line in lines[:-1]), initial=0))
    quotes, clauses = [], []
    for line, offset in zip(lines, starts, strict=False):
        own = find_quotes(line.text)
        quotes += [(offset + start + 1, offset + end - 1) for start, end in own]
        clauses += [(offset + start, offset + end) for start, end in _clauses(line.text, own)]
    return Plain(document, edited, starts, quotes, clauses)


def _with_plain_quotes(line: Edited) -> Edited:
    """Double marks, and no middle if it is long, so that a value of any length fits in one window."""
    line = line.sub(_DOUBLED_QUOTE, '"')
    edits: list[Edit] = []
    for start, end in find_quotes(line.text):
        middle = [(start + _QUOTE_EDGE, end - _QUOTE_EDGE, " ")] if end - start > 8 * _QUOTE_EDGE else []
        # The network can point only at something, so empty quotes get a stand-in.
        edits += (start, start + 1, '"' + NAMELESS * (end - start == 2)), *middle, (end - 1, end, '"')
    return line.edit(edits)


def _clauses(line: str, quotes: list[Range]) -> Iterator[Range]:
    start = 0
    for found in _CLAUSE_END.finditer(line):
        at = bisect_right(quotes, (found.start(), len(line))) - 1
        inside = at >= 0 and found.end() < quotes[at][1]
        goes_on = found[0].endswith('"') and line[found.end() + 1 : found.end() + 2].islower()
        if not (inside or goes_on or ABBREVIATION.search(line[max(0, found.start() - 8) : found.start()])):
            yield start, found.end()
            start = found.end() + 1
    yield start, len(line)
