"""Amounts, times and dates, as a step or a control writes them."""

import re
from itertools import pairwise
from typing import NamedTuple

from models.english.controls.settings import in_figures
from models.english.controls.shown import BESIDE_DATE, HALVES, MONTHS, SCALES, SHORT_UNITS, TIME_UNITS
from models.wording import fold, wording

_AMOUNT = re.compile(r"(?<![\w.:])([$€£]?)([-+]?\d{1,9}(?:,\d{3})*(?:\.\d+)?) ?(%|°?[^\W\d_]*)(?![\w:])")
_TIME = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))? ?(\D*?)\.?")
_WHOLE = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?")
_BETWEEN_AMOUNTS = re.compile(r"(?<=[^\W\d]),?(?: and)? ?(?=\d)")


class Amount(NamedTuple):
    number: float
    unit: str

    def is_in(self, unit: str) -> bool:
        """ "5 min" is in minutes, and a bare number is in any unit."""
        short, long = sorted((self.unit.removesuffix("s") or self.unit, unit.removesuffix("s") or unit), key=len)
        return not self.unit or short == long or _is_short_for(short, long)

    def as_many(self, unit: str) -> float | None:
        """Its number in that unit: 90 for "1.5 h" in minutes. None if the two do not compare."""
        if not unit or (self.unit and self.is_in(unit)):
            return self.number
        for scale in SCALES:
            if (own := _size(self.unit, scale)) and (other := _size(unit, scale)):
                return round(self.number * own / other, 6)
        return None


class Time(NamedTuple):
    hour: int
    minute: int
    either_half: bool
    """It is written like "7:30", which a clock of twelve hours shows twice a day."""


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None


def _size(unit: str, scale: dict[str, int]) -> int | None:
    return next((size for name, size in scale.items() if unit and Amount(1, unit).is_in(name)), None)


def seconds_in(unit: str) -> int | None:
    return _size(unit, TIME_UNITS)


def total_of(amounts: list[Amount]) -> Amount | None:
    """90 min for 1 h and 30 min. Of amounts that are no such parts, the last."""
    if len(amounts) < 2:
        return next(iter(amounts), None)
    # "1h 30m" is short for minutes, and not for metres.
    units = ["minute" if one.unit == "m" else one.unit for one in amounts]
    sizes = [seconds_in(unit) or 0 for unit in units]
    if not all(larger > smaller > 0 for larger, smaller in pairwise(sizes)):
        return amounts[-1]
    return Amount(sum(one.number * size for one, size in zip(amounts, sizes, strict=True)) / sizes[-1], units[-1])


def _is_short_for(short: str, long: str) -> bool:
    return (len(short) > 1 and long.startswith(short)) or SHORT_UNITS.get(short) == long


def amounts_in(text: str) -> list[Amount]:
    return [Amount(float(n.replace(",", "")), sign or unit) for sign, n, unit in _AMOUNT.findall(fold(text))]


def amount_of(text: str) -> Amount | None:
    """Only of a text that says nothing else."""
    return amounts_in(text)[0] if _AMOUNT.fullmatch(fold(text)) else None


def number_of(value: str) -> int | None:
    """Of a value that is only that: "6", "six" or "the 6th"."""
    figures = _WHOLE.fullmatch(in_figures(value))
    return int(figures[1]) if figures else None


def is_definite(value: str) -> bool:
    """Whether it is an amount, a time or a date, and so leaves nothing to be chosen."""
    value = in_figures(value)
    return bool(amount_of(value) or time_of(value) or date_of(value) or number_of(value) or several_in(value))


def several_in(value: str) -> list[Amount]:
    """The amounts of "1 hour and 30 minutes"."""
    parts = [amount_of(part) for part in _BETWEEN_AMOUNTS.split(in_figures(value))]
    return list(filter(None, parts)) if len(parts) > 1 and all(part and part.unit for part in parts) else []


def month_of(text: str) -> int | None:
    return MONTHS.get(fold(text).rstrip("."))


def half_of(text: str) -> int | None:
    return HALVES.get(fold(text).rstrip("."))


def time_of(text: str) -> Time | None:
    if not (said := _TIME.fullmatch(fold(text))):
        return None
    hour, minute, half = int(said[1]), int(said[2] or 0), half_of(said[3])
    if half is not None:
        return Time(hour % 12 + half, minute, False) if 1 <= hour <= 12 else None
    is_time = ":" in text and not said[3] and hour < 24
    return Time(hour, minute, hour <= 12 and said[1][0] != "0") if is_time else None


def date_of(text: str) -> Date | None:
    """It may lack its day or its year. 03/04/2027 is none, since that is two dates."""
    parts = re.findall(r"\d+|[^\W\d_]+", BESIDE_DATE.sub(" ", fold(text[:100])))
    numbers, names = [int(part) for part in parts if part.isdecimal()], [p for p in parts if not p.isdecimal()]
    years, small = [number for number in numbers if number > 999], [number for number in numbers if number <= 999]
    if not names and len(years) == 1 and len(small) == 2:
        if numbers[0] not in years and max(small) <= 12 and small[0] != small[1]:
            return None
        month, day = small if numbers[0] in years else sorted(small)
        return Date(years[0], month, day) if 1 <= month <= 12 and 1 <= day <= 31 else None
    named = month_of(names[0]) if len(names) == 1 else None
    if not named or not numbers or len(years) > 1 or len(set(small)) > 1 or not all(1 <= day <= 31 for day in small):
        return None
    return Date(years[0] if years else None, named, small[0] if small else None)


def is_same(shown: str, value: str) -> bool:
    (sort, place), amount, own = rank_of(value), amount_of(in_figures(value)), amount_of(shown)
    if amount and own and own.unit and not amount.is_in(own.unit):
        return False
    return rank_of(shown) == (sort, place) if sort else wording(shown).key == wording(value).key


def rank_of(text: str) -> tuple[str, float]:
    """Which order it belongs to, if any, and its place there."""
    amount = amount_of(in_figures(text))
    places = {"number": amount.number if amount else None, "month": month_of(text), "half": half_of(text)}
    return next(((sort, place) for sort, place in places.items() if place is not None), ("", 0))
