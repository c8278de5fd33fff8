"""From the scores of the one-pass head to steps whose spans are well formed."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from models.extractor.text.edited import Range
from models.extractor.text.pieces import Reading, Window
from models.step import Convention, Kind, Span, Step, When

KINDS: tuple[Kind, ...] = get_args(Kind)
WHENS: tuple[When, ...] = get_args(When)
CONVENTIONS: tuple[Convention, ...] = get_args(Convention)
FIELDS = ("verb", "target", "argument", "context")
SLOTS = 2
"""Steps that one piece can anchor: "Scroll to and tap X" is two in the paper's convention."""
NEEDS_INPUT, EARLY = len(WHENS), len(WHENS) + 1
FLAGS = EARLY + 1
LONGEST_VERB = 8
FAINTEST, SURE = 0.08, 0.5
CLAUSE_GOES_ON = re.compile(r". ?(?:and|then)\b", re.I)
TO_BRACKET = re.compile(r"[^().\n]{0,40}\)")

Floats = NDArray[np.float32]
Pieces = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Scores:
    """Logits for each piece and slot. A step is anchored at the first piece of its span `anchor_field`."""

    kinds: Floats
    """(length, slot, no step + KINDS)"""
    flags: Floats
    """(length, slot, WHENS + needs input + comes before the step that is written ahead of it)"""
    pointers: Floats
    """(length, slot, FIELDS, start and end, length)"""


@dataclass(frozen=True, slots=True)
class Found:
    step: Step
    anchor: int
    early: bool


@dataclass(slots=True)
class Candidate:
    anchor: int
    slot: int
    kind: Kind
    spans: dict[str, Pieces]
    weight: float

    @property
    def own(self) -> Pieces:
        return next(iter(self.spans.values()))


def anchor_fields(kind: Kind, convention: Convention) -> tuple[str, ...]:
    """The first of these spans that a step has is its anchor: the one least often shared with another step."""
    if convention == "steps" and kind == "type":
        return "argument", "verb", "target"
    if convention == "steps" and kind in ("swipe", "wait", "check", "manual"):
        return "verb", "target", "argument"
    return "target", "argument", "verb"


def written_order(step: Step, anchor: int) -> tuple[int, bool, int]:
    """The last two put the app first in "Open a file in the Docs app"."""
    return step.verb.start if step.verb else anchor, step.kind != "open" or not step.verb, anchor


def in_order(found: list[Found]) -> list[Step]:
    """As written, except that "Tap A. If you don't see it, tap B" is B and then A."""
    steps: list[Step] = []
    for one in sorted(found, key=lambda one: written_order(one.step, one.anchor)):
        moves = one.early and one.step.when == "if_shown"
        steps.insert(max(0, len(steps) - moves), one.step)
    return steps


def decode(reading: Reading, window: Window, scores: Scores, convention: Convention) -> list[Found]:
    """The likeliest anchors first. A weaker one that reads as the same step adds its weight to that step."""
    kinds = np.exp(scores.kinds - np.logaddexp.reduce(scores.kinds, axis=-1, keepdims=True))
    inside = _inside_quotes(reading, window) & (convention == "steps")
    presence = (1 - kinds[..., 0]) * (window.opens & ~(inside & np.roll(inside, 1)))[:, None]
    readings: list[Candidate] = []
    for place in np.argsort(-presence, axis=None, kind="stable")[: np.count_nonzero(presence > FAINTEST)].tolist():
        anchor, slot = divmod(place, SLOTS)
        kind = KINDS[int(kinds[anchor, slot, 1:].argmax())]
        spans = _spans(scores.pointers[anchor, slot], window, anchor, anchor_fields(kind, convention), inside)
        new = Candidate(anchor, slot, kind, spans, float(presence[anchor, slot]))
        if same := next((old for old in readings if _same_step(old, new)), None):
            same.weight += new.weight
        elif not (inside[anchor] and spans.get("verb") == new.own):
            readings.append(new)
    return [
        _found(reading, window, one, scores.flags[one.anchor, one.slot], convention)
        for one in readings
        if one.weight > SURE and window.owned[one.anchor]
    ]


def _meet(first: Pieces | None, second: Pieces | None) -> bool:
    return bool(first and second and first[0] <= second[1] and second[0] <= first[1])


def _same_step(old: Candidate, new: Candidate) -> bool:
    one_verb = _meet(old.spans.get("verb"), new.spans.get("verb"))
    if _meet(old.own, new.own):
        return one_verb or old.slot == new.slot
    crossed = any(_meet(a.own, span) for a, b in ((old, new), (new, old)) for span in b.spans.values())
    return one_verb and crossed and (new.weight < SURE or old.kind == new.kind)


def _inside_quotes(reading: Reading, window: Window) -> NDArray[np.bool_]:
    places = [bisect_right(reading.quotes, (start, len(reading.text))) - 1 for start in window.starts.tolist()]
    return np.array(
        [at >= 0 and start < reading.quotes[at][1] for at, start in zip(places, window.starts, strict=True)]
    )


def _spans(
    pointers: Floats, window: Window, anchor: int, anchors: tuple[str, ...], inside: NDArray[np.bool_]
) -> dict[str, Pieces]:
    """The best span of each field, such that the first starts at the anchor and no two overlap."""
    logs = pointers - np.logaddexp.reduce(pointers, axis=-1, keepdims=True)
    own = max(anchors, key=lambda field: logs[FIELDS.index(field), 0, anchor])
    length = len(window.ids)
    width = np.arange(length) - np.arange(length)[:, None]
    allowed = (width >= 0) & window.opens[:, None] & window.closes
    spans: dict[str, Pieces] = {}
    for field in sorted(FIELDS, key=lambda field: field != own):
        starts, ends = logs[FIELDS.index(field)]
        usable = allowed
        if field == own:
            usable = allowed & (np.arange(length) == anchor)[:, None]
        elif field == "verb":
            usable = allowed & (width < LONGEST_VERB) & ~inside[:, None]
        table = np.where(usable, starts[:, None] + ends, -np.inf)
        first, last = divmod(int(table.argmax()), length)
        if field == own or (usable[first, last] and table[first, last] > starts[0] + ends[0]):
            spans[field] = (first, last) if usable[first, last] else (anchor, anchor)
            allowed[: last + 1, first:] = False
    return spans


def _found(reading: Reading, window: Window, one: Candidate, flags: Floats, convention: Convention) -> Found:
    spans: dict[str, Span] = {}
    for field, (first, last) in one.spans.items():
        start, end = int(window.starts[first]), int(window.ends[last])
        # The tokenizer drops accents and emoji selectors, which belong to the letter before them.
        while end < len(reading.text) and unicodedata.category(reading.text[end]) == "Mn":
            end += 1
        if convention == "steps" and field == "argument" and one.kind == "type":
            start, end = _whole_value(reading, start, end)
        elif convention == "steps" and field == "target":
            start, end = _whole_label(reading, start, end)
        if start < end:
            spans[field] = Span(reading.text[start:end], start, end)
    anchor = int(window.starts[one.anchor])
    when, needs_input = WHENS[0], False
    if convention == "steps":
        when = WHENS[int(flags[: len(WHENS)].argmax())]
        choice = bisect_right(reading.alternatives, (anchor, len(reading.text))) - 1
        if choice >= 0 and anchor < reading.alternatives[choice][1]:
            when = "if_wanted"
        needs_input = bool(flags[NEEDS_INPUT] > 0) and one.kind not in ("toggle", "manual")
    step = Step(one.kind, when, needs_input, *(spans.get(field) for field in FIELDS))
    return Found(step, anchor, bool(flags[EARLY] > 0))


def _quote_around(reading: Reading, start: int, end: int) -> Range | None:
    """The quoted words that a span lies in, give or take their marks."""
    at = bisect_right(reading.quotes, (start + 1, len(reading.text))) - 1
    if at >= 0 and start <= reading.quotes[at][1] and end <= reading.quotes[at][1] + 2:
        return reading.quotes[at]
    return None


def _whole_value(reading: Reading, start: int, end: int) -> Range:
    """A quoted value is all that stands between its marks, but for the comma of `Type "a," then`."""
    if quote := _quote_around(reading, start, end):
        start, end = quote
        return start, end - (reading.text[end - 1] == "," and bool(CLAUSE_GOES_ON.match(reading.text, end)))
    return _balanced(reading.text, start, end)


def _whole_label(reading: Reading, start: int, end: int) -> Range:
    """A quoted label is kept whole, without the sentence's own comma or full stop."""
    if quote := _quote_around(reading, start, end):
        label = reading.text[slice(*quote)]
        return quote[1] - len(label.lstrip()), quote[0] + len(label.rstrip(" .,") or label)
    return _balanced(reading.text, start, end)


def _balanced(text: str, start: int, end: int) -> Range:
    """Takes in the bracket that closes one which the span has opened."""
    rest = TO_BRACKET.match(text, end)
    return (start, rest.end()) if rest and text.count("(", start, end) > text.count(")", start, end) else (start, end)
