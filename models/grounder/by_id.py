"""Grounds a target that is a resource id. Nothing else will do for it, however alike."""

from emulator.screen import Screen
from models.grounder.grounding import Candidate, Grounding
from models.screen.resource_ids import nodes_with_id, object_of
from models.step import SWITCH_KINDS, Kind


def ground_id(kind: Kind, wanted: str, screen: Screen) -> Grounding:
    things = {thing.node: thing for node in nodes_with_id(screen, wanted) if (thing := object_of(screen, node))}
    points = {
        node: one.switch_point if one.switch and kind in SWITCH_KINDS else one.point for node, one in things.items()
    }
    candidates = tuple(
        Candidate(thing, points[node] or thing.bounds.centre, 1 / len(things), literal=True)
        for node, thing in things.items()
    )
    if len(candidates) != 1:
        return Grounding("ambiguous" if candidates else "absent", candidates)
    reachable = all(points.values()) and candidates[0].object.enabled
    return Grounding("found", candidates) if reachable else Grounding("absent", candidates, blocked=True)
