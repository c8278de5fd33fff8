"""Finds known secrets in any text, and masks them at equal length, so that spans hold."""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from models.english.guards.ordinary import is_ordinary
from models.english.guards.secrets import secret_names
from models.english.guards.statements import looks_made_up, stands_as_value
from models.extractor.text.edited import Range

MASK = "•"

_LONGEST_COMPARED, _MOST_PARTS = 200, 48
_SHORTEST_TELLING = 4
_SHORTEST_INSIDE_WORD, _SHORTEST_INSIDE_NUMBER = 8, 12
"""A shorter secret turns up in other words and numbers by chance, and masking it there would only give it away."""
_LETTER = "[0-9A-Za-zÀ-ɏЀ-ӿ]"
"""Of a script that puts spaces between its words."""
_NUMBERING = re.compile(r"^\d\d?[.)]?\s+")


def masked(text: str, ranges: Iterable[Range]) -> str:
    if not (ranges := list(ranges)):
        return text
    letters = list(text)
    for start, end in ranges:
        letters[start:end] = MASK * len(letters[start:end])
    return "".join(letters)


@dataclass(frozen=True)
class _Form:
    """A secret, or a part of one."""

    text: str = field(repr=False)
    everyday: bool
    """Other texts have it too, so it is masked only where it stands as a value."""
    lead: str = ""
    """The words before it in the how-to, after which it is always the secret."""

    @cached_property
    def needle(self) -> str:
        """What any text that holds it must have, once squeezed. It spares most texts the pattern."""
        return _squeezed(re.split("[^ -\uffff]", self.text[:_LONGEST_COMPARED])[0])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """As a screen may show it: digits in groups, words on several lines, an emoji as two dots."""
        if self.everyday:
            return re.compile(rf"(?<!{_LETTER}){re.escape(self.text)}(?!{_LETTER})")
        digits = re.sub("[ -]", "", self.text)
        value = digits if digits.isdecimal() else self.text
        start = value[:_LONGEST_COMPARED]
        letters = (
            r"\s" if one.isspace() else re.escape(one) if " " <= one <= "\uffff" else f"(?:{re.escape(one)}|\\.\\.?)"
            for one in start
        )
        pattern = (r"[\s-]?" if value.isdecimal() else "").join(letters) + f"(?s:.){{0,{len(value) - len(start)}}}"
        if value.isdecimal() and len(value) < 6:
            # A group of a longer number, such as 2027-1234 or ORD-1234, is that number's.
            pattern = rf"(?<!\d[-/.,:])(?<!(?-i:[A-Z]{{2}})-){pattern}(?![-/.,:]\d)"
        shortest = (
            _SHORTEST_INSIDE_NUMBER if value.isdecimal() else 6 if looks_made_up(value) else _SHORTEST_INSIDE_WORD
        )
        return re.compile(pattern if len(value) >= shortest else rf"(?<!{_LETTER}){pattern}(?!{_LETTER})", re.I)

    def places(self, text: str) -> Iterator[Range]:
        for found in self._pattern.finditer(text):
            start, end = found.span()
            after_lead = self.lead and text.endswith(self.lead, 0, start)
            if not self.everyday or after_lead or stands_as_value(text, start, end):
                yield start, end


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("-", "").casefold()


def _is_everyday(value: str) -> bool:
    return is_ordinary(value) or len(value) < (3 if value.isdecimal() else _SHORTEST_TELLING)


def _forms(value: str, lead: str) -> Iterator[_Form]:
    yield _Form(value, _is_everyday(value), lead)
    if (bare := value.strip("!?.,;: ")) and bare != value:
        yield _Form(bare, _is_everyday(bare), lead)
    if len(parts := [part.strip(",;") for part in value.split()][:_MOST_PARTS]) > 1:
        for part in filter(None, parts):
            yield _Form(part, part.isdecimal() or _is_everyday(part) or not looks_made_up(part))
        yield from (_Form(pair, False) for pair in map(" ".join, pairwise(parts)) if not _is_everyday(pair))


class Secrets:
    """Any thread may use it. With `keep`, it holds only that many of the latest."""

    def __init__(self, keep: int | None = None) -> None:
        self._keep, self._lock = keep, threading.Lock()
        self._values: dict[tuple[str, str], tuple[_Form, ...]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, value: str, lead: str = "") -> bool:
        """Whether it was new. `lead` is what stands before it in the how-to."""
        if not value.strip(MASK + " \n"):
            return False
        key = (value, lead if _is_everyday(value) else "")
        with self._lock:
            known = self._values.pop(key, None)
            self._values[key] = known or tuple(_forms(*key))
            if self._keep and len(self._values) > self._keep:
                del self._values[next(iter(self._values))]
        return not known

    def discard(self, value: str) -> None:
        with self._lock:
            self._values = {key: forms for key, forms in self._values.items() if key[0] != value}

    def places(self, text: str) -> list[Range]:
        squeezed = _squeezed(text)
        return [place for form in self._forms() if form.needle in squeezed for place in form.places(text)]

    def mask(self, text: str) -> str:
        return masked(text, self.places(text)) if self._values else text

    def fills(self, text: str, *, field: bool) -> bool:
        """Whether a view's whole text is a secret or a word of one. Outside a field, a capital marks a label."""
        word = _NUMBERING.sub("", text)
        if not field and (len(word) < 3 or (word.istitle() and (is_ordinary(word) or any(secret_names(word))))):
            return False
        # A field may cut a secret short.
        cut_short = field and len(text) >= _SHORTEST_TELLING
        return any(form.text == word or (cut_short and form.text.startswith(text)) for form in self._forms())

    def _forms(self) -> list[_Form]:
        with self._lock:
            return [form for forms in self._values.values() for form in forms]
