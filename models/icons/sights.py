"""What a screenshot shows on the controls of a screen that have no text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from emulator.geometry import Box
from emulator.screen import Screen
from emulator.screenshots import scale_of
from models.english.icons import HUES
from models.icons.crops import Crop, core_of, crop_of
from models.icons.recognition import Chances, Recognizer
from models.icons.table import Icon, icons
from models.screen.grouping import is_picture
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import windows_of

Screenshot = Callable[[], Image.Image | None]
"""Takes a picture of the screen, if one can be had."""

MOST_SIGHTS = 160
SURE = 0.6
"""The chance from which a picture is taken for an icon."""

_LARGEST = 0.4
"""Of the display's shorter side. Anything larger both ways is a picture or a panel."""
_LEAST_COLOURED = 0.02
_PLAIN = 0.8
"""A picture whose likeliest icon has less is looked at again, without what surrounds its middle."""
_CORE_SHARE = 0.7
_MOST_CORES = 16
"""Enough for any page but a picker of icons, where more would take too long."""


@dataclass(frozen=True, slots=True)
class Sight:
    object: ScreenObject
    crop: Crop
    chances: Chances

    def chance(self, numbers: frozenset[int]) -> float:
        return float(self.chances[list(numbers)].sum())

    @property
    def icon(self) -> Icon | None:
        """What it surely is. Icons that people call by one name, as the two back arrows, count together."""
        if (best := int(self.chances.argmax())) >= len(icons()):
            return None
        icon = icons()[best]
        alike = frozenset(other.number for other in icons() if icon.is_like(other))
        return icon if self.chance(alike) >= SURE else None

    def named(self, icon: Icon | None = None) -> ScreenObject:
        """The object under its icon's name."""
        thing, icon = self.object, icon or self.icon
        if not icon or not is_wordless(thing):
            return thing
        return replace(thing, label=icon.name, source="picture")

    def has_colour(self, colour: str) -> bool:
        hue, saturation, value = np.asarray(Image.fromarray(self.crop).convert("HSV"), np.float32).transpose(2, 0, 1)
        start, end = HUES[colour]
        within = (hue * 360 / 255 - start) % 360 <= (end - start) % 360
        return bool((within & (saturation > 60) & (value > 50)).mean() > _LEAST_COLOURED)


def is_wordless(thing: ScreenObject) -> bool:
    return thing.source in ("identifier", "none") and thing.role not in ("field", "slider")


def unpictured(thing: ScreenObject, screen: Screen) -> ScreenObject:
    """The object as the hierarchy alone has it."""
    if thing.source != "picture":
        return thing
    return next((other for other in objects_of(screen) if other.node is thing.node), thing)


def pictured_objects(screen: Screen) -> list[ScreenObject]:
    """Those in plain view that may show an icon, the controls first. One that the app describes is among them."""
    display = windows_of(screen).display
    largest = _LARGEST * min(display.width, display.height)
    found = [
        thing
        for thing in objects_of(screen)
        if thing.place == "app" and thing.point and min(thing.bounds.width, thing.bounds.height) <= largest
        if is_wordless(thing) or (thing.source == "description" and thing.role == "icon")
    ]
    return sorted(found, key=lambda thing: not thing.touchable)


def wordless_places(screen: Screen) -> list[tuple[str, Box]]:
    """Where a screenshot has something to tell."""
    return [(thing.identifier, thing.bounds) for thing in pictured_objects(screen) if is_wordless(thing)]


class Glimpse:
    """A dump, and the one screenshot that may be taken of it. The picture itself is not kept."""

    def __init__(self, screen: Screen, screenshot: Screenshot) -> None:
        self.screen, self._screenshot = screen, screenshot
        self._sights: list[Sight] | None = None

    def sights(self, network: Recognizer) -> list[Sight]:
        if self._sights is None:
            picture = self._screenshot() if wordless_places(self.screen) else None
            self._sights = _sights_of(self.screen, picture, network) if picture else []
        return self._sights


def _sights_of(screen: Screen, picture: Image.Image, network: Recognizer) -> list[Sight]:
    if not (scale := scale_of(picture, windows_of(screen).display)):
        return []
    things = pictured_objects(screen)[:MOST_SIGHTS]
    boxes = [Box(*(round(edge * scale) for edge in _glyph_box(thing, screen))) for thing in things]
    crops = {place: crop for place, box in enumerate(boxes) if (crop := crop_of(picture, box)) is not None}
    chances = dict(zip(crops, network.chances(list(crops.values())), strict=True))
    unclear = [place for place in crops if chances[place][: len(icons())].max() < _PLAIN][:_MOST_CORES]
    cores = {place: core for place in unclear if (core := core_of(picture, boxes[place])) is not None}
    for place, of_core in zip(cores, network.chances(list(cores.values())), strict=True):
        if of_core[: len(icons())].max() > chances[place][: len(icons())].max():
            chances[place] += _CORE_SHARE * (of_core - chances[place])
    return [Sight(things[place], crops[place], chances[place]) for place in crops]


def _glyph_box(thing: ScreenObject, screen: Screen) -> Box:
    """A wide button often holds its picture as a view of its own."""
    pictures = [node for node in screen.subtree(thing.node) if is_picture(node) and node.bounds.area]
    is_long = max(thing.bounds.width, thing.bounds.height) > 1.5 * min(thing.bounds.width, thing.bounds.height)
    if is_long and len(pictures) == 1 and not pictures[0].clickable:
        return pictures[0].bounds.overlap(thing.bounds)
    return thing.bounds
