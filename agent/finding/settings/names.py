"""The names under which a step's setting is sought, and how like those a label is."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from agent.meaning.readings import rivals_of
from models.english.expectations import names_of
from models.english.settings_search import JOINING_WORD, PAGES
from models.english.synonyms import groups
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.conflicts import Conflict, conflict
from models.grounder.translation import Translation
from models.step import Step, words
from models.wording import wording

_MOST_QUERIES = 5


class Likeness(IntEnum):
    NONE = 0
    PARTLY = 1
    """One holds all the words of the other, or it is a loose synonym."""
    OTHER_NAME = 2
    MAIN_SWITCH = 3
    """As "Use Wi-Fi" is of "Wi-Fi"."""
    SAME = 4


@dataclass(frozen=True, slots=True)
class Names:
    own: tuple[str, ...]
    """The text's, the fullest first."""
    others: tuple[str, ...]
    """What Android calls the same thing elsewhere."""
    loose: tuple[str, ...]
    """Synonyms of one word, such as "Modes" or "Sleep", which may well be something else."""

    @staticmethod
    def of(step: Step) -> "Names":
        targets = [words(rival.target) for rival in rivals_of(step) if rival.kind == step.kind]
        own = _distinct([name for target in targets for name in names_of(target, exact=step.exact)])
        synonyms = [group for name in own for group in _groups().get(wording(name).key, [])]
        others = [name for group in synonyms for name in group if name == group[0] or len(wording(name).words) > 1]
        others = _distinct([*own, *others])[len(own) :]
        loose = _distinct([*own, *others, *(name for group in synonyms for name in group)])[len(own) + len(others) :]
        return Names(tuple(own), tuple(others), tuple(loose))

    @property
    def queries(self) -> list[str]:
        """A name that holds a shorter one needs no query of its own."""
        own = [name for name in self.own if not any(_holds(name, other) for other in self.own if other != name)]
        typed = [_without_verb(name) for name in own if _without_verb(name) != name]
        plain = [JOINING_WORD.sub(" ", name) for name in (*own, *self.others, *typed)]
        return list(dict.fromkeys([*own[:1], *plain]))[:_MOST_QUERIES]

    @property
    def is_common(self) -> bool:
        """Whether an app, a network or a mode may have a setting of its own by this name."""
        return bool(self.others or self.loose) or self.length <= 2

    @property
    def length(self) -> int:
        return min(len(name.split()) for name in self.own)

    def likeness(self, label: str, translation: Translation) -> Likeness:
        key = wording(label).key
        if any(translation.is_name(name, label) for name in self.own):
            return Likeness.SAME
        if any(translation.is_main_switch(name, label) for name in self.own):
            return Likeness.MAIN_SWITCH
        if any(translation.is_name(name, label) or translation.is_main_switch(name, label) for name in self.others):
            return Likeness.OTHER_NAME
        is_part = any(
            (_holds(name, label) or _holds(label, name)) and conflict(wording(name), wording(label)) < Conflict.CONTRARY
            for name in (*self.own, *self.others)
        )
        return Likeness.PARTLY if is_part or key in (wording(name).key for name in self.loose) else Likeness.NONE


def is_page(name: str) -> bool:
    """Whether Settings is known to have had a page of that name."""
    return any(wording(one).key in _pages() for one in names_of(name, exact=False))


@cache
def _pages() -> set[str]:
    known = [Names.of(Step("tap").aimed_at(page)) for page in PAGES]
    return {wording(name).key for names in known for name in (*names.own, *names.others)}


@cache
def _groups() -> dict[str, list[tuple[str, ...]]]:
    found: dict[str, list[tuple[str, ...]]] = {}
    for group in groups():
        for name in group.names if group.section == "names" else ():
            found.setdefault(wording(name).key, []).append(group.names)
    return found


def _distinct(names: list[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for name in filter(None, names):
        firsts.setdefault(wording(name).key, name)
    return list(firsts.values())


def _holds(longer: str, shorter: str) -> bool:
    return set(wording(shorter).stems) <= set(wording(longer).stems)


def _without_verb(name: str) -> str:
    verb, _, rest = name.partition(" ")
    return rest if rest and verb.casefold() in MAIN_SWITCH_VERBS else name
