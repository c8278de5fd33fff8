"""The names under which a step's setting is sought, and how like those a label is."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from agent.meaning.readings import rivals_of
from models.english.expectations import names_of
from models.english.settings_search import AFTER_A_FULL_NAME, JOINING_WORD, NEEDLESS_WORDS, PAGES, UNDOES
from models.english.synonyms import groups
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.conflicts import Conflict, conflict
from models.grounder.translation import Translation
from models.step import Step, words
from models.wording import fold, wording

MOST_QUERIES = 4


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
        """A shorter reading is no name of its own: all of Settings has a "Wi-Fi" for any "Wi-Fi calling"."""
        target = words(step.target)
        longer = [
            name for rival in rivals_of(step) if rival.kind == step.kind and target in (name := words(rival.target))
        ]
        own = _distinct([*sorted(longer, key=len, reverse=True), *_plain_names(target, exact=step.exact)])
        synonyms = next(filter(None, (_groups().get(wording(name).key) for name in own)), [])
        others = [name for group in synonyms for name in group if name == group[0] or len(wording(name).words) > 1]
        others = _distinct([*own, *others])[len(own) :]
        loose = _distinct([*own, *others, *(name for group in synonyms for name in group)])[len(own) + len(others) :]
        return Names(tuple(own), tuple(others), tuple(loose))

    @property
    def queries(self) -> list[str]:
        """The shortest of its own names finds the longer ones too."""
        shortest = min(self.own, key=len)
        plainer = [JOINING_WORD.sub(" ", name) for name in (shortest, *self.others[:2], _without_verb(shortest))]
        return list(dict.fromkeys([shortest, *plainer, *self.others[2:]]))[:MOST_QUERIES]

    @property
    def is_one_word(self) -> bool:
        return len(_without_verb(self.own[0]).split()) == 1

    def is_contrary(self, label: str) -> bool:
        """To turn off "Remove animations" is to turn animations on."""
        name = self.own[0]
        is_undone = bool(UNDOES.match(fold(name))) != bool(UNDOES.match(fold(label)))
        return is_undone or conflict(wording(name), wording(label)) is Conflict.CONTRARY

    def likeness(self, label: str, translation: Translation) -> Likeness:
        key = wording(label).key
        if any(translation.is_name(name, label) for name in self.own):
            return Likeness.SAME
        if any(translation.is_main_switch(*pair) for name in self.own for pair in ((name, label), (label, name))):
            return Likeness.MAIN_SWITCH
        if any(translation.is_name(name, label) or translation.is_main_switch(name, label) for name in self.others):
            return Likeness.OTHER_NAME
        is_part = any(
            (_holds(name, label) or _holds(label, name)) and conflict(wording(name), wording(label)) < Conflict.CONTRARY
            for name in (*self.own, *self.others)
        )
        return Likeness.PARTLY if is_part or key in (wording(name).key for name in self.loose) else Likeness.NONE


def is_page(name: str, pages: tuple[str, ...] = PAGES) -> bool:
    """Whether Settings is known to have had a page of that name."""
    return any(wording(one).key in _all_names(pages) for one in _plain_names(name, exact=False))


def is_the_phones(name: str) -> bool:
    """Whether Android is known to have a setting of that name for the whole phone."""
    plain = _without_verb(name)
    return is_page(plain) or wording(plain).key in _groups()


@cache
def _all_names(pages: tuple[str, ...]) -> set[str]:
    keys = {wording(page).key for page in pages}
    renamed = (group for key in keys for group in _groups().get(key, []) if wording(group[0]).key == key)
    return keys | {wording(name).key for group in renamed for name in group}


@cache
def _groups() -> dict[str, list[tuple[str, ...]]]:
    found: dict[str, list[tuple[str, ...]]] = {}
    for group in groups():
        for name in group.names if group.section == "names" else ():
            found.setdefault(wording(name).key, []).append(group.names)
    return found


def _plain_names(target: str, *, exact: bool) -> list[str]:
    """ "The Wi-Fi switch" is "Wi-Fi", and "Battery Saver mode" is "Battery Saver". "Wi-Fi notification" is neither."""

    def is_same(name: str) -> bool:
        dropped = set(wording(target).words) - set(wording(name).words)
        return dropped <= NEEDLESS_WORDS | (AFTER_A_FULL_NAME if " " in name else set())

    return list(filter(is_same, names_of(target, exact=exact)))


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
