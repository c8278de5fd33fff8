"""The expectations of flows that are judged to the letter: what a thing holds, and how many there are."""

import operator
import re
from collections.abc import Callable

from models.english.flows.parts import CHECKING, END, LITERAL, NAME, NUMBER, VALUE
from models.english.numbers import TIMES, with_figures
from models.step import Comparison
from models.wording import fold

_TIME = rf"(?:for )?(?:up to |at most |within )?(?:{NUMBER}|an?) ?(?:s|ms|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?)"
OPENING = re.compile(
    rf"(?P<verb>{CHECKING}|(?P<waits>waits?))(?(waits)(?: (?P<time>{_TIME}))? (?:until|till|for)) ", re.I
)
"""Without it, a comparison needs a "should", or to be an outcome of a scenario."""
MODAL = re.compile(r"\b(?:should|must)", re.I)
OUTCOME = re.compile(r"(?:then|and|but) ", re.I)

_SUBJECT = rf"(?:the (?:value|text|contents?) (?:of|in) )?(?P<target>{NAME})"
_NOT = r"(?P<not> not|n't| no longer)?"
_BE = rf"(?:is|are|(?P<modal>should|must)|to){_NOT}(?: now| still)?(?: be)?"
_DOES = rf"(?:(?:(?P<modal>should|must)|does|do|to){_NOT} )?"
_WRITTEN = rf"{LITERAL}|(?=[^\s,;]{{0,100}}?[$\d])\S{{1,200}}?"
_EXPECTED = rf"(?:the (?:text|value|word) )?(?P<argument>{_WRITTEN})"
_NAME_LIKE = r"(?-i:[A-Z])[^\s,;]*?(?: (?!(?:and|or) )(?-i:[A-Z\d])[^\s,;]*?){0,5}"
_ANY_EXPECTED = rf"(?:the (?:text|value|word) )?(?P<argument>{_WRITTEN}|{_NAME_LIKE}|[^\s,;]+?)"
_FIGURE = rf"(?:{NUMBER}|-?[$€£]?\d[\d,]*(?:\.\d+)?%?)"
_BOUNDS: dict[str, Callable[[float, float], bool]] = {
    "at least": operator.ge,
    "no fewer than": operator.ge,
    "at most": operator.le,
    "no more than": operator.le,
    "more than": operator.gt,
    "greater than": operator.gt,
    "fewer than": operator.lt,
    "less than": operator.lt,
    ">": operator.gt,
    "<": operator.lt,
    "exactly": operator.eq,
    "only": operator.eq,
}
_BOUND = rf"(?:(?:{'|'.join(_BOUNDS)}) )?"
ROWS = re.compile(r"(?:items?|rows?|entr(?:y|ies))", re.I)
_AMOUNT = rf"(?P<argument>{_BOUND}{NUMBER}|no(?= {ROWS.pattern}))"
_COUNTED = rf"(?:{ROWS.pattern} (?:named|called|labell?ed) )?(?P<target>{NAME})(?:(?<! id) {ROWS.pattern})?"
_SHOWN = r"(?:shown|visible|displayed|listed)"
_IN_LIST = r"(?: (?:in the list|on the (?:page|screen)))?"

_FORMS: list[tuple[Comparison, Comparison | None, str]] = [
    ("count", None, rf"there {_BE} {_AMOUNT} {_COUNTED}{_IN_LIST}"),
    ("count", None, rf"{_AMOUNT} {_COUNTED} {_BE} {_SHOWN}{_IN_LIST}"),
    ("count", None, rf"(?:I|you) (?:(?P<modal>should|must) )?see {_AMOUNT} {_COUNTED}{_IN_LIST}"),
    ("count", None, rf"the list {_DOES}(?:has|have|contains?|shows?) {_AMOUNT} {_COUNTED}"),
    ("count", None, rf"the number of {_COUNTED}{_IN_LIST} {_BE} {_AMOUNT}"),
    (
        "count",
        None,
        rf"(?P<target>{NAME}) (?:{_BE} {_SHOWN}|appears?) (?P<argument>{_BOUND}(?:{NUMBER} times?|{'|'.join(TIMES)}))",
    ),
    ("empty", "filled", rf"{_SUBJECT} {_BE} (?:empty|blank|cleared)"),
    ("empty", None, rf"{_SUBJECT} {_DOES}(?:has|have) no text"),
    ("equal", "unequal", rf"{_SUBJECT} (?:==?|(?P<not>!=)) {_ANY_EXPECTED}"),
    ("equal", "unequal", rf"{_SUBJECT} {_DOES}reads? (?P<argument>{LITERAL})"),
    ("number", None, rf"{_SUBJECT} {_BE} (?P<argument>(?!exactly|only){_BOUND[:-1]}{_FIGURE})"),
    ("equal", "unequal", rf"{_SUBJECT} {_DOES}equals?(?: to)? {_ANY_EXPECTED}"),
    ("equal", "unequal", rf"{_SUBJECT} {_BE} (?:equal to|exactly) {_ANY_EXPECTED}"),
    ("equal", "unequal", rf"{_SUBJECT} {_DOES}(?:has|have) the (?:text|value) (?P<argument>{_WRITTEN})"),
    ("equal", "unequal", rf'{_SUBJECT} {_BE}(?: set to)? (?P<argument>"[^"]*{VALUE}[^"]*"|[^\s,;"]*?{VALUE}[^\s;]*?)'),
    ("number", None, rf"{_SUBJECT} (?P<argument>[<>] {_FIGURE})"),
    ("containing", "lacking", rf"{_SUBJECT} {_DOES}(?:contain|include)s? {_EXPECTED}"),
    ("containing", "lacking", rf"{_SUBJECT} {_DOES}contains? (?P<argument>{_NAME_LIKE})"),
    ("starting", None, rf"{_SUBJECT} {_DOES}(?:start|begin)s? with {_EXPECTED}"),
    ("ending", None, rf"{_SUBJECT} {_DOES}ends? with {_EXPECTED}"),
]
_TAIL = rf"(?: any ?more| now)?(?:,? \(?(?P<time>{_TIME})\)?)?(?:{END}|(?=,? and |, ))"
COMPARISONS = [(plain, denied, re.compile(rf"{form}{_TAIL}", re.I)) for plain, denied, form in _FORMS]
"""Each with what it asks plainly, and after a "not"."""

COMPARES = re.compile(
    r"\b(?:equals?|contains?|includes?|(?:starts?|begins?|ends?) with|(?:more|less|fewer|greater) than"
    r"|at (?:least|most)|neither)\b(?! \S+ (?:sec|min))|[!<>=]=|!$"
)
"""A check that says this, and was not read as a comparison, says more than was read."""

_ONE_NUMBER = re.compile(r"[^\d(-]*(?P<minus>-)?[^\d(-]{0,4}(?P<figures>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)[^\d-]*")
_WORDED: dict[str, float] = {**TIMES, "no": 0}
_TESTS: dict[Comparison, tuple[str, Callable[[str, str], bool]]] = {
    "equal": ("be {}", operator.eq),
    "unequal": ("differ from {}", operator.ne),
    "containing": ("contain {}", operator.contains),
    "lacking": ("be without {}", lambda held, part: part not in held),
    "starting": ("start with {}", str.startswith),
    "ending": ("end with {}", str.endswith),
    "number": ("be {}", lambda held, amount: bool(amount_fits(amount, number_in(held) or 0))),
    "empty": ("be empty", lambda held, _: not held),
    "filled": ("hold something", lambda held, _: bool(held)),
}


def compares(comparison: Comparison, held: str, expected: str) -> bool | None:
    """Letter case, spacing and the shapes of quotes and dashes do not count. None for want of a number."""
    held, expected = fold(held), fold(expected)
    if comparison == "number" and (number_in(held) is None or amount_fits(expected, 0) is None):
        return None
    if held.isdecimal() and comparison in ("equal", "unequal"):
        expected = with_figures(expected)
    return _TESTS[comparison][1](held, expected)


def number_in(text: str) -> float | None:
    """Its only number, written the English way. "1,50" could be either of two."""
    found = _ONE_NUMBER.fullmatch(text)
    return None if not found else float(found["figures"].replace(",", "")) * (-1 if found["minus"] else 1)


def wanted(comparison: Comparison, expected: str) -> str:
    """What the thing should do, to follow a "should"."""
    return _TESTS[comparison][0].format(expected)


def amount_fits(amount: str, number: float) -> bool | None:
    """None for words that are no amount."""
    said = re.fullmatch(rf"(?P<bound>{_BOUND})(?P<limit>.+?)(?: times?)?", with_figures(fold(amount)))
    if not said or (limit := _WORDED.get(said["limit"], number_in(said["limit"]))) is None:
        return None
    return _BOUNDS[said["bound"].strip() or "exactly"](number, limit)
