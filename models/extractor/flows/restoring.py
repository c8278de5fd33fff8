"""Puts a flow's own words back into what the network has read of their stand-ins."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.english.numbers import ORDINAL
from models.extractor.flows.found import Found, Name, Phrase
from models.extractor.flows.stand_ins import in_source
from models.extractor.text.cleaning import Plain
from models.step import VALUE, PassedOver, Plan, Span, Step, resource_id, words

_WORD = re.compile(r"\w")


class _Places:
    """Stretches of the source that do not overlap, in order."""

    def __init__(self, plain: Plain, stretches: Sequence[Phrase | Name]) -> None:
        self._ranges = [in_source(plain, one.start, one.end) for one in stretches]

    def under(self, span: Span | None) -> int | None:
        """The index of the last one that the span overlaps."""
        at = bisect_right(self._ranges, (span.end, 0)) - 1 if span else -1
        return at if span and at >= 0 and self._ranges[at][1] > span.start else None

    def holds(self, at: int, span: Span) -> bool:
        """The stop after it counts as its own."""
        return self._ranges[at][0] <= span.start and span.end <= self._ranges[at][1] + span.text.endswith(".")


def restored(plan: Plan, plain: Plain, found: Found) -> Plan:
    restoring = _Restoring(plain, found)
    steps = [one for step in plan.steps for one in restoring.steps_for(step)]
    passed_over = [replace(one, span=restoring.as_written(one.span)) for one in plan.passed_over]
    return Plan(restoring.with_missed(steps, passed_over), passed_over)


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
        step = self._without_strays(step)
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

    def _without_strays(self, step: Step) -> Step:
        """A step may point into a stand-in of another clause. Real words tell where it belongs, or else its verb."""
        is_real = step.target and self._phrase_places.under(step.target) is None
        runs_on = step.verb and step.target and self._is_apart(step.verb, None)
        if not (own := step.target if is_real or runs_on else step.verb or step.target):
            return step

        def kept(span: Span | None) -> Span | None:
            strays = span != own and self._phrase_places.under(span) is not None and self._is_apart(own, span)
            return None if strays else span

        verb, target, argument, context = map(kept, (step.verb, step.target, step.argument, step.context))
        return replace(step, verb=verb, target=target, argument=argument, context=context)

    def _is_apart(self, verb: Span, span: Span | None) -> bool:
        """Whether they reach into two clauses."""
        places = [self._plain.of_source(one) for one in (verb, span) if one]
        return len({self._plain.clause_at(at) for one in places if one for at in (one.start, one.end - 1)}) > 1

    def _is_misread(self, step: Step) -> bool:
        """Whether it mixes a stand-in with other words, as "Hide the keyboard and Save" would share a tap."""
        if not (own := step.target or step.verb):
            return False
        if (at := self._phrase_places.under(own)) is not None:
            return not all(self._phrase_places.holds(at, one) for one in step.spans if one != step.verb or one == own)
        named = [span for span in (step.target, step.argument) if self._name_places.under(span) is not None]
        if step.verb and any(self._is_apart(step.verb, span) for span in named):
            return True
        if (at := self._name_places.under(step.target)) is not None and self._names[at].by_id:
            start = self._names[at].start
            counted = ORDINAL.search(self._plain.text[max(0, start - 20) : start].casefold())
            return bool(counted or step.context) or not self._name_places.holds(at, own)
        return step.kind != "check" and self._phrase_places.under(step.verb) is not None

    def with_missed(self, steps: list[Step], passed_over: Sequence[PassedOver]) -> list[Step]:
        """A phrase that gave no step is the person's, unless its clause was passed over."""
        plain, steps = self._plain, self._with_remainders(steps)
        told = {plain.clause_at(span.start) for one in passed_over if (span := plain.of_source(one.span))}
        covered = [step.verb for step in steps if step.kind == "manual" and step.verb]
        for at, phrase in enumerate(self._phrases):
            if at in self._taken or plain.clause_at(phrase.start) in told:
                continue
            span = plain.in_source(plain.span(phrase.start, phrase.end))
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
