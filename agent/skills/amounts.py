"""Counts and durations as how-tos write them."""

import re

_SPELT = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: float(value) for value, word in enumerate(_SPELT.split())}
_NUMBERS |= {"once": 1, "twice": 2, "thrice": 3, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "sixty": 60}
_VAGUE = {"half": 0.5, "couple": 2, "few": 3, "several": 5}
_UNITS = {r"ms|millisec\w*": 0.001, r"s|sec\w*|moment|bit|while": 1, r"m|min\w*": 60, r"h|hrs?|hours?": 3600}


def _numbers(text: str, known: dict[str, float]) -> list[float]:
    found = re.findall(r"\d{1,9}(?:\.\d+)?|[a-z]+", text.casefold())
    return [known[word] if word in known else float(word) for word in found if word in known or word[0].isdigit()]


def repeats(text: str) -> int | None:
    """7 for "seven times", and 1 for no words at all. None for any others, such as "over and over" or a duration."""
    counted = re.fullmatch(r"(\w+?) ?(?:times?|x)(?: in a row)?|(once|twice|thrice)|", text.strip().casefold())
    numbers = _numbers(counted[1] or counted[2] or "1", _NUMBERS) if counted else []
    return int(numbers[0]) if len(numbers) == 1 and 1 <= numbers[0] <= 100 else None


def seconds(text: str) -> float | None:
    """The longer end of a range, and the sum of "1 minute 30 seconds"."""
    total, rest = None, text.casefold()
    for pattern, unit in reversed(_UNITS.items()):
        if match := re.search(rf"(?<![a-z'’])(?:{pattern})\b", rest):
            total = (total or 0) + max(_numbers(rest[: match.start()], _NUMBERS | _VAGUE), default=1) * unit
            rest = rest[match.end() :]
    return total
