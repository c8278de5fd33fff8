"""What a text has of a flow's sentences. Places are those of the plain text, and the steps' spans the source's."""

from dataclasses import dataclass, field
from typing import Literal

from models.step import Span, Step

Proof = Literal["same_app", "opened_app", "typed_field", "used_value"]
"""What the rest of the text must show before the words are taken so: "Stop Timer" may be a button."""


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    steps: tuple[Step, ...]
    proof: Proof | None = None


@dataclass(frozen=True, slots=True)
class Name:
    """Words with a `${NAME}` outside quotes, or a resource id."""

    start: int
    end: int
    by_id: Span | None = None


@dataclass(frozen=True, slots=True)
class Loop:
    start: int
    end: int
    """Of the words that say it, which the network does not see."""
    repeat: Span
    action: int | None = None
    """Where the one step before an "until" begins. None for a "Repeat …:"."""


@dataclass(slots=True)
class Found:
    phrases: list[Phrase] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    has_values: bool = False

    def __bool__(self) -> bool:
        return bool(self.phrases or self.names or self.loops or self.has_values)
