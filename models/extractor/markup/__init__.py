"""The one reader of markup, for pasted text and for files. Each markup's parser gives HTML, which gives the blocks."""

import re
from typing import Literal

from models.extractor.document import Document, TooDeepError
from models.extractor.markup import asciidoc, gherkin, markdown, rst
from models.extractor.markup.html import blocks_of
from models.extractor.markup.preparing import with_plain_characters, with_real_breaks, without_comments
from models.extractor.markup.templates import without_templates
from models.extractor.markup.values import is_html, shielded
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


def read_markup(source: str, markup: Markup | None = None) -> Document:
    """Without a `markup`, it is told from the text."""
    text = with_plain_characters(source)
    verbatim = markup != "html" and not is_html(text.text)
    text, values = shielded(text, source, verbatim=verbatim)
    text, comments = without_comments(with_real_breaks(text))
    text = text if markup in ("html", "gherkin") else without_templates(text)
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
        raise TooDeepError(markdown.TOO_DEEP) from None
    blocks, marks = blocks_of(html, text, len(source))
    return Document(source, laid_out(blocks, marks), marks, comments, verbatim, values)


def told_from(text: str) -> Markup:
    if _WHOLE_PAGE.match(text):
        return "html"
    if rst.SIGN.search(text):
        return "rst"
    if gherkin.is_gherkin(text):
        return "gherkin"
    return "asciidoc" if asciidoc.SIGN.search(text) else "markdown"
