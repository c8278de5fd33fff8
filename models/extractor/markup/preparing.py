"""What is done to any text before its markup is parsed: odd characters and comments go, and values are shielded."""

import re

from models.english.documents import BEFORE_VALUE
from models.extractor.document import NAMELESS, Comment
from models.extractor.text.edited import Edit, Edited
from models.extractor.text.quotes import find_quotes

_CHARACTERS = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"\r\n?|[\v\f\x85\u2028\u2029]", "\n"),
        (r"\x1b\[[\d;]{0,20}m|\[/?(?:color|size|font)(?:=[#\w ]{1,20})?\]", ""),
        (r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff¶]", ""),
        (r"[\ud800-\udfff\ufffd-\uffff]", NAMELESS),
        (r"[^\S\n\t ]", " "),
        (r"[“”„‟″＂]|\\\"", '"'),
        (r"[‘’‚‛′]|\\'", "'"),
        (r"[‐‑‒–—―−]", "-"),
    )
]
_ESCAPED_LINES = re.compile(r"[.:!?>]\\n|\\n(?:\\n|\d)")
_ESCAPED_BREAK = re.compile(r"\\n")
_GUILLEMETS = re.compile(r"«(?P<inner>[^«»\n]{1,300})»")
_QUOTED_WHOLE = re.compile(r"\A\s*\"(?P<inner>[^\"]+ [^\"]+)\"\s*\Z")
_PLACEHOLDER = re.compile(r".(?:<[\w -]+>|\[[\w -]+\]|\{\{?[\w -]+\}\}?).")
_READ_AS_MARKUP = re.compile(r"[\n<*_`\[{|#]|:(?=\S)")


def prepared(source: str, *, verbatim: bool) -> tuple[Edited, list[Comment]]:
    text = Edited.of(source)
    for pattern, new in _CHARACTERS:
        text = text.sub(pattern, new)
    text = text.unwrap(_QUOTED_WHOLE).unwrap(_GUILLEMETS, '"', '"')
    if len(_ESCAPED_BREAK.findall(text.text)) > text.text.strip().count("\n") and _ESCAPED_LINES.search(text.text):
        # A string of an app's resources.
        text = text.sub(_ESCAPED_BREAK, "\n")
    return _without_comments(_shielded(text) if verbatim else text)


def _shielded(text: Edited) -> Edited:
    """A quoted text to type is copied from the source, so no parser may take a part of it for markup."""
    plain = text.text
    edits: list[Edit] = [
        (*found.span(), " " if found[0] == "\n" else "^")
        for start, end in find_quotes(plain)
        if BEFORE_VALUE.search(plain[max(0, start - 50) : start]) and not _PLACEHOLDER.fullmatch(plain, start, end)
        for found in _READ_AS_MARKUP.finditer(plain, start, end)
    ]
    return text.edit(edits)


def _without_comments(text: Edited) -> tuple[Edited, list[Comment]]:
    edits: list[Edit] = []
    comments, done = [], 0
    while (start := text.text.find("<!--", done)) >= 0 and (end := text.text.find("-->", start + 4)) >= 0:
        comments.append(Comment(text.text[start + 4 : end], text.starts[start]))
        edits.append((start, done := end + 3, ""))
    return text.edit(edits), comments
