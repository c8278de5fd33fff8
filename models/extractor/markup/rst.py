"""reStructuredText as HTML, by docutils, once Sphinx's roles and directives are put as standard ones."""

import re
import threading
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from models.extractor.document import UnreadableError
from models.extractor.text.edited import Edit, Edited
from models.wording import word_set

if TYPE_CHECKING:
    from docutils.nodes import Element, Node

SIGN = re.compile(r"^[ \t]*(?:\.\. (?:[\w-]+::|_[\w -]+:)|#\. )|(?<!\w):[\w-]+:`[^`]", re.M)
LONGEST_WORD, MOST_MARKS = 500, 500
"""docutils takes a time that grows with the square of a word's length, and of the marks in a paragraph."""

_ROLE = re.compile(r"(?<!\w):(?P<name>[\w-]{1,20}):`(?P<inner>[^`<]{1,300}?)\s?(?:<[^`<>]{1,200}>)?`")
_ROLES = dict.fromkeys(("guilabel", "menuselection", "kbd", "btn"), "strong") | dict.fromkeys(
    ("ref", "doc", "term"), "title"
)
_DIRECTIVE = re.compile(r"(?<=\.\. )(?P<name>[\w-]+)::(?P<words>.*)(?:\n[ \t]+:[\w-]+:(?!`).*)*")
_GOES_ON = re.compile(r"\n[ \t]+\S")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n|\n(?=(?:#\.|[-*]) )")
_OPENING_MARK = re.compile(r"(?<![\w*`|])[*`|_]++(?=\S)")
_NOTES = frozenset({"note", "tip", "hint", "warning", "caution", "important", "attention", "danger", "seealso"})
_WORDLESS = word_set(
    "image video youtube container class rst-class cssclass index contents meta highlight role default-role only "
    "sectionauthor tabularcolumns grid module currentmodule"
)
"""The directives whose own line no reader sees."""
_CODE = frozenset({"code", "code-block", "sourcecode", "raw", "toctree"})
_STAND_INS = {"figure": "figure:: picture", "todo": "unseen"}
"""Without its colons, a directive is a comment."""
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
    return text.edit(edit for directive in _DIRECTIVE.finditer(text.text) for edit in _standard(directive))


def _standard(directive: re.Match[str]) -> list[Edit]:
    name, words = directive["name"], directive["words"].rstrip()
    if name in _NOTES or name == "error":
        return [(*directive.span("name"), "note")]
    if name in _CODE or name in _STAND_INS:
        return [(*directive.span(), _STAND_INS.get(name, "code::"))]
    if name in _WORDLESS or not words:
        return [(*directive.span(), "container::")]
    # Its own line is seen, and may be a step or have a say in the steps below it.
    ending = "" if words[-1] in ".!?:" or _GOES_ON.match(directive.string, directive.end()) else ":"
    standard = "note" if name == "admonition" else "compound"
    return [(*directive.span("name"), standard), (directive.start("words") + len(words), directive.end(), ending)]


def _refuse_slow(source: str) -> None:
    if any(len(word) > LONGEST_WORD for word in source.split()):
        raise UnreadableError(f"A word in reStructuredText may have at most {LONGEST_WORD} characters.")
    if any(len(_OPENING_MARK.findall(paragraph)) > MOST_MARKS for paragraph in _PARAGRAPH_BREAK.split(source)):
        raise UnreadableError(f"A paragraph in reStructuredText may have at most {MOST_MARKS} marks such as * or `.")


def as_html(source: str) -> str:
    from docutils.frontend import get_default_settings
    from docutils.parsers.rst import Parser
    from docutils.utils import new_document

    _refuse_slow(source)
    with _PARSING:
        settings = get_default_settings(Parser)
        vars(settings).update(_SETTINGS)
        document = new_document("text", settings)
        try:
            Parser().parse(source, document)
        except (ValueError, LookupError, AssertionError, AttributeError, TypeError) as error:
            raise UnreadableError("The text seems to be reStructuredText, and can't be parsed as that.") from error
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
        yield _substitution(node)
    elif node.tagname not in _UNSEEN:
        tag = _TAGS.get(node.tagname, "span")
        yield f'<{tag} start="{node.get("start", 1)}">'
        for child in node.children:
            yield from _rendered(child)
        yield f"</{tag}>"


def _substitution(node: "Element") -> str:
    """Within a sentence it is an icon or a name. By itself it may stand for whole steps, unless it is a picture."""
    from docutils import nodes

    name, parent = node.astext(), node.parent
    definition = node.document.substitution_defs.get(name) if node.document else None
    if not (definition and list(definition.findall(nodes.image))):
        at = parent.index(node)
        before = parent[at - 1].astext().rstrip() if at else ""
        after = parent[at + 1].astext().lstrip() if at + 1 < len(parent) else ""
        if before[-1:] in ".!?" and (after[:1] in ".!?" or after[0].isupper()) and parent.parent.tagname != "entry":
            raise UnreadableError("A substitution stands by itself, and its words can't be read. Give the built page.")
    return f'<img alt="{escape(name)}">'
