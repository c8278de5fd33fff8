"""What is done to any text before its markup is parsed: odd characters and comments go."""

import re

from models.extractor.document import NAMELESS, Comment
from models.extractor.text.edited import Edit, Edited
from models.extractor.text.quotes import quoted_mask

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
_GUILLEMETS = re.compile(r"«[^«»\n]{1,300}»")
_QUOTED_WHOLE = re.compile(r"\A\s*\"(?P<inner>[^\"]+ [^\"]+)\"\s*\Z")
_BACKTICKED = re.compile(r"`[^`\n]{1,300}`")


def with_plain_characters(source: str) -> Edited:
    text = Edited.of(source)
    for pattern, new in _CHARACTERS:
        text = text.sub(pattern, new)
    text = text.unwrap(_QUOTED_WHOLE)
    if "«" not in text.text:
        return text
    quoted = quoted_mask(text.text)
    pairs = _GUILLEMETS.finditer(_BACKTICKED.sub(lambda code: " " * len(code[0]), text.text))
    return text.edit(
        (at, at + 1, '"') for one in pairs if not quoted[one.start()] for at in (one.start(), one.end() - 1)
    )


def with_real_breaks(text: Edited) -> Edited:
    """A string of an app's resources has its line breaks escaped."""
    if 2 * len(_ESCAPED_BREAK.findall(text.text)) > text.text.strip().count("\n") and _ESCAPED_LINES.search(text.text):
        return text.sub(_ESCAPED_BREAK, "\n")
    return text


def without_comments(text: Edited) -> tuple[Edited, list[Comment]]:
    edits: list[Edit] = []
    comments, done = [], 0
    while (start := text.text.find("<!--", done)) >= 0 and (end := text.text.find("-->", start + 4)) >= 0:
        comments.append(Comment(text.text[start + 4 : end], text.starts[start]))
        edits.append((start, done := end + 3, ""))
    return text.edit(edits), comments
