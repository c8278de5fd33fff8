"""The English names of Android's own apps, pages and buttons, by their labels in other languages."""

from functools import cache
from pathlib import Path

from models.languages.labels import stock_meanings
from models.wording import wording


@cache
def _english_by_label() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        english, _, labels = line.partition(": ")
        for label in labels.split(" | ") if not line.startswith("#") else ():
            table.setdefault(wording(label).key, set()).update(wording(name).key for name in english.split(" | "))
    return table


def english_keys(label: str) -> set[str]:
    """The keys of its English names. One of several meanings, such as "close" or "off", is not a sure name."""
    meanings = set(stock_meanings(label))
    sure = meanings if len(meanings) == 1 or meanings <= {"more", "more options", "show more"} else set()
    return {wording(one).key for one in sure} | _english_by_label().get(wording(label).key, set())
