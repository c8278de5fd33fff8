"""Which of the lines that an object shows or speaks is its name."""

import re

from models.english.prompts import NAMES_NOTHING, SELECTION, SPOKEN_ENDING, SPOKEN_PLACE, SPOKEN_TAB
from models.languages import phrases
from models.languages.labels import may_say
from models.wording import fold

GLYPH = re.compile(r"[\ue000-\uf8ff\ufffc]")
"""A picture from an icon font."""
_MOST_LINES = 6
_BADGE = re.compile(r"\(?\d{1,3}\+?\)?|\W+")
_KEY_LETTERS = re.compile(r"[A-Z]{3,4}|\+")
_LONGEST_ENDING = 40


def split_lines(text: str) -> list[str]:
    """Flutter, Compose and the web merge a title, its summary and what a screen reader adds into one string."""
    lines = [line.strip() for line in GLYPH.sub("", text).strip().split("\n", _MOST_LINES)]
    return [part for line in lines if line for part in _without_ending(line)]


def _without_ending(line: str) -> list[str]:
    ending = SPOKEN_ENDING.search(line, max(len(line) - _LONGEST_ENDING, 1))
    if ending:
        return [line[: ending.start()].rstrip(", "), ending[1]]
    name, _, last = line.rpartition(", ")
    spoken = name and (may_say(SELECTION, last) or phrases.SPOKEN_TAB.fullmatch(fold(last[:_LONGEST_ENDING])))
    return [name, last] if spoken else [line]


def is_spoken_tab(text: str) -> bool:
    return bool(SPOKEN_TAB.search(text) or phrases.SPOKEN_TAB.search(text.casefold().replace("，", ",")))


def _is_said_of_it(line: str) -> bool:
    spoken = SPOKEN_PLACE.fullmatch(line) or phrases.SPOKEN_TAB.fullmatch(fold(line[:_LONGEST_ENDING]))
    return bool(spoken) or may_say(NAMES_NOTHING, line[:_LONGEST_ENDING])


def name_first(lines: list[str]) -> list[str]:
    """The same lines. A badge, an avatar's initials or "Tab 2 of 3" may be read out before the name, and is not it."""
    if len(lines) < 2:
        return lines
    if _KEY_LETTERS.fullmatch(lines[1]) and lines[0].isdecimal() and len(lines[0]) == 1:
        # A key of a dial pad goes by its digit.
        return lines
    for place, line in enumerate(lines[:_MOST_LINES]):
        if not (_is_said_of_it(line) or _BADGE.fullmatch(line) or _are_initials(line, lines[place + 1 : place + 3])):
            return [line, *lines[:place], *lines[place + 1 :]]
    return sorted(lines, key=_is_said_of_it)


def _are_initials(line: str, later: list[str]) -> bool:
    if len(line) > 2 or not (line.isalpha() and line.isupper()):
        return False
    starts = [[word[0] for word in name.upper().split()] for name in later if len(name) > 2]
    return any(letters[0] == line[0] and (len(line) == 1 or line[1] in letters[1:]) for letters in starts)
