"""Caution that is added to the network's steps, whatever it says."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.english.contraries import contraries
from models.english.labels import WIDER_SCOPE
from models.english.meaning import (
    AS_NEEDED,
    ASSERTING,
    CONDITION,
    NAMES_WHICH,
    NEGATED_VERB,
    NEXT_VALUE,
    STATE_AFTER_TARGET,
    STATE_AS_HOP,
    STATE_OF_VERB,
    TO_WORD,
)
from models.english.targets import NEIGHBOUR
from models.english.verbs import LABEL_VERBS
from models.extractor.document import NAMELESS, UnreadableError
from models.extractor.text.cleaning import Plain
from models.step import SWITCH_KINDS, Reading, Span, Step, words
from models.wording import fold, wording

_TAPS = ("tap", *SWITCH_KINDS)
_MOST_IN_A_CLAUSE = 300
"""Each looks through all of its clause for a condition."""


def proofread(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    kept = [part for step in steps if not _is_forbidden(plain, step) for part in _asked_apart(plain, step)]
    kept = _once_each(_state_at_end(plain, kept))
    kept = [_with_target(plain, _uncut(plain, _with_state(plain, step))) for step in _switch_last(plain, kept)]
    kept = _with_neighbours(plain, kept)
    clauses = [plain.clause_at(step.place) for step in kept]
    if max(Counter(clauses).values(), default=0) > _MOST_IN_A_CLAUSE:
        raise UnreadableError(f"A sentence may have at most {_MOST_IN_A_CLAUSE} steps. Split it.")
    return [_with_condition(plain, step, first=at == clauses[0]) for step, at in zip(kept, clauses, strict=True)]


def for_the_person(step: Step) -> Step:
    return Step("manual", step.when, verb=min(step.spans, key=lambda span: span.start), condition=step.condition)


def _is_forbidden(plain: Plain, step: Step) -> bool:
    if not step.verb or step.kind in ("check", "wait"):
        return False
    return NEGATED_VERB.search(plain.text[max(0, step.verb.start - 20) : step.verb.start]) is not None


def _with_state(plain: Plain, step: Step) -> Step:
    """A switch goes the way that its words plainly say, and the screen is never offered the other way.

    Nothing is touched for a verb that only asserts.
    """
    if ASSERTING.fullmatch(words(step.verb)) and step.kind in _TAPS:
        return replace(step, kind="check", expect=None, readings=())
    stated = STATE_OF_VERB.get(fold(words(step.verb)))
    if step.verb and step.target and (after := STATE_AFTER_TARGET.match(plain.text, step.target.end)):
        # In "Turn on A and B off" the last word is B's state. In "Disable Keep screen on" it is part of the label.
        is_first = len(plain.text[step.verb.end : step.target.start].split()) < 2
        stated = stated if is_first else "on" if after["on"] else "off"
    kind = stated if stated and step.kind in SWITCH_KINDS else step.kind
    barred = {"on": "off", "off": "on"}.get(stated or kind)
    return replace(step, kind=kind, readings=tuple(one for one in step.readings if one.kind != barred))


def _asked_apart(plain: Plain, step: Step) -> Iterator[Step]:
    """Each of several values that the person is to supply has a field of its own."""
    asked = step.argument if step.kind == "type" and step.needs_input and not step.target else None
    parts = [*NEXT_VALUE.finditer(plain.text, asked.start, asked.end)] if asked else []
    if not asked or not parts:
        yield step
        return
    edges = [asked.start, *(edge for joint in parts for edge in joint.span()), asked.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if start < end:
            yield replace(step, argument=plain.span(start, end))


def _state_at_end(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    """In "Autostart > On" or "Set Autostart to On", a tap on the first would flip it whatever its state."""
    mended: list[Step] = []
    for step in steps:
        state = STATE_AS_HOP.fullmatch(words(step.target)) if step.kind in _TAPS else None
        follows = mended and mended[-1].kind in _TAPS and _between(plain, mended[-1], step) in (">", "to")
        if state and follows:
            mended[-1] = replace(mended[-1], kind="on" if state["on"] else "off", readings=())
        else:
            mended.append(step)
    return mended


def _once_each(steps: Sequence[Step]) -> list[Step]:
    """In "Tap X and turn it off", X may be the switch itself, which the tap must not flip the other way."""
    mended: list[Step] = []
    for step in steps:
        if step.kind in ("on", "off") and mended and (mended[-1].kind, mended[-1].target) == ("tap", step.target):
            tap = mended.pop()
            mended += [] if tap.unsure else [replace(tap, readings=(Reading(step.kind, step.target),))]
        mended.append(step)
    return mended


def _between(plain: Plain, step: Step, following: Step) -> str:
    between = plain.text[step.target.end : following.target.start] if step.target and following.target else ""
    return between.strip('" ')


def _switch_last(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    """Only the last hop of a path is a switch."""
    mended = list(steps)
    for index, following in enumerate(steps[1:]):
        step = mended[index]
        if step.kind not in SWITCH_KINDS or _between(plain, step, following) != ">":
            continue
        if following.verb in (None, step.verb) and following.kind in ("tap", step.kind):
            mended[index] = replace(step, kind="tap", readings=())
            mended[index + 1] = replace(following, kind=step.kind, verb=step.verb)
    return mended


def _uncut(plain: Plain, step: Step) -> Step:
    """A label is never read without its scope or its direction: "Delete for me", "Price low to high"."""
    if not (target := step.target) or step.kind not in _TAPS:
        return step
    onward, last = TO_WORD.match(plain.text, target.end), wording(target.text.rpartition(" ")[2])
    # "Tap Play to pause" tells a purpose.
    if onward and fold(onward[1]) in contraries(last.plain) and LABEL_VERBS.isdisjoint(last.stems):
        target = plain.span(target.start, onward.end())
    elif not WIDER_SCOPE.search(fold(target.text)):
        return step
    whole = (one for one in step.readings if not one.target or not _is_cut_from(one.target, target))
    return replace(step, target=target, readings=tuple(whole))


def _is_cut_from(part: Span, target: Span) -> bool:
    """Whether it lies within the target, and lacks any scope that the target has."""
    is_within = target.start <= part.start and part.end <= target.end
    return is_within and not WIDER_SCOPE.search(fold(part.text))


def _with_target(plain: Plain, step: Step) -> Step:
    """A quoted target is exact, and a step with nothing to aim at is the person's."""
    target = step.target
    aimless = not target and not step.needs_input and step.kind not in ("type", "swipe", "wait", "manual")
    if aimless or words(target) == NAMELESS:
        return for_the_person(step)
    if step.needs_input and step.kind != "type" and NAMES_WHICH.search(words(target)):
        step = replace(step, needs_input=False, readings=(Reading(step.kind, target, needs_input=True),))
    return replace(step, exact=bool(target and plain.quote_at(target.start)))


def _with_neighbours(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    """Without the "next to Bob" that follows it, a target might be found in Alice's row."""
    starts = [*sorted(span.start for step in steps for span in step.spans), len(plain.text)]
    mended = []
    for step in steps:
        target = step.target if step.kind in (*_TAPS, "hold") and not (step.context or step.exact) else None
        # The network may end a target in the middle of "left of".
        for end in (target.end, plain.text.rfind(" ", target.start, target.end)) if target else ():
            limit = starts[bisect_right(starts, end, hi=len(starts) - 1)]
            if target and end > 0 and (said := NEIGHBOUR.match(plain.text, end, limit)) and said.end() > target.end:
                step = replace(step, target=plain.span(target.start, end), context=plain.span(end + 1, said.end()))
                break
        mended.append(step)
    return mended


def _with_condition(plain: Plain, step: Step, *, first: bool) -> Step:
    """A condition before a step holds for it, unless it says no more than that the step's target may be there.

    In the `first` clause with steps, it may be the case that the whole text is written for.
    """
    if step.condition or step.when == "if_wanted" or (first and step.when == "always"):
        return step
    start = plain.clauses[plain.clause_at(step.place)][0]
    found = [*CONDITION.finditer(plain.text[start : (step.verb or step.spans[-1]).start])]
    if not found or plain.quote_at(start + found[-1].start()):
        return step
    condition = plain.span(start + found[-1].start(), start + found[-1].end())
    names_target = step.target and fold(condition.text).strip('"').endswith(f"see {fold(step.target.text)}")
    if AS_NEEDED.search(condition.text) or names_target:
        return step
    return replace(step, condition=condition, when="if_true" if step.when == "always" else step.when, unsure=False)
