"""The grounder's answer."""

from collections.abc import Callable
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


def held_to_name(grounding: Grounding, is_name: Callable[[str], bool]) -> Grounding:
    """Absent, unless the first candidate has that very name. Its rivals are then only its namesakes."""

    def bears_it(one: Candidate) -> bool:
        return any(map(is_name, (one.object.label, one.object.node.description, *one.object.details)))

    named = tuple(filter(bears_it, grounding.candidates))
    if not named or named[0] is not grounding.candidates[0]:
        return Grounding("absent", grounding.candidates)
    status = "found" if grounding.status == "ambiguous" and len(named) == 1 else grounding.status
    return Grounding(status, named, grounding.blocked)
