"""Numbers as words: cardinals, counts and ordinals."""

import re

UP_TO_TEN = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CARDINALS = {word: number for number, word in enumerate((*UP_TO_TEN, "eleven", "twelve"))} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "sixty": 60,
}
TIMES = {"once": 1, "twice": 2, "thrice": 3}
VAGUE_AMOUNTS = {"half": 0.5, "couple": 2, "few": 3, "several": 5}

ORDINAL_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL_FIGURES = ("1st", "2nd", "3rd", *(f"{place}th" for place in range(4, 11)))
ORDINALS = {
    **{word: place for spellings in (ORDINAL_WORDS, _ORDINAL_FIGURES) for place, word in enumerate(spellings, 1)},
    "topmost": 1,
    **dict.fromkeys(("last", "final", "bottommost"), -1),
}
"""From 1, and negative from the end."""
ORDINAL = re.compile(rf"\b(?:(?:second|next)[ -](?:to[ -])?last|(?P<word>{'|'.join(ORDINALS)}))\b")
FROM_THE_END = re.compile(r"\bfrom (?:the )?(?:right|bottom|end|last)")


def place_of(ordinal: re.Match[str]) -> int:
    """The place that a match of `ORDINAL` counts to."""
    return ORDINALS[ordinal["word"]] if ordinal["word"] else -2
