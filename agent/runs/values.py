"""What each `${NAME}` of a run stands for. A value is put into a step that has been read, so it is only ever text."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from agent.codes import Cause, Reason
from agent.errors import StopError, UnknownValueError
from agent.runs.request import MAX_CHARACTERS, Request
from models.english.flows.parts import NAMED_BY_VALUE
from models.extractor.branches import order_of_doing
from models.step import VALUE, Span, Step, resource_id, words

_MISSPELT = re.compile(r"\$\{[\w .-]{1,100}\}")
_WORDS = (re.compile(r"\S+"), re.compile(r"(?:\$\{\w+\}|\w)+"))
_OF_A_PART = ("containing", "lacking", "starting", "ending")
"""Every text has the empty one as a part."""


class Values:
    """A name in another letter case will do, if it fits only one."""

    def __init__(self, request: Request) -> None:
        self._given = (request.secrets, request.inputs, request.values)
        self._saved: dict[str, str] = {}
        # The steps of an undo are made of the screen's words.
        self._inert = request.undo is not None

    def key_of(self, name: str) -> str | None:
        """That of the secret, input or value which gives it."""
        return next((key for given in self._given if (key := _key_in(given, name)) is not None), None)

    def given(self, name: str) -> str | None:
        return next((given[key] for given in self._given if (key := _key_in(given, name)) is not None), None)

    def save(self, name: str, value: str) -> None:
        self._saved[name.casefold()] = value

    def of(self, name: str) -> str:
        if (value := self._saved.get(name.casefold(), self.given(name))) is None:
            raise StopError(Reason(Cause.NOT_SAVED, target=name))
        return value

    def filled(self, text: str) -> str:
        if self._inert:
            return text
        if sum(len(self.of(found["name"])) for found in VALUE.finditer(text)) > MAX_CHARACTERS:
            raise StopError(Reason(Cause.VALUES_TOO_LONG))
        return VALUE.sub(lambda found: self.of(found["name"]), text)

    def joined_to(self, step: Step, is_secret: Callable[[str], bool]) -> Iterator[str]:
        """The longer words that it makes of secret values. Inside those, a short secret would not be known again."""
        spans = () if self._inert else step.spans
        for word in {word for span in spans for pattern in _WORDS for word in pattern.findall(span.text)}:
            if not VALUE.fullmatch(word) and any(is_secret(self.of(found["name"])) for found in VALUE.finditer(word)):
                yield self.filled(word)

    def filled_if_known(self, text: str) -> str:
        with suppress(StopError):
            return self.filled(text)
        return text

    def in_step_if_known(self, step: Step) -> Step:
        """A step that is yet to come, or will be skipped, may use a value that has not been saved."""
        with suppress(StopError):
            return self.in_step(step)
        return step

    def in_address(self, address: str) -> str:
        """A value inside an address is percent-encoded. One that begins it is an address itself."""
        return VALUE.sub(lambda at: encoded(self.of(at["name"])) if at.start() else self.of(at["name"]), address)

    def in_step(self, step: Step) -> Step:
        """A target with a value in it is a label to the letter, as if it were quoted."""
        if self._inert or not any(names_in(step)):
            return step
        if step.target and not step.exact and (named := NAMED_BY_VALUE.fullmatch(step.target.text)):
            step = replace(step, target=replace(step.target, text=named["name"]))
        spans = {
            name: replace(span, text=self.filled(span.text))
            for name in ("target", "argument", "context", "unless", "condition")
            if (span := getattr(step, name))
        }
        if step.kind == "link" and step.argument:
            spans["argument"] = replace(step.argument, text=self.in_address(step.argument.text))
        for name in ("target", "context"):
            if name in spans and not spans[name].text.strip():
                raise StopError(Reason(Cause.EMPTY_NAME, target=words(getattr(step, name))))
        if step.expect in _OF_A_PART and step.argument and not spans["argument"].text.strip():
            raise StopError(Reason(Cause.EMPTY_NAME, target=step.argument.text))
        exact = step.exact or bool(VALUE.search(words(step.target)) and not resource_id(step))
        cleared = step.kind == "type" and step.argument and not spans["argument"].text
        return replace(step, kind="clear" if cleared else step.kind, exact=exact, readings=(), **spans)


def encoded(value: str) -> str:
    return quote(value, safe="", errors="replace")


def names_in(step: Step) -> Iterator[str]:
    """Those that its spans use."""
    spans: tuple[Span | None, ...] = (*step.spans, step.unless, step.condition, *step.repeats)
    return (found["name"] for span in spans for found in VALUE.finditer(words(span)))


def is_only_names(text: str) -> bool:
    """Whether it has nothing of its own that could be a secret."""
    rest, count = VALUE.subn("", text)
    return bool(count) and not any(map(str.isalnum, rest))


def keys_of_values(request: Request) -> set[str]:
    """The keys of the inputs and secrets that a `${NAME}` takes. They answer no question."""
    values, names = Values(request), {name for step in request.steps for name in names_in(step)}
    return {key for name in names if (key := values.key_of(name)) is not None}


def check_names(request: Request) -> None:
    """Each must be given, or saved by an earlier step."""
    values, known, unknown = Values(request), set[str](), dict[str, None]()
    to_do = (request.steps[index] for index in order_of_doing(request.steps) if index not in request.settled)
    for step in to_do if not request.undo else ():
        for name in names_in(step):
            if name.casefold() not in known and values.given(name) is None:
                unknown[name] = None
            known.add(name.casefold())
        if step.kind == "save":
            known.add(words(step.argument).casefold())
        if not request.offer and any(_MISSPELT.search(VALUE.sub("", span.text)) for span in step.spans):
            raise UnknownValueError("The name in a ${NAME} may have only letters, digits and underscores.")
    if unknown:
        names = ", ".join(f"${{{name}}}" for name in list(unknown)[:10])
        raise UnknownValueError(f"There is no value for {names}. Give it as an input or a secret, or save it first.")


def _key_in(given: Mapping[str, str], name: str) -> str | None:
    if name in given:
        return name
    alike = [key for key in given if key.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None
