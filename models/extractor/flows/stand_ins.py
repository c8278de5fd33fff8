"""Shows the network plain words in place of a flow's own, and puts those back into what it has read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.english.numbers import ORDINAL
from models.extractor.flows.found import Found, Name, Phrase
from models.extractor.text.cleaning import Plain, rewritten
from models.extractor.text.edited import Edit, Range
from models.step import VALUE, Plan, Span, Step, resource_id, words

_COUNTS = re.compile(r" ?(?:%|times\b|(?:milli)?sec|ms\b|min)", re.I)
_WORD = re.compile(r"\w")
_KEEPS = re.compile(r"keep (?:on )?(?P<verb>tap|click|press|hit|touch|swip|go)\w*", re.I)


def with_stand_ins(plain: Plain, found: Found) -> Plain:
    return rewritten(plain, sorted(_edits(plain, found)))


def _edits(plain: Plain, found: Found) -> Iterator[Edit]:
    for phrase in found.phrases:
        looks = phrase.steps[0].kind in ("check", "wait")
        command = 'make sure "Done" is shown' if looks else 'tap "Done"'
        opens = plain.clauses[plain.clause_at(phrase.start)][0] == phrase.start
        yield phrase.start, phrase.end, command[0].upper() + command[1:] if opens else command
    for name in found.names:
        yield name.start, name.end, '"Done"' if name.by_id else "3" if _COUNTS.match(plain.text, name.end) else "Robin"
    for loop in found.loops:
        if loop.action is not None and (keeps := _KEEPS.match(plain.text, loop.action)):
            yield *keeps.span(), keeps["verb"] + "e" * (keeps["verb"].casefold() == "swip")
        yield loop.start, loop.end, ""


def in_source(plain: Plain, start: int, end: int) -> Range:
    return plain.edited.starts[start], plain.edited.ends[end - 1]


class _Places:
    """Stretches of the source that do not overlap, in order."""

    def __init__(self, plain: Plain, stretches: Sequence[Phrase | Name]) -> None:
        self._ranges = [in_source(plain, one.start, one.end) for one in stretches]

    def under(self, span: Span | None) -> int | None:
        """The index of the last one that the span overlaps."""
        at = bisect_right(self._ranges, (span.end, 0)) - 1 if span else -1
        return at if span and at >= 0 and self._ranges[at][1] > span.start else None

    def holds(self, at: int, span: Span) -> bool:
        return self._ranges[at][0] <= span.start and span.end <= self._ranges[at][1]


def restored(plan: Plan, plain: Plain, found: Found) -> Plan:
    restoring = _Restoring(plain, found)
    steps = [one for step in plan.steps for one in restoring.steps_for(step)]
    passed_over = [replace(one, span=restoring.as_written(one.span)) for one in plan.passed_over]
    return Plan(restoring.with_missed(steps), passed_over)


class _Restoring:
    def __init__(self, plain: Plain, found: Found) -> None:
        self._plain, self._phrases = plain, found.phrases
        self._names = sorted(found.names, key=lambda name: name.start)
        self._phrase_places, self._name_places = _Places(plain, found.phrases), _Places(plain, self._names)
        self._taken: set[int] = set()

    def steps_for(self, step: Step) -> Iterator[Step]:
        """A step that was read from a stand-in lends the real ones its condition and its doubt."""
        condition, option, unless = (one and self.as_written(one) for one in (step.condition, step.option, step.unless))
        step = replace(step, condition=condition, option=option, unless=unless)
        if self._is_misread(step):
            whole = Span("", min(span.start for span in step.spans), max(span.end for span in step.spans))
            yield Step("manual", step.when, verb=self._real(whole), condition=condition)
        elif (at := self._phrase_places.under(step.target or step.verb)) is None:
            yield self._with_names(step)
        elif at not in self._taken:
            self._taken.add(at)
            # "If prompted" looks for the stand-in's target, which the real step lacks.
            when = "if_true" if step.when == "if_shown" and not unless else step.when
            unsure = step.unsure and when == "if_wanted"
            for real in self._phrases[at].steps:
                yield replace(real, when=when, unsure=unsure, condition=condition, option=option, unless=unless)

    def _is_misread(self, step: Step) -> bool:
        """Whether it mixes a stand-in with other words, as "Hide the keyboard and Save" would share a tap."""
        if not (own := step.target or step.verb):
            return False
        if (at := self._phrase_places.under(own)) is not None:
            return step.kind == "manual" or not all(
                self._phrase_places.holds(at, one) for one in step.spans if one != step.verb or one == own
            )
        if (at := self._name_places.under(step.target)) is not None and self._names[at].by_id:
            start = self._names[at].start
            counted = ORDINAL.search(self._plain.text[max(0, start - 20) : start].casefold())
            return bool(counted or step.context) or not self._name_places.holds(at, own)
        return step.kind != "check" and self._phrase_places.under(step.verb) is not None

    def with_missed(self, steps: list[Step]) -> list[Step]:
        """A phrase that gave no step, in a clause that gave others, is the person's."""
        plain = self._plain
        steps = self._with_remainders(steps)
        read = {plain.clause_at(span.start) for step in steps for one in step.spans if (span := plain.of_source(one))}
        covered = [step.verb for step in steps if step.kind == "manual" and step.verb]
        for at, phrase in enumerate(self._phrases):
            span = plain.in_source(plain.span(phrase.start, phrase.end))
            if at in self._taken or plain.clause_at(phrase.start) not in read:
                continue
            if not any(one.start <= span.start < one.end for one in covered):
                turn = next((turn for turn, step in enumerate(steps) if step.place >= span.start), len(steps))
                steps.insert(turn, Step("manual", verb=span))
        return steps

    def _with_remainders(self, steps: list[Step]) -> list[Step]:
        """A phrase is the person's if its clause goes on with words that no step took."""
        plain = self._plain
        starts = sorted(span.start for step in steps for span in (*step.spans, step.condition, step.unless) if span)
        remainders = {}
        for phrase in (self._phrases[at] for at in self._taken):
            end = plain.clauses[plain.clause_at(phrase.start)][1]
            if _WORD.search(plain.text, phrase.end, end):
                rest = plain.in_source(plain.span(phrase.end, end))
                if bisect_left(starts, rest.start) == bisect_left(starts, rest.end):
                    remainders[phrase.steps[-1].spans[-1]] = plain.in_source(plain.span(phrase.start, end))
        return [
            Step("manual", step.when, verb=whole, condition=step.condition)
            if step.spans and (whole := remainders.get(step.spans[-1]))
            else step
            for step in steps
        ]

    def as_written(self, span: Span, *, value: bool = False) -> Span:
        stands_in = self._name_places.under(span) is not None or self._phrase_places.under(span) is not None
        return self._real(span, value=value) if stands_in else span

    def _real(self, span: Span, *, value: bool = False) -> Span:
        own = self._plain.of_source(span)
        return self._plain.in_source(own, value=value) if own else span

    def _with_names(self, step: Step) -> Step:
        at = self._name_places.under(step.target)
        by_id = None if at is None else self._names[at].by_id
        step = replace(
            step,
            verb=step.verb and self.as_written(step.verb) if self._phrase_places.under(step.verb) is None else None,
            target=by_id or (step.target and self.as_written(step.target)),
            argument=step.argument and self.as_written(step.argument, value=step.kind == "type"),
            context=step.context and self.as_written(step.context),
            exact=step.exact and not by_id,
        )
        named = [words(step.argument)] if step.kind == "type" else [words(step.target), words(step.argument)]
        if any(map(VALUE.search, named)) or (by_id and step.kind != "type"):
            step = replace(step, needs_input=False)
        unreal = any(self._name_places.under(one.target) is not None for one in step.readings)
        if unreal or resource_id(step) or VALUE.search(words(step.target)):
            return replace(step, readings=())
        return replace(
            step, readings=tuple(one for one in step.readings if self._phrase_places.under(one.target) is None)
        )
