"""Answers given in advance, matched to the steps that they are for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from agent.runs.request import Request
from models.english.instructions import naming_words
from models.step import Step


@dataclass(frozen=True, slots=True)
class Input:
    key: str
    value: str = field(repr=False)


class Inputs:
    """A run's inputs and secrets, by step. `on_use` is told the key of each that answers something."""

    def __init__(self, request: Request, on_use: Callable[[str], None]) -> None:
        given = {**request.inputs, **request.secrets}
        self._by_step = {index: Input(key, given[key]) for index, key in bind(given, request.steps).items()}
        self._on_use = on_use

    def of(self, index: int) -> Input | None:
        return self._by_step.get(index)

    def use(self, used: Input) -> None:
        self._on_use(used.key)

    def use_up(self, used: Input) -> None:
        """It answers no other step after this."""
        self.use(used)
        self._by_step = {index: other for index, other in self._by_step.items() if other != used}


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
            if step.needs_input or step.when == "if_wanted":
                wanting[naming_words(span.text)].append(index)
    by_part: dict[int, str] = {}
    by_whole: dict[int, str] = {}
    by_index: dict[int, str] = {}
    for key in keys:
        if re.fullmatch(r"\d{1,6}", key) and int(key) < len(steps):
            by_index[int(key)] = key
        elif wanted := naming_words(key):
            by_whole |= dict.fromkeys(named.get(wanted, ()), key)
            fitting = [indexes for phrase, indexes in wanting.items() if wanted < phrase]
            if wanted not in wanting and fitting and all(indexes == fitting[0] for indexes in fitting):
                by_part |= dict.fromkeys(fitting[0], key)
    return by_part | by_whole | by_index
