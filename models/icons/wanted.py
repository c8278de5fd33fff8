"""Which icons a step's words may mean."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from models.english.icons import FILLERS, FRAMES, HUES, ICON_NOUNS, POINTERS, STYLES
from models.english.numbers import ORDINAL
from models.english.targets import LOOKS, NOUN, OR, RELATION, THINGS
from models.grounder.query import Query
from models.icons.table import icons
from models.wording import wording

_LONGEST_NAME = 7
_MOST_WORDS = 24


@dataclass(frozen=True, slots=True)
class Wanted:
    """Sets of icons, by their numbers."""

    looks: frozenset[int] = frozenset()
    purposes: frozenset[int] = frozenset()
    possible: frozenset[int] = frozenset()
    """Those that fit only a part of the words, or that serve this purpose only in some apps."""
    usual: frozenset[int] = frozenset()
    """Those that the words mean first, as "menu" means three lines before it means three dots."""
    colour: str = ""
    sides: frozenset[str] = frozenset()
    """Where it lies. The "left" of "left chevron" is only where it points."""
    pictorial: bool = False
    """Whether the words surely describe a picture. "Camera" may as well be a row that is out of view."""
    anchored: bool = False
    """Whether they name a neighbour or a row too."""

    @property
    def meant(self) -> frozenset[int]:
        return self.looks | self.purposes


@dataclass(slots=True)
class _Name:
    looks: set[int] = field(default_factory=set)
    purposes: set[int] = field(default_factory=set)
    possible: set[int] = field(default_factory=set)
    usual: set[int] = field(default_factory=set)

    @property
    def meant(self) -> set[int]:
        return self.looks | self.purposes


def wanted_by(query: Query, written: str) -> Wanted:
    """`written` is the target as the text has it, where a capital letter marks a label."""
    text = ORDINAL.sub(" ", query.whole.plain) if query.ordinal else query.whole.plain
    (names, unread), anchor = _read(text), query.anchor
    if anchor and anchor.plain in text:
        if not unread and any(set(anchor.stems) - ICON_NOUNS < set(name) for name in names[:1]):
            # "Box with an arrow" and "zoom in icon" are one name each, though they read as a thing and its place.
            anchor = None
        else:
            text = RELATION.sub(" ", f" {text[: text.rindex(anchor.plain)]}")
            names, unread = _read(text)
    if not names:
        return Wanted()

    said = set(_stems(text))
    has_noun = not ICON_NOUNS.isdisjoint(said)
    if not has_noun and all(NOUN.fullmatch(name) or name in THINGS for name in map(" ".join, names)) and query.ordinal:
        # "The first photo" counts photos, and not icons of one.
        return Wanted()
    found = [_names()["".join(name)] for name in names]
    combine = set.union if OR.search(text) else set.intersection
    meant = combine(*(one.meant for one in found)) if not unread else set()
    looks = meant & set().union(*(one.looks for one in found))
    written_words = (*query.whole.stems, *query.context.stems)
    is_label = written[:1].isupper() and written[1:2].isalpha()
    return Wanted(
        frozenset(looks),
        frozenset(meant - looks),
        frozenset(set().union(*(one.meant | one.possible for one in found)) - meant),
        frozenset(meant & set().union(*(one.usual for one in found))),
        next((colour for colour in HUES if colour in said), ""),
        query.sides - {word for name in names for word in name if written_words.count(word) == 1},
        pictorial=has_noun or bool(query.sides) or (bool(looks) and not is_label),
        anchored=anchor is not None and not (query.relation == "within" and FRAMES.issuperset(anchor.stems)),
    )


def icons_called(text: str) -> frozenset[int]:
    names, unread = _read(text)
    return frozenset(_names()["".join(names[0])].meant if len(names) == 1 and not unread else ())


def _read(text: str) -> tuple[list[tuple[str, ...]], list[str]]:
    """The names of icons in the text, and the words that are neither those nor fillers."""
    plainer = " ".join(word for word in LOOKS.sub("", f"{text} ").split() if word not in HUES and word not in STYLES)
    for pointer, name in POINTERS:
        plainer = pointer.sub(name, plainer)
    readings = [_covered(_stems(form)) for form in dict.fromkeys((text, plainer))]
    return min(readings, key=lambda reading: (not reading[0], len(reading[1]), len(reading[0])))


def _covered(stems: tuple[str, ...]) -> tuple[list[tuple[str, ...]], list[str]]:
    names, unread, start = [], [], 0
    while start < len(stems):
        runs = (stems[start:end] for end in range(min(start + _LONGEST_NAME, len(stems)), start, -1))
        if name := next((run for run in runs if "".join(run) in _names()), None):
            names.append(name)
        elif stems[start] not in _fillers():
            unread.append(stems[start])
        start += len(name or "_")
    # "Menu" names an icon, but not in "gear menu".
    return [name for name in names if not _fillers().issuperset(name)] or names[:1], unread


def _stems(text: str) -> tuple[str, ...]:
    """Word by word, so that a symbol beside other words is spelt out too."""
    words = [word if len(word) == 1 else word.strip("\"'(),") for word in text.split()[:_MOST_WORDS]]
    return tuple(stem for word in words if word for stem in wording(word).stems or (word,))


@cache
def _fillers() -> frozenset[str]:
    return frozenset(stem for word in FILLERS for stem in _stems(word))


@cache
def _names() -> dict[str, _Name]:
    index: dict[str, _Name] = defaultdict(_Name)
    for icon in icons():
        for kind, names in (("looks", icon.looks), ("purposes", icon.purposes), ("possible", icon.possible_purposes)):
            for name in names:
                getattr(index["".join(_stems(name))], kind).add(icon.number)
        for name in (*icon.looks[:1], *icon.purposes[:1]):
            index["".join(_stems(name))].usual |= {other.number for other in icons() if icon.is_like(other)}
    return dict(index)
