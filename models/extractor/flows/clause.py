"""One clause as the patterns of flows see it, and the spans of what they match."""

import re
from bisect import bisect_left

from models.english.flows.parts import BY_ID, HIDDEN, LITERAL, NAMED_BY_VALUE, VALUE
from models.extractor.document import NAMELESS, Mark
from models.extractor.text.cleaning import Plain
from models.step import ID_MARK, Span

_CODE = Mark.CODE.value
_LITERAL = re.compile(LITERAL)
_QUOTED_NAME = re.compile(rf"(?:(?:the|an?) )?(?:(?:text|label) )?(?P<name>{LITERAL})(?: [a-z]+)?", re.I)
_VALUE = re.compile(VALUE)


class Clause:
    def __init__(self, plain: Plain, start: int, end: int) -> None:
        self.plain, self.start = plain, start
        letters = list(plain.text[start:end])
        for first, last in plain.quotes[bisect_left(plain.quotes, (start, 0)) : bisect_left(plain.quotes, (end, 0))]:
            letters[first - start : last - start] = HIDDEN * (min(last, end) - first)
        marks, sources = plain.document.marks, plain.edited.starts[start:end]
        if sources and any(mark & _CODE for mark in set(marks[sources[0] : sources[-1] + 1])):
            code = [at for at, place in enumerate(sources) if any(mark & _CODE for mark in marks[place : place + 1])]
            # A block of code is read like any other lines.
            for at in code if len(code) < len(letters) - 1 else ():
                letters[at] = HIDDEN
        for value in _VALUE.finditer(plain.text, start, end):
            if plain.quote_at(value.start()):
                letters[value.start() - start : value.end() - start] = value[0]
        self.text = "".join(letters)
        """With what is quoted hidden, but for the names of values."""

    def span(self, start: int, end: int) -> Span:
        return self.plain.in_source(self.plain.span(self.start + start, self.start + end))

    def literal(self, start: int, end: int) -> Span:
        """To the letter, without its quotes."""
        if self.text[start] == '"' and self.is_literal(start, end):
            start, end = start + 1, end - 1
        span = self.plain.in_source(self.plain.span(self.start + start, self.start + end), value=True)
        return Span("", span.start, span.end) if span.text == NAMELESS else span

    def is_literal(self, start: int, end: int) -> bool:
        return _LITERAL.fullmatch(self.text, start, end) is not None

    def target(self, start: int, end: int) -> tuple[Span, bool]:
        """With whether it is exact."""
        if by_id := BY_ID.fullmatch(self.text, start, end):
            return self.by_id(by_id), False
        if named := _QUOTED_NAME.fullmatch(self.text, start, end) or NAMED_BY_VALUE.fullmatch(self.text, start, end):
            return self.literal(*named.span("name")), True
        start += len("the ") * (self.text[start : start + 4].casefold() == "the ")
        return self.span(start, end), False

    def by_id(self, found: re.Match[str]) -> Span:
        whole = self.span(*found.span())
        return Span(ID_MARK + self.literal(*found.span("id")).text, whole.start, whole.end)
