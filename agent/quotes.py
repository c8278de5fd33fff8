"""A run's steps in the words of its text, without markup."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from models.english.instructions import STEP_JOINERS
from models.english.sentences import SENTENCE_END
from models.extractor.document import UnreadableError
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import Plain, clean
from models.extractor.text.edited import Range
from models.step import Span, Step, words

_LONGEST_TAIL, _SHORTEST_SPELLING = 200, 4
_NEIGHBOURS = 3
"""On either side. The order of doing is not always that of writing."""


class Quotes:
    """A step that came without a text is worded from its spans."""

    def __init__(self, steps: Sequence[Step], instruction: str | None) -> None:
        self._steps, self._instruction = steps, instruction

    def of_step(self, index: int) -> str:
        """From its first word to the end of its sentence or the start of the next step."""
        if not self.plain or not (own := self._extent(index)):
            return _worded(self._steps[index])
        following = (start for start, _ in self._places(index + 1) if start >= own[1])
        limit = min([own[1] + _LONGEST_TAIL, *following])
        stop = SENTENCE_END.search(self.plain.text, own[1], limit)
        return _tidy(self.plain.text[own[0] : stop.start() if stop else limit])

    def around(self, index: int, last: int | None = None) -> str:
        """All of its clause, up to the neighbouring steps. With `last`, the steps up to that one count as its own."""
        last = last or index
        own, clause = self._extent(*range(index, last + 1)), self.clause_of(index)
        if not self.plain or not own or not clause:
            return _worded(self._steps[index])
        near = range(index - _NEIGHBOURS, last + _NEIGHBOURS + 1)
        others = [place for other in near for place in self._places(other)]
        others += [(one.start, one.end) for one in map(self.plain.of_source, self._steps[index].repeats) if one]
        start = max([clause[0], *(end for _, end in others if end <= own[0])])
        end = min([clause[1], *(start for start, _ in others if start >= own[1])])
        return _tidy(self.plain.text[start:end])

    def of_clauses(self, indexes: Sequence[int]) -> str:
        """The whole clauses that these steps stand in."""
        clauses = list(filter(None, map(self.clause_of, indexes)))
        if not self.plain or not clauses:
            return ", ".join(_worded(self._steps[index]) for index in indexes)
        return _tidy(self.plain.text[min(clauses)[0] : max(end for _, end in clauses)])

    def clause_of(self, index: int) -> Range | None:
        if not (plain := self.plain) or not (own := self._extent(index)):
            return None
        return plain.clauses[plain.clause_at(own[0])][0], plain.clauses[plain.clause_at(own[1] - 1)][1]

    def spellings(self, value: str) -> Iterator[str]:
        """The value, and what it is with and without its markup where the text has it."""
        yield value
        if len(unmarked := re.sub("[*~]", "", value)) >= _SHORTEST_SPELLING:
            yield unmarked
        if not value or not self._instruction or not (plain := self.plain):
            return
        if (at := self._instruction.find(value)) >= 0 and (bare := plain.of_source(Span(value, at, at + len(value)))):
            yield bare.text
        at = -len(value)
        while (at := plain.text.find(value, at + len(value))) >= 0:
            span = plain.span(at, at + len(value))
            yield self._instruction[plain.edited.starts[at] : plain.edited.ends[span.end - 1]]
            yield plain.in_source(span).text

    @cached_property
    def plain(self) -> Plain | None:
        with suppress(UnreadableError):
            return clean(read_markup(self._instruction)) if self._instruction else None
        return None

    def _extent(self, *indexes: int) -> Range | None:
        places = [place for index in indexes for place in self._places(index)]
        return (min(places)[0], max(end for _, end in places)) if places else None

    def _places(self, index: int) -> Iterator[Range]:
        """Of the step's spans in the plain text, with their quotation marks."""
        if (plain := self.plain) and 0 <= index < len(self._steps):
            for span in filter(None, map(plain.of_source, self._steps[index].spans)):
                first, last = plain.quote_at(span.start) or (span.start + 1, span.end - 1)
                yield min(span.start, first - 1), max(span.end, last + 1)


def _worded(step: Step) -> str:
    target = f"in {step.target.text}" if step.kind == "type" and step.target else words(step.target)
    argument = words(step.argument)
    parts = (argument, target) if step.kind in ("type", "swipe", "find") else (target, argument)
    return " ".join(filter(None, (words(step.verb) or step.kind, *parts, words(step.context))))


def _tidy(quote: str) -> str:
    said = quote.strip(" \n,;").removesuffix(".").split()
    for edge in (0, -1):
        while len(said) > 1 and said[edge].casefold().rstrip(",") in STEP_JOINERS:
            said.pop(edge)
    return " ".join(said).rstrip(",;")
