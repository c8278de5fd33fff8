"""From the network's scores to steps whose spans are well formed. Every place here is one in the plain text."""

from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from models.extractor.text.cleaning import Plain
from models.extractor.text.pieces import Window
from models.extractor.whole import whole_label, whole_value, with_accents
from models.step import Convention, Expect, Kind, Reading, Role, Span, Step, When

KINDS: tuple[Kind, ...] = get_args(Kind)
WHENS: tuple[When, ...] = get_args(When)
EXPECTS: tuple[Expect, ...] = get_args(Expect)
ROLES: tuple[Role, ...] = get_args(Role)
CONVENTIONS: tuple[Convention, ...] = get_args(Convention)
FIELDS = ("verb", "target", "argument", "context", "condition")
AFTER = 2 * len(FIELDS)
POINTERS = AFTER + 1
"""The start and end of each field, and the step that is written later but done just before."""
SLOTS = 2
"""Steps that one piece can anchor: "Scroll to and tap X" is two in the paper's convention."""
NEEDS_INPUT, EXPECT = len(WHENS), len(WHENS) + 1
FLAGS = EXPECT + len(EXPECTS)

LONGEST_VERB = 8
FAINTEST = 0.03
"""An anchor that is less likely than this is not looked at."""
PLAUSIBLE = 0.03
"""A reading that is less likely than this is not offered to the screen."""
MOST_READINGS = 5

Floats = NDArray[np.float32]
Pieces = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Scores:
    """Logits for each piece and slot. A step is anchored at the first piece of one of its `anchor_fields`."""

    kinds: Floats
    """(length, slot, no step + KINDS)"""
    flags: Floats
    """(length, slot, WHENS + needs input + EXPECTS)"""
    pointers: Floats
    """(length, slot, POINTERS, length)"""
    roles: Floats
    """(length, ROLES), of the clause that the piece is in."""


@dataclass(frozen=True, slots=True)
class Found:
    step: Step
    anchor: int
    slot: int
    weight: float
    """How likely it is that the text has a step here."""
    required: float
    """How likely it is that the step is to be done whatever the person wants and whatever holds."""
    after: int | None
    """The anchor of the step that is written later but done just before it."""


@dataclass(slots=True)
class _Anchored:
    """The best step at one anchor, and the weaker ones at others that read as the same step."""

    anchor: int
    slot: int
    kind: Kind
    spans: dict[str, Pieces]
    weight: float
    twins: list["_Anchored"] = field(default_factory=list)

    @property
    def own(self) -> Pieces:
        return next(iter(self.spans.values()))


def anchor_fields(kind: Kind, convention: Convention) -> tuple[str, ...]:
    """The spans that a step can be anchored at, the one least often shared with another step first."""
    if convention == "steps" and kind == "type":
        return "argument", "target", "verb"
    if convention == "steps" and kind in ("swipe", "wait", "manual"):
        return "verb", "target", "argument"
    return "target", "argument", "verb"


def written_order(step: Step, anchor: int, slot: int, convention: Convention) -> tuple[int, int, int]:
    return step.verb.start if step.verb and convention == "seq2act" else anchor, anchor, slot


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares


def decode(plain: Plain, window: Window, scores: Scores, convention: Convention) -> list[Found]:
    """Also the steps that are not likely. A weaker anchor that reads as the same step adds its weight to that step."""
    kinds = softmax(scores.kinds)
    inside = _inside_quotes(plain, window) & (convention == "steps")
    presence = (1 - kinds[..., 0]) * (window.opens & ~(inside & np.roll(inside, 1)))[:, None]
    anchored: list[_Anchored] = []
    for place in np.argsort(-presence, axis=None, kind="stable")[: np.count_nonzero(presence > FAINTEST)].tolist():
        anchor, slot = divmod(place, SLOTS)
        kind = KINDS[int(kinds[anchor, slot, 1:].argmax())]
        spans = _spans(scores.pointers[anchor, slot], window, anchor, anchor_fields(kind, convention), inside)
        new = _Anchored(anchor, slot, kind, spans, float(presence[anchor, slot]))
        if same := next((old for old in anchored if _same_step(old, new)), None):
            same.twins.append(new)
        elif not (inside[anchor] and spans.get("verb") == new.own):
            anchored.append(new)
    return [_found(plain, window, one, scores, convention) for one in anchored if window.owned[one.anchor]]


def _meet(first: Pieces | None, second: Pieces | None) -> bool:
    return bool(first and second and first[0] <= second[1] and second[0] <= first[1])


def _same_step(old: _Anchored, new: _Anchored) -> bool:
    one_verb = _meet(old.spans.get("verb"), new.spans.get("verb"))
    if _meet(old.own, new.own):
        return old.slot == new.slot or (one_verb and new.weight < 0.5)
    crossed = any(_meet(a.own, span) for a, b in ((old, new), (new, old)) for span in b.spans.values())
    return one_verb and crossed and (new.weight < 0.5 or old.kind == new.kind)


def _inside_quotes(plain: Plain, window: Window) -> NDArray[np.bool_]:
    """A path in quotes is several labels, so it does not count."""
    inside = np.zeros(len(window.ids), np.bool_)
    for start, end in {plain.quote_at(place) or (0, 0) for place in window.starts[1:].tolist()}:
        if " > " not in plain.text[start:end]:
            inside |= (window.starts >= start) & (window.starts < end)
    return inside


def _spans(
    pointers: Floats, window: Window, anchor: int, anchors: tuple[str, ...], inside: NDArray[np.bool_]
) -> dict[str, Pieces]:
    """The best span of each field, such that the first starts at the anchor and no two overlap but the condition."""
    logs = np.log(softmax(pointers[:AFTER]) + 1e-20).reshape(len(FIELDS), 2, -1)
    own = max(anchors, key=lambda name: logs[FIELDS.index(name), 0, anchor])
    free = np.ones(len(window.ids), np.bool_)
    spans: dict[str, Pieces] = {}
    for name in sorted(FIELDS, key=lambda name: name != own):
        starts, ends = logs[FIELDS.index(name)]
        may_start = window.opens & (free | (name == "condition")) & ~(inside & (name == "verb"))
        firsts = [anchor] if name == own else np.argsort(np.where(may_start, -starts, np.inf))[:4].tolist()
        best = -np.inf if name in (own, "condition") else starts[0] + ends[0]
        for first in (first for first in firsts if may_start[first]):
            reach = slice(first, first + LONGEST_VERB if name == "verb" else None)
            may_end = window.closes[reach] & (np.logical_and.accumulate(free[reach]) | (name == "condition"))
            fits = np.where(may_end, starts[first] + ends[reach], -np.inf)
            if fits.max() > best:
                best, spans[name] = fits.max(), (first, first + int(fits.argmax()))
        if name == own:
            spans.setdefault(name, (anchor, anchor))
        if name in spans:
            free[spans[name][0] : spans[name][1] + 1] = False
    return spans


def _found(plain: Plain, window: Window, one: _Anchored, scores: Scores, convention: Convention) -> Found:
    def span(name: str, pieces: Pieces) -> Span | None:
        start, end = int(window.starts[pieces[0]]), with_accents(plain, int(window.ends[pieces[1]]))
        if convention == "steps" and name == "argument" and one.kind == "type":
            start, end = whole_value(plain, start, end)
        elif convention == "steps" and name == "target":
            start, end = whole_label(plain, start, end)
        return plain.span(start, end) if start < end else None

    spans = {name: span(name, pieces) for name, pieces in one.spans.items()}
    step = Step(one.kind, "always", False, *(spans.get(name) for name in FIELDS[:4]))
    weight = one.weight + sum(twin.weight for twin in one.twins)
    flags, after = scores.flags[one.anchor, one.slot], int(scores.pointers[one.anchor, one.slot, AFTER].argmax())
    whens = softmax(flags[: len(WHENS)])
    if convention == "steps":
        when = WHENS[int(whens[1:].argmax()) + 1 if whens[0] < 0.5 else 0]
        needs_input = float(1 / (1 + np.exp(-flags[NEEDS_INPUT]))) * (one.kind not in ("toggle", "manual"))
        expects = one.kind == "check" or (one.kind == "wait" and step.target)
        step = replace(
            step,
            when=when,
            needs_input=needs_input > 0.5,
            condition=spans.get("condition") if when == "if_true" else None,
            expect=EXPECTS[int(flags[EXPECT:].argmax())] if expects else None,
        )
        likelihoods: dict[Reading, float] = {}
        for kind, pieces, likelihood in _rivals(window, one, scores):
            for wanting, share in ((False, 1 - needs_input), (True, needs_input)):
                reading = Reading(kind, pieces and span("target", pieces), wanting)
                likelihoods[reading] = likelihoods.get(reading, 0) + likelihood * share / weight
        likelihoods.pop(Reading(step.kind, step.target, step.needs_input), None)
        ranked = sorted(likelihoods, key=lambda reading: -likelihoods[reading])
        step = replace(step, readings=tuple(one for one in ranked if likelihoods[one] > PLAUSIBLE)[:MOST_READINGS])
    later = int(window.starts[after]) if after > one.anchor else None
    return Found(step, int(window.starts[one.anchor]), one.slot, weight, float(whens[0]), later)


def _rivals(window: Window, best: _Anchored, scores: Scores) -> list[tuple[Kind, Pieces | None, float]]:
    """Each kind and target that the step may have, with its likelihood."""
    rivals: list[tuple[Kind, Pieces | None, float]] = []
    for one in (best, *best.twins):
        kinds = softmax(scores.kinds[one.anchor, one.slot])[1:]
        targets: dict[Pieces | None, float] = {None: 1.0}
        if target := one.spans.get("target"):
            ends = softmax(scores.pointers[one.anchor, one.slot, 3, target[0] :] - 1e4 * ~window.closes[target[0] :])
            targets = {(target[0], target[0] + end): float(ends[end]) for end in np.flatnonzero(ends > 0.01).tolist()}
        for kind in np.flatnonzero(kinds > 0.01).tolist():
            rivals += [(KINDS[kind], pieces, float(kinds[kind]) * share) for pieces, share in targets.items()]
    return rivals
