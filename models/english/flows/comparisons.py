"""The expectations of flows that are judged to the letter: what a thing holds, and how many there are."""

import operator
import re
from collections.abc import Callable

from models.english.flows.parts import CHECKING, END, LITERAL, NAME, NUMBER, VALUE
from models.english.numbers import TIMES, with_figures
from models.step import Comparison
from models.wording import fold

OPENING = re.compile(rf"(?P<verb>{CHECKING}|(?P<waits>waits? (?:until|till))) ", re.I)
"""Without it, a comparison needs a "should", or to be an outcome of a scenario."""
MODAL = re.compile(r"\b(?:should|must)", re.I)
OUTCOME = re.compile(r"(?:then|and|but) ", re.I)

_SUBJECT = rf"(?:the (?:value|text|contents?) (?:of|in) )?(?P<target>{NAME})"
_NOT = r"(?P<not> not|n't| no longer)?"
_MODAL = r"(?:(?P<modal>should|must)|does|do)"
_BE = rf"(?:is|are|(?P<modal>should|must)){_NOT}(?: now| still)?(?: be)?"
_DOES = rf"(?:{_MODAL}{_NOT} )?"
_WRITTEN = rf"{LITERAL}|[^\s,;]*?(?:{VALUE}|\d)[^\s;]*?"
_EXPECTED = rf"(?:the (?:text|value|word) )?(?P<argument>{_WRITTEN})"
_ANY_EXPECTED = (
    rf"(?:the (?:text|value|word) )?(?P<argument>{_WRITTEN}|(?!the |your |an? )(?:(?! and )[^,;]){{1,200}}?)"
)
_WORDS = r"(?P<argument>(?-i:[A-Z])[^\s,;]*?)"
_BOUNDS: dict[str, Callable[[int, int], bool]] = {
    "at least": operator.ge,
    "no fewer than": operator.ge,
    "at most": operator.le,
    "no more than": operator.le,
    "more than": operator.gt,
    "fewer than": operator.lt,
    "less than": operator.lt,
    "exactly": operator.eq,
    "only": operator.eq,
}
_BOUND = rf"(?:(?:{'|'.join(_BOUNDS)}) )?"
_AMOUNT = rf"(?P<argument>{_BOUND}{NUMBER})"
ROWS = re.compile(r"(?:items?|rows?|entr(?:y|ies))", re.I)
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
    ("empty", "filled", rf"{_SUBJECT} {_BE} (?:empty|blank)"),
    ("equal", "unequal", rf"{_SUBJECT} {_DOES}equals?(?: to)? {_ANY_EXPECTED}"),
    ("equal", "unequal", rf"{_SUBJECT} {_BE} (?:equal to|exactly) {_ANY_EXPECTED}"),
    ("equal", "unequal", rf"{_SUBJECT} {_DOES}(?:has|have) the (?:text|value) (?P<argument>{_WRITTEN})"),
    ("equal", "unequal", rf'{_SUBJECT} {_BE}(?: set to)? (?P<argument>"[^"]*{VALUE}[^"]*"|[^\s,;"]*?{VALUE}[^\s;]*?)'),
    ("containing", "lacking", rf"{_SUBJECT} {_DOES}(?:contain|include)s? {_EXPECTED}"),
    ("containing", "lacking", rf"{_SUBJECT} {_DOES}contains? {_WORDS}"),
    ("starting", None, rf"{_SUBJECT} {_DOES}(?:start|begin)s? with {_EXPECTED}"),
    ("ending", None, rf"{_SUBJECT} {_DOES}ends? with {_EXPECTED}"),
]
COMPARISONS = [(plain, denied, re.compile(rf"{form}(?:{END}|(?=,? and ))", re.I)) for plain, denied, form in _FORMS]
"""Each with what it asks plainly, and after a "not"."""

_TESTS: dict[Comparison, tuple[str, Callable[[str, str], bool]]] = {
    "equal": ("be {}", operator.eq),
    "unequal": ("differ from {}", operator.ne),
    "containing": ("contain {}", operator.contains),
    "lacking": ("be without {}", lambda held, part: part not in held),
    "starting": ("start with {}", str.startswith),
    "ending": ("end with {}", str.endswith),
    "empty": ("be empty", lambda held, _: not held),
    "filled": ("hold something", lambda held, _: bool(held)),
}


def compares(comparison: Comparison, held: str, expected: str) -> bool:
    """Letter case, spacing and the shapes of quotes and dashes do not count."""
    return _TESTS[comparison][1](fold(held), fold(expected))


def wanted(comparison: Comparison, expected: str) -> str:
    """What the thing should do, to follow a "should"."""
    return _TESTS[comparison][0].format(expected)


def amount_fits(amount: str, count: int) -> bool | None:
    """None for words that are no amount."""
    said = re.fullmatch(
        rf"(?P<bound>{_BOUND})(?P<number>\d{{1,9}}|{'|'.join(TIMES)})(?: times?)?", with_figures(fold(amount))
    )
    if not said:
        return None
    return _BOUNDS[said["bound"].strip() or "exactly"](count, TIMES.get(said["number"]) or int(said["number"]))
