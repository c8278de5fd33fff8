"""The grounder's answer."""

from dataclasses import dataclass
from typing import Literal

from emulator.geometry import Point
from models.screen.objects import ScreenObject

Status = Literal["found", "ambiguous", "absent"]


@dataclass(frozen=True, slots=True)
class Candidate:
    object: ScreenObject
    point: Point
    """Where this step would touch it; its centre if it can't be touched now."""
    score: float
    literal: bool
    """Whether the step names it by its own words, case, punctuation and type nouns aside."""
    translated: bool = False
    """Whether its label is surely the step's name in the phone's language."""

    @property
    def named(self) -> bool:
        return self.literal or self.translated


@dataclass(frozen=True, slots=True)
class Grounding:
    status: Status
    candidates: tuple[Candidate, ...]
    """Best first, whatever the status."""
    blocked: bool = False
    """The first candidate is surely the step's object, but is disabled or has an obstacle. The status is `absent`."""
