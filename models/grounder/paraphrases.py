"""The labels that a target may stand for when it is not on the page as written. Each must be there by its very name."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from emulator.screen import Screen
from models.english.instructions import app_name
from models.english.sentences import LEADING_DETERMINER
from models.english.targets import (
    ICONS,
    INTRODUCTION,
    LEADING_PLACE,
    LOOKS,
    NOUN,
    OBJECT_NOUN,
    OWNED,
    PART_NOUN,
    PLACE,
    QUALIFIER,
    TOPIC_NOUN,
)
from models.english.verbs import CHANGING_VERBS
from models.grounder.conflicts import Conflict, conflict
from models.grounder.query import Query, query_of
from models.languages.labels import stock_meanings
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import front_package, is_launcher, title
from models.screen.windows import windows_of
from models.step import SWITCH_KINDS, Span, Step, words
from models.wording import LONGEST, fold, wording

_MOST_TRIMS = 3
_LONGEST_AFFIX = 3
_SHORTEST_MISSPELT = 8
_SHADE = "com.android.systemui"


@dataclass(frozen=True, slots=True)
class Paraphrase:
    label: str
    step: Step
    """The step, aimed at that label."""
    sure: bool
    """If not, the person must agree."""


def paraphrases(step: Step, screen: Screen, is_owner: Callable[[str], bool]) -> list[Paraphrase]:
    """Those that this screen shows. `is_owner` knows the names of the app in front. An expectation has none."""
    target = " ".join(words(step.target)[:LONGEST].split())
    if not target or step.needs_input or step.kind in ("check", "wait"):
        return []
    query, heading = query_of(step), wording(title(screen))
    place, names = "", dict[str, bool]()
    if is_launcher(screen):
        # "Maps settings" and "Maps notification" are not the app.
        names = {} if step.exact else {app_name(target): True}
    elif step.exact:
        # Only a noun after the closing quote may go.
        quoted = wording(fold(target).rpartition('"')[0]).key
        names = {name: sure for name, sure in _without_noun(target, heading.plain) if wording(name).key == quoted}
    else:
        topic = "notifications" if front_package(screen) == _SHADE else heading.plain
        names = _trimmed(target, topic, lambda name: wording(name).key == heading.key or is_owner(name))
        place, labels = _pictured(target)
        names |= dict.fromkeys(labels, True)
    keys = {wording(name).key: sure for name, sure in names.items()}
    found = []
    for thing in objects_of(screen):
        key = wording(thing.label).key
        if key == query.whole.key or not _may_serve(step, thing) or (key == heading.key and not thing.touchable):
            continue
        if (stock := [wording(one).key for one in stock_meanings(thing.label)]) and keys.keys() >= set(stock):
            key = stock[0]
        if key in keys or _is_misspelt(query, thing.label):
            sure = keys.get(key, False) and _is_as_described(query, thing, screen)
            found.append(Paraphrase(thing.label, aimed_at_label(step, query, thing, place), sure))
    return found


def likeliest(seen: Iterable[Paraphrase]) -> Paraphrase | None:
    """The longest, if it holds all the others. None where the page bears out two different readings."""
    ranked = sorted(seen, key=lambda one: (len(one.label), one.sure), reverse=True)
    keys = [wording(one.label).key for one in ranked]
    return ranked[0] if ranked and all(key in keys[0] for key in keys) else None


def _trimmed(target: str, topic: str, is_owner: Callable[[str], bool]) -> dict[str, bool]:
    """The target without what only says whose or what sort of thing it is, and whether that is sure."""
    names = {target: True, LEADING_DETERMINER.sub("", target): True}
    for _ in range(_MOST_TRIMS):
        for name, sure in list(names.items()):
            for shorter, safe in (*_without_noun(name, topic), *_without_lead(name, is_owner)):
                names[shorter] = names.get(shorter, False) or (sure and safe)
    return {name: sure for name, sure in names.items() if not is_owner(name) or not OWNED.search(target)}


def _cuts(name: str) -> Iterator[tuple[str, str]]:
    parts = name.split(" ")
    for cut in range(1, len(parts)):
        if min(cut, len(parts) - cut) <= _LONGEST_AFFIX:
            yield " ".join(parts[:cut]), " ".join(parts[cut:])


def _without_noun(name: str, topic: str) -> Iterator[tuple[str, bool]]:
    for head, tail in _cuts(name):
        noun = fold(tail)
        if TOPIC_NOUN.fullmatch(noun):
            if not _commands(head):
                yield head, noun.removesuffix("s") in topic
        elif OBJECT_NOUN.fullmatch(noun):
            if not _commands(head):
                yield head, True
        elif PART_NOUN.fullmatch(noun) or NOUN.fullmatch(noun):
            yield head, not (noun.endswith("s") and _commands(head))


def _without_lead(name: str, is_owner: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
    if (introduction := INTRODUCTION.match(name)) and not _commands(name):
        # In "Tab groups" the first word is the label's own.
        rest = name[introduction.end() :]
        yield rest, name[0].islower() or (" " in introduction[0].strip()) or not introduction[0].istitle()
    for head, tail in _cuts(name):
        if is_owner(re.sub(r"['’]s$", "", head)):
            yield tail, not _commands(tail)
        elif QUALIFIER.fullmatch(head) and not _commands(tail):
            yield tail, bool(OWNED.fullmatch(tail)) or (head.islower() and not tail[0].islower())


def _commands(name: str) -> bool:
    return not CHANGING_VERBS.isdisjoint(wording(name).words[:1])


def _pictured(target: str) -> tuple[str, tuple[str, ...]]:
    """The place that the description of an icon names, and the labels that such an icon has."""
    text = LEADING_DETERMINER.sub("", fold(target))
    place = ""
    if found := PLACE.search(text) or LEADING_PLACE.match(text):
        place, text = found[0].strip(), (text[: found.start()] or text[found.end() :]).strip()
    text = wording(LOOKS.sub("", text)).plain
    if " " not in target and target.istitle():
        # "Plus" and "Trash" may be labels.
        return "", ()
    for _ in range(_MOST_TRIMS):
        for description, labels in ICONS.items():
            if description.fullmatch(wording(text).plain):
                return place, labels
        if not (noun := NOUN.search(text)) or not (noun["icon"] or noun["button"] or noun[0] == " menu"):
            break
        text = text[: noun.start()]
    return "", ()


def _may_serve(step: Step, thing: ScreenObject) -> bool:
    if not thing.label or thing.source == "identifier":
        return False
    if step.kind == "type":
        return thing.role == "field"
    return step.kind not in SWITCH_KINDS or thing.touchable


def _is_misspelt(query: Query, label: str) -> bool:
    """One letter is wrong, missing, added or swapped with the next."""
    theirs = wording(label)
    return len(theirs.key) >= _SHORTEST_MISSPELT and any(
        OSA.distance(one.name.key, theirs.key, score_cutoff=1) == 1
        and one.name.numbers == theirs.numbers
        and min(map(len, set(one.name.words) ^ set(theirs.words)), default=0) > 2
        and conflict(one.name, theirs) is Conflict.NONE
        for one in query.readings
        if one.strictness
    )


def _is_as_described(query: Query, thing: ScreenObject, screen: Screen) -> bool:
    """A row is not "the X switch", a button not "the X field", and an icon below not the one "at the top"."""
    if query.noun in ("switch", "checkbox") and query.kind == "tap" and not thing.switch:
        return False
    if query.noun == "field" and thing.role in ("button", "icon"):
        return False
    (x, y), (middle_x, middle_y) = thing.bounds.centre, windows_of(screen).display.centre
    opposite = {"right" if x < middle_x else "left", "bottom" if y < middle_y else "top"}
    return thing.role != "icon" or opposite.isdisjoint(query.sides)


def aimed_at_label(step: Step, query: Query, thing: ScreenObject, place: str = "") -> Step:
    """It keeps what tells namesakes apart, and a row from its switch."""
    name = f"{thing.label} switch" if thing.switch and query.noun in ("switch", "checkbox") else thing.label
    return replace(step, target=Span(name), context=step.context or (Span(place) if place else None), readings=())
