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


_TEENS = "eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
_TENS = {"twent": 20, "thirt": 30, "fort": 40, "fift": 50, "sixt": 60, "sevent": 70, "eight": 80, "ninet": 90}
_SPELT = (
    ORDINALS
    | {word: place for place, word in enumerate(_TEENS.split(), 11)}
    | {f"{ten}ieth": place for ten, place in _TENS.items()}
    | {
        f"{ten}y{joint}{word}": place + unit
        for ten, place in _TENS.items()
        for unit, word in enumerate(ORDINAL_WORDS[:9], 1)
        for joint in "- "
    }
)
_PLACES = _SPELT | {"next": 2, "top": 1, "bottom": -1, "uppermost": 1, "lowest": -1}
_TEEN_CARDINALS = {word.removesuffix("th"): place for word, place in _SPELT.items() if word.endswith("teenth")}
_FIGURES = (
    CARDINALS
    | _TEEN_CARDINALS
    | {f"{ten}y": place for ten, place in _TENS.items()}
    | {
        f"{ten}y{joint}{word}": place + unit
        for ten, place in _TENS.items()
        for unit, word in enumerate(UP_TO_TEN[1:10], 1)
        for joint in "- "
    }
    | {"a hundred": 100, "one hundred": 100}
)
CARDINAL = re.compile(rf"\b(?:{'|'.join(sorted(_FIGURES, key=len, reverse=True))})\b")
_NUMBERED = re.compile(r"(?P<name>item|row|entry|result) (?:number |no\. ?|#)(?P<place>[1-9]\d{0,2})")
_BACK = r"from (?:the )?(?:last|bottom|end)"
_COUNTED = re.compile(
    rf"(?:very )?(?:(?P<penultimate>penultimate|last[ -]but[ -]one)"
    rf"|(?P<nth>\d{{1,3}}(?:st|nd|rd|th)|{'|'.join(_SPELT)}|next(?=[ -]to[ -]last)"
    r"|(?:top|bottom|uppermost|lowest)(?= (?:item|row|entry|one|result)\b))"
    rf"(?P<back>[ -](?:to[ -](?:the )?)?last| {_BACK})?)(?: (?P<name>.+?))??(?P<behind> {_BACK})?(?: from the top)?"
)
_NOT_COUNTED = re.compile(r"(?:name|aid|seen|used|day|week|month|year|hour|night|\d+ \w+s)\b")


def with_figures(text: str) -> str:
    """A folded text with its cardinals up to a hundred in figures."""
    return CARDINAL.sub(lambda word: str(_FIGURES[word[0]]), text)


def counted(target: str) -> tuple[int, str]:
    """The place that a folded target counts to, and what it counts: (-2, "row") for "second to last row"."""
    if numbered := _NUMBERED.fullmatch(target):
        return int(numbered["place"]), numbered["name"]
    found = _COUNTED.fullmatch(target)
    if not found or _NOT_COUNTED.match(name := found["name"] or ""):
        return 0, target
    nth = found["nth"] or ""
    if nth[:1].isdigit() and not (name or found["back"]):
        # A bare "15th" is a date.
        return 0, target
    place = -2 if found["penultimate"] else _PLACES.get(nth) or int(nth[:-2])
    return -abs(place) if found["back"] or found["behind"] else place, name or "one"
