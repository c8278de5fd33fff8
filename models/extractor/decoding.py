"""From the network's scores to steps whose spans are well formed. Every place here is one in the plain text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from models.extractor.text.cleaning import Plain
from models.extractor.text.pieces import TextWindow
from models.extractor.whole import whole_label, whole_value, with_accents
from models.step import Convention, Expect, Kind, LearnedExpect, LearnedKind, Reading, Role, Span, Step, When

KINDS: tuple[Kind, ...] = get_args(LearnedKind)
WHENS: tuple[When, ...] = get_args(When)
EXPECTS: tuple[Expect, ...] = get_args(LearnedExpect)
ROLES: tuple[Role, ...] = get_args(Role)
CONVENTIONS: tuple[Convention, ...] = get_args(Convention)
FIELDS = ("verb", "target", "argument", "context", "condition")
TARGET_END, AFTER = 2 * FIELDS.index("target") + 1, 2 * len(FIELDS)
POINTERS = AFTER + 1
"""The start and end of each field, and the step that is written later but done just before."""
SLOTS = 2
"""Steps that one piece can anchor: "Scroll to and tap X" is two in the paper's convention."""
NEEDS_INPUT, EXPECT = len(WHENS), len(WHENS) + 1
FLAGS = EXPECT + len(EXPECTS)

LONGEST_VERB = 8
LIKELY, DOUBTFUL = 0.5, 0.2
"""A step that is less likely than the second is dropped."""
FAINTEST = 0.01
"""An anchor that is less likely than this is not looked at."""
PLAUSIBLE, RARE = 0.01, 0.003
"""A reading that is less likely than the first is not offered to the screen. Its parts must pass the second."""
MOST_READINGS = 5
_OVER_HALF = -0.69
"""A log-likelihood of "no span" that no span can beat."""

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
    """How likely it is that the step is to be done whatever the person wants and whatever condition holds."""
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
    def joint_weight(self) -> float:
        return self.weight + sum(twin.weight for twin in self.twins)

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


def decode(plain: Plain, window: TextWindow, scores: Scores, convention: Convention) -> list[Found]:
    """Also the doubtful steps. A weaker anchor that reads as the same step adds its weight to that step."""
    kinds = softmax(scores.kinds)
    inside = _inside_quotes(plain, window) & (convention == "steps")
    presence = (1 - kinds[..., 0]) * (window.opens & ~(inside & np.roll(inside, 1)))[:, None]
    anchored: list[_Anchored] = []
    for place in np.argsort(-presence, axis=None, kind="stable")[: np.count_nonzero(presence > FAINTEST)].tolist():
        anchor, slot = divmod(place, SLOTS)
        kind = KINDS[int(kinds[anchor, slot, 1:].argmax())]
        spans = _spans(scores.pointers[anchor, slot], window, anchor, kind, convention, inside)
        new = _Anchored(anchor, slot, kind, spans, float(presence[anchor, slot]))
        if same := next((old for old in anchored if _same_step(old, new)), None):
            same.twins.append(new)
        elif not (inside[anchor] and spans.get("verb") == new.own):
            anchored.append(new)
    kept = [one for one in anchored if window.owned[one.anchor] and one.joint_weight > DOUBTFUL]
    return [_found(plain, window, one, scores, convention) for one in kept]


def _meet(first: Pieces | None, second: Pieces | None) -> bool:
    return bool(first and second and first[0] <= second[1] and second[0] <= first[1])


def _same_step(old: _Anchored, new: _Anchored) -> bool:
    overlapping = _meet(old.own, new.own)
    if overlapping and old.slot == new.slot:
        return True
    if not _meet(old.spans.get("verb"), new.spans.get("verb")):
        return False
    if overlapping:
        return new.weight < LIKELY
    pairs = ((old, new), (new, old))
    crossed = any(_meet(a.own, span) for a, b in pairs for name, span in b.spans.items() if name != "condition")
    return crossed and (new.weight < LIKELY or old.kind == new.kind)


def _inside_quotes(plain: Plain, window: TextWindow) -> NDArray[np.bool_]:
    """A path in quotes is several labels, so it does not count."""
    inside = np.zeros(len(window.ids), np.bool_)
    for start, end in {plain.quote_at(place) or (0, 0) for place in window.starts[1:].tolist()}:
        if " > " not in plain.text[start:end]:
            inside |= (window.starts >= start) & (window.starts < end)
    return inside


def _spans(
    pointers: Floats, window: TextWindow, anchor: int, kind: Kind, convention: Convention, inside: NDArray[np.bool_]
) -> dict[str, Pieces]:
    """The best span of each field, such that the first starts at the anchor and none in a later clause.

    No two overlap, but for the condition.
    """
    logs = np.log(softmax(pointers[:AFTER]) + 1e-20).reshape(len(FIELDS), 2, -1)
    own = max(anchor_fields(kind, convention), key=lambda name: logs[FIELDS.index(name), 0, anchor])
    free = np.ones(len(window.ids), np.bool_)
    # A text to type may hold what looks like the end of a clause.
    openers = window.opens if kind == "type" else window.opens & (window.clauses <= window.clauses[anchor])
    spans: dict[str, Pieces] = {}
    for name in sorted(FIELDS, key=lambda name: name != own):
        starts, ends = logs[FIELDS.index(name)]
        best = -np.inf if name in (own, "condition") else starts[0] + ends[0]
        if best > _OVER_HALF:
            continue
        may_start = openers if name == "condition" else openers & free & ~inside if name == "verb" else openers & free
        firsts = [anchor] if name == own else np.where(may_start, -starts, np.inf).argsort()[:4].tolist()
        # A span is no likelier than its start.
        for first in (first for first in firsts if may_start[first] and starts[first] > best):
            reach = slice(
                first, min(first + LONGEST_VERB, window.reach[first]) if name == "verb" else window.reach[first]
            )
            may_end = window.closes[reach]
            if name != "condition":
                may_end = may_end & np.logical_and.accumulate(free[reach])
            fits = np.where(may_end, starts[first] + ends[reach], -np.inf)
            if fits[last := int(fits.argmax())] > best:
                best, spans[name] = fits[last], (first, first + last)
        if name == own:
            spans.setdefault(name, (anchor, anchor))
        if name in spans:
            free[spans[name][0] : spans[name][1] + 1] = False
    return spans


def _found(plain: Plain, window: TextWindow, one: _Anchored, scores: Scores, convention: Convention) -> Found:
    def span(name: str, pieces: Pieces) -> Span | None:
        start, end = int(window.starts[pieces[0]]), with_accents(plain, int(window.ends[pieces[1]]))
        if convention == "steps" and name == "argument" and one.kind == "type":
            start, end = whole_value(plain, start, end)
        elif convention == "steps" and name == "target":
            start, end = whole_label(plain, start, end)
        return plain.span(start, end) if start < end else None

    spans = {name: span(name, pieces) for name, pieces in one.spans.items()}
    verb, target, argument, context, condition = map(spans.get, FIELDS)
    step = Step(one.kind, verb=verb, target=target, argument=argument, context=context)
    flags, after = scores.flags[one.anchor, one.slot], int(scores.pointers[one.anchor, one.slot, AFTER].argmax())
    whens = softmax(flags[: len(WHENS)])
    if convention == "steps":
        when = WHENS[int(whens[1:].argmax()) + 1 if whens[0] < LIKELY else 0]
        needs_input = float(1 / (1 + np.exp(-flags[NEEDS_INPUT]))) * (one.kind not in ("toggle", "manual"))
        expects = one.kind == "check" or (one.kind == "wait" and step.target)
        step = replace(
            step,
            when=when,
            needs_input=needs_input > LIKELY,
            condition=condition if when == "if_true" else None,
            expect=EXPECTS[int(flags[EXPECT:].argmax())] if expects else None,
        )
        rivals = [
            (kind, pieces and span("target", pieces), share) for kind, pieces, share in _rivals(window, one, scores)
        ]
        if readings := _readings(step, rivals, needs_input):
            step = replace(step, readings=readings)
    required = float(whens[0] + whens[WHENS.index("if_shown")] * (step.when == "if_shown"))
    later = int(window.starts[after]) if after > one.anchor else None
    return Found(step, int(window.starts[one.anchor]), one.slot, one.joint_weight, required, later)


def _rivals(window: TextWindow, best: _Anchored, scores: Scores) -> Iterator[tuple[Kind, Pieces | None, float]]:
    """Each kind and target that the step may have, with its likelihood."""
    for one in (best, *best.twins):
        kinds = softmax(scores.kinds[one.anchor, one.slot])[1:] / best.joint_weight
        targets: dict[Pieces | None, float] = {None: 1.0}
        if target := one.spans.get("target"):
            reach = slice(target[0], window.reach[target[0]])
            ends = softmax(scores.pointers[one.anchor, one.slot, TARGET_END, reach] - 1e4 * ~window.closes[reach])
            targets = {(target[0], target[0] + end): float(ends[end]) for end in np.flatnonzero(ends > RARE).tolist()}
        for kind in np.flatnonzero(kinds > RARE).tolist():
            yield from ((KINDS[kind], pieces, float(kinds[kind]) * share) for pieces, share in targets.items())


def _readings(step: Step, rivals: list[tuple[Kind, Span | None, float]], needs_input: float) -> tuple[Reading, ...]:
    likelihoods = defaultdict[Reading, float](float)
    for kind, target, likelihood in rivals:
        for wanting, share in ((False, 1 - needs_input), (True, needs_input)):
            likelihoods[Reading(kind, target, wanting and kind != "manual")] += likelihood * share
    likelihoods.pop(Reading(step.kind, step.target, step.needs_input), None)
    best = sorted(likelihoods, key=lambda reading: -likelihoods[reading])[:MOST_READINGS]
    return tuple(reading for reading in best if likelihoods[reading] > PLAUSIBLE)
