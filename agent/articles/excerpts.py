"""A procedure's own text, without markup, and its steps with their spans moved from the file into that text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace

from models.english.sentences import SENTENCE_BREAK
from models.extractor.document import Block
from models.extractor.text.edited import Edit, Edited, Range
from models.step import Span, Step

_QUOTE_REACH = 300


class Excerpt:
    """The blocks as a person would paste them: one a line, with their numbers, bullets and indents."""

    def __init__(self, blocks: Iterable[Block], steps: Sequence[Step], before: str = "") -> None:
        self._words, self._before = Edited.joined(map(_with_marker, blocks), "\n"), before
        # A value is typed, and masked, as the file has it, which is not always how the reader has it.
        edits: list[Edit] = []
        for span in sorted({span for step in steps for span in step.spans}, key=lambda span: span.start):
            start, end = self._range(span)
            if self._words.text[start:end] != span.text and start < end and (not edits or edits[-1][1] <= start):
                edits.append((start, end, span.text))
        self._words = self._words.edit(edits)
        self.text = before + self._words.text

    def span(self, span: Span) -> Span:
        start, end = self._range(span)
        return Span(span.text, len(self._before) + start, len(self._before) + max(start, end))

    def step(self, step: Step) -> Step:
        return moved(step, self.span)

    def _range(self, span: Span) -> Range:
        return bisect_right(self._words.ends, span.start), bisect_left(self._words.starts, span.end)


def moved(step: Step, move: Callable[[Span], Span]) -> Step:
    spans = {one.name: move(span) for one in fields(step) if isinstance(span := getattr(step, one.name), Span)}
    readings = tuple(replace(one, target=one.target and move(one.target)) for one in step.readings)
    return replace(step, readings=readings, repeats=tuple(map(move, step.repeats)), **spans)  # type: ignore[arg-type]


def sentence_around(text: str, step: Step) -> str:
    start = min((span.start for span in step.spans), default=0)
    end = max((span.end for span in step.spans), default=0)
    before = SENTENCE_BREAK.split(text[max(0, start - _QUOTE_REACH) : start])[-1]
    after = SENTENCE_BREAK.split(text[end : end + _QUOTE_REACH])[0]
    return " ".join((before.lstrip("- ") + text[start:end] + after).split())


def _with_marker(block: Block) -> Edited:
    words, marker = block.words, block.marker + ":" * block.marker.startswith("Step")
    lead = "   " * max(0, block.depth - bool(marker)) + (marker and f"{marker} ")
    places = [block.start] * len(lead)
    return Edited(lead + words.text, [*places, *words.starts], [*places, *words.ends])
