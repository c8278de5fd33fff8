"""From the scores of the one-pass head to steps whose spans are well formed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from models.step import Convention, Kind, Span, Step, When
from models.text.pieces import Reading, Window

KINDS: tuple[Kind, ...] = get_args(Kind)
WHENS: tuple[When, ...] = get_args(When)
CONVENTIONS: tuple[Convention, ...] = get_args(Convention)
FIELDS = ("verb", "target", "argument", "context")
SLOTS = 2
"""Steps that one piece can anchor: "Scroll to and tap X" is two in the paper's convention."""
NEEDS_INPUT, EARLY = len(WHENS), len(WHENS) + 1
FLAGS = EARLY + 1
LONGEST_VERB = 8
CLAUSE_GOES_ON = re.compile(r". ?(?:and|then)\b", re.I)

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
    confidence: float
    early: bool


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
    """ "Tap A. If you don't see it, tap B" is B and then A."""
    steps: list[Step] = []
    for one in sorted(found, key=lambda one: written_order(one.step, one.anchor)):
        moves = one.early and one.step.when == "if_shown"
        steps.insert(max(0, len(steps) - moves), one.step)
    return steps


def decode(reading: Reading, window: Window, scores: Scores, convention: Convention) -> list[Found]:
    """The likeliest steps first. Each takes its words, so that no later one can start inside them."""
    kinds = np.exp(scores.kinds - np.logaddexp.reduce(scores.kinds, axis=-1, keepdims=True))
    presence = 1 - kinds[..., 0]
    inside = _inside_quotes(reading, window) & (convention == "steps")
    free = window.opens & window.owned & ~(inside & np.roll(inside, 1))
    found: list[Found] = []
    taken = np.zeros(len(free), bool)
    for anchor, slot in _candidates(presence, free):
        if taken[anchor]:
            continue
        kind = KINDS[int(kinds[anchor, slot, 1:].argmax())]
        spans = _spans(scores.pointers[anchor, slot], window, anchor, anchor_fields(kind, convention), inside)
        own = next(pieces for pieces in spans.values() if pieces[0] == anchor)
        if presence[own[0] : own[1] + 1, slot].sum() < 0.5 or (slot == 0 and _rival(found, window, own, kind)):
            continue
        if inside[anchor] and spans.get("verb") == own:
            continue
        taken[anchor + 1 : own[1] + 1] = True
        step = _step(reading, window, kind, spans, convention)
        flags = scores.flags[anchor, slot]
        if convention == "steps":
            step = replace(step, when=WHENS[int(flags[: len(WHENS)].argmax())])
            step = replace(step, needs_input=bool(flags[NEEDS_INPUT] > 0) and kind not in ("toggle", "manual"))
        if not any((one.step.verb, one.anchor) == (step.verb, window.starts[anchor]) for one in found):
            found.append(Found(step, int(window.starts[anchor]), float(presence[anchor, slot]), flags[EARLY] > 0))
    return found


def _candidates(presence: Floats, free: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """Anchors of over a half, and those that share a half with a neighbour: "the" or the word after it."""
    for slot in range(SLOTS):
        own = presence[:, slot] * free
        near = np.convolve(own, np.ones(3))[1:-1]
        for anchor in np.argsort(-own, kind="stable"):
            if own[anchor] < 0.25:
                break
            if near[anchor] > 0.5:
                yield int(anchor), slot


def _rival(found: list[Found], window: Window, own: Pieces, kind: Kind) -> bool:
    """Whether a likelier step starts inside this one's own span."""
    return any(window.starts[own[0]] < one.anchor < window.ends[own[1]] for one in found)


def _inside_quotes(reading: Reading, window: Window) -> NDArray[np.bool_]:
    places = [bisect_right(reading.quotes, (start, len(reading.text))) - 1 for start in window.starts.tolist()]
    return np.array(
        [at >= 0 and start < reading.quotes[at][1] for at, start in zip(places, window.starts, strict=True)]
    )


def _spans(
    pointers: Floats, window: Window, anchor: int, anchors: tuple[str, ...], inside: NDArray[np.bool_]
) -> dict[str, Pieces]:
    """The best span of each field, such that one starts at the anchor and no two overlap."""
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


def _step(reading: Reading, window: Window, kind: Kind, spans: dict[str, Pieces], convention: Convention) -> Step:
    made: dict[str, Span] = {}
    for field, (first, last) in spans.items():
        start, end = int(window.starts[first]), int(window.ends[last])
        if convention == "steps" and kind == "type" and field == "argument":
            start, end = _whole_value(reading, start, end)
        made[field] = Span(reading.text[start:end], start, end)
    return Step(kind, "always", False, *(made.get(field) for field in FIELDS))


def _whole_value(reading: Reading, start: int, end: int) -> tuple[int, int]:
    """A quoted value is all that stands between its marks, but for the comma of `Type "a," then`."""
    at = bisect_right(reading.quotes, (start + 1, len(reading.text))) - 1
    if at < 0 or start >= reading.quotes[at][1] or end > reading.quotes[at][1] + 2:
        return start, end
    start, end = reading.quotes[at]
    return start, end - (reading.text[end - 1] == "," and bool(CLAUSE_GOES_ON.match(reading.text, end)))
