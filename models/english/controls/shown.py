"""The words that are read off a control: a switch's state, months, halves of the day, and a picker's buttons."""

import re

from models.english.expectations import means_on

_MONTHS = "january february march april may june july august september october november december"
MONTHS = {name[:length]: place for place, name in enumerate(_MONTHS.split(), 1) for length in (3, None)} | {"sept": 9}
HALVES = {"am": 0, "a.m": 0, "pm": 12, "p.m": 12}
"""The hours that each adds."""
SHORT_UNITS = {"h": "hour", "hr": "hour", "s": "second", "ft": "feet", "lb": "pound", "kg": "kilogram"}
TIME_UNITS = {"second": 1, "minute": 60, "hour": 3600}
SCALES = (TIME_UNITS, {"m": 1, "km": 1000}, {"hz": 1, "khz": 1000})
"""Units between which a label may change as its slider moves."""
BESIDE_DATE = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|today|(?:current |not )?select(?:ed|ion)"
    r"|the|of)\b|(?<=\d)(?:st|nd|rd|th)\b"
)
PICKER_PARTS = {
    "hour": re.compile(r"select hours?\b.*"),
    "minute": re.compile(r"select minutes?\b.*"),
    "dial": re.compile(r"switch to (?:clock|dial)\b.*"),
    "next": re.compile(r"(?:change to |go to )?next month\b.*"),
    "previous": re.compile(r"(?:change to |go to )?previous month\b.*"),
    "years": re.compile(r"(?:.* )?(?:select|switch to selecting a) year\b.*"),
    "confirm": re.compile(r"ok(?:ay)?|done|set"),
}
OPENS_SEARCH = re.compile(r"\b(?:open )?search\b(?! (?:history|engine|results?|by|with)\b)", re.I)
WITH_ADVICE = re.compile(r"(.{1,120}?)[,.]? ?(?:double.)?(?:tap|click) to .*", re.I | re.S)
DIAL_MARK = re.compile(r"(\d\d?)(?: o'clock| hours?| minutes?)?")
YEAR_ROW = re.compile(r"(?:navigate to (?:current )?year )?(\d{4})")

_STATE = r"(?P<state>on|off|(?:not )?enabled|disabled|(?:un|not )?(?:checked|ticked))"
_ROLE = r"(?:(?:switch|toggle|check ?box|button)[,.: -]+)?"
_ADVICE = r"(?:[,. ]+(?:switch|toggle|check ?box|button|double.tap to .*))*\.?"
_BARE = re.compile(rf"{_ROLE}{_STATE}{_ADVICE}", re.I)
_STATED = (
    re.compile(rf"(?P<name>.+?)[,.:( –—-]+{_ROLE}(?:is |currently |turned |switched )*{_STATE}\)?{_ADVICE}", re.I),
    re.compile(rf"{_STATE}[,.:] ?{_ROLE}(?P<name>.+?){_ADVICE}", re.I),
)
_OFFERED = (
    re.compile(r"(?:turn|switch) (?P<state>on|off) (?P<name>.+)", re.I),
    re.compile(r"(?:turn|switch) (?P<name>.+) (?P<state>on|off)", re.I),
    re.compile(r"(?P<state>enable|disable) (?P<name>.+)", re.I),
)
_BARE_OFFER = re.compile(r"(?:turn|switch) (on|off)|(enable|disable)", re.I)
_LONGEST = 120


def bare_state(text: str) -> bool | None:
    """True for "On", and None for words that say more or less than a state."""
    said = _BARE.fullmatch(text.strip())
    return _is_on(said["state"]) if said else None


def state_by_offer(text: str) -> bool | None:
    """True for a button that says only "Turn off"."""
    said = _BARE_OFFER.fullmatch(text.strip())
    return not _is_on(said[1] or said[2]) if said else None


def named_state(text: str) -> tuple[str, bool] | None:
    """The name, and whether it is on. What offers to turn a thing off says that it is on."""
    text = ", ".join(line.strip() for line in text[:_LONGEST].strip().splitlines())
    for pattern in (*_OFFERED, *_STATED) if bare_state(text) is None else ():
        if said := pattern.fullmatch(text):
            return said["name"], _is_on(said["state"]) != (pattern in _OFFERED)
    return None


def _is_on(state: str) -> bool:
    return state.casefold() == "enable" or bool(means_on(state.casefold()))
