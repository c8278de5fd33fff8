"""reStructuredText as HTML, by docutils, once Sphinx's roles and directives are put as standard ones."""

import re
import threading
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from models.extractor.text.edited import Edited

if TYPE_CHECKING:
    from docutils.nodes import Node

SIGN = re.compile(r"^[ \t]*(?:\.\. (?:[\w-]+::|_[\w -]+:)|#\. )|(?<!\w):[\w-]+:`[^`]", re.M)

_ROLE = re.compile(r"(?<!\w):(?P<name>[\w-]{1,20}):`(?P<inner>[^`<]{1,300}?)\s?(?:<[^`<>]{1,200}>)?`")
_ROLES = dict.fromkeys(("guilabel", "menuselection", "kbd", "btn"), "strong") | dict.fromkeys(
    ("ref", "doc", "term"), "title"
)
_DIRECTIVE = re.compile(r"(?<=\.\. )(?P<name>[\w-]+)::.*(?:\n[ \t]+:[\w-]+:(?!`).*)*")
_NOTES = frozenset({"note", "tip", "hint", "warning", "caution", "important", "attention", "danger", "seealso"})
_CODE = frozenset({"code", "code-block", "sourcecode", "raw", "toctree"})
_TAGS = {
    **dict.fromkeys(("paragraph", "line", "term", "field", "definition"), "div"),
    **dict.fromkeys(("note", "footnote"), "aside"),
    **{"enumerated_list": "ol", "bullet_list": "ul", "list_item": "li", "table": "table", "row": "tr", "entry": "td"},
    **{"strong": "b", "emphasis": "i", "literal": "code", "literal_block": "pre", "title_reference": "i"},
    **{"reference": "a", "title": "h2", "caption": "figcaption"},
}
_UNSEEN = frozenset({"comment", "substitution_definition", "target"})
_SETTINGS = {
    "report_level": 5,
    "halt_level": 5,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "syntax_highlight": "none",
    "character_level_inline_markup": False,
    "line_length_limit": 10**9,
}
_PARSING = threading.Lock()
"""docutils keeps its state machines in a cache that all threads share."""


def without_sphinx(text: Edited) -> Edited:
    text = text.edit(
        edit
        for role in _ROLE.finditer(text.text)
        for edit in ((*role.span("name"), _ROLES.get(role["name"], "literal")), (role.end("inner"), role.end() - 1, ""))
    )
    return text.edit(_standard(directive) for directive in _DIRECTIVE.finditer(text.text))


def _standard(directive: re.Match[str]) -> tuple[int, int, str]:
    name = directive["name"]
    if name in _NOTES:
        return *directive.span("name"), "note"
    return *directive.span(), "code::" if name in _CODE else "figure:: picture" if name == "figure" else "container::"


def as_html(source: str) -> str:
    from docutils.frontend import get_default_settings
    from docutils.parsers.rst import Parser
    from docutils.utils import new_document

    with _PARSING:
        settings = get_default_settings(Parser)
        vars(settings).update(_SETTINGS)
        document = new_document("text", settings)
        Parser().parse(source, document)
    return "".join(_rendered(document))


def _rendered(node: "Node") -> Iterator[str]:
    from docutils import nodes

    if not isinstance(node, nodes.Element):
        yield escape(node.astext())
    elif isinstance(node, nodes.system_message):
        # What docutils can't parse it quotes, and that may well be steps.
        quoted = (part.astext() for part in node.children if isinstance(part, nodes.literal_block))
        yield from (f"<div>{escape(words)}</div>" for words in quoted if not words.strip().endswith("::"))
    elif isinstance(node, nodes.substitution_reference):
        yield f'<img alt="{escape(node.astext())}">'
    elif node.tagname not in _UNSEEN:
        tag = _TAGS.get(node.tagname, "span")
        yield f'<{tag} start="{node.get("start", 1)}">'
        for child in node.children:
            yield from _rendered(child)
        yield f"</{tag}>"
