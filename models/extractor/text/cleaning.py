"""Brings every way of writing a how-to to one form, which is all that the model sees, in training and in serving."""

import re
from dataclasses import dataclass

from models.extractor.text.edited import Edit, Edited, Range
from models.extractor.text.layout import as_sentences, find_alternatives
from models.extractor.text.quotes import find_quotes

TAGS = "a|b|i|u|em|strong|small|span|kbd|code|sup|sub|img|font|mark"
BLOCK_TAGS = "br|p|div|ul|ol|li|hr|figure|figcaption|blockquote|table|tr|td"
CHARACTERS = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"\r\n?|[\v\f\x85\u2028\u2029]", "\n"),
        (r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]", ""),
        (r"[\ud800-\udfff\ufffd]", "¤"),
        (r"[^\S\n ]|&nbsp;", " "),
        (r"[“”„‟″＂]|&quot;", '"'),
        (r"[‘’‚‛′]|&#39;", "'"),
        (r"[‐‑‒–—―−]", "-"),
        (r"&amp;", "&"),
    )
]
GUILLEMETS = re.compile(r"«(?P<inner>[^«»\n]{1,300})»")
CODE = re.compile(r"(?<![`\"])`(?P<inner>[^`\n]{1,500})`(?![`\"])")
LINK = re.compile(r"\[(?P<inner>[^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
EMPHASIS = re.compile(r"(?<![^\W_])(?<![*_])(\*{1,3}|_{1,3})(?P<inner>[^\s*_#](?:[^\n]{0,300}?[^\s*#])??)\1(?![\w*])")
MARKUP = [
    (re.compile(pattern, re.I), new)
    for pattern, new in (
        (r"\A\s{0,9}---\n\w+:(?s:.{0,2000}?)\n---\n|<!--(?s:.{0,500}?)-->|```\w*", ""),
        (r"!\[[^\[\]\n]{0,200}\]\([^()\n]{0,500}\)", ""),
        (r"<h[1-6]>", "\n# "),
        (rf"</?(?:{BLOCK_TAGS}|h[1-6])(?: [^<>]{{0,500}})?/?>", "\n"),
        (rf"</?(?:{TAGS})(?: [^<>]{{0,500}})?/?>", ""),
    )
]
ARROW = re.compile(r"[-=]{1,3}>{1,2}|>{2,3}|\\>|&gt;|[→⇒⇨⇢⇾⟶⟹➔➙-➯➱-➾⮕⭢›»▸▶►▹▷〉⟩❯＞≫]")
TIGHT_ARROW = re.compile(r"(?<=[^ \n])(?=>)|(?<=>)(?=[^ \n])")
SPARE_SPACE = re.compile(r"(?<![^ \n]) +")
TRAILING_SPACE = re.compile(r" (?=\n|\Z|[.,;:](?:\s|\Z))")
QUOTED_WHOLE = re.compile(r"\A\s*\"(?P<inner>[^\"]+ [^\"]+)\"\s*\Z")
QUOTE_EDGE = 30


@dataclass(frozen=True, slots=True)
class Cleaned:
    edited: Edited
    quotes: list[Range]
    """What stands between quotation marks, as places in the original."""
    alternatives: list[Range]


def clean(original: str) -> Cleaned:
    text = Edited.of(original)
    for pattern, new in (*CHARACTERS, *MARKUP):
        text = text.sub(pattern, new)
    text = text.unwrap(QUOTED_WHOLE).unwrap(GUILLEMETS, '"').unwrap(CODE, '"').unwrap(LINK)
    text = text.unwrap(EMPHASIS).unwrap(EMPHASIS).sub(ARROW, ">").sub(TIGHT_ARROW, " ")
    lines = text.sub(SPARE_SPACE, "").sub(TRAILING_SPACE, "")
    text = as_sentences(lines)
    quotes = find_quotes(text.text)
    edits = [edit for start, end in quotes for edit in _plain_quote(start, end)]
    quoted = [(text.ends[start], text.starts[end - 1]) for start, end in quotes]
    return Cleaned(text.edit(edits), quoted, find_alternatives(lines))


def _plain_quote(start: int, end: int) -> list[Edit]:
    """Double marks, and no middle if it is long, so that a value of any length fits in one window."""
    middle = [(start + QUOTE_EDGE, end - QUOTE_EDGE, " ")] if end - start > 4 * QUOTE_EDGE else []
    return [(start, start + 1, '"'), *middle, (end - 1, end, '"')]
