"""What an article holds: its procedures, and the words and sections that are in none."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from models.step import PassedOver, Plan, Role, Span, Step

Doubt = Literal["unread_item", "unread", "unjudged"]
SkipCode = Literal["no_steps", "commands_passed_over", "other_language", "too_deep", "too_long", "unreadable"]


class Lines:
    """The line of a file that a place lies on."""

    def __init__(self, source: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source))]

    def at(self, place: int) -> int:
        """Counted from 1."""
        return bisect_right(self._starts, place)

    def of_step(self, step: Step) -> int:
        return self.at((step.target or step.spans[0]).start)


@dataclass(frozen=True, slots=True)
class Omission:
    """Words that were passed over."""

    span: Span
    role: Role
    line: int
    why: str
    doubt: Doubt | None = None
    """Set where the procedure can't be said to work without them."""


@dataclass(frozen=True, slots=True)
class Cell:
    name: str
    """As in `${name}`."""
    text: str = field(repr=False)
    secret: bool


@dataclass(frozen=True, slots=True)
class Fault:
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class Procedure:
    file: str
    line: int
    title: str
    text: str
    """Its words without markup, a block to a line. The spans of its steps and omissions are places in this."""
    steps: Sequence[Step]
    lines: Sequence[int]
    """The line of the file for each step."""
    approach: int
    """How many of the first steps only lead to the starting page that a comment gives."""
    android: str | None
    passed_over: Sequence[Omission]
    tags: frozenset[str] = frozenset()
    row: Sequence[Cell] = field(default=(), repr=False)
    """Its row of a scenario's Examples."""
    fault: Fault | None = None
    """Why it can't be run, if a file that it runs is at fault."""

    @property
    def plan(self) -> Plan:
        return Plan(list(self.steps), [PassedOver(one.span, one.role) for one in self.passed_over])


@dataclass(frozen=True, slots=True)
class Skipped:
    """A section that gave no procedure."""

    file: str
    line: int
    title: str
    code: SkipCode
    quoted: Sequence[Omission] = ()
    """The words that show why."""
    cause: str = ""
    """What the reader said of a text that it refused."""


@dataclass(frozen=True, slots=True)
class Article:
    procedures: list[Procedure]
    skipped: list[Skipped]
