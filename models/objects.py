"""The objects that a person sees on a screen."""

from dataclasses import dataclass
from typing import Literal

from emulator.geometry import Box, Point
from emulator.screen import Node

Role = Literal["row", "button", "icon", "field", "switch", "checkbox", "radio", "tab", "slider", "image", "text"]
Obstacle = Literal["keyboard", "covered", "clipped", "offscreen"]


@dataclass(frozen=True, slots=True)
class ScreenObject:
    node: Node
    """The view that takes the touch: the row, not its title."""
    label: str
    """What a person would call it. For a field, its hint or the label beside it, never what it holds."""
    details: tuple[str, ...]
    """Its other words, such as a row's summary."""
    role: Role
    bounds: Box
    point: Point | None
    """Where to touch it now, or None if `obstacle` is in the way."""
    obstacle: Obstacle | None
    enabled: bool
    touchable: bool
    """Whether it or something around it takes touches, as a heading does not."""
    switch: Node | None
    """The switch, check box or radio button that holds its state."""
    switch_point: Point | None
    """Where a touch changes that state. On a row that opens a page and has a switch too, that is not `point`."""
