"""How a flow says that steps are repeated, and what those words ask for."""

import re
from dataclasses import dataclass

from models.english.flows.parts import END, NUMBER
from models.english.numbers import TIMES, with_figures
from models.english.verbs import NAVIGATING
from models.wording import fold

_COUNT = rf"(?:{NUMBER} ?(?:times?|x)|{'|'.join(TIMES)})"
_AT_MOST = r"(?:at most|up to|no more than|max(?:imum)?(?: of)?\.?|a maximum of)"
_MOST = rf"(?:{_COUNT}|{NUMBER} (?:taps|tries|attempts))"
_LIMIT = rf"{_AT_MOST} (?P<most>{_MOST})"
_BOUNDED = rf"(?:,? \(?(?:but |for )?{_LIMIT}\)?)?"
_THESE = r"(?: (?:the following|the next|these|this)(?: steps?)?| the steps below)"
_WHEN = rf"(?:{_AT_MOST} {_MOST},? )?(?:until|while) (?:[^:]|:(?=\S)){{1,300}}"
_REPEATS = rf"(?:repeats?|loop|do){_THESE}?,? "
REPEAT_LEAD = re.compile(
    rf"(?:{_REPEATS}|for )?(?P<repeat>{_COUNT})(?::(?: |$)|, (?=(?:{'|'.join(NAVIGATING)}) ))"
    rf"|{_REPEATS}(?P<when>{_WHEN}):(?: |$)",
    re.I,
)
BARE_LEAD = re.compile(rf"{_REPEATS}(?P<repeat>{_COUNT})\.?$", re.I)
"""Without its colon, it leads only into lines that are set in below it."""
UNTIL = re.compile(
    rf"(?:(?P<keeps>keep (?:on )?)?(?P<verb>tap|click|press|hit|touch|swip|go(?:ing)? back)(?:e?s?|p?ing))\b"
    rf"(?P<target>(?:(?!, | then | and )(?s:.)){{0,200}}?)(?:,? (?:repeatedly|again and again))?,? "
    rf"(?P<repeat>(?:{_AT_MOST} {_MOST},? )?(?:until|till|while) [^;]{{1,300}}?)(?!, at most){END}",
    re.I,
)
"""One step with its own "until"."""
LOOSE_REPEAT = re.compile(
    rf"(?:repeats?\b|do (?:this|that|it|so) )(?![-:])[^:]{{0,200}}?\b(?:{_COUNT}|until)\b[^:]{{0,200}}?(?=[.!;]?$)",
    re.I,
)
"""It asks for a repetition, and does not say of what."""
SAYS_HOW_OFTEN = re.compile(rf"\b(?:{NUMBER} times|twice|thrice)\b|^for (?:each|every) ", re.I)
TRAILING_COUNT = re.compile(
    rf"(?:{'|'.join(NAVIGATING)}) [^:]{{1,300}}? (?:and|then) [^:]{{1,300}}?, {_COUNT}(?=[.!;]?$)", re.I
)
"""It may count the last step, or all."""
_ASKED = re.compile(
    rf"(?:{_AT_MOST} (?P<first>{_MOST}),? )?(?:(?P<until>until|till)|while) (?P<condition>.+?){_BOUNDED}[.,]?",
    re.I | re.S,
)


@dataclass(frozen=True, slots=True)
class Repetition:
    count: str
    """As it is written: "3 times". With a condition it is the bound, and may be empty."""
    condition: str = ""
    """With an "if" or an "unless": when to stop."""


def repetition_of(said: str) -> Repetition:
    if not (found := _ASKED.fullmatch(said)):
        return Repetition(said)
    return Repetition(
        found["first"] or found["most"] or "", f"{'if' if found['until'] else 'unless'} {found['condition']}"
    )


def rounds_in(count: str) -> int | None:
    """None for words that are no count."""
    said = re.fullmatch(r"(\d{1,9}) ?(?:times?|taps|tries|attempts|x)|(\w+)", with_figures(fold(count)))
    return None if not said else int(said[1]) if said[1] else TIMES.get(said[2])
