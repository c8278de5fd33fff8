"""The one reader of markup, for pasted text and for files. Each markup's parser gives HTML, which gives the blocks."""

import re
from typing import Literal

from models.extractor.document import Document, UnreadableError
from models.extractor.markup import asciidoc, gherkin, markdown, rst
from models.extractor.markup.html import blocks_of
from models.extractor.markup.preparing import prepared
from models.extractor.text.layout import laid_out

Markup = Literal["markdown", "html", "rst", "asciidoc", "gherkin"]
"""Plain text is read as Markdown, which it nearly always is."""

SUFFIXES: dict[str, Markup | None] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".rst": "rst",
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
    ".feature": "gherkin",
    ".txt": None,
}

_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)\b", re.I)
_HTML_BLOCKS = re.compile(r"</(?:p|li|h[1-6]|td|figcaption)>", re.I)


def read_markup(source: str, markup: Markup | None = None) -> Document:
    """Without a `markup`, it is told from the text."""
    verbatim = markup != "html" and not _HTML_BLOCKS.search(source)
    text, comments = prepared(source, verbatim=verbatim)
    try:
        match markup or told_from(text.text):
            case "html":
                html = text.text
            case "rst":
                text = rst.without_sphinx(text)
                html = rst.as_html(text.text)
            case "gherkin":
                html = gherkin.as_html(text.text)
            case other:
                text = markdown.without_extensions(asciidoc.as_markdown(text) if other == "asciidoc" else text)
                html = markdown.as_html(text.text)
    except RecursionError:
        raise UnreadableError(markdown.TOO_DEEP) from None
    blocks, marks = blocks_of(html, text, len(source))
    return Document(source, laid_out(blocks, marks), marks, comments, verbatim)


def told_from(text: str) -> Markup:
    if _WHOLE_PAGE.match(text):
        return "html"
    if rst.SIGN.search(text):
        return "rst"
    if gherkin.SIGN.search(text):
        return "gherkin"
    return "asciidoc" if asciidoc.SIGN.search(text) else "markdown"
