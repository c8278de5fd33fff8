"""Labels that have nearly the target's letters and words, so that the networks take them for it."""

import re
from enum import IntEnum
from itertools import combinations

from rapidfuzz.distance import OSA, Prefix

from models.english.contraries import is_reversible
from models.english.labels import DERIVED, DIRECTED, PLACE_PREFIX, SCREEN_PARTS, STATE, WIDER_SCOPE
from models.english.sentences import SMALL_WORDS
from models.english.synonyms import senses
from models.english.targets import THINGS
from models.english.verbs import CHANGING_VERBS
from models.grounder.conflicts import is_action
from models.grounder.matching import WordMatch, nearest_name
from models.grounder.query import Query
from models.screen.objects import ScreenObject
from models.wording import Wording, wording

_PIECE = re.compile(r"\d+|[^\W\d_]+")
_LETTERED = re.compile(r"(\w\w+) ([a-z])(?![\w'-])")
_SAME_START = 3


class Likeness(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    """It may be the target, but only the person can say so."""
    DECEPTIVE = 2
    """It is surely something else."""


def likeness(query: Query, found: ScreenObject, matched: WordMatch) -> Likeness:
    label = wording(found.label)
    if matched.literal or not query.readings or not label.words or found.source == "identifier":
        return Likeness.NONE
    name = nearest_name(query, label)
    if _is_reversed(name, label) or _has_another_letter(name, label):
        return Likeness.DECEPTIVE
    written = [one.name for one in query.readings if one.strictness]
    if found.role == "field":
        # "The First name field" is not just any field that comes first.
        is_only_counted = bool(query.ordinal and query.cores) and not (matched.overall or matched.synonym)
        is_doubtful = is_only_counted or any(_is_another_sort(one, label) for one in written)
    else:
        is_doubtful = found.source == "text" and (
            _is_respelt(name, label, found)
            or _is_another_place(name, found.label)
            or (len(name.stems) == 1 and is_reversible(label.plain))
            or any(_acts_on_another_thing(one, label) for one in written)
        )
    is_doubtful = is_doubtful or _is_reordered(name, label) or _has_another_scope(query.whole, label)
    return Likeness.DOUBTFUL if is_doubtful else Likeness.NONE


def _is_reversed(name: Wording, label: Wording) -> bool:
    """As "EUR to USD" is of "USD to EUR"."""
    ours, theirs = _PIECE.findall(name.plain), _PIECE.findall(label.plain)
    for link in DIRECTED.intersection(ours, theirs):
        (before, after), (its_before, its_after) = (_around(link, pieces) for pieces in (ours, theirs))
        if (before - after) & (its_after - its_before) and (after - before) & (its_before - its_after):
            return True
    return False


def _around(link: str, pieces: list[str]) -> tuple[set[str], set[str]]:
    at = pieces.index(link)
    return set(pieces[:at]), set(pieces[at + 1 :])


def _has_another_letter(name: Wording, label: Wording) -> bool:
    """As "Terminal B" has for "Terminal A"."""
    ours, theirs = (dict(_LETTERED.findall(one.plain)) for one in (name, label))
    return any(theirs.get(word, letter) != letter for word, letter in ours.items())


def _is_reordered(name: Wording, label: Wording) -> bool:
    """Whether two numbers or short codes have changed places, as in "Z-A" and "MM/DD"."""
    ours, theirs = _PIECE.findall(name.plain), _PIECE.findall(label.plain)
    codes = [one for one in ours if (one.isdigit() or len(one) <= 2) and ours.count(one) == theirs.count(one) == 1]
    pairs = (pair for pair in combinations(codes, 2) if not SMALL_WORDS - {"a"} & set(pair))
    return any(one.isdigit() == other.isdigit() and theirs.index(one) > theirs.index(other) for one, other in pairs)


def _has_another_scope(name: Wording, label: Wording) -> bool:
    """As "Reply all" has for "Reply". "All apps" may well be "Apps"."""
    ours, theirs = (WIDER_SCOPE.search(one.plain) for one in (name, label))
    return bool(ours) != bool(theirs) and name.stems[:1] == label.stems[:1]


def _is_respelt(name: Wording, label: Wording, found: ScreenObject) -> bool:
    """Whether a word is there only in another spelling or form: "Schmitt" for "Schmidt", "Liked" for "Like"."""
    shown = {*label.stems, *wording(" ".join(found.details)).stems}
    ours, theirs = set(name.stems) - shown - SMALL_WORDS - THINGS, set(label.stems) - set(name.stems) - SMALL_WORDS
    if len(ours) != 1 or len(theirs) != 1:
        return False
    one, other = ours.pop(), theirs.pop()
    if (DERIVED.search(one) or senses((one,)).whole & senses((other,)).whole) and not STATE.search(other):
        return False
    return OSA.distance(one, other) == 1 or Prefix.similarity(one, other) >= _SAME_START


def _is_another_place(name: Wording, label: str) -> bool:
    """As "New York" is beside "York"."""
    return (place := PLACE_PREFIX.fullmatch(label)) is not None and wording(place[1]).key == name.key


def _is_another_sort(name: Wording, label: Wording) -> bool:
    """As "Account number" is beside "Phone number"."""
    if not len(name.stems) == len(label.stems) == 2 or name.stems[1] != label.stems[1]:
        return False
    is_listed = any(senses(name.stems[:size]).whole & senses(label.stems[:size]).whole for size in (1, 2))
    return not is_listed and SMALL_WORDS.isdisjoint((name.stems[0], label.stems[0])) and not is_action(label)


def _acts_on_another_thing(name: Wording, label: Wording) -> bool:
    """A noun after a command's object makes another object: "Delete photo album" is not "Delete photo"."""
    shorter, longer = sorted((name.stems, label.stems), key=len)
    if not 1 < len(shorter) < len(longer) or longer[: len(shorter)] != shorter or shorter[0] not in CHANGING_VERBS:
        return False
    added = longer[len(shorter)]
    return added.isalpha() and shorter[-1] not in SMALL_WORDS and added not in SMALL_WORDS | SCREEN_PARTS
