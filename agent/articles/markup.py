"""Markdown and plain text as HTML that keeps each word on the line that it was written on."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from models.extractor.text.layout import UNFINISHED

_DIV = re.compile(r"<(/?)div\b", re.I)
_UNWRAPPED = 40
"""No editor wraps a paragraph at fewer characters than this."""


def from_markdown(source: str) -> str:
    if source.startswith("+++"):
        # TOML front matter differs from YAML's only in its fences.
        source = source.replace("+++", "---", 2)
    return "".join(_aligned(_markdown(), source, plain=False))


def from_text(source: str) -> str:
    """Lists, underlined headings and comments count. Stars and brackets stay as they are, and may be typed."""
    return "".join(_aligned(_text(), source, plain=True))


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    return parser.use(container_plugin, "fenced", validate=lambda name, *_: bool(name.strip()))


@cache
def _text() -> MarkdownIt:
    rules = ["list", "heading", "lheading", "hr", "fence", "html_block"]
    return MarkdownIt("zero", {"html": True}).enable(rules).use(front_matter_plugin)


def _aligned(parser: MarkdownIt, source: str, *, plain: bool) -> Iterator[str]:
    line, open_divs = 0, [0]
    for token in parser.parse(source):
        gap = max(0, token.map[0] - line) if token.map else 0
        html = "\n" * gap + _render(parser, token, plain=plain)
        # A <div> left open in an item or a quotation would keep it open, and swallow the rest of the page.
        if token.nesting > 0:
            open_divs.append(0)
        elif token.nesting < 0:
            html = "</div>" * open_divs.pop() + html
        else:
            open_divs[-1] += sum(-1 if slash else 1 for slash in _DIV.findall(html))
        line += html.count("\n")
        yield html


def _render(parser: MarkdownIt, token: Token, *, plain: bool) -> str:
    if token.type == "inline":
        return escape(token.content).replace("\n", "<br>\n") if plain else _inline(parser, token)
    if token.type == "html_block":
        return token.content.rstrip("\n")
    if token.type.startswith("footnote_reference"):
        return "<aside>" if token.nesting > 0 else "</aside>"
    if not token.nesting:
        return "<hr>"
    if token.nesting < 0:
        return f"</{token.tag}>"
    if token.type.startswith("container"):
        token.attrSet("class", token.info.strip("{} .").partition("[")[0])
    return f"<{token.tag}{''.join(f' {name}={_quoted(value)}' for name, value in token.attrItems())}>"


def _quoted(value: object) -> str:
    return f'"{escape(str(value))}"'


def _inline(parser: MarkdownIt, token: Token) -> str:
    """A short line before a capital was ended on purpose, as in one step a line without full stops."""
    children = [child for child in token.children or () if child.type != "footnote_ref"]
    breaks = [child for child in children if child.type in ("softbreak", "hardbreak")]
    lines = [line.strip("*_ \t") for line in token.content.split("\n")]
    for child, before, after in zip(breaks, lines, lines[1:], strict=False):
        if not child.level and len(before) < _UNWRAPPED and after[:1].isupper() and not UNFINISHED.search(before):
            child.type = "hardbreak"
    return str(parser.renderer.render([token.copy(children=children)], parser.options, {}))
