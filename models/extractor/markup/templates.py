"""What only a site's build can settle: parts from other files, and parts that only some readers are shown."""

import re

from models.extractor.document import NAMELESS, UnreadableError
from models.extractor.text.edited import Edit, Edited

_CODE = re.compile(r"^[ \t]*(?P<fence>```+|~~~+)(?!\{)[^`\n]*\n(?s:.{0,5000}?)^[ \t]*(?P=fence)|`[^`\n]{1,300}`", re.M)
_COMMENT = re.compile(r"\{%-? *(?P<end>end)?comment *-?%\}")
_INLINE_COMMENT = re.compile(r"\{/\*(?s:.{0,2000}?)\*/\}|\{# (?s:.{0,2000}?) #\}")
_INCLUDE = re.compile(
    r"(?:\{%-?|\{\{[<%]) *(?:include\w*|render|readfile|partial) (?P<file>[^\s{}]*)[^{}]{0,1000}\}\}?"
    r"|^[ \t]*(?:\.\. (?:literal)?include::|include::|--8<--|(?:```|:::)\{include\})",
    re.M,
)
_CONTENT = re.compile(r'\bcontent="(?P<inner>[^"]+)"')
_TOP_OF_PAGE = re.compile(r"(?:\s|\.\. .*+|[-=~^#*]{3,}+$|.++(?=\n[-=~^#*]{3,}$))*+", re.M)
_PICTURE = re.compile(r"image|img|figure|screenshot|icon|video", re.I)
_CONDITIONAL = re.compile(
    r"\{%-? *(?:(?P<opens>if\w*|unless|case)|(?P<closes>end(?:if\w*|unless|case))|els\w+|elif)\b"
    r"|^[ \t]*(?:\.\. (?:only::(?! html$)|ifconfig::)|(?:```|:::)\{only\})"
    r"|^(?:if(?:n?def|eval)::(?P<opens_block>[^\[\n]*\[\]|\[)?|(?P<closes_block>endif::))",
    re.M,
)


def without_templates(text: Edited) -> Edited:
    """Comments go. The rest is refused, as a plan would lack steps, or have some that the reader is not shown."""
    text = text.edit(_comments(_outside_code(text.text)))
    text = text.edit((*comment.span(), "") for comment in _INLINE_COMMENT.finditer(_outside_code(text.text)))
    prose = _outside_code(text.text)
    if _CONDITIONAL.search(prose):
        raise UnreadableError(
            "The text has a template's condition (if, ifdef or only), so what its reader sees can't be told. "
            "Give the built page."
        )
    return text.edit(edit for include in _INCLUDE.finditer(prose) for edit in _included(include))


def open_conditions(text: str) -> int:
    """How many more of them it opens than it closes."""
    return sum(
        bool(found["opens"] or found["opens_block"]) - bool(found["closes"] or found["closes_block"])
        for found in _CONDITIONAL.finditer(_outside_code(text))
    )


def _outside_code(text: str) -> str:
    return _CODE.sub(lambda code: "x" * len(code[0]), text)


def _comments(text: str) -> list[Edit]:
    edits: list[Edit] = []
    start = None
    for tag in _COMMENT.finditer(text):
        if not tag["end"]:
            start = tag.start() if start is None else start
        elif start is not None:
            edits.append((start, tag.end(), ""))
            start = None
    return edits


def _included(include: re.Match[str]) -> list[Edit]:
    """One that brings its own words is a note, and one that brings a picture has none."""
    start, end = include.span()
    if content := _CONTENT.search(include.string, start, end):
        return [(start, content.start("inner"), "<aside>"), (content.end("inner"), end, "</aside>")]
    if _PICTURE.search(include["file"] or ""):
        within_line = include.string[max(0, start - 40) : start].rpartition("\n")[2].strip()
        return [(start, end, NAMELESS if within_line else "")]
    if include[0] == ".. include::" and _TOP_OF_PAGE.fullmatch(include.string, 0, start):
        # There it is nearly always a file of definitions. It is left in view, to be listed as passed over.
        return [(start, start + len(".. "), ".. note:: "), (end - len("::"), end, "")]
    raise UnreadableError("The text includes another file, whose steps can't be read from here. Give the built page.")
