"""What an English name would be if it said the contrary, or named another of its sort."""

import re

from models.english.labels import EXCLUSIVE_SETS, OPPOSITES
from models.english.spelling import stem
from models.english.verbs import LABEL_VERBS
from models.wording import fold

_NEGATION = re.compile(r"\b(?:do not|don't|not|no|never|without|non)[ -]")
_FROM_TO = re.compile(r"(?P<origin>\bfrom (?:\w+ )*)?\b(?P<start>\w+)(?: to | ?- ?)(?P<end>\w+)")
_UNDONE = re.compile(r"un(?=\w{3})|d(?:e|is)(?=activ|select|connect|allow|like|agree|crypt|compress)")


def contraries(name: str) -> list[str]:
    """Folded. Some are no real labels, which does no harm: nothing is translated from those."""
    plain = fold(name)
    words = plain.split()
    if _NEGATION.search(plain):
        found = [_NEGATION.sub("", plain)]
    elif words and stem(words[0]) in LABEL_VERBS:
        found = [f"don't {plain}", f"never {plain}"]
    else:
        found = [f"not {plain}", f"no {plain}"]
    for index, word in enumerate(words):
        found += [" ".join((*words[:index], other, *words[index + 1 :])) for other in _others(word)]
    return list(dict.fromkeys(found))


def is_reversible(name: str) -> bool:
    """Whether its words in another order say the contrary, as those of "Price low to high" do."""
    plain = fold(name)
    ends = _FROM_TO.search(plain)
    return bool(
        ends and (ends["origin"] or len(ends["start"] + ends["end"]) == 2 or ends["end"] in _others(ends["start"]))
    )


def _others(word: str) -> list[str]:
    forms = {word, stem(word)}
    sets = [other for pair in OPPOSITES for side, other in (pair, pair[::-1]) if forms & side]
    sets += [members - forms for members in EXCLUSIVE_SETS if forms & members]
    others = [one for members in sets for one in sorted(members)] + ["without"] * (word == "with")
    if undone := _UNDONE.match(word):
        return [*others, word[undone.end() :]]
    may_be_undone = stem(word) in LABEL_VERBS or word.endswith(("ed", "able", "read"))
    return others or [f"un{word}"] * may_be_undone
