"""One step of a how-to, as spans of its text."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["open", "tap", "hold", "type", "on", "off", "toggle", "swipe", "find", "key", "wait", "check", "manual"]
When = Literal["always", "if_shown", "if_wanted"]
Convention = Literal["steps", "seq2act"]


@dataclass(frozen=True, slots=True)
class Span:
    """Words of the instruction, with their place in it in code points."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind
    when: When = "always"
    needs_input: bool = False
    verb: Span | None = None
    target: Span | None = None
    argument: Span | None = None
    context: Span | None = None


def words(span: Span | None) -> str:
    return span.text if span else ""
