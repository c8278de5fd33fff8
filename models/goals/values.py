"""The values that a how-to takes from a goal: `${time}`, `${number}`, and a text under any other name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from models.english.goals import (
    ARTICLE,
    BEFORE_HOUR,
    BLURS_TIME,
    GOES_ON,
    LEAD,
    MINUTES_IN,
    NAMED,
    NOBODY,
    PART_OF_THE_DAY,
    QUOTED,
    TIME,
)
from models.english.numbers import with_figures
from models.wording import fold

PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
SAMPLES = {"time": "7:00 AM", "number": "5"}
"""The values that are written anew, in figures. Any other is the person's own text."""

_FIRST_EVENING_HOUR = 5
"""An earlier hour "at night" is after midnight."""
_NUMBER = re.compile(r"(?<![\w:.,-])\d+(?:[ -]\d{3,})*(?![\w:]|[.,]\d)")
_SAID_BETWEEN = re.compile(r"\b(\d\d?) (?:oh|o) (\d)\b")
_LEAD = re.compile(LEAD.pattern, re.I)


def values_in(goal: str, names: Iterable[str], phrasings: Iterable[str]) -> dict[str, str]:
    """Those of these values that the goal surely gives."""
    found = {
        name: time_in(goal) if name == "time" else _number_in(goal) if name == "number" else _text_in(goal, phrasings)
        for name in names
    }
    return {name: value for name, value in found.items() if value}


def time_in(goal: str) -> str | None:
    """As in "7:30 AM". A bare "7:30" is in the morning. A goal with two times gives none."""
    text = _in_figures(goal)
    if len(times := _times(text)) != 1 or BLURS_TIME.match(text, times[0].end()):
        return None
    (said,) = times
    hour, minute, half = int(said["hour"] or 12 * bool(said["noon"])), int(said["minute"] or 0), said["half"] or "o"
    if minute > 59 or hour > 23 or (half[0] == "a" and hour > 12):
        return None
    if half[0] in "ap":
        hour = hour % 12 + 12 * (half[0] == "p")
    elif said["hour"] and (when := PART_OF_THE_DAY.search(text)) and when["late"] and hour <= 12:
        if hour == 12:
            return None
        hour += 0 if when["night"] and hour < _FIRST_EVENING_HOUR else 12
    offset = MINUTES_IN.get(part := (said["part"] or "0").split()[0]) or int(part)
    offset *= 1 if said["side"] in ("past", "after") else -1
    hour, minute = divmod((60 * hour + minute + offset) % 1440, 60)
    return f"{hour % 12 or 12}:{minute:02} {'PM' if hour >= 12 else 'AM'}"


def without_values(text: str) -> str:
    """Folded, with every time the same, so that which time it is counts for nothing in a match."""
    plain = _in_figures(PLACEHOLDER.sub(lambda name: SAMPLES.get(name[1], ""), text))
    plain = PART_OF_THE_DAY.sub("", plain) if _times(plain) else plain
    for said in reversed(_times(plain)):
        plain = f"{plain[: said.start()]}{SAMPLES['time']} {plain[said.end() :]}"
    return fold(plain)


@lru_cache(maxsize=4096)
def text_pattern(phrasing: str) -> re.Pattern[str] | None:
    """For a phrasing with a text in it: the goals that are worded so, but for their articles."""
    if not (name := next((one for one in PLACEHOLDER.finditer(phrasing) if one[1] not in SAMPLES), None)):
        return None

    def loosely(part: str) -> str:
        words = (word for word in re.findall(r"\$\{\w+\}|[\w'-]+", part) if not ARTICLE.fullmatch(word))
        spelt = (r"\d[\d :-]*" if PLACEHOLDER.fullmatch(word) else re.escape(word) for word in words)
        return "".join(rf"(?:{ARTICLE.pattern} )*{word}(?:[,:]? |$)" for word in spelt)

    before, after = loosely(phrasing[: name.start()]), loosely(phrasing[name.end() :])
    return re.compile(rf"{before}(?P<text>.+?){' ' * bool(after)}{after}", re.I)


def worded_like(goal: str, phrasings: Iterable[str]) -> str | None:
    """The phrasing that the goal is, with a text of its own in it."""
    return next((one for one in phrasings if _text_by(one, as_said(goal))), None)


def as_said(goal: str) -> str:
    """On one line and without its polite words, in the person's own spelling."""
    return _LEAD.sub("", " ".join(goal.lstrip("\ufeff").split()).rstrip(".?! "))


def _text_in(goal: str, phrasings: Iterable[str]) -> str | None:
    said = as_said(goal)
    text = min(filter(None, (_text_by(one, said) for one in phrasings)), key=len, default=None)
    text = text or (named["quoted"] or named["bare"] if (named := NAMED.search(said)) else "")
    if quoted := QUOTED.match(text):
        return quoted[1]
    return None if GOES_ON.search(text) and not QUOTED.search(said) else text


def _text_by(phrasing: str, said: str) -> str | None:
    if not (pattern := text_pattern(phrasing)) or not (found := pattern.fullmatch(said)):
        return None
    if named := NAMED.fullmatch(found["text"]):
        return named["quoted"] or named["bare"]
    return None if NOBODY.fullmatch(found["text"]) else found["text"]


def _number_in(goal: str) -> str | None:
    numbers = _NUMBER.findall(_in_figures(goal))
    return numbers[0] if len(numbers) == 1 else None


def _in_figures(text: str) -> str:
    return _SAID_BETWEEN.sub(r"\1:0\2", with_figures(fold(text)))


def _times(text: str) -> list[re.Match[str]]:
    """A bare number is a time only after "at" or the like."""
    return [
        said
        for said in TIME.finditer(text)
        if not said["hour"]
        or said["half"]
        or said["side"]
        or ":" in said[0]
        or BEFORE_HOUR.search(text, 0, said.start())
    ]
