"""Grounds a step by the pictures on controls that have no words, where the hierarchy alone leaves it unsure."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from emulator.screen import Screen
from models.grounder.grounding import Candidate, Grounding, Status
from models.grounder.query import Query, query_of
from models.icons.placing import at_sides, neighbours, related
from models.icons.recognition import Recognizer
from models.icons.sights import MOST_SIGHTS, SURE, Glimpse, Sight, is_wordless, pictured_objects
from models.icons.table import icons
from models.icons.wanted import Wanted, wanted_by
from models.runtime.sessions import Provider
from models.screen.objects import ScreenObject
from models.screen.windows import windows_of
from models.step import Step, words
from models.wording import wording

_PLAUSIBLE = 0.25
"""The chance from which a picture is offered, and keeps another from being touched unasked."""
_SURELY_DESCRIBED = 0.95
"""The score from which an icon's own description spares the screenshot, as "More options" does for "three dots"."""
_MOST_CANDIDATES = 8
_TOUCHING_KINDS = ("tap", "hold")
_OTHER_KINDS = ("open", "find", "wait", "check")
"""These look for an icon only if the words surely describe one: "Open Camera" is no tap on a camera."""


class Pictures:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._network = Recognizer(folder, provider)

    def ground(self, step: Step, grounding: Grounding, glimpse: Glimpse) -> Grounding:
        """The hierarchy's answer, corrected by the pixels and with its wordless candidates named."""
        if grounding.status == "found" and grounding.candidates[0].named:
            return grounding
        wanted = _left_to_pictures(_wanted(step), grounding)
        offered = {"found": grounding.candidates[:1], "ambiguous": grounding.candidates}.get(grounding.status, ())
        nameless = any(is_wordless(one.object) for one in offered if one.score >= offered[0].score / 5)
        if not (wanted.meant or wanted.possible or nameless):
            return grounding
        sights = glimpse.sights(self._network)
        return _named(_corrected(query_of(step), wanted, glimpse.screen, grounding, sights), sights)

    def named(self, things: Sequence[ScreenObject], glimpse: Glimpse) -> list[ScreenObject]:
        """The same objects, with each wordless one that surely shows an icon under that icon's name."""
        sights = glimpse.sights(self._network) if any(map(is_wordless, things)) else []
        return [_under_its_name(thing, sights) for thing in things]


def is_pictorial(step: Step) -> bool:
    """Whether the target surely describes an icon. "Notifications" may be a bell, or as well a row."""
    return _wanted(step).pictorial


def _wanted(step: Step) -> Wanted:
    if not step.target or step.kind not in (*_TOUCHING_KINDS, *_OTHER_KINDS):
        return Wanted()
    wanted = wanted_by(query_of(step), words(step.target))
    if wanted.pictorial:
        return wanted
    return replace(wanted, possible=frozenset()) if step.kind in _TOUCHING_KINDS else Wanted()


def _left_to_pictures(wanted: Wanted, grounding: Grounding) -> Wanted:
    """What is still worth looking for, where the hierarchy has put an object with words first."""
    if not grounding.candidates or is_wordless((best := grounding.candidates[0]).object):
        return wanted
    if grounding.blocked:
        return Wanted()
    if grounding.status == "found":
        # "The calendar icon" is a picture before it is the row "Date".
        is_settled = best.object.role == "icon" and best.score >= _SURELY_DESCRIBED
        return wanted if wanted.pictorial and wanted.looks and not is_settled else Wanted()
    if wanted.pictorial:
        return Wanted() if best.named and best.object.role == "icon" else wanted
    if not best.object.touchable or not (best.named or best.score >= 0.5):
        return wanted
    if best.named:
        return Wanted()
    return replace(wanted, looks=frozenset(), purposes=frozenset(), possible=wanted.meant)


def _corrected(query: Query, wanted: Wanted, screen: Screen, grounding: Grounding, sights: list[Sight]) -> Grounding:
    alike = _alike(sights, wanted.meant, wanted.looks)
    placed, as_said = _placed(query, wanted, screen, alike, sights)
    if grounding.status == "found":
        if not (as_said and any(sight.chance(wanted.meant) >= SURE and sight.object.touchable for sight in placed)):
            return _checked(wanted, grounding, placed, sights)
        if not is_wordless(guess := grounding.candidates[0].object):
            if any(_same_control(guess, sight.object) for sight in alike):
                return grounding
            if set(wording(guess.label).stems) & set(query.whole.stems):
                # "The play button" may as well be "Play all".
                return _contested(grounding, _candidates(placed, wanted.meant))
    elif not alike:
        return _offered(query, wanted, screen, grounding, sights)
    elif not placed:
        return grounding

    best, seeing = placed[0], query.kind in ("find", "wait")
    sure = as_said and best.chance(wanted.meant) >= SURE and (len(placed) == 1 or seeing)
    sure = sure and (best.object.touchable or query.kind in ("find", "wait", "check"))
    sure = sure and sum(thing.touchable for thing in pictured_objects(screen)) <= MOST_SIGHTS
    if not (sure or wanted.pictorial or best.object.touchable):
        return grounding
    status: Status = "ambiguous" if not sure else "found" if best.object.enabled else "absent"
    return Grounding(status, _before(_candidates(placed, wanted.meant), grounding), blocked=status == "absent")


def _contested(grounding: Grounding, rivals: list[Candidate]) -> Grounding:
    """The hierarchy's choice and the pictures', with half of the belief for each."""
    both = (*rivals, grounding.candidates[0])
    return Grounding("ambiguous", _before([replace(one, score=one.score / 2) for one in both], grounding))


def _checked(wanted: Wanted, grounding: Grounding, rivals: list[Sight], sights: list[Sight]) -> Grounding:
    """A guess from an id or a place becomes a question if its picture does not fit, and there is cause for doubt."""
    guess = grounding.candidates[0].object
    sight = next((sight for sight in sights if sight.object.node is guess.node and is_wordless(guess)), None)
    if not sight or not wanted.looks or sight.chance(wanted.meant | wanted.possible) >= _PLAUSIBLE:
        return grounding
    if rivals:
        return _contested(grounding, _candidates(rivals, wanted.meant))
    # A plain shape says little: a faint avatar looks like a circle.
    is_another = sight.icon is not None and any(sight.icon.purposes)
    is_baseless = not (guess.label or wanted.sides or wanted.anchored)
    return replace(grounding, status="ambiguous") if is_another or is_baseless else grounding


def _offered(query: Query, wanted: Wanted, screen: Screen, grounding: Grounding, sights: list[Sight]) -> Grounding:
    """Icons that may be meant, as a plus for "the new task button"."""
    alike = [sight for sight in _alike(sights, wanted.possible, frozenset()) if sight.chance(wanted.possible) >= SURE]
    placed = [sight for sight in _placed(query, wanted, screen, alike, sights)[0] if sight.object.touchable]
    if not placed:
        return grounding
    doubts = [replace(one, score=one.score / 2) for one in _candidates(placed, wanted.possible)]
    if grounding.status == "ambiguous":
        known = [one for one in grounding.candidates if all(one.object.node is not o.object.node for o in doubts)]
        return Grounding("ambiguous", tuple(sorted([*doubts, *known], key=lambda one: -one.score)))
    return Grounding("ambiguous", _before(doubts, grounding))


def _alike(sights: list[Sight], numbers: frozenset[int], looks: frozenset[int]) -> list[Sight]:
    """Those that may show one of the icons, each control once. An app's own description settles a purpose."""
    found = [sight for sight in sights if sight.chance(numbers if is_wordless(sight.object) else looks) >= _PLAUSIBLE]
    found.sort(key=lambda sight: (not sight.object.touchable, sight.object.bounds.area))
    kept: list[Sight] = []
    for sight in found:
        if not any(_same_control(sight.object, other.object) for other in kept):
            kept.append(sight)
    front = min((sight.object.layer for sight in kept), default=0)
    kept = [sight for sight in kept if sight.object.layer == front]
    return sorted(kept, key=lambda sight: (sight.object.bounds.top, sight.object.bounds.left))


def _placed(
    query: Query, wanted: Wanted, screen: Screen, alike: list[Sight], sights: list[Sight]
) -> tuple[list[Sight], bool]:
    """Those that fit the step best, the likeliest first, and whether they fit all that it says."""
    as_said = True
    if wanted.anchored and query.anchor:
        anchors = neighbours(query.anchor, screen, sights)
        if beside := related(alike, query.relation, anchors, screen):
            alike = beside
        else:
            # The icon of another row is not worth offering: the right row may be further down.
            alike, as_said = [sight for sight in alike if not (anchors or sight.object.listed)], False
    if wanted.sides:
        fitting = at_sides(alike, wanted.sides, windows_of(screen).display)
        alike, as_said = fitting or alike, as_said and bool(fitting)
    if wanted.colour:
        fitting = [sight for sight in alike if sight.has_colour(wanted.colour)]
        alike, as_said = fitting or alike, as_said and bool(fitting)
    alike = [sight for sight in alike if sight.object.touchable] or alike
    if any(sight.chance(wanted.usual) >= SURE for sight in alike):
        alike = [sight for sight in alike if sight.chance(wanted.usual) >= _PLAUSIBLE]
    if query.ordinal:
        counted = alike[: query.ordinal] if query.ordinal > 0 else alike[query.ordinal :][::-1]
        as_said = as_said and all(sight.chance(wanted.meant) >= SURE for sight in counted)
        return counted[abs(query.ordinal) - 1 :], as_said
    return sorted(alike, key=lambda sight: -round(sight.chance(wanted.meant), 1)), as_said


def _candidates(sights: list[Sight], numbers: frozenset[int]) -> list[Candidate]:
    candidates = []
    for sight in sights[:_MOST_CANDIDATES]:
        chance, likeliest = sight.chance(numbers), max(numbers, key=lambda number: sight.chances[number])
        thing = sight.named(icons()[likeliest] if chance >= SURE else None)
        candidates.append(Candidate(thing, thing.point or thing.bounds.centre, round(chance / len(sights), 4), False))
    return candidates


def _before(chosen: Sequence[Candidate], grounding: Grounding) -> tuple[Candidate, ...]:
    """The chosen, and then the hierarchy's other candidates, with too little left to be offered beside them."""
    rest = [one for one in grounding.candidates if not any(_same_control(one.object, o.object) for o in chosen)]
    share = min(one.score for one in chosen) / 10
    return (*chosen, *(replace(one, score=round(one.score * share, 4)) for one in rest))[: max(len(chosen), 5)]


def _same_control(one: ScreenObject, other: ScreenObject) -> bool:
    """As a button and the picture on it, which a dump may list apart."""
    return one.bounds.holds(other.bounds.centre) and other.bounds.holds(one.bounds.centre)


def _named(grounding: Grounding, sights: list[Sight]) -> Grounding:
    candidates = (replace(one, object=_under_its_name(one.object, sights)) for one in grounding.candidates)
    return replace(grounding, candidates=tuple(candidates))


def _under_its_name(thing: ScreenObject, sights: list[Sight]) -> ScreenObject:
    return next((sight.named() for sight in sights if sight.object.node is thing.node and is_wordless(thing)), thing)
