"""Ways in which a label that looks like the target is surely, or most likely, something else."""

from enum import IntEnum
from functools import lru_cache

from models.english.labels import EXCLUSIVE_SETS, FILLERS, NEGATING_PREFIXES, NEGATIONS, OPPOSITES, PART_BREAK, SCOPES
from models.english.synonyms import senses
from models.english.verbs import LABEL_VERBS
from models.wording import Wording, wording

_OPPOSITES_OF = {word: [far for near, far in OPPOSITES if word in near] for side, _ in OPPOSITES for word in side}


class Conflict(IntEnum):
    NONE = 0
    RELATED = 1
    """One name adds a telling word to the other. That may make a fuller name, or another thing: the networks say."""
    NARROWED = 2
    """What is added surely makes another thing: a scope ("Reply all"), a number, or other words in brackets."""
    CONTRARY = 3
    """A negation, an opposite or another number."""


def is_action(name: Wording) -> bool:
    return bool(name.stems) and name.stems[0] in LABEL_VERBS


def conflict(name: Wording, label: Wording) -> Conflict:
    """How the label goes against a name that it might be taken for."""
    if name.key == label.key or not name.words or not label.words:
        return Conflict.NONE
    return _conflict(name.plain, label.plain)


@lru_cache(maxsize=8192)
def _conflict(name_text: str, label_text: str) -> Conflict:
    name, label = wording(name_text), wording(label_text)
    ours, theirs = set(name.stems), set(label.stems)
    only_ours, only_theirs = ours - theirs, theirs - ours
    shared = len(only_ours) < len(ours)
    comparable = shared or only_ours <= name.numbers or only_theirs <= label.numbers
    if name.numbers - label.numbers and label.numbers - name.numbers and comparable:
        return Conflict.CONTRARY
    if senses(name.stems).whole & senses(label.stems).whole:
        return Conflict.NONE
    if _negates(name, label) or _opposes(only_ours, only_theirs):
        return Conflict.CONTRARY
    (head, bracket, _), (its_head, its_bracket, _) = name.plain.partition("("), label.plain.partition("(")
    if bracket and its_bracket and head == its_head and only_ours and only_theirs:
        return Conflict.NARROWED
    if not only_ours and only_theirs:
        return _of_added_words(label, name, verbs_take_objects=len(name.stems) > 1)
    if not only_theirs and only_ours:
        return Conflict.NARROWED if only_ours & name.numbers else _of_added_words(name, label, verbs_take_objects=True)
    return Conflict.NONE


def _opposes(only_ours: set[str], only_theirs: set[str]) -> bool:
    if not only_ours or not only_theirs:
        return False
    for one, other in ((only_ours, only_theirs), (only_theirs, only_ours)):
        if any(prefix + word in other for word in one if len(word) > 2 for prefix in NEGATING_PREFIXES):
            return True
        if any(other & opposite for word in one for opposite in _OPPOSITES_OF.get(word, ())):
            return True
    return any(only_ours & members and only_theirs & members for members in EXCLUSIVE_SETS)


def _negates(name: Wording, label: Wording) -> bool:
    """Whether a negation in one stands just before words of the other. A headline may hold a "not" anywhere."""
    if NEGATIONS.isdisjoint(name.stems) == NEGATIONS.isdisjoint(label.stems):
        return False
    for one, other in ((name.stems, label.stems), (label.stems, name.stems)):
        for index, word in enumerate(one):
            if word in NEGATIONS and {w[:4] for w in one[index + 1 : index + 3]} & {w[:4] for w in other}:
                return True
    return False


def _of_added_words(longer: Wording, shorter: Wording, verbs_take_objects: bool) -> Conflict:
    """Whether the words that one adds make a different thing of it, as against a fuller name for the same."""
    added = set(longer.stems) - set(shorter.stems)
    if shorter.stems[0] in LABEL_VERBS and (added & SCOPES or longer.stems[-1] == "as" != shorter.stems[-1]):
        return Conflict.NARROWED
    if len(shorter.stems) > 2 and longer.stems[0] == shorter.stems[0] and longer.stems[-1] == shorter.stems[-1]:
        return Conflict.NONE
    if (verbs_take_objects and shorter.stems[0] in LABEL_VERBS) or len(shorter.stems) > 3:
        return Conflict.NONE
    for part in PART_BREAK.split(longer.plain):
        stems = wording(part).stems
        extra = [word for word in stems if word not in shorter.stems and not word[-1].isdigit()]
        if set(shorter.stems) <= set(stems) and FILLERS.issuperset(extra):
            return Conflict.NONE
    return Conflict.RELATED
