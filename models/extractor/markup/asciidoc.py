"""AsciiDoc as Markdown. Python has no kept parser for it, and a how-to uses little of it."""

import re

from models.extractor.text.edited import Edited

SIGN = re.compile(
    r'^={1,5} [^"\s=]|^\. \w|^\.\. \w.*\n\.\. \w|^image::|^\[(?:NOTE|TIP|WARNING)\]$'
    r"|\b(?:btn|kbd):\[|\bmenu:\S[^\[\n]{0,60}\[",
    re.M,
)

_DROPPED = re.compile(
    r"^(?:\+|//.*|:[\w!-]+:(?: .*)?|\[\[?[\w-]*(?:[,=#.%][^\[\]\n]*)?\]\]?|(?:image|video)::.*|={4,}|\*{4,}|\|===)$",
    re.M,
)
_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]+$", re.M)
_ADMONITION = "(?:NOTE|TIP|WARNING|CAUTION|IMPORTANT)"
_COMMENT_BLOCK = re.compile(r"^(/{4,})\n(?s:.{0,20000}?)^\1$", re.M)
_ASIDE = re.compile(
    rf"^(?:\[{_ADMONITION}\]\n(?:\..*\n)?|(?=[_*]))(?P<fence>={{4,}}|_{{4,}}|\*{{4,}}|--)\n"
    r"(?P<inner>(?s:.{1,20000}?))\n(?P=fence)$",
    re.M,
)
"""An admonition's block, a quotation or a sidebar."""
_STYLED_NOTE = re.compile(rf"^\[(?P<inner>{_ADMONITION})\]\n", re.M)
_LEAD = re.compile(r"^(={1,6}|\.{1,5}|\*{2,5}) ", re.M)
_MENU = re.compile(r"\bmenu:(?P<top>[^\[\n]{1,60})\[(?P<rest>[^\]\n]{0,200})\]")
_WRAPPED = [
    (re.compile(pattern, re.M), before, after)
    for pattern, before, after in (
        (r"\[\.?line-through\]#{1,2}(?P<inner>[^#\n]{1,500})#{1,2}", "<del>", "</del>"),
        (r"\b(?:btn|kbd):\[(?P<inner>[^\]\n]{1,100})\]", "<b>", "</b>"),
        (r"\b(?:image|icon):[^\s\[]{1,200}\[(?P<inner>[^\],=\n]{0,60})[^\]\n]{0,200}\]", "![", "]()"),
        (r"\b(?:link:|xref:|https?://)[^\s\[]{1,300}\[(?P<inner>[^\]\n]{1,200})\]", "[", "](link)"),
        (r"<<[\w#.-]{1,100}, ?(?P<inner>[^>\n]{1,200})>>", "[", "](link)"),
        (r"(?<![\w*])\*(?P<inner>[^\s*][^*\n]{0,200})\*(?![\w*])", "<b>", "</b>"),
        (r"^\.(?P<inner>\w.*)$", "###### ", ""),
    )
]
_FENCE = re.compile(r"^(?:-{4,}|\.{4,})$", re.M)


def as_markdown(text: Edited) -> Edited:
    text = text.sub(_TRAILING_SPACE, "").sub(_COMMENT_BLOCK, "")
    text = text.unwrap(_ASIDE, "::: aside\n", "\n:::").unwrap(_STYLED_NOTE, "", ": ")
    text = text.sub(_DROPPED, "").sub(_FENCE, "```")
    text = text.edit(
        edit
        for menu in _MENU.finditer(text.text)
        for edit in (
            (menu.start(), menu.start("top"), "<b>"),
            (menu.end("top"), menu.start("rest"), " > " if menu["rest"] else ""),
            (menu.end("rest"), menu.end(), "</b>"),
        )
    )
    for pattern, before, after in _WRAPPED:
        text = text.unwrap(pattern, before, after)
    return text.edit((*lead.span(1), _lead(lead[1])) for lead in _LEAD.finditer(text.text))


def _lead(marks: str) -> str:
    return "#" * len(marks) if marks[0] == "=" else "    " * (len(marks) - 1) + ("1." if marks[0] == "." else "-")
