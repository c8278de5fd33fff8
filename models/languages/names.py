"""The English names of Android's own apps, pages and buttons, by their labels in other languages."""

import unicodedata
from collections.abc import Collection
from functools import cache
from pathlib import Path
from statistics import median

from models.languages.labels import stock_meanings
from models.wording import wording


@cache
def _lines() -> list[tuple[set[str], list[str]]]:
    """The keys of a line's English names, and its labels."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    parts = (line.partition(": ") for line in lines if not line.startswith("#"))
    return [({wording(name).key for name in english.split(" | ")}, labels.split(" | ")) for english, _, labels in parts]


@cache
def _english_by_label() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for keys, labels in _lines():
        for label in labels:
            table.setdefault(wording(label).key, set()).update(keys)
    return table


def likeliest_labels(names: Collection[str], shown: Collection[str]) -> list[str]:
    """What a phone that shows these labels may call the English names.

    Every line has its languages in the same order, so a label's place in its line roughly tells its language.
    """
    keys, seen = {wording(name).key for name in names}, {wording(label).key for label in shown}
    placed = [(label, at / len(labels), english) for english, labels in _lines() for at, label in enumerate(labels)]
    if not (places := [place for label, place, _ in placed if wording(label).key in seen]):
        return []
    scripts, usual = {_script(label) for label in shown}, median(places)
    fitting = [(abs(place - usual), label) for label, place, english in placed if english & keys]
    return [label for _, label in sorted(fitting) if _script(label) in scripts]


def _script(label: str) -> str:
    return next((unicodedata.name(letter, "").partition(" ")[0] for letter in label if letter.isalpha()), "")


def english_keys(label: str) -> set[str]:
    """The keys of its English names. One of several meanings, such as "close" or "off", is not a sure name."""
    meanings = set(stock_meanings(label))
    sure = meanings if len(meanings) == 1 or meanings <= {"more", "more options", "show more"} else set()
    return {wording(one).key for one in sure} | _english_by_label().get(wording(label).key, set())
