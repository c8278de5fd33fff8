"""Finds the texts to type before any parser runs, so that none of them takes a part of one for markup."""

import re
from collections.abc import Iterator
from html import unescape

from models.english.documents import BEFORE_LONE_VALUE, BEFORE_SET_VALUE, BEFORE_VALUE, INTO_FIELD
from models.extractor.document import SHIELD
from models.extractor.text.edited import Edit, Edited
from models.extractor.text.quotes import LONGEST, find_quotes
from models.step import Span

_HTML_BLOCKS = re.compile(r"</(?:p|li|h[1-6]|td|figcaption)>", re.I)
_OPENING = re.compile(r"""["']|(?<!`)`|<code>|(?<!\S)(?P<bare>[^\s"'`<>]{1,200}?)(?=[.,;]?(?:\s|</|\Z))""")
_CODE = re.compile(
    rf"(?P<ticks>`{{1,3}}+)(?P<inner>[^\n]{{1,{LONGEST}}}?)(?<!`)(?P=ticks)(?![`_])"
    rf"|<code>(?P<tagged>[^<\n]{{1,{LONGEST}}})</code>"
)
_ROLE = re.compile(r"(?<!\w):[\w-]+:$")
_PLACEHOLDER = re.compile(r"<(?!(?i:[bh]r|p|li|[ou]l|t[dr]|d[dt]|div)\b)[\w -]+>|\[[\w -]+\]|\{\{?[\w -]+\}\}?")
_STRESSED = re.compile(r"(?P<marks>\*{1,3}+)(?P<inner>.+?)(?P=marks)")
_WRAPPED = re.compile(r"(?P<marks>_++|~++).*[^_~](?P=marks)")
_INNER_MARK = re.compile(r"[^\W_][*~]+[^\W_]")
_MARK_AMONG_SIGNS = re.compile(r"[^*_~].*?(?:[*~\\]|\W_|_\W).*?[^*_~]")
_DIALLED = re.compile(r"[\d*#]+")
_LINK_OR_LINES = re.compile(r"\]\(|\\n")

_IN_QUOTES = re.compile(r"[\n<*_`\[{|#~\\]|:(?=\S)|&(?=\w+;)")
_IN_CODE = re.compile(
    r"""["<*`\[|~\\«]|\{(?=[%/]|\{[<%]| ?(?:[#:.]|\w+=))|(?<!\w)(?:'|:(?=[a-z]))|&(?=#?\w+;)|(?<![^\W_])_"""
)
_IN_CHOICE = re.compile(r"[\n<*`\[{|~\\]|(?<!\w):(?=\w)|&(?=#?\w+;)|(?<![^\W_])_")
_IN_HTML = re.compile(r"[*`\[{~\\]|(?<![^\W_])_|_(?![^\W_])|(?<!\w):(?=\w)")
_IN_BARE = re.compile(r"[*_~\\]")
_LOOK_BACK = 70

_Place = tuple[int, int, re.Pattern[str]]
"""Where a value lies, within its marks, and what in it a parser could take for markup."""


def is_html(text: str) -> bool:
    """Whether it has HTML's blocks, other than in a text to type."""
    if not _HTML_BLOCKS.search(text):
        return False
    edges = [0, *(edge for start, end, _ in _places(text) for edge in (start, end)), len(text)]
    return any(_HTML_BLOCKS.search(text, *outside) for outside in zip(edges[::2], edges[1::2], strict=True))


def shielded(text: Edited, source: str, *, verbatim: bool) -> tuple[Edited, list[Span]]:
    """The text with nothing like markup in its values, and each value as it is to be typed."""
    edits: list[Edit] = []
    values = []
    for start, end, marks in _places(text.text):
        written = text.text[start:end]
        shown = marks is _IN_HTML or not verbatim
        if not (_PLACEHOLDER.fullmatch(written) or (marks is _IN_CODE and _DIALLED.fullmatch(written))):
            found = (_IN_HTML if shown and marks in (_IN_QUOTES, _IN_CHOICE) else marks).finditer(text.text, start, end)
            hidden = (one for one in found if not (shown and one[0] == "&"))
            edits += [(*one.span(), " " if one[0] == "\n" else SHIELD) for one in hidden]
        first, last = text.starts[start], text.ends[end - 1]
        if marks is not _IN_BARE:
            # A backslash before the closing mark escapes it only if one escapes the opening mark too.
            escaped = source[text.starts[start - 1]] == "\\"
            first, last = text.ends[start - 1], text.starts[end] if escaped else text.ends[end] - 1
        if not shown or marks is _IN_CODE:
            values.append(Span(source[first:last], first, last))
        elif "<" not in written:
            values.append(Span(unescape(re.sub(r"[ \t\r\n]+", " ", source[first:last])), first, last))
    return text.edit(edits), values


def _places(text: str) -> Iterator[_Place]:
    quotes, done = dict(find_quotes(text)), 0
    for opening in _OPENING.finditer(text):
        at = opening.start()
        if at < done or (opening["bare"] and not _IN_BARE.search(opening["bare"])):
            continue
        before = text[max(done, at - _LOOK_BACK) : at]
        if not ((typed := BEFORE_VALUE.search(before)) or BEFORE_SET_VALUE.search(before)):
            continue
        if opening["bare"]:
            if not (typed and "*" in typed[0]) and (place := _bare(opening, before)):
                yield place
                done = opening.end()
        elif end := quotes.get(at):
            if end - at > 2 and (typed or not _STRESSED.fullmatch(text, at + 1, end - 1)):
                yield at + 1, end - 1, _IN_QUOTES if typed else _IN_CHOICE
            done = end
        elif code := _CODE.match(text, at):
            if code["tagged"]:
                yield *code.span("tagged"), _IN_HTML
            elif not _ROLE.search(before):
                padded = (
                    len(code["ticks"]) > 1 and code["inner"][0] == code["inner"][-1] == " " and code["inner"].strip()
                )
                yield code.start("inner") + bool(padded), code.end("inner") - bool(padded), _IN_CODE
            done = code.end()


def _bare(word: re.Match[str], before: str) -> _Place | None:
    """Stars around a word stress it. Marks inside one belong to it, and so do the others around a lone value."""
    stressed = _STRESSED.fullmatch(word.string, *word.span())
    start, end = stressed.span("inner") if stressed else word.span()
    value = word.string[start:end]
    if _LINK_OR_LINES.search(value) or _DIALLED.fullmatch(value):
        return None
    lone = BEFORE_LONE_VALUE.search(before)
    if _WRAPPED.fullmatch(value):
        into = INTO_FIELD.match(word.string, word.end())
        belongs = bool(lone and (into or (lone["surely"] and not value.startswith("~~"))))
    else:
        belongs = bool(_INNER_MARK.search(value) or (lone and _MARK_AMONG_SIGNS.match(value)))
    return (start, end, _IN_BARE) if belongs else None
