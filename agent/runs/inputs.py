"""Answers given in advance, matched to the steps that they are for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from models.step import Step

_FILLERS = frozenset({"the", "a", "an", "your", "my"})


def bind(keys: Iterable[str], steps: Sequence[Step]) -> dict[int, str]:
    """The key for each step that has one: its index, else all the words of one of its spans, else some of them.

    Some of the words do only if they fit one phrase: "password" answers neither "old password" nor "new password".
    """
    named: dict[frozenset[str], list[int]] = defaultdict(list)
    wanting: dict[frozenset[str], list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        for span in filter(
            None, (step.argument, step.target, step.option, step.verb if step.kind == "manual" else None)
        ):
            named[naming_words(span.text)].append(index)
            if step.needs_input or step.when == "if_wanted":
                wanting[naming_words(span.text)].append(index)
    by_part: dict[int, str] = {}
    by_whole: dict[int, str] = {}
    by_index: dict[int, str] = {}
    for key in keys:
        if re.fullmatch(r"\d{1,6}", key) and int(key) < len(steps):
            by_index[int(key)] = key
        elif wanted := naming_words(key):
            by_whole |= dict.fromkeys(named.get(wanted, ()), key)
            fitting = [indexes for phrase, indexes in wanting.items() if wanted < phrase]
            if wanted not in wanting and fitting and all(indexes == fitting[0] for indexes in fitting):
                by_part |= dict.fromkeys(fitting[0], key)
    return by_part | by_whole | by_index


def naming_words(phrase: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"[-‐‑]|['’]s\b", "", phrase.casefold()))) - _FILLERS
