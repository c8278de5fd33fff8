"""An action that a skill proposes, with what the guard and the journal need to know about it."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from emulator.action import Action
from models.grounder.grounding import Candidate
from models.screen.objects import ScreenObject

PATIENCE = 2.5


@dataclass(frozen=True, slots=True)
class Move:
    action: Action
    label: str | None = None
    object: ScreenObject | None = None
    candidates: tuple[Candidate, ...] = ()
    aside: bool = False
    """On the way to the step, rather than the step itself."""
    allowed: bool = False
    """The person named this very button, so the guard need not ask."""
    checked: bool = False
    """The skill finds out for itself whether it worked, so a lost reply need not end the run."""
    patience: float | None = PATIENCE
    """How long the screen may take to start changing. None sends the next move without looking, for a double tap."""


T = TypeVar("T")
Moves = Generator[Move, None, T]


def press(key: str, *, aside: bool = False, checked: bool = False, patience: float = PATIENCE) -> Move:
    return Move(Action("KEY", text=key), key, aside=aside, checked=checked, patience=patience)
