"""Markdown as HTML, with the extensions that documentation sites add to it."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin

from models.extractor.document import TooDeepError, UnreadableError
from models.extractor.text.edited import Edit, Edited

DEEPEST = 50
TOO_DEEP = f"The text has lists or quotations nested more than {DEEPEST} deep, which can't be read."
MOST_OPEN_BRACKETS = 10

_FRONT_MATTER = re.compile(r"\A\s{0,9}(---|\+\+\+)[ \t]*\n\w+ ?[:=](?s:.{0,4000}?)\n\1[ \t]*(?=\n|\Z)")
_DIRECTIVE = re.compile(r"\{%[^{}\n]{0,300}%\}|\{\{[<%][^{}\n]{0,300}[>%]\}\}|\{ ?(?:[#:.][ .\w]|\w+=)[^{}\n]{0,200}\}")
_SHORTCODE = re.compile(
    r"(?<![\w:]):(?:(?:material|fontawesome-\w+|octicons|mobile)-)?(?P<inner>[a-z][\w-]{1,30}):(?![\w`])"
)
_LATEX_BOLD = re.compile(r"\\(?:textbf|textit|emph|texttt)\{(?P<inner>[^{}\n]{1,200})\}")
_REFERENCE_LINK = re.compile(r"\[(?P<inner>[^\[\]\n^]{1,200})\]\[[\w .-]{0,60}\]")
_END_OF_BULLETS = re.compile(r"^(?P<inner>[ \t]*[-*+] .*[.!?]\n)(?=[A-Z])", re.M)
_ORG_CODE = re.compile(r"(?<![\w~])~(?P<inner>\w[^~\n]{0,60}\w)~(?![\w~])")
_DIALLED_STAR = re.compile(r"(?<=[#\d])(?=\*[#\d])|(?<![*\w])(?=\*#)|(?<=\*#)(?=\*(?!\*))")
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[\w-]+)")
_CLOSING_TAG = re.compile(r"</([\w-]+)")
_NEVER_CLOSED = frozenset({"br", "hr", "p", "li", "ol", "ul", "td", "tr", "dd", "dt", "div"})
_RAW_TEXT = frozenset({"script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "plaintext"})
_CONTAINER_TITLE = re.compile(
    r"^(?P<indent>[ \t]*):{3,} ?\{?(?!image|figure|code)[\w-]++\}?(?P<gap> ++|\[)"
    r"(?P<title>[^\s{:][^\n]*?)(?P<end>\]?) ?$",
    re.M,
)
_BRACKET = re.compile(r"[\[\]]|\n[ \t]*\n")
_DIV = re.compile(r"<(/?)div\b", re.I)


def without_extensions(text: Edited) -> Edited:
    """Front matter, directives and attribute lists go. Short codes and other markups' marks become Markdown's."""
    text = text.sub(_FRONT_MATTER, "").sub(_DIRECTIVE, "").sub(_DIALLED_STAR, "\\")
    text = text.edit(edit for found in _CONTAINER_TITLE.finditer(text.text) for edit in _as_lead_in(found))
    # Markdown would put a sentence on the line below a list into its last item, and so into that alternative.
    text = text.unwrap(_END_OF_BULLETS, "", "\n")
    text = text.unwrap(_LATEX_BOLD, "<b>", "</b>").unwrap(_REFERENCE_LINK, "[", "](link)")
    return text.unwrap(_SHORTCODE, "![", "]()").unwrap(_ORG_CODE, "`", "`")


def _as_lead_in(found: re.Match[str]) -> Iterator[Edit]:
    """A container's title is seen, and may have a say in the steps below it."""
    yield *found.span("gap"), "\n" + found["indent"]
    yield *found.span("end"), ":" * (found["title"][-1] not in ".!?:") + "\n"


def _refuse_open_brackets(source: str) -> None:
    """The parser reads on from each of them anew."""
    depth = 0
    for bracket in _BRACKET.findall(source):
        depth = depth + 1 if bracket == "[" else max(0, depth - 1) if bracket == "]" else 0
        if depth > MOST_OPEN_BRACKETS:
            raise UnreadableError(f"A paragraph may have at most {MOST_OPEN_BRACKETS} square brackets open at once.")


def as_html(source: str) -> str:
    _refuse_open_brackets(source)
    return "".join(_rendered(source, {name.lower() for name in _CLOSING_TAG.findall(source)}))


@cache
def _parser() -> MarkdownIt:
    # Pasted text is indented for any reason, and people mix Markdown into their blocks of HTML.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * DEEPEST + 4}).disable(["code", "html_block", "autolink"])
    parser.enable(["table", "strikethrough"]).use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    return parser.use(container_plugin, "fenced", validate=lambda name, *_: bool(name.strip()))


def _rendered(source: str, closed: set[str]) -> Iterator[str]:
    tokens, lines, open_divs = _parser().parse(source), source.split("\n"), [0]
    flush_left = any(line[:1].strip() for line in lines)
    for index, token in enumerate(tokens):
        if token.level > 2 * DEEPEST:
            raise TooDeepError(TOO_DEEP)
        if token.type == "inline":
            opener, html = tokens[index - 1], _inline(token, closed)
            if opener.type == "admonition_title_open" and opener.map and token.content not in lines[opener.map[0]]:
                # A title that the parser made up has no place in the source.
                html = ""
            elif opener.markup == "-" and opener.type == "heading_open" and re.search(r"\n|\.$", token.content):
                # Steps above a rule are no heading.
                html = f"</h2>{html}<h2>"
            elif token.level == 1 and token.map and flush_left and lines[token.map[0]].startswith(("    ", "\t")):
                html = html if "<" in html else f"<pre>{html}</pre>"
            open_divs[-1] += sum(-1 if slash else 1 for slash in _DIV.findall(html))
        elif token.type.startswith("paragraph"):
            html = "<hr>"
        else:
            html = _block(token)
            # A <div> left open in an item or a quotation would keep it open, and swallow the rest of the page.
            if token.nesting > 0:
                open_divs.append(0)
            elif token.nesting < 0:
                html = "</div>" * open_divs.pop() + html
        yield html


def _block(token: Token) -> str:
    if token.type == "fence":
        return f"<pre>{escape(token.content)}</pre>"
    if token.type.startswith("footnote_reference"):
        return "<aside>" if token.nesting > 0 else "</aside>"
    if not token.nesting:
        return "<hr>"
    if token.nesting < 0:
        return f"</{token.tag}>"
    if token.type.startswith("container"):
        token.attrSet("class", token.info.strip("{} .").partition("[")[0])
    attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in token.attrItems())
    return f"<{token.tag}{attributes}>"


def _inline(token: Token, closed: set[str]) -> str:
    children = [child for child in token.children or () if child.type != "footnote_ref"]
    for child in children:
        if child.type == "html_inline" and not _is_tag(child.content, closed):
            child.type = "text"
    return str(_parser().renderer.render([token.copy(children=children)], _parser().options, {}))


def _is_tag(words: str, closed: set[str]) -> bool:
    """As against a placeholder such as <name>, or a value such as <script>."""
    if not (tag := _TAG.match(words)):
        return False
    name = tag["name"].lower()
    return name in closed or name in _NEVER_CLOSED or (name not in _RAW_TEXT and ("=" in words or words[-2] == "/"))
