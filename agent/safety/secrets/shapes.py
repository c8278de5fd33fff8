"""Secrets that give themselves away, whatever a text or a page calls them."""

import re
from collections.abc import Iterator

from models.english.guards.ordinary import is_ordinary
from models.extractor.text.edited import Range

_CARD = re.compile(r"(?<![\w+.-])(?:\d{13,19}|\d{4}([ -])\d{4,6}\1\d{4,5}(?:\1\d{1,4}){0,2})(?!-?\w)", re.A)
_ISSUED = re.compile(r"3[47]\d{13}|3[068]\d{12}|4\d{12}|[2-6]\d{15,18}")
"""An IMEI has 15 digits and the same check digit, but never begins as a card of that length does."""
_KEY = re.compile(
    r"""(?<![\w-])(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|whsec|shpat)[_-](?=[\w-]{0,200}[\dA-Z])[\w-]{10,}
        | (?:AKIA|ASIA)[A-Z\d]{16} | AIza[\w-]{30,} | eyJ[\w-]{8,}\.[\w.-]{8,} | (?:0x)?[\da-fA-F]{64}
        | [A-Z\d]{5}(?:-[A-Z\d]{5}){4} | (?=[\d-]{0,18}[A-Z])[A-Z\d]{4}(?:-[A-Z\d]{4}){3,}
        | (?<=Bearer\ )(?=[\w.-]{0,200}\d)[\w.-]{7,}\w)(?!\w)
    | -----BEGIN[A-Z\ ]{1,30}PRIVATE\ KEY-----[^-]{1,8000}""",
    re.A | re.X,
)
_LONG_WORD = re.compile(r"(?<![^\s\"'“(`:=])[A-Za-z\d+_]{24,}={0,2}(?![\w/@-]|\.\w)")
_KIND_CHANGES = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)")
_PHRASE = re.compile(
    r"\b(?:(?:\d\d?[.)] ?)?\b(?!(?:the|and|for|with|your|are|from|not|und|les|que)\b)[a-z]{3,8}\b,?\s?){12,}"
)


def secret_shapes(text: str) -> Iterator[Range]:
    """The places of card numbers, keys, tokens and recovery phrases."""
    if len(text) < 13:
        return
    yield from (card.span() for card in _CARD.finditer(text) if _is_card(card[0]))
    yield from (key.span() for key in _KEY.finditer(text))
    yield from (word.span() for word in _LONG_WORD.finditer(text) if len(_KIND_CHANGES.findall(word[0])) > 3)
    for phrase in _PHRASE.finditer(text):
        said = re.findall("[a-z]+", phrase[0])
        if 3 * sum(map(is_ordinary, said)) <= 2 * len(said):
            yield phrase.start(), phrase.start() + len(phrase[0].rstrip(", \n"))


def _is_card(number: str) -> bool:
    """Four groups of four need no check digit, as a mistyped card is still telling."""
    digits = re.sub(r"\D", "", number)
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    in_fours = re.match(r"(?:\d{4}\D){3}\d{4}", number)
    return bool(in_fours or (_ISSUED.fullmatch(digits) and total % 10 == 0))
