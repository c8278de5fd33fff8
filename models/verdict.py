"""From the network's probabilities to an answer, with the guarantees that hold whatever the network says."""

from dataclasses import dataclass

import numpy as np

from emulator.geometry import Point
from models.conflicts import Conflict
from models.features import Features
from models.grounding import Candidate, Grounding, Status
from models.objects import ScreenObject
from models.placement import SURE_ANCHOR, Floats
from models.query import SWITCH_KINDS, Query
from models.wording import wording

MOST_CANDIDATES = 5
_LOOKING_KINDS = ("find", "wait", "check")


@dataclass(frozen=True, slots=True)
class Thresholds:
    literal: float = 0.5
    """The least probability at which an object that the step names by its own words is found."""
    other: float = 0.8
    """The same for any other object."""
    absent: float = 0.4
    """The least probability of "not on this screen" at which that is the answer, when nothing is found."""


def verdict(query: Query, features: Features, probabilities: Floats, thresholds: Thresholds) -> Grounding:
    """`probabilities` has "not on this screen" first, and then each object."""
    objects, matches = features.objects, features.matches
    scores = probabilities.astype(np.float64) + 1e-9
    scores[1:] *= [1e-4 if matched.conflict is Conflict.CONTRARY else 1 for matched in matches]
    if sure := _named_outright(query, features):
        rest = np.ones(len(scores), bool)
        rest[[index + 1 for index in sure]] = False
        scores[rest] *= 0.01 * scores[~rest].sum() / scores[rest].sum()
    scores /= scores.sum()
    absence, scores = scores[0], scores[1:]
    order = sorted(range(len(objects)), key=lambda index: -scores[index])
    best = order[0]
    echoes = [index for index in order[1:] if _same_thing(objects[best], objects[index])]
    twins = [index for index in order[1:] if index not in echoes and _equals(query, features, best, index)]
    scores[best] += scores[echoes].sum()
    order = [index for index in order if index not in echoes]
    shared = scores[[best, *twins]].sum()
    if twins:
        # Which of equals the network prefers is chance. A person would start with the first.
        order = sorted([best, *twins], key=lambda index: (objects[index].point is None, -scores[index])) + [
            index for index in order if index != best and index not in twins
        ]
        scores[[best, *twins]] = shared / (len(twins) + 1)
    candidates = tuple(_candidate(query, features, index, float(scores[index])) for index in order[:MOST_CANDIDATES])

    status: Status = "absent" if absence >= thresholds.absent else "ambiguous"
    if _forbidden(query, features, best):
        return Grounding("absent" if absence + shared >= thresholds.absent else status, candidates)
    if shared < (thresholds.literal if matches[best].literal else thresholds.other):
        return Grounding(status, candidates)
    if twins and query.kind not in ("find", "wait"):
        return Grounding("ambiguous", candidates)
    first = candidates[0].object
    if not first.enabled or touch_point(query, first) is None:
        return Grounding("absent", candidates, blocked=True)
    return Grounding("found", candidates)


def _named_outright(query: Query, features: Features) -> list[int]:
    """The objects among which the answer must be, because the step gives their very name. Empty if it does not."""
    objects, matches = features.objects, features.matches
    if query.kind == "type" and not query.readings:
        fields = [index for index, found in enumerate(objects) if found.role == "field"]
        focused = [index for index in fields if objects[index].node.focused]
        if query.anchor or query.sides:
            return fields if len(fields) == 1 else []
        return focused or fields
    named = [index for index, matched in enumerate(matches) if matched.literal and objects[index].touchable]
    if not named and query.kind in _LOOKING_KINDS:
        named = [index for index, matched in enumerate(matches) if matched.literal]
    if query.kind == "type" or (query.kind in SWITCH_KINDS and features.suited.any()):
        named = [index for index in named if features.suited[index]]
    if not named:
        return []
    as_written = [index for index in named if matches[index].strictness == 2]
    named = as_written or [index for index in named if features.suited[index]] or named
    if query.kind != "type" and query.noun != "field":
        # A search box that holds the very words is not the result that shows them.
        named = [index for index in named if objects[index].role != "field"] or named
    if not any(objects[index].enabled for index in named):
        return named
    placed = query.sides or query.anchor if not as_written else query.context.words and (query.sides or query.anchor)
    if placed or not (as_written or features.suited[named].any()):
        return []
    named = [index for index in named if objects[index].enabled]
    top = min(objects[index].layer for index in named)
    return [index for index in named if objects[index].layer == top]


def _forbidden(query: Query, features: Features, index: int) -> bool:
    found, matched = features.objects[index], features.matches[index]
    if matched.conflict is not Conflict.NONE:
        return True
    if not (found.touchable or matched.literal or query.kind in _LOOKING_KINDS or found.node.depth <= 1):
        return True
    if query.kind == "type":
        return found.role != "field" and not (found.touchable and query.readings)
    return matched.typed and query.noun != "field" and query.kind in ("tap", "hold", "open")


def _same_thing(one: ScreenObject, other: ScreenObject) -> bool:
    """Whether they are two views of one control, as a button and a wrapper that repeats its label."""
    nested = one.node.holds(other.node) or other.node.holds(one.node)
    return nested and bool(one.label) and wording(one.label).key == wording(other.label).key


def _equals(query: Query, features: Features, best: int, index: int) -> bool:
    """Whether nothing that the step says tells the two apart."""
    one, other = features.objects[best], features.objects[index]
    if query.kind == "type" and not query.readings and not query.context.words:
        return (
            other.role == "field"
            and not one.node.focused
            and features.matches[best].cued <= features.matches[index].cued
        )
    traits = [(wording(o.label).key, o.role, o.touchable, o.enabled, o.layer) for o in (one, other)]
    if traits[0] != traits[1] or (query.ordinal and features.matches[best].strictness < 2):
        return False
    if features.matches[best].overall > features.matches[index].overall:
        return False
    if not one.label and not one.node.resource_id == other.node.resource_id != "":
        return False
    apart = features.anchors[best] - features.anchors[index]
    if features.anchors[best, 0] >= SURE_ANCHOR / 2 and apart.max() > 0.2:
        return False
    return not (query.sides and _nearer_side(query, one, other))


def _nearer_side(query: Query, one: ScreenObject, other: ScreenObject) -> bool:
    (x, y), (other_x, other_y) = one.bounds.centre, other.bounds.centre
    nearer = {"top": y < other_y, "bottom": y > other_y, "left": x < other_x, "right": x > other_x, "centre": True}
    return any(nearer[side] for side in query.sides)


def touch_point(query: Query, found: ScreenObject) -> Point | None:
    if found.switch is None:
        return found.point
    label_is_inert = not found.node.clickable and not found.node.holds(found.switch) and query.noun != "text"
    if query.kind in SWITCH_KINDS or query.noun in ("switch", "checkbox", "radio") or label_is_inert:
        return found.switch_point
    return found.point


def _candidate(query: Query, features: Features, index: int, score: float) -> Candidate:
    found = features.objects[index]
    point = touch_point(query, found) or found.bounds.centre
    return Candidate(found, point, round(score, 4), features.matches[index].literal)
