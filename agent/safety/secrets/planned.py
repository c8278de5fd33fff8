"""What a request holds that is secret, or may yet prove to be, before any screen is seen."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from agent.runs.inputs import answers_in, bind
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.values import Values, encoded, is_only_names, names_in
from agent.safety.secrets.keypad import SecretsWithPin, stated_keys
from agent.safety.secrets.masking import MASK, Secrets
from agent.safety.secrets.shapes import secret_shapes
from agent.safety.secrets.tables import secret_cells
from models.english.guards.ordinary import is_ordinary
from models.english.guards.secrets import names_plain_field, names_secret
from models.english.guards.statements import Evidence, looks_made_up, statements, value_end
from models.english.instructions import searches
from models.english.sentences import DETERMINERS
from models.english.verbs import PLAIN_VERBS
from models.extractor.text.edited import Range
from models.step import Span, Step, words

_LEAD = re.compile(r"\S+\s[\"“']?$")


@dataclass(frozen=True, slots=True)
class Value:
    spellings: tuple[str, ...] = field(repr=False)
    """With and without its markup, and each part that the reader took for a step's words."""
    place: Range | None = None
    """In the instruction."""
    lead: str = ""
    sure: bool = True
    """If not, it only stands where a secret might, and later runs do not look for it."""

    def add_to(self, secrets: Secrets) -> bool:
        """Whether it was new."""
        return sum(secrets.add(spelling, self.lead) for spelling in self.spellings) > 0


def types_secret(request: Request, index: int) -> bool:
    step = request.steps[index]
    if step.kind != "type" or (names_plain_field(words(step.target)) and not names_secret(words(step.context))):
        return False
    quote = request.quote(index)
    if searches(words(step.verb)):
        quote = quote.replace(words(step.argument), "")
    return any(map(names_secret, (quote, *_field_names(request, index))))


def _field_names(request: Request, index: int) -> list[str]:
    step = request.steps[index]
    before = request.steps[index - 1] if index and not step.target else None
    return [words(step.target), words(step.context), words(before.target if before else None)]


def planned_secrets(request: Request, run: Run | None = None) -> Secrets:
    """For texts outside a run's record. A value that is held back counts, unless the `run` has shown it to be plain."""
    taps_pin = stated_keys(request) or (run and any(words(step.target) == MASK for step in run.steps))
    plan, secrets = Planned(request), SecretsWithPin() if taps_pin else Secrets()
    shown = {index for index, step in enumerate(run.steps if run else ()) if MASK not in words(step.argument)}
    for value in (*plan.secrets(), *(value for index, value in plan.held_back().items() if index not in shown)):
        value.add_to(secrets)
    return secrets


class Planned:
    def __init__(self, request: Request) -> None:
        self._request, self._plain = request, request.quotes.plain
        self._source = request.instruction or ""
        self.typing_secrets = {index for index in range(len(request.steps)) if types_secret(request, index)}
        spans = {span for step in request.steps for span in _spans(step) if span.start < span.end}
        self._spans = sorted(spans, key=lambda span: span.start)

    def secrets(self) -> Iterator[Value]:
        request = self._request
        given = [*request.secrets.values(), *(value for key, value in request.inputs.items() if _is_secret(key, value))]
        given += self._secret_values()
        given += [encoded(value) for value in given if any(step.kind == "link" for step in request.steps)]
        bound = bind(answers_in(request), request.steps)
        for index in sorted(self.typing_secrets):
            if (value := request.inputs.get(bound.get(index, ""))) and not _is_reply(value):
                given.append(value)
            if typed := self.typed(index):
                yield typed
        yield from (Value(tuple(request.quotes.spellings(value))) for value in dict.fromkeys(given))
        if self._plain:
            yield from self._in_plain_text()
        yield from self._outside_plain_text()

    def _secret_values(self) -> Iterator[str]:
        """Those of the `${NAME}`s that are secret by their names, their shapes or their fields."""
        values = Values(self._request)
        for index, step in enumerate(self._request.steps):
            for name in names_in(step):
                is_typed = index in self.typing_secrets and f"${{{name}}}" in words(step.argument)
                if (value := values.given(name)) and (is_typed or _is_secret(name, value)):
                    yield value

    def held_back(self) -> dict[int, Value]:
        """By step, the texts to type whose field is not known to be a plain one until the phone shows it."""
        held = {}
        for index, step in enumerate(self._request.steps):
            undecided = step.kind == "type" and index not in self.typing_secrets and not self._types_plainly(index)
            if undecided and (value := self.typed(index)):
                held[index] = value
        return held

    def _types_plainly(self, index: int) -> bool:
        step = self._request.steps[index]
        # After one text, the focus may have moved on to the password.
        goes_on = index > 0 and self._request.steps[index - 1].kind == "type"
        names = [words(step.target)] if step.target or goes_on else _field_names(self._request, index)
        named = any(map(names_plain_field, names))
        return index not in self.typing_secrets and (named or searches(words(step.verb)))

    def typed(self, index: int) -> Value | None:
        """A step's text to type, with the words on either side that the reader may have cut off it."""
        step, plain = self._request.steps[index], self._plain
        if not (argument := step.argument) or is_only_names(argument.text):
            return None
        own = plain.of_source(argument) if plain and argument.start < argument.end else None
        if step.needs_input and not _may_be_value(
            argument.text, plain.text[: own.start][-20:] if plain and own else ""
        ):
            return None
        if not plain or not own:
            return Value(tuple(self._request.quotes.spellings(argument.text)))
        start, end = own.start, own.end
        if quote := plain.quote_at(start):
            start, end = min(start, quote[0]), max(end, quote[1])
        else:
            others = [one for span in step.spans if span != argument and (one := plain.of_source(span))]
            first, last = plain.clauses[plain.clause_at(start)][0], plain.clauses[plain.clause_at(end - 1)][1]
            first = max([first, *(one.end for one in others if one.end <= start)])
            last = min([last, *(one.start for one in others if one.start >= end)])
            start, end = _start_of_value(plain.text, first, start), _end_of_value(plain.text, end, last)
        return self._value(start, end, argument.text)

    def _in_plain_text(self) -> Iterator[Value]:
        plain = self._plain
        assert plain
        yield from (self._value(start, end) for start, end in secret_shapes(plain.text))
        for cell in secret_cells(plain.document.blocks):
            yield Value((cell.text, self._source[cell.starts[0] : cell.ends[-1]]), (cell.starts[0], cell.ends[-1]))
        needed = self._evidence_needed()
        for one in statements(plain.text):
            start, end = plain.edited.starts[one.start], plain.edited.ends[one.end - 1]
            if not is_only_names(self._source[start:end]) and one.evidence >= max(needed[start], needed[end - 1]):
                sure = one.evidence is Evidence.STATED or looks_made_up(plain.text[one.start : one.end])
                yield self._value(one.start, one.end, sure=sure)

    def _outside_plain_text(self) -> Iterator[Value]:
        """In what the reader never saw: a comment, an address, or a step that came without a text."""
        read = bytearray(len(self._source) + 1)
        for place in self._plain.edited.starts if self._plain else ():
            read[place] = 1
        if not self._plain or self._plain.text != self._source:
            for start, end in _stated(self._source):
                if 2 * sum(read[start:end]) < end - start and not re.search(r"[<>]|\]\(", self._source[start:end]):
                    yield Value((self._source[start:end],), (start, end))
        unplaced = (
            span for step in self._request.steps for span in _spans(step) if span.end <= span.start or not self._source
        )
        for text in dict.fromkeys(span.text for span in unplaced):
            yield from (Value((text[start:end],)) for start, end in _stated(text))

    def _evidence_needed(self) -> bytearray:
        """For each place in the source. A label to tap, or a text for a plain field, explains odd words."""
        needed = bytearray(len(self._source) + 1)
        for index, step in enumerate(self._request.steps):
            if step.kind == "type":
                level = Evidence.STATED if self._types_plainly(index) else Evidence.BESIDE
                explained = [None if step.needs_input else step.argument]
            else:
                points = all(word in PLAIN_VERBS for word in words(step.verb).casefold().split())
                level, explained = Evidence.STATED, [step.target, step.context] if points and not step.unsure else []
            for span in filter(None, explained):
                needed[span.start : span.end] = bytes([level]) * len(needed[span.start : span.end])
        return needed

    def _value(self, start: int, end: int, *typed: str, sure: bool = True) -> Value:
        """Of a stretch of the plain text."""
        plain = self._plain
        assert plain
        first, last = plain.edited.starts[start], plain.edited.ends[end - 1]
        low = bisect_left(self._spans, first, key=lambda span: span.start)
        high = bisect_right(self._spans, last - 1, key=lambda span: span.start)
        parts = (span.text for span in self._spans[low:high] if span.end <= last)
        said = plain.text[start:end]
        spellings = [*typed, said, self._source[first:last], plain.in_source(plain.span(start, end)).text, *parts]
        spellings += [bare] if len(bare := re.sub("[*~]", "", said)) > 3 else []
        lead = _LEAD.search(plain.text[max(0, start - 30) : start])
        return Value(tuple(dict.fromkeys(spellings)), (first, last), lead[0] if lead else "", sure)


def _spans(step: Step) -> Iterable[Span]:
    others = (step.option, step.unless, step.condition, *(reading.target for reading in step.readings))
    return chain(step.spans, filter(None, others))


def _stated(text: str) -> Iterator[Range]:
    yield from secret_shapes(text)
    yield from ((one.start, one.end) for one in statements(text) if one.evidence is Evidence.STATED)


def _start_of_value(text: str, first: int, start: int) -> int:
    """Back to the first word after `first` that is no everyday one, or is joined to the value."""
    first = max(first, start - 300)
    for token in re.finditer(r"\S+", text[first:start]):
        joined = first + token.end() == start and token[0].strip("(:=")
        if joined or (token[0].strip("(:=,->→") and not is_ordinary(token[0])):
            return first + token.start()
    return start


def _end_of_value(text: str, end: int, last: int) -> int:
    rest = text[end : min(last, end + 400)]
    joined = re.match(r"\S*", rest)
    assert joined
    after = joined.end() + 1
    further = value_end(rest, after) if not joined[0].endswith((".", ";", ")")) else after
    if further > after and not (joined[0].endswith(",") and is_ordinary(rest[after:further].split()[0])):
        return end + further
    return end + len(joined[0].rstrip(".,;:)"))


def _may_be_value(argument: str, before: str) -> bool:
    """With `needs_input` the argument should only name the value, but the reader may be wrong."""
    if any(map(looks_made_up, argument.split())):
        return True
    described = any(
        word in DETERMINERS for word in f"{before} {argument}".casefold().split()[-len(argument.split()) - 1 :]
    )
    return not (described or is_ordinary(argument) or names_secret(argument) or names_plain_field(argument))


def _is_secret(key: str, value: str) -> bool:
    return (names_secret(key) and not _is_reply(value)) or any(secret_shapes(value))


def _is_reply(value: str) -> bool:
    return value.casefold() in ("yes", "no", "skip", "done")
