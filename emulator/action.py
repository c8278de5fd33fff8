"""What can be done to a phone, as plain data."""

from dataclasses import dataclass, field
from typing import Literal

from emulator.geometry import Point

Op = Literal["CLICK", "TEXT", "SWIPE", "LONG_CLICK", "KEY", "LAUNCH"]


@dataclass(frozen=True, slots=True)
class Action:
    op: Op
    point: Point | None = None
    """Where a touch lands or a swipe starts."""
    end: Point | None = None
    """Where a swipe ends."""
    text: str | None = field(default=None, repr=False)
    """TEXT: the focused field's new content, which may be a secret. KEY: the key. LAUNCH: the package."""
    fling: bool = False
    """SWIPE: lift the finger at speed, as a gesture does. Otherwise it rests first, so a list moves just that far."""
