"""Answers given in advance, matched to the steps that they are for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from agent.codes import QuestionCode
from agent.runs.request import Request
from agent.runs.values import keys_of_values
from models.english.conditions import turning_words
from models.english.instructions import naming_words, reply_in
from models.step import Span, Step


@dataclass(frozen=True, slots=True)
class Input:
    key: str
    value: str = field(repr=False)


class Inputs:
    """A run's inputs and secrets, by step. `on_use` is told the key of each that answers something."""

    def __init__(self, request: Request, on_use: Callable[[str], None]) -> None:
        given = answers_in(request)
        self._by_step = {index: Input(key, given[key]) for index, key in bind(given, request.steps).items()}
        replies = [key for key, value in given.items() if reply_in(value)]
        spare = set(replies) - {one.key for one in self._by_step.values()}
        self._by_condition = {span: Input(key, given[key]) for span, key in _bind_conditions(spare, request.steps)}
        self._request, self._on_use = request, on_use
        self._used: set[str] = set()

    def of(self, index: int) -> Input | None:
        return self._by_step.get(index)

    def of_condition(self, condition: Span) -> Input | None:
        return self._by_condition.get(condition)

    def may_answer(self, index: int, code: QuestionCode) -> bool:
        """Whether the step's input may answer such a question. A yes approves one touch, and does nothing else."""
        given, request = self.of(index), self._request
        if not given or code not in ("risky", "confirm") or reply_in(given.value) != "yes":
            return True
        step = request.steps[index]
        opens_condition = step.condition and not (index and request.steps[index - 1].condition == step.condition)
        # The screen or another answer may have settled the question that this yes was given for.
        meant_otherwise = step.unsure or (opens_condition and step.condition not in self._by_condition)
        return request.inputs_approve and given.key not in self._used and not meant_otherwise

    def use(self, used: Input) -> None:
        self._used.add(used.key)
        self._on_use(used.key)

    def use_up(self, used: Input) -> None:
        """It answers no other step after this."""
        self.use(used)
        self._by_step = {index: other for index, other in self._by_step.items() if other != used}


def answers_in(request: Request) -> dict[str, str]:
    """Its inputs and secrets, without those that a `${NAME}` takes."""
    taken = keys_of_values(request)
    return {key: value for key, value in {**request.inputs, **request.secrets}.items() if key not in taken}


def is_index(key: str) -> bool:
    return re.fullmatch(r"\d{1,6}", key) is not None


def bind(keys: Iterable[str], steps: Sequence[Step]) -> dict[int, str]:
    """The key for each step that has one: its index, else all the words of one of its spans, else some of them.

    Some of the words do only if they fit one phrase: "password" answers neither "old password" nor "new password".
    """
    named: dict[frozenset[str], list[int]] = defaultdict(list)
    wanting: dict[frozenset[str], list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        for span in filter(
            None, (step.argument, step.target, step.option, step.verb if step.kind == "manual" else None)
        ):
            named[naming_words(span.text)].append(index)
            if step.needs_input or step.unsure or step.when == "if_wanted":
                wanting[naming_words(span.text)].append(index)
        for name in {naming_words(one.target.text) for one in step.readings if one.needs_input and one.target}:
            named[name].append(index)
    by_part: dict[int, str] = {}
    by_whole: dict[int, str] = {}
    by_index: dict[int, str] = {}
    for key in keys:
        if is_index(key) and int(key) < len(steps):
            by_index[int(key)] = key
        elif wanted := naming_words(key):
            by_whole |= dict.fromkeys(named.get(wanted, ()), key)
            fitting = [indexes for phrase, indexes in wanting.items() if wanted < phrase]
            if wanted not in wanting and fitting and all(indexes == fitting[0] for indexes in fitting):
                by_part |= dict.fromkeys(fitting[0], key)
    return by_part | by_whole | by_index


def _bind_conditions(keys: Iterable[str], steps: Sequence[Step]) -> Iterator[tuple[Span, str]]:
    """A key has all of a condition's words, or some that fit no other. "abroad" does not answer "If not abroad"."""
    conditions = {step.condition: naming_words(step.condition.text) for step in steps if step.condition}
    for key in sorted(keys, key=len):
        wanted = naming_words(key)
        fitting = [span for span, said in conditions.items() if wanted == said] or [
            span for span, said in conditions.items() if wanted and turning_words(span.text) <= wanted < said
        ]
        if len({conditions[span] for span in fitting}) == 1:
            yield from ((span, key) for span in fitting)
