"""What a screenshot shows on the controls of a screen that have no text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from emulator.geometry import Box
from emulator.screen import Screen
from models.english.icons import HUES
from models.icons.crops import Crop, crop_of
from models.icons.recognition import Chances, Recognizer
from models.icons.screenshots import scale_of
from models.icons.table import Icon, icons
from models.screen.grouping import is_picture
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import windows_of

MOST_SIGHTS = 64
SURE = 0.6
"""The chance from which a picture is taken for an icon."""

_LARGEST = 0.4
"""Of the display's shorter side. Anything larger both ways is a picture or a panel."""
_LEAST_COLOURED = 0.02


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
        """The object under its icon's name. Its details tell the guard what that icon does, and what its id said."""
        thing, icon = self.object, icon or self.icon
        if not icon or not is_wordless(thing):
            return thing
        details = tuple(filter(None, [*icon.purposes[:1], thing.label]))
        return replace(thing, label=icon.name, details=details, source="picture")

    def has_colour(self, colour: str) -> bool:
        hue, saturation, value = np.asarray(Image.fromarray(self.crop).convert("HSV"), np.float32).transpose(2, 0, 1)
        start, end = HUES[colour]
        within = (hue * 360 / 255 - start) % 360 <= (end - start) % 360
        return bool((within & (saturation > 60) & (value > 50)).mean() > _LEAST_COLOURED)


def is_wordless(thing: ScreenObject) -> bool:
    return thing.source in ("identifier", "none") and thing.role not in ("field", "slider")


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


def sights_of(things: Sequence[ScreenObject], screen: Screen, picture: Image.Image, network: Recognizer) -> list[Sight]:
    if not (scale := scale_of(picture, windows_of(screen).display)):
        return []
    boxes = [Box(*(round(edge * scale) for edge in _glyph_box(thing, screen))) for thing in things[:MOST_SIGHTS]]
    cut = [
        (thing, crop) for thing, box in zip(things, boxes, strict=False) if (crop := crop_of(picture, box)) is not None
    ]
    chances = network.chances([crop for _, crop in cut])
    return [Sight(thing, crop, some) for (thing, crop), some in zip(cut, chances, strict=True)]


def _glyph_box(thing: ScreenObject, screen: Screen) -> Box:
    """A wide button often holds its picture as a view of its own."""
    pictures = [node for node in screen.subtree(thing.node) if is_picture(node) and node.bounds.area]
    is_long = max(thing.bounds.width, thing.bounds.height) > 1.5 * min(thing.bounds.width, thing.bounds.height)
    if is_long and len(pictures) == 1 and not pictures[0].clickable:
        return pictures[0].bounds.overlap(thing.bounds)
    return thing.bounds
