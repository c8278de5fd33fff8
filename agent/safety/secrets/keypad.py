"""A PIN that is tapped in digit by digit, which the steps, the labels and the points of the touches would all spell."""

import re
from collections.abc import Sequence
from itertools import groupby

from agent.runs.request import Request
from agent.safety.secrets.masking import MASK, Secrets
from emulator.screen import Screen
from models.english.guards.secrets import names_secret
from models.screen.pages import app_objects
from models.step import Step, words

_DIGITS = re.compile(
    r"(?:the )?(?:(?:key|digit|number|button)s? )?\d(?:(?:[ ,-]| and )*\d)*(?: (?:key|button)s?)?", re.I
)
_KEY = re.compile(r"\d(?:[\s,]*[A-Z+ ]{1,7})?")
_LONE_DIGIT = re.compile(r"(?P<numbering>^ *(?:Step )?\d[.):] )|\b\d\b", re.M)
_FEWEST_DIGITS = 3


def spellings(steps: Sequence[Step]) -> list[list[int]]:
    """The indexes of each stretch of steps that taps a number in."""
    taps_digits = [step.kind == "tap" and bool(_DIGITS.fullmatch(words(step.target))) for step in steps]
    stretches = (list(indexes) for taps, indexes in groupby(range(len(steps)), taps_digits.__getitem__) if taps)
    return [
        stretch
        for stretch in stretches
        if sum(letter.isdecimal() for index in stretch for letter in words(steps[index].target)) >= _FEWEST_DIGITS
    ]


def stated_keys(request: Request) -> set[int]:
    """The steps that tap a number in, if the text names a secret."""
    keys = {index for stretch in spellings(request.steps) for index in stretch}
    said = request.instruction or " ".join(span.text for step in request.steps for span in step.spans)
    return keys if keys and names_secret(said) else set()


class SecretsWithPin(Secrets):
    """For the text of a run that taps a PIN in. Any digit that stands alone may be one of its, but an item's number."""

    def mask(self, text: str) -> str:
        return _LONE_DIGIT.sub(lambda digit: digit["numbering"] or MASK, super().mask(text))


def asks_for_pin(screen: Screen) -> bool:
    things = app_objects(screen)
    has_keys = len({thing.label[0] for thing in things if _KEY.fullmatch(thing.label)}) == 10
    return has_keys and any(thing.node.password or names_secret(thing.label) for thing in things)


def without_digits(text: str) -> str:
    """A key's letters tell its digit too."""
    return MASK if _KEY.fullmatch(text) else re.sub(r"\d", MASK, text)


def without_quoted_digits(message: str) -> str:
    return re.sub(r'"([^"]*)"', lambda quote: f'"{without_digits(quote[1])}"', message)
