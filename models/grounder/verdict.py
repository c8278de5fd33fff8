"""From the network's probabilities to an answer, with the guarantees that hold whatever the network says."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from emulator.geometry import Point
from models.english.sentences import VAGUE_REFERENCE
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.conflicts import Conflict
from models.grounder.features import Features
from models.grounder.grounding import Candidate, Grounding
from models.grounder.lookalikes import Likeness, likeness
from models.grounder.placement import SURE_ANCHOR, Floats
from models.grounder.query import Query
from models.screen.objects import ScreenObject
from models.step import SWITCH_KINDS
from models.wording import wording

MOST_CANDIDATES = 5
_FEW_LETTERS = 2
"""Words that differ by so little, as Smith and Smyth do, look the same to the networks."""
_LOOKING_KINDS = ("find", "wait", "check")


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The least probabilities at which the best object is found, by the evidence for it; and at which none is."""

    literal: float = 0.5
    """It alone has the very name."""
    placed: float = 0.7
    """It has the name, and the step's place or count tells it from its namesakes."""
    field: float = 0.75
    """It is a field, whose name people seldom copy. To touch the wrong one does little harm."""
    worded: float = 0.85
    """It has the target's words or a listed synonym of them, or the step counts to it."""
    guessed: float = 0.92
    """Only meaning or place speaks for it."""
    alike: float = 0.95
    """Its name and the target differ by a telling word, as look-alikes do."""
    offered: float = 0.45
    """From this an object that is not found is offered, and the answer is `ambiguous`."""
    offered_if_described: float = 0.15
    """The same for a target that says more than a name, which is missing less often than it is misread."""
    absent: float = 0.3
    """Of "not on this screen", when nothing is found or offered. Below this the answer is `ambiguous`."""


def verdict(query: Query, features: Features, probabilities: Floats, thresholds: Thresholds) -> Grounding:
    """`probabilities` has "not on this screen" first, and then each object."""
    objects = features.objects
    absence, scores = _constrained(query, features, probabilities)
    best, *rest = sorted(range(len(objects)), key=lambda index: -scores[index])
    echoes = [index for index in rest if _same_thing(objects[best], objects[index])]
    scores[best] += scores[echoes].sum()
    rest = [index for index in rest if index not in echoes]
    equals = [best, *(index for index in rest if _equals(query, features, best, index))]
    belief = scores[equals].sum()
    scores[equals] = belief / len(equals)
    order = sorted(equals, key=lambda index: objects[index].point is None) + [i for i in rest if i not in equals]
    candidates = tuple(_candidate(query, features, index, float(scores[index])) for index in order[:MOST_CANDIDATES])

    if _forbidden(query, features, best):
        return Grounding("absent" if absence + belief >= thresholds.absent else "ambiguous", candidates)
    if belief < _needed(query, features, best, [index for index in rest if index not in equals], thresholds):
        offered = thresholds.offered_if_described if query.describes else thresholds.offered
        is_absent = absence >= thresholds.absent and belief < offered
        return Grounding("absent" if is_absent else "ambiguous", candidates)
    if len(equals) > 1 and query.kind not in ("find", "wait"):
        return Grounding("ambiguous", candidates)
    first = candidates[0].object
    if not first.enabled or touch_point(query, first) is None:
        return Grounding("absent", candidates, blocked=True)
    return Grounding("found", candidates)


def _constrained(query: Query, features: Features, probabilities: Floats) -> tuple[float, NDArray[np.float64]]:
    """The probabilities of absence and of each object, once what can't be is ruled out."""
    scores = probabilities.astype(np.float64) + 1e-9
    contrary = np.array([False, *(matched.conflict is Conflict.CONTRARY for matched in features.matches)])
    scores[0] += scores[contrary].sum()
    scores[contrary] *= 1e-4
    misplaced = [index + 1 for index in range(len(scores) - 1) if _above_its_heading(query, features, index)]
    scores[misplaced] *= 0.01
    if any(matched.strictness == 0 for matched in features.matches):
        # "New York" is no rival of "York" for "the York suggestion".
        pairs = zip(features.objects, features.matches, strict=True)
        alike = [bool(one.strictness < 0 and one.worded and likeness(query, found, one)) for found, one in pairs]
        scores[1:][alike] *= 0.01
    if query.kind == "type" and features.suited.any():
        scores[1:][~features.suited] *= 0.2
    if sure := named_outright(query, features):
        rest = np.ones(len(scores), bool)
        rest[[index + 1 for index in sure]] = False
        scores[rest] *= min(0.01 * scores[~rest].sum() / scores[rest].sum(), 1)
    elif query.relation in ("", "within") and any(
        features.matches[i].strictness == 2 for i in _bearers(query, features)
    ):
        # Articles go stale on where a thing is sooner than on its name. The place still chooses among objects.
        scores[0] *= 0.1
    scores /= scores.sum()
    return float(scores[0]), scores[1:]


def _needed(query: Query, features: Features, best: int, others: list[int], thresholds: Thresholds) -> float:
    matches = features.matches
    named = matches[best].strictness == 2 or (matches[best].literal and features.suited[best])
    if named and not any(matches[i].literal and features.objects[i].touchable for i in others):
        return thresholds.literal
    found = features.objects[best]
    if likeness(query, found, matches[best]):
        return math.inf
    if matches[best].strictness >= 0 and any(features.objects[i].label == found.label for i in others):
        return thresholds.placed
    if found.role == "field":
        return thresholds.field
    is_neighbour = query.relation == "beside" and query.anchor and query.anchor.key == wording(found.label).key
    if is_neighbour and query.cores and not (found.switch or matches[best].worded):
        # "Import next to Library" is not the row Library.
        return math.inf
    stems = wording(found.label).stems
    is_scrap = found.source == "text" and len(stems) == 1 and stems[0] in query.whole.stems
    if is_scrap and not (query.describes or matches[best].worded):
        # One word of a name is too little: "Auto" is not "Android Auto".
        return math.inf
    swapped = found.source == "text" and matches[best].swapped
    if swapped or matches[best].conflict is Conflict.RELATED:
        misspelt = swapped and OSA.distance(*matches[best].leftovers) <= _FEW_LETTERS
        return math.inf if query.exact or misspelt else thresholds.alike
    return thresholds.worded if matches[best].worded or query.ordinal else thresholds.guessed


def named_outright(query: Query, features: Features) -> list[int]:
    """The objects among which the answer must be, because the step gives their very name. Empty if it does not."""
    objects, matches = features.objects, features.matches
    located = bool(query.sides or query.anchor)
    if query.kind == "type" and not query.readings:
        fields = [index for index, found in enumerate(objects) if found.role == "field"]
        if located or query.ordinal:
            return fields if len(fields) == 1 and not query.ordinal else []
        return [index for index in fields if objects[index].node.focused] or fields
    named = _bearers(query, features)
    as_written = [index for index in named if matches[index].strictness == 2]
    named = as_written or [index for index in named if features.suited[index]] or named
    if not any(objects[index].enabled for index in named):
        return named
    if (located and (query.context.words or not as_written)) or not (as_written or features.suited[named].any()):
        return []
    named = [index for index in named if objects[index].enabled]
    top = min(objects[index].layer for index in named)
    return [index for index in named if objects[index].layer == top]


def _bearers(query: Query, features: Features) -> list[int]:
    """The objects that bear the target's name and can do what the step asks."""
    objects, matches = features.objects, features.matches
    literal = [index for index, matched in enumerate(matches) if matched.literal]
    named = [index for index in literal if objects[index].touchable]
    if query.kind == "type":
        return [index for index in named if features.suited[index]]
    if query.kind in SWITCH_KINDS:
        switches = [index for index in range(len(objects)) if features.suited[index]]
        names = {reading.name.key for reading in query.readings if reading.strictness}
        # Androids differ on whether a page's switch is "Wi-Fi" or "Use Wi-Fi".
        main = {f"{verb}{name}" for verb in MAIN_SWITCH_VERBS for name in names}
        main |= {name.removeprefix(verb) for verb in MAIN_SWITCH_VERBS for name in names if verb in query.whole.words}
        chosen = [i for i in switches if i in named] or [i for i in switches if wording(objects[i].label).key in main]
        return chosen if chosen or any(matches[index].worded for index in switches) else named
    if query.noun != "field":
        # A search box that holds the very words is not the result that shows them.
        named = [index for index in named if objects[index].role != "field"] or named
    return named or (literal if query.kind in _LOOKING_KINDS else [])


def _forbidden(query: Query, features: Features, index: int) -> bool:
    found, matched = features.objects[index], features.matches[index]
    is_strict = query.kind == "open" or (len(query.whole.stems) == 1 and not query.describes)
    if matched.conflict >= (Conflict.RELATED if is_strict else Conflict.NARROWED):
        return True
    if likeness(query, found, matched) is Likeness.DECEPTIVE:
        return True
    if not (found.touchable or matched.literal or query.kind in _LOOKING_KINDS or found.node.depth <= 1):
        return True
    if _in_another_row(query, features, index) or _above_its_heading(query, features, index):
        return True
    if query.kind == "type":
        return found.role != "field" and not (found.touchable and query.readings)
    return matched.typed and query.noun != "field" and query.kind in ("tap", "hold", "open")


def _in_another_row(query: Query, features: Features, index: int) -> bool:
    """Whether the step says "next to X", and this object is plainly not."""
    on_screen, is_anchor, in_own_words, _, level = features.anchors[index, :5]
    if query.relation != "beside" or not query.context.words or level or max(is_anchor, in_own_words) > 0.5:
        return False
    node = features.objects[index].node
    in_a_row = any(o.label and o.node is not node and o.node.holds(node) for o in features.objects)
    if on_screen >= SURE_ANCHOR:
        return in_a_row or features.placed
    return in_a_row and not VAGUE_REFERENCE.search(query.context.plain)


def _above_its_heading(query: Query, features: Features, index: int) -> bool:
    """Whether the step says "under X", and this object belongs to a section that comes before X."""
    if query.relation != "below" or not query.context.words:
        return False
    headings = [o for o, likeness in zip(features.objects, features.anchors[:, 1], strict=True) if likeness == 1]
    bottom = features.objects[index].bounds.bottom
    return bool(headings) and all(not found.touchable and found.bounds.top >= bottom for found in headings)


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
    traits = [
        (wording(o.label).key, o.role.replace("row", "button"), o.touchable, o.enabled, o.layer) for o in (one, other)
    ]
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
    beside_its_label = query.anchor is not None and query.anchor.key == wording(found.label).key
    if (
        query.kind in SWITCH_KINDS
        or query.noun in ("switch", "checkbox", "radio")
        or label_is_inert
        or beside_its_label
    ):
        return found.switch_point
    return found.point


def _candidate(query: Query, features: Features, index: int, score: float) -> Candidate:
    found = features.objects[index]
    point = touch_point(query, found) or found.bounds.centre
    return Candidate(found, point, round(score, 4), features.matches[index].literal)
