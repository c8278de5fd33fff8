"""Widens a span of the plain text to the whole of the label or value that it lies in."""

import re
import unicodedata

from models.english.meaning import CLAUSE_GOES_ON
from models.extractor.text.cleaning import Plain
from models.extractor.text.edited import Range

_TO_BRACKET = re.compile(r"[^().\n]{0,40}\)")


def with_accents(plain: Plain, end: int) -> int:
    """The tokenizer drops accents, which belong to the letter before them."""
    while end < len(plain.text) and unicodedata.category(plain.text[end]) == "Mn":
        end += 1
    return end


def whole_value(plain: Plain, start: int, end: int) -> Range:
    """A quoted value is all that stands between its marks, but for the comma of `Type "a," then`."""
    if quote := _quote_around(plain, start, end):
        start, end = quote
        return start, end - (plain.text[end - 1] == "," and bool(CLAUSE_GOES_ON.match(plain.text, end)))
    edited = plain.edited
    # An unquoted value ends at a space of the source: "p@ss>w0rd" is one word, and no path.
    while plain.text.startswith(" > ", end) and edited.starts[end + 3] - edited.ends[end - 1] == 1:
        end += 3 + len(re.split(r"\.?(?:\s|$)", plain.text[end + 3 : end + 200])[0])
    return _balanced(plain.text, start, end)


def whole_label(plain: Plain, start: int, end: int) -> Range:
    """A quoted label is kept whole, without the words around it, or the sentence's own comma or full stop."""
    quotes = {plain.quote_at(start), plain.quote_at(end - 1)} - {None}
    if len(quotes) == 1 and (quote := quotes.pop()):
        label = plain.text[slice(*quote)]
        if " > " not in label:
            return quote[1] - len(label.lstrip()), quote[0] + len(label.rstrip(" .,") or label)
        return max(start, quote[0]), min(end, quote[1])
    return _balanced(plain.text, start, end)


def _quote_around(plain: Plain, start: int, end: int) -> Range | None:
    """The quoted words that a span lies in, give or take their marks."""
    quote = plain.quote_at(start)
    return quote if quote and end <= quote[1] + 2 else None


def _balanced(text: str, start: int, end: int) -> Range:
    """Takes in the bracket that closes one which the span has opened, and leaves out one that it has not."""
    opened = text.count("(", start, end) - text.count(")", start, end)
    if opened > 0 and (rest := _TO_BRACKET.match(text, end)):
        end = rest.end()
    if text[start] == "(" and text.find(")", start) == end - 1:
        return start + 1, end - 1
    return start, end - (opened < 0 and text[end - 1] == ")")
