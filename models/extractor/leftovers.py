"""Words that no step took, in a clause that gave steps. Where they change what is to be done, none is dropped."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from models.english.flows.repeating import SAYS_HOW_OFTEN
from models.english.meaning import (
    AND_ALSO,
    BESIDE,
    BOTH_STATES,
    COUNT,
    END_OF_CLAIM,
    ORDER,
    RUNS_ON,
    SAYS_NO_MORE,
    SETTING,
    STATE_AS_HOP,
    STATE_CHANGE,
    TO_VALUE,
)
from models.extractor.document import Listing
from models.extractor.proofreading import for_the_person
from models.extractor.text.cleaning import Plain
from models.step import SWITCH_KINDS, Span, Step, words

_HOP = re.compile(r'(?<= > )"?(?P<name>[^>\n"]{1,60}?)"?(?:(?P<more> >)|[.;]?$)', re.M)
_BARE_ITEM = re.compile(r"(?:[^\s.,:;!?>]+ ){0,4}[^\s.,:;!?>]+(?=\.?$)", re.M)
_LISTED = re.compile(r"(?<=, )(?:[^\s.,:;!?>]+ ){0,3}[^\s.,:;!?>]+(?=,|\.?\s*$)")
_REACH = 200
_WORD = re.compile(r"[^\W_]+")


def with_leftovers(plain: Plain, steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps, each made the person's if it says more than was read, and new ones for labels that gave none."""
    taken = bytearray(len(plain.text) + 1)
    for span in (span for step in steps for span in (*step.spans, step.condition) if span):
        taken[span.start : span.end] = b"\1" * (span.end - span.start)
    targets = Counter(step.target for step in steps if step.kind in ("on", "off"))
    whole = [step if targets[step.target] > 1 else _whole(plain, step, taken) for step in steps]
    return whole, [*_hops(plain, steps, taken), *_listed(plain, steps, taken), *_bare_items(plain, steps, taken)]


def _whole(plain: Plain, step: Step, taken: bytearray) -> Step:
    if step.kind == "swipe" and step.argument and (count := COUNT.match(plain.text, step.argument.end)):
        return replace(step, argument=plain.span(step.argument.start, count.end("count")))
    if not step.target:
        return step
    if step.kind in ("open", "tap", *SWITCH_KINDS) and _runs_on(plain, step.target):
        return for_the_person(step)
    start = max(span.end for span in (step.target, step.argument, step.verb) if span)
    limit = plain.clauses[plain.clause_at(start - 1)][1]
    end = following if (following := taken.find(1, start, limit)) >= 0 else limit
    rest = plain.text[start:end]
    if step.kind == "check" and not step.argument and (state := STATE_AS_HOP.fullmatch(rest.strip('":=. '))):
        at = start + rest.index(state[0])
        expect = step.expect if step.expect in ("on", "off") else None
        return replace(step, argument=plain.span(at, at + len(state[0])), expect=expect)
    if step.kind == "check":
        claimed = _WORD.findall(END_OF_CLAIM.split(rest)[0].casefold())
        says_more = (not SAYS_NO_MORE.issuperset(claimed) or bool(AND_ALSO.search(rest))) and end == limit
        return for_the_person(step) if says_more or ORDER.match(words(step.context)) else step
    if step.kind in ("tap", *SWITCH_KINDS) and (change := STATE_CHANGE.match(rest)):
        return replace(step, kind="on" if change["on"] else "off", readings=())
    if step.kind in ("on", "off") and BOTH_STATES.search(rest):
        return for_the_person(step)
    if step.kind == "tap" and not step.argument and (count := COUNT.match(rest)):
        return replace(step, argument=plain.span(start + count.start("count"), start + count.end("count")))
    if step.kind in ("tap", "hold", "type", "toggle") and _has_loose_count(plain, step, taken):
        return for_the_person(step)
    if not step.context and end == limit and (beside := BESIDE.match(rest)):
        return replace(step, context=plain.span(start + beside.start("place"), start + beside.end("place")))
    sets_value = step.kind == "tap" and SETTING.fullmatch(words(step.verb)) and TO_VALUE.match(rest)
    return for_the_person(step) if sets_value and end == limit else step


def _has_loose_count(plain: Plain, step: Step, taken: bytearray) -> bool:
    """Whether its clause says how often, in words that no step took."""
    start, end = plain.clauses[plain.clause_at(step.place)]
    near = max(start, step.place - _REACH), min(end, step.place + _REACH)
    for said in SAYS_HOW_OFTEN.finditer(plain.text[slice(*near)]):
        first, last = near[0] + said.start(), near[0] + said.end()
        is_anothers = COUNT.match(plain.text, first - 1) and taken.find(1, max(first - 3, 0), first) >= 0
        if taken.find(1, first, last) < 0 and not plain.quote_at(first) and (step.kind == "type" or not is_anothers):
            return True
    return False


def _runs_on(plain: Plain, target: Span) -> bool:
    """Whether the next command was taken for part of the name. Quotes or bold would vouch for it."""
    marked = plain.quote_at(target.start) or plain.document.marks[plain.edited.starts[target.start]]
    return not marked and RUNS_ON.search(target.text) is not None


def _bare_items(plain: Plain, steps: Sequence[Step], taken: bytearray) -> Iterator[Step]:
    """Once an item of a list is a bare label to tap, so may be each that follows and gave no step."""
    labels = {step.target.start: step for step in steps if step.kind == "tap" and step.target}
    first: dict[tuple[Listing | None, int], Step] = {}
    for start, block in zip(plain.lines, plain.document.blocks, strict=False):
        name = _BARE_ITEM.match(plain.text, start) if block.kind == "item" and block.marker else None
        # A stop that the source has, as against one that the parser added, makes it a sentence.
        if not name or plain.document.source.startswith(".", plain.edited.ends[name.end() - 1]):
            continue
        if start in labels:
            first.setdefault((block.listing, block.depth), labels[start])
        elif taken.find(1, *name.span()) < 0 and (above := first.get((block.listing, block.depth))):
            yield Step("tap", above.when, target=plain.span(*name.span()), condition=above.condition, unsure=True)


def _listed(plain: Plain, steps: Sequence[Step], taken: bytearray) -> Iterator[Step]:
    """Where commas alone join two labels to tap, as in "clock, menu, help", each later one is a step too."""
    done = 0
    for one, other in pairwise(steps):
        if other.kind != "tap" or other.verb or not one.target or not other.target or other.target.end < done:
            continue
        if plain.text[one.target.end : other.target.start] == ", ":
            done = plain.clauses[plain.clause_at(other.place)][1]
            for name in _LISTED.finditer(plain.text, other.target.end, done):
                if taken.find(1, *name.span()) < 0 and not STATE_AS_HOP.fullmatch(name[0]):
                    yield replace(other, target=plain.span(*name.span()), context=None, readings=(), unsure=True)


def _hops(plain: Plain, steps: Sequence[Step], taken: bytearray) -> Iterator[Step]:
    by_clause = {plain.clause_at(step.place): step for step in steps if step.kind != "manual"}
    for hop in _HOP.finditer(plain.text):
        start, end = hop.span("name")
        beside = by_clause.get(plain.clause_at(start))
        if beside and taken.find(1, start, end) < 0 and not STATE_AS_HOP.fullmatch(hop["name"]):
            tap = Step("tap", beside.when, target=plain.span(start, end), condition=beside.condition, unsure=True)
            yield tap if hop["more"] else for_the_person(tap)
