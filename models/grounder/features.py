"""A step and a screen's objects as the arrays that the grounding network reads, in training and in serving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from emulator.geometry import Box
from models.english.synonyms import senses
from models.english.targets import ON_BAR, ON_KEYBOARD, SIDES, Noun, Relation
from models.grounder.conflicts import Conflict
from models.grounder.matching import WordMatch, leftovers, match, share
from models.grounder.placement import Flags, Floats, anchor_measures, is_nth, rank_among, series, side_distance
from models.grounder.query import Query
from models.screen.grouping import Role
from models.screen.objects import ScreenObject
from models.step import SWITCH_KINDS
from models.wording import wording

Vectors = Callable[[Sequence[str]], Floats]

MOST_OBJECTS = 64
GRID = 24
ROLES: tuple[Role, ...] = get_args(Role)
_NOUN_ROLES: dict[Noun, tuple[Role, ...]] = {
    "": ROLES,
    "icon": ("icon", "image", "button", "tab"),
    "button": ("button", "icon"),
    "field": ("field",),
    "switch": ("switch", "checkbox"),
    "checkbox": ("checkbox", "switch"),
    "radio": ("radio",),
    "tab": ("tab",),
    "row": ("row", "button", "radio", "checkbox", "switch", "text", "tab"),
    "image": ("image", "icon"),
    "text": ("text", "button", "row"),
    "slider": ("slider",),
}
_KIND_GROUPS = (("open",), ("hold",), ("type",), SWITCH_KINDS, ("find", "check", "wait", "swipe"))
_SOURCES = ("text", "description", "caption", "identifier", "none")


@dataclass(frozen=True, slots=True)
class Features:
    objects: tuple[ScreenObject, ...]
    matches: tuple[WordMatch, ...]
    suited: Flags
    """Whether each object is of the sort that the step's kind and type noun ask for."""
    anchors: Floats
    placed: bool
    """Whether the boxes tell of place. Some dumps only stack everything up."""
    measures: Floats
    """(objects, measures)."""
    cells: NDArray[np.int64]
    """(objects, 7): the role, the four edges, and the places in pre-order and post-order."""
    labels: tuple[str, ...]
    target: str
    step: Floats
    """What is known of the step and the screen as a whole."""

    def inputs(self, vectors: Vectors) -> dict[str, NDArray[Any]]:
        """The network's arguments, as a batch of one."""
        names = vectors([self.target, *self.labels])
        arrays = {"step": self.step, "target": names[0], "measures": self.measures, "cells": self.cells}
        arrays |= {"names": names[1:], "mask": np.ones(len(self.labels), np.float32)}
        return {name: array[None] for name, array in arrays.items()}


def contenders(query: Query, objects: Sequence[ScreenObject]) -> list[ScreenObject]:
    """The objects that the step might mean, few enough for the network."""
    said = f"{query.context.plain} {query.whole.plain}"
    keys = {reading.name.key for reading in query.readings}
    on_keyboard = [found for found in objects if found.place == "keyboard"] if ON_KEYBOARD.search(said) else []
    places = ("app", "bar") if ON_BAR.search(said) else ("app",)
    kept = on_keyboard or [found for found in objects if found.place in places]
    # What is hidden counts only if it is named, and nothing in plain view has the same name.
    in_view = {wording(found.label).key for found in kept if found.point and found.touchable}
    hidden = keys - in_view
    kept = [o for o in kept if o.obstacle not in ("covered", "offscreen") or wording(o.label).key in hidden]
    if len(kept) <= MOST_OBJECTS:
        return kept
    wanted = [*(core.plain for core in query.cores), *([query.anchor.plain] if query.anchor else [])]
    meant = 0
    for reading in query.readings:
        meant |= senses(reading.name.stems).whole

    def promise(found: ScreenObject) -> float:
        label = wording(found.label)
        likeness = max((fuzz.token_set_ratio(text, label.plain) for text in wanted), default=0) / 100
        prior = 0.2 * found.touchable + 0.1 * bool(label.plain) + 0.5 * (found.role == "field")
        return 2 * (label.key in keys) + (likeness > 0.6) * likeness + bool(meant & senses(label.stems).part) + prior

    order = range(len(kept) - 1, -1, -1) if query.ordinal < 0 or "bottom" in query.sides else range(len(kept))
    best = sorted(order, key=lambda index: -promise(kept[index]))[:MOST_OBJECTS]
    return [kept[index] for index in sorted(best)]


def features_of(query: Query, objects: Sequence[ScreenObject], display: Box, vectors: Vectors) -> Features:
    """`objects` are contenders, and there is at least one."""
    matches = tuple(match(query, found) for found in objects)
    words = np.array([[value for channel in m.channels for value in channel] for m in matches], np.float32)
    labels = tuple(wording(found.label).plain for found in objects)
    meanings = _meanings(query, objects, vectors)
    suited = np.array([_suits(query, found) for found in objects])
    boxes, placed = boxes_of(objects, display)

    strictness = np.array([m.strictness for m in matches])
    overall = np.array([m.overall for m in matches], np.float32)
    synonym = words[:, 9:11].max(axis=1) > 0
    touchable = np.array([found.touchable for found in objects])
    named = strictness >= 0 if strictness.max() >= 0 else (overall > 0.99) | synonym
    peers = named if named.any() else suited
    anchors = anchor_measures(query, objects, boxes, peers)
    relative = np.stack([overall, meanings[:, :2].max(axis=1), strictness / 3], axis=1)
    columns = [
        words,
        meanings,
        relative,
        relative - relative.max(axis=0),
        np.stack([suited, named, named / max(named.sum(), 1), suited / max(suited.sum(), 1)], axis=1),
        np.array([_traits(query, found, m) for found, m in zip(objects, matches, strict=True)]),
        anchors,
        _places(query, objects, boxes, placed, peers, suited & touchable, anchors[:, 3] > 0),
    ]
    step = [
        *(query.kind in kinds for kinds in _KIND_GROUPS),
        *(query.noun == noun for noun in get_args(Noun)),
        *(query.relation == relation for relation in get_args(Relation)),
        *(side in query.sides for side in SIDES),
        query.ordinal != 0,
        query.ordinal == 1,
        not query.cores,
        len(query.cores) > 1,
        min(len(query.cores[0].words), 6) / 3 if query.cores else 0,
        any(senses(reading.name.stems).whole for reading in query.readings),
        bool(query.verb.words),
        placed,
        all(found.node.depth <= 1 for found in objects),
        np.log1p(len(objects)) / 3,
        (touchable & (strictness >= 1)).any(),
        *relative.max(axis=0),
    ]
    return Features(
        tuple(objects),
        matches,
        suited,
        anchors,
        placed,
        np.concatenate(columns, axis=1, dtype=np.float32),
        cells_of(objects, boxes, placed),
        labels,
        query.cores[0].plain if query.cores else "",
        np.array(step, np.float32),
    )


def _suits(query: Query, found: ScreenObject) -> bool:
    if query.kind == "type":
        return found.role == "field"
    if query.kind in SWITCH_KINDS:
        return found.switch is not None
    return found.role in _NOUN_ROLES[query.noun]


def _texts(query: Query, objects: Sequence[ScreenObject]) -> list[str]:
    """Every name that needs a vector: six for each object, five for the step, and then its cores."""
    texts = []
    for found in objects:
        unshared = leftovers(query, wording(found.label))
        texts += [
            wording(text).plain for text in (found.label, "".join(found.details[:1]), found.identifier, found.caption)
        ]
        texts += unshared if all(unshared) else ("", "")
    with_verb = f"{query.verb.plain} {query.whole.plain}" if query.verb.words else ""
    argument = query.argument.plain if query.kind == "type" and not query.cores else ""
    texts += [query.whole.plain, with_verb, query.verb.plain, query.anchor.plain if query.anchor else "", argument]
    return texts + [core.plain for core in query.cores]


def _meanings(query: Query, objects: Sequence[ScreenObject], vectors: Vectors) -> Floats:
    """Cosines between the step's names and each object's."""
    found = vectors(_texts(query, objects))
    shown, asked = found[: 6 * len(objects)].reshape(len(objects), 6, -1), found[6 * len(objects) :]
    cosines = shown[:, :4] @ asked.T
    core = cosines[..., 5:].max(axis=2, initial=0)
    others = np.maximum(core, cosines[..., 0])[:, 1:]
    # A name no nearer to a label than that label's neighbours are is likely just another of their kind.
    among = shown[:, 0] @ shown[:, 0].T
    neighbours = np.where(among < 0.99, among, 0).max(axis=1)
    unshared = (shown[:, 4] * shown[:, 5]).sum(axis=1)
    return np.column_stack([core[:, 0], cosines[:, 0, :5], others, unshared, neighbours])


def _traits(query: Query, found: ScreenObject, matched: WordMatch) -> list[float]:
    node, label = found.node, wording(found.label)
    ours, theirs = map(wording, matched.leftovers)
    return [
        *(found.source == source for source in _SOURCES),
        found.touchable,
        found.touchable and not node.clickable,
        node.focused,
        node.selected,
        node.password,
        node.long_clickable,
        found.layer > 0,
        bool(found.details),
        bool(found.caption),
        found.role == "field" and bool(node.content),
        min(len(label.words), 12) / 6,
        matched.conflict in (Conflict.RELATED, Conflict.NARROWED),
        matched.conflict is Conflict.CONTRARY,
        matched.typed,
        share(query.verb.stems, label.stems),
        bool(senses(query.verb.stems).verbs & senses(label.stems).verbs),
        bool(senses(query.verb.stems).verbs & senses(wording(found.identifier).stems).verbs),
        bool(ours.words),
        bool(theirs.words),
        bool(senses(ours.stems).part & senses(theirs.stems).part),
        share(query.whole.stems, wording(" ".join((found.label, *found.details))).stems),
        found.listed,
        share(query.context.stems, label.stems),
        share(label.stems, query.whole.stems),
        matched.cued,
    ]


def boxes_of(objects: Sequence[ScreenObject], display: Box) -> tuple[Floats, bool]:
    """Boxes as fractions of the display, and whether they tell of place."""
    pixels = np.array([found.bounds for found in objects], np.float32)
    size = np.array([max(display.right, 1), max(display.bottom, 1)] * 2, np.float32)
    stacked = len(objects) > 1 and bool((pixels[:, [0, 2]] == pixels[0, [0, 2]]).all())
    return np.clip(pixels / size, 0, 1), not stacked


def _places(
    query: Query, objects: Sequence[ScreenObject], boxes: Floats, placed: bool, peers: Flags, suited: Flags, near: Flags
) -> Floats:
    left, top, right, bottom = boxes.T
    shape = np.stack([(left + right) / 2, (top + bottom) / 2, right - left, np.sqrt(abs(bottom - top))], axis=1)
    sides = np.zeros((len(objects), 5), np.float32)
    if query.sides:
        distance = side_distance(query.sides, boxes)
        ranks = [rank_among(distance, among) for among in (peers, suited, np.ones_like(peers))]
        sides = np.stack([np.minimum(distance, 1) * placed, np.exp(-6 * distance) * placed, *ranks], axis=1)
    sizes, counted = series(objects, query.ordinal)
    ordinals = np.zeros((len(objects), 8), np.float32)
    if query.ordinal:
        near = near if near.any() else np.ones_like(near)
        listed = (sizes > 1) & (right - left > 0.3) & suited
        in_list = np.array([found.listed and found.touchable for found in objects])
        filled = np.where(suited & near & (sizes > 1), sizes * (right - left) * (bottom - top), 0)
        main = filled > 0.6 * filled.max()
        groups = (peers, suited, peers & near, suited & near, listed & near, in_list & suited & near, main)
        ordinals = np.stack([counted, *(is_nth(query.ordinal, among) for among in groups)], axis=1)
    return np.column_stack([shape * placed, np.log(sizes) / 2, sides, ordinals])


def cells_of(objects: Sequence[ScreenObject], boxes: Floats, placed: bool) -> NDArray[np.int64]:
    edges = (1 + boxes * (GRID - 1.01)).astype(np.int64) * placed
    before = np.array([found.node.number for found in objects])
    after = np.array([found.node.end - found.node.depth for found in objects])
    orders = [order.argsort(kind="stable").argsort() * GRID // len(objects) for order in (before, after)]
    return np.column_stack([[ROLES.index(found.role) for found in objects], edges, *orders]).astype(np.int64)
