"""How well each object fits what a step says of its place: a side, a neighbour or an ordinal."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models.english.synonyms import senses
from models.grounder.matching import share
from models.grounder.query import Query
from models.screen.objects import ScreenObject
from models.wording import Wording, wording

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

ANCHOR_MEASURES = 11
SURE_ANCHOR = 0.75


def side_distance(sides: frozenset[str], boxes: Floats) -> Floats:
    """From each box's centre to the named part of the screen, which is a unit square."""
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    across = x if "left" in sides else 1 - x if "right" in sides else abs(x - 0.5) * ("centre" in sides)
    down = y if "top" in sides else 1 - y if "bottom" in sides else abs(y - 0.5) * (sides == {"centre"})
    return np.hypot(across, 1.5 * down)


def rank_among(costs: Floats, peers: Flags) -> Floats:
    """1 for the peer of least cost, 1/2 for the next, and so on; 0 for the others. Equal costs rank equally."""
    better = (costs[None, :] < costs[:, None] - 1e-4) & peers[None, :]
    return np.asarray(peers / (1 + better.sum(axis=1)), np.float32)


def is_nth(ordinal: int, peers: Flags) -> Flags:
    place = np.cumsum(peers) if ordinal > 0 else -np.cumsum(peers[::-1].astype(int))[::-1]
    return np.asarray(peers & (place == ordinal))


def series(objects: Sequence[ScreenObject], ordinal: int) -> tuple[Floats, Flags]:
    """For each object, how many are built like it, as the rows of a list are, and whether it is the one counted to."""
    builds = [(o.role, o.node.class_name, o.node.resource_id, o.node.depth, o.touchable) for o in objects]
    sizes, seen, counted = Counter(builds), Counter[object](), []
    for build in builds:
        seen[build] += 1
        counted.append(ordinal in (seen[build], seen[build] - sizes[build] - 1))
    return np.array([sizes[build] for build in builds], np.float32), np.array(counted, bool)


def _likeness(anchor: Wording, text: str) -> float:
    other = wording(text)
    if anchor.key == other.key:
        return 1.0
    if anchor.numbers - other.numbers and other.numbers:
        return 0.0
    alike = 0.65 * bool(senses(anchor.stems).whole & senses(other.stems).whole)
    return max(alike, 0.7 * share(anchor.stems, other.stems) ** 2 + 0.2 * share(other.stems, anchor.stems))


def anchor_measures(query: Query, objects: Sequence[ScreenObject], boxes: Floats, peers: Flags) -> Floats:
    """Columns: how surely the anchor is on the screen, is this object, and is in its words; then how it lies to it."""
    measures = np.zeros((len(objects), ANCHOR_MEASURES), np.float32)
    anchor = query.anchor
    if anchor is None:
        return measures
    named = np.array([max(_likeness(anchor, text) for text in (o.label, *o.details[:3])) for o in objects])
    measures[:, 0] = named.max()
    measures[:, 1] = named
    measures[:, 2] = [
        share(anchor.stems, wording(" ".join((o.label, *o.details, o.identifier))).stems) for o in objects
    ]
    if named.max() < 0.3:
        return measures
    for index in np.flatnonzero(named >= named.max() - 0.05)[:4]:
        measures[:, 3:] = np.maximum(measures[:, 3:], _lie(query, objects, boxes, peers, int(index)))
    return measures


def _lie(query: Query, objects: Sequence[ScreenObject], boxes: Floats, peers: Flags, index: int) -> Floats:
    left, top, right, bottom = boxes.T
    x, y = (left + right) / 2, (top + bottom) / 2
    across = np.maximum(np.maximum(left - right[index], left[index] - right), 0)
    down = np.maximum(np.maximum(top - bottom[index], top[index] - bottom), 0)
    level = np.minimum(bottom, bottom[index]) - np.maximum(top, top[index]) > 0.004
    holds = {
        "left": level & (x < x[index]),
        "right": level & (x > x[index]),
        "beside": level,
        "above": ~level & (y < y[index]),
        "below": ~level & (y > y[index]),
    }.get(query.relation, level | (y > y[index]))
    others = np.arange(len(objects)) != index
    holds = holds & others
    distance = across + 2 * down + 0.1 * abs(x - x[index]) + 0.2 * abs(y - y[index])
    # The size of the smallest subtree that holds both: a row, a card, a page.
    anchor, numbers = objects[index].node, np.array([o.node.number for o in objects])
    kinship, holder = np.full(len(objects), 1e4, np.float32), anchor
    while True:
        inside = (holder.number <= numbers) & (numbers < holder.end)
        kinship[inside] = np.minimum(kinship[inside], inside.sum())
        if holder.parent is None:
            break
        holder = holder.parent
    headings = np.array([o.role == "text" and o.node.resource_id == anchor.resource_id for o in objects])
    sections = np.cumsum(headings)
    columns = (
        holds,
        level & others,
        np.exp(-8 * distance) * others,
        rank_among(distance, holds),
        rank_among(distance, holds & peers),
        rank_among(kinship, others & peers),
        others * 2 / np.maximum(kinship, 2),
        holds & (sections == sections[index]),
    )
    return np.stack(columns, axis=1).astype(np.float32)
