"""How the words of a step compare, letter by letter, with the words of one object."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from models.english.labels import FIELD_SORTS
from models.english.sentences import SMALL_WORDS
from models.english.synonyms import section_mask, senses
from models.english.targets import THINGS
from models.grounder.conflicts import Conflict, conflict, is_action
from models.grounder.query import Query
from models.screen.objects import ScreenObject
from models.wording import Wording, wording

MOST_DETAILS = 4
_NO_MATCH = (0.0,) * 13
SYNONYM_MEASURES, _WHOLE_SYNONYMS = slice(9, 13), slice(9, 12)
MEASURES = len(_NO_MATCH)


@dataclass(frozen=True, slots=True)
class WordMatch:
    strictness: int
    """That of the strictest reading which is the object's name, or -1."""
    conflict: Conflict
    typed: bool
    """Whether the step names only what a field holds."""
    cued: bool
    """Whether the verb, or the text to type, suggests this field."""
    leftovers: tuple[str, str]
    """Where target and label share words, those that each has alone: "bold" and "large" for two kinds of text."""
    synonym: bool
    """Whether a listed synonym of the target is among its names. Those for pictures do not count for plain text."""
    overall: float
    """The share of the target's words that the object has anywhere."""
    channels: tuple[tuple[float, ...], ...]
    """The measures for its label, details, identifier, caption and content."""

    @property
    def literal(self) -> bool:
        return self.strictness >= 1

    @property
    def worded(self) -> bool:
        """Whether it has most of the target's words, or a listed synonym of them."""
        return self.strictness >= 0 or self.overall > 0.6 or self.synonym

    @property
    def swapped(self) -> bool:
        """Whether target and label are alike but for a word that has another meaning in each."""
        ours, theirs = (wording(text).stems for text in self.leftovers)
        telling = [stem for stem in ours if stem not in SMALL_WORDS and stem not in THINGS]
        if not telling or SMALL_WORDS.issuperset(theirs) or self.synonym or self.strictness >= 0 or self.overall > 0.8:
            return False
        return not (senses(ours).part & senses(theirs).part or share(ours, theirs))


def match(query: Query, found: ScreenObject) -> WordMatch:
    label = wording(found.label)
    details = [wording(detail) for detail in found.details[:MOST_DETAILS]]
    content = wording(found.node.content if found.role == "field" and not found.node.password else "")
    others = [wording(found.identifier), wording(found.caption), content]
    own = label if found.source != "identifier" else wording("")
    first, *later = [_best(query, text.plain) if text.plain else _NO_MATCH for text in (own, *others)]
    channels = (first, _highest([_best(query, detail.plain) for detail in details if detail.plain]), *later)
    # A description is a name as much as the text is; a summary is not.
    names = {own.key, wording(found.node.description).key, others[1].key if found.role == "field" else ""}
    strictness = max((reading.strictness for reading in query.readings if reading.name.key in names), default=-1)
    rest = [stem for text in (*details, others[0]) for stem in text.stems]
    overall = max((share(core.stems, (*label.stems, *rest)) for core in query.cores), default=0.0)
    typed = strictness < 0 and any(reading.name.key == content.key for reading in query.readings)
    cued = found.role == "field" and (
        _same_sort(query.argument.plain, f"{label.plain} {found.identifier}", content.plain)
        or share(query.verb.stems, (*label.stems, *rest)) > 0
    )
    by_icon, by_name, by_part = map(any, zip(*[channel[_WHOLE_SYNONYMS] for channel in channels[:3]], strict=True))
    synonym = by_name or ((by_icon or by_part) and (found.source != "text" or query.noun != ""))
    against = _conflict(query, found, own, rest) if strictness < 1 else Conflict.NONE
    return WordMatch(strictness, against, typed, cued, leftovers(query, own), synonym, overall, channels)


def _same_sort(text: str, name: str, content: str) -> bool:
    """Whether the text to type is the sort of thing, an address or a number, that a field asks for or holds."""
    return any(sort.fullmatch(text) and (cue.search(name) or sort.fullmatch(content[:80])) for sort, cue in FIELD_SORTS)


def leftovers(query: Query, label: Wording) -> tuple[str, str]:
    for name in query.cores:
        if len(label.stems) <= 6 and set(name.stems) & set(label.stems) - SMALL_WORDS:
            return _words_not_in(name, label), _words_not_in(label, name)
    return "", ""


def _words_not_in(one: Wording, other: Wording) -> str:
    return " ".join(word for word, stem in zip(one.words, one.stems, strict=True) if stem not in other.stems)


def nearest_name(query: Query, label: Wording) -> Wording:
    """The way to take the target that has most in common with the label."""
    single = [reading.name for reading in query.readings if "or" not in reading.name.words] or [query.whole]
    return max(single, key=lambda name: share(name.stems, label.stems) + share(label.stems, name.stems))


def _conflict(query: Query, found: ScreenObject, label: Wording, rest: list[str]) -> Conflict:
    if not query.readings or not label.words:
        return Conflict.NONE
    nearest = nearest_name(query, label)
    if nearest.key != label.key and "or" not in query.whole.words and conflict(query.whole, label) is Conflict.CONTRARY:
        return Conflict.CONTRARY
    against = conflict(nearest, label)
    if against in (Conflict.NONE, Conflict.CONTRARY):
        return against
    pictured = query.noun != "" or (found.role == "icon" and is_action(nearest) and len(label.words) <= 4)
    # What an icon or a field is called is a description, and no two people describe it in just the same words.
    described = found.role == "field" or query.noun == "field" or (found.source == "description" and pictured)
    listed = any(senses(r.name.stems).whole & senses(label.stems).whole for r in query.readings if r.strictness)
    missing = set(nearest.stems) - set(label.stems)
    if described or listed or query.ordinal or (missing and missing <= set(rest)):
        return Conflict.NONE
    # The number of "the 12.00 Food expense" may stand in the row's other words.
    return Conflict.RELATED if missing & nearest.numbers and nearest.numbers <= {*label.stems, *rest} else against


def _best(query: Query, text: str) -> tuple[float, ...]:
    return _highest([_measures(reading.name.plain, reading.strictness, text) for reading in query.readings])


def _highest(rows: list[tuple[float, ...]]) -> tuple[float, ...]:
    return tuple(map(max, *rows)) if len(rows) > 1 else rows[0] if rows else _NO_MATCH


@lru_cache(maxsize=8192)
def _measures(name_text: str, strictness: int, other_text: str) -> tuple[float, ...]:
    name, other = wording(name_text), wording(other_text)
    same = name.key == other.key
    ours, theirs = senses(name.stems), senses(other.stems)
    size = len(name.stems)
    return (
        same and strictness == 2,
        same and strictness >= 1,
        same or (size > 0 and sorted(name.stems) == sorted(other.stems)),
        share(name.stems, other.stems),
        share(other.stems, name.stems),
        size > 0 and other.stems[:size] == name.stems,
        size > 0 and other.stems[-size:] == name.stems,
        max(fuzz.ratio(name.key, other.key) / 50 - 1, 0),
        len(name.key) > 3 and name.key in other.key,
        bool(ours.whole & theirs.whole & section_mask("icons")),
        bool(ours.whole & theirs.whole & section_mask("names")),
        bool(ours.whole & theirs.part),
        bool(ours.part & theirs.part),
    )


@lru_cache(maxsize=8192)
def share(stems: tuple[str, ...], others: tuple[str, ...]) -> float:
    """How much of one text's words the other has. A word that only starts the same counts for less."""
    telling = [stem for stem in stems if stem not in SMALL_WORDS] or stems
    total = 0.0
    for stem in telling:
        if stem in others:
            total += 1
        elif len(stem) > 3 and stem.isalpha():
            start = stem[: max(4, len(stem) - 3)]
            for other in others:
                if other.startswith(start) or (len(other) > 3 and stem.startswith(other)):
                    total += 0.6
                    break
    return total / len(telling) if telling else 0.0
