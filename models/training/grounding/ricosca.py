"""Commands made from a screen by the paper's rules: name and type, absolute place, relative place."""

from collections.abc import Sequence
from random import Random

from emulator.geometry import Box
from models.screen.grouping import Role
from models.screen.objects import ScreenObject
from models.wording import wording

TYPE_WORDS: dict[Role, tuple[str, ...]] = {
    "row": ("option", "item"),
    "button": ("button", "button", "option", "icon"),
    "icon": ("icon", "icon", "button", "symbol"),
    "field": ("field", "box", "text box", "text field", "bar"),
    "switch": ("switch", "toggle"),
    "checkbox": ("checkbox", "check box"),
    "radio": ("radio button", "option"),
    "tab": ("tab", "tab", "icon"),
    "slider": ("slider",),
    "image": ("image", "icon"),
    "text": ("text", "option"),
}
_CELLS = (
    ("at the top left corner", "at the top", "at the top right corner"),
    ("on the left", "at the center", "on the right"),
    ("at the bottom left corner", "at the bottom", "at the bottom right corner"),
)


def is_named(found: ScreenObject) -> bool:
    return found.source in ("text", "description", "caption") and bool(wording(found.label).words)


def short_name(found: ScreenObject) -> str:
    return " ".join(found.label.split()[:3])


def cell(found: ScreenObject, display: Box) -> str:
    """The words for its place in a grid of three by three."""
    x, y = found.bounds.centre
    return _CELLS[min(max(3 * y // display.bottom, 0), 2)][min(max(3 * x // display.right, 0), 2)]


def by_name(found: ScreenObject, objects: Sequence[ScreenObject], random: Random) -> str | None:
    name = short_name(found)
    if not is_named(found) or any(other is not found and short_name(other) == name for other in objects):
        return None
    return f"{name} {random.choice(('', '', *TYPE_WORDS[found.role]))}".strip()


def by_cell(found: ScreenObject, objects: Sequence[ScreenObject], display: Box, random: Random) -> str | None:
    place = cell(found, display)
    if any(other is not found and other.role == found.role and cell(other, display) == place for other in objects):
        return None
    name = short_name(found) if is_named(found) and random.random() < 0.3 else random.choice(TYPE_WORDS[found.role])
    return f"{name} {place}"


def neighbours(found: ScreenObject, objects: Sequence[ScreenObject]) -> list[tuple[str, ScreenObject]]:
    """How it lies to the nearest object that lines up with it on each side, where that object is named."""
    nearest: dict[str, tuple[int, ScreenObject]] = {}
    box = found.bounds
    for other in objects:
        shared, (x, y) = box.overlap(other.bounds), other.bounds.centre
        if other is found or (shared.width <= 0 and shared.height <= 0):
            continue
        if shared.height > 0:
            side, gap = "to the left of" if box.centre.x < x else "to the right of", -shared.width
        else:
            side, gap = "above" if box.centre.y < y else "below", -shared.height
        if side not in nearest or gap < nearest[side][0]:
            nearest[side] = gap, other
    return [(side, other) for side, (_, other) in nearest.items() if is_named(other)]


def by_neighbour(found: ScreenObject, objects: Sequence[ScreenObject], random: Random) -> str | None:
    if not (around := neighbours(found, objects)):
        return None
    side, other = random.choice(around)
    side = "next to" if side.startswith("to") and random.random() < 0.5 else side
    return f"{random.choice(TYPE_WORDS[found.role])} {side} {short_name(other)}"
