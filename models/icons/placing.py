"""Narrows icons that look alike to those that lie where a step says."""

from collections.abc import Sequence

from emulator.geometry import Box
from emulator.screen import Screen
from models.english.targets import Relation
from models.icons.sights import SURE, Sight
from models.icons.wanted import icons_called
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import windows_of
from models.wording import Wording, wording

_CLEARLY_NEARER = 0.12
"""Of the display."""
_TALLEST_CARD = 0.6


def at_sides(sights: Sequence[Sight], sides: frozenset[str], display: Box) -> list[Sight]:
    """Those in that half of the display that are about as near to its edge as the nearest."""
    distances = []
    for sight in sights:
        centre = sight.object.bounds.centre
        x, y = (centre.x - display.left) / display.width, (centre.y - display.top) / display.height
        off_centre = 2 * abs(y - 0.5 if sides & {"left", "right"} else x - 0.5)
        away = {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y, "centre": off_centre}
        if max(away[side] for side in sides) <= 0.5:
            distances.append((sum(away[side] for side in sides), sight))
    nearest = min((distance for distance, _ in distances), default=0)
    return [sight for distance, sight in distances if distance <= nearest + _CLEARLY_NEARER]


def neighbours(anchor: Wording, screen: Screen, sights: Sequence[Sight]) -> list[ScreenObject]:
    """The objects that bear the anchor's name; or else hold its words; or else show it."""
    things = [thing for thing in objects_of(screen) if thing.place == "app" and thing.source != "identifier"]
    named = [
        thing for thing in things if any(wording(text).key == anchor.key for text in (thing.label, *thing.details))
    ]
    worded = [thing for thing in things if anchor.stems and set(anchor.stems) <= set(wording(thing.label).stems)]
    shown = icons_called(anchor.plain)
    return named or worded or [sight.object for sight in sights if sight.chance(shown) >= SURE]


def related(
    sights: Sequence[Sight], relation: Relation, anchors: Sequence[ScreenObject], screen: Screen
) -> list[Sight]:
    kept: set[int] = set()
    for anchor in anchors:
        others = [sight for sight in sights if sight.object is not anchor]
        placed = [sight for sight in others if _lies(sight.object.bounds, relation, anchor.bounds)]
        if relation in ("above", "below"):
            placed = _in_its_card(placed, anchor, screen) or placed
        elif relation in ("beside", "within"):
            placed = placed or _in_its_card(others, anchor, screen)
        kept |= {id(sight) for sight in placed}
    return [sight for sight in sights if id(sight) in kept]


def _lies(box: Box, relation: Relation, anchor: Box) -> bool:
    level = anchor.top <= box.centre.y < anchor.bottom or box.top <= anchor.centre.y < box.bottom
    return {
        "left": level and box.centre.x < anchor.centre.x,
        "right": level and box.centre.x > anchor.centre.x,
        "above": not level and box.centre.y < anchor.centre.y,
        "below": not level and box.centre.y > anchor.centre.y,
    }.get(relation, level)


def _in_its_card(sights: Sequence[Sight], anchor: ScreenObject, screen: Screen) -> list[Sight]:
    """Those in the smallest view around the anchor that has any, unless that view holds another row like it."""
    node, tallest = anchor.node, _TALLEST_CARD * windows_of(screen).display.height
    twins = [
        other
        for other in screen.nodes
        if other is not node and (other.depth, other.resource_id) == (node.depth, node.resource_id)
        if other.class_name == node.class_name
    ]
    holder = node
    while not holder.scrollable and holder.bounds.height <= tallest and not any(map(holder.holds, twins)):
        if (inside := [sight for sight in sights if holder.holds(sight.object.node)]) or not holder.parent:
            return inside
        holder = holder.parent
    return []
