"""The running text of an HTML page, in order, without its code, pictures, navigation and asides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lxml import etree

from models.extractor.text.layout import ARROW
from models.wording import word_set

_BLOCKS = word_set(
    "address article body caption center dd details div dl dt fieldset form h1 h2 h3 h4 h5 h6 header hr li main menu "
    "ol p section summary table tbody tr ul"
)
_LISTS = word_set("ol ul menu table")
_INLINE_ASIDES = word_set("del s strike small sup svg script style template noscript rt select textarea")
_ASIDES = word_set("aside blockquote dialog figure figcaption footer head iframe nav pre th title video")
_LITERAL = word_set("code kbd samp tt")
_ASIDE_CLASS = re.compile(
    r"(?:^|\s)(?:theme-|markdown-|md-)?(?:notes?|tips?|hint|info|important|warning|caution|danger|seealso|aside"
    r"|(?:admonition|alert|callout|notice|sidebar|breadcrumb|toc|footnote|headerlink)s?(?:[-_]\S*)?)(?:\s|$)",
    re.I,
)
_ASIDE_ROLES = word_set("note complementary navigation banner contentinfo")
_UNSEEN = re.compile(r"display\s*:\s*none", re.I)
_REMARK = r"(?:pro )?(?:note|tip|hint|warning|caution|important|n\.?b\.?)s?\s?(?::|[-–—] |!)"
# It lasts to the end of its line, and of the lines that it was wrapped onto.
_REMARKS = re.compile(rf"(?i:^[^\w\n]{{0,4}}{_REMARK}|(?<=[.!?] ){_REMARK}).*(?:\n[a-z].*)*", re.M)
_ONLY_REMARK = re.compile(rf"\W{{0,4}}{_REMARK}", re.I)
_UNTIDY = re.compile(r"\A\s+|\s+\Z|(?<=\n)\s+")
_WORDS = re.compile(r"(\n)|([^\S\n]+)|(\S+)")
_HOP = re.compile(r"and then|then|>|(right )?arrow( right)?", re.I)
_ROW_NUMBER = re.compile(r" *\d+[.)]? *")
_LONGEST_ICON_NAME = 4


@dataclass(frozen=True, slots=True)
class Listing:
    """An outermost list or table."""

    number: int
    """Tells it from the page's other lists."""
    ordered: bool
    resumed: bool
    """It is numbered on from an earlier one."""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    lines: Sequence[int]
    """The line of the file for each character."""
    listing: Listing | None = None
    depth: int = 0
    """The number of lists around it."""
    marker: str = ""
    """The number or bullet, if it is the first of an item."""

    def cut(self, start: int, end: int | None = None) -> "Passage":
        return replace(self, text=self.text[start:end], lines=self.lines[start:end])

    def without(self, pattern: re.Pattern[str]) -> "Passage":
        edges = [0, *(edge for found in pattern.finditer(self.text) for edge in found.span()), len(self.text)]
        kept = [slice(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
        text = "".join(self.text[part] for part in kept)
        return replace(self, text=text, lines=[line for part in kept for line in self.lines[part]])


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    passage: Passage


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    line: int


Part = Passage | Heading | Comment


def parts_of(html: str) -> list[Part]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    # Inside a body from the start, so that a comment before the first tag is kept.
    root = etree.fromstring(f"<body>{html}".encode(), parser)
    return list(_Reader().read(root))


@dataclass(slots=True)
class _Reader:
    line: int = 1
    letters: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    worded: bool = False
    """Some of the passage is neither a link nor a command."""
    counts: list[int | None] = field(default_factory=list)
    """The next number of each open list, or None for bullets."""
    listing: Listing | None = None
    lists_seen: int = 0
    marker: str = ""
    level: int = 0
    silent: list[etree._Element] = field(default_factory=list)
    """The open links and commands. A passage of nothing but those is no step."""
    remark_ahead: bool = False
    """The last passage was a bare "Tips:", so the next list or paragraph is an aside."""

    def read(self, root: etree._Element) -> Iterator[Part]:
        main = root.xpath("(//main | //*[@role='main'])[1]")
        # With a main part marked, all that lies beside it is the site and not the article.
        beside = {*main[0].xpath("ancestor-or-self::*/preceding-sibling::*")} if main else set()
        beside |= {*main[0].xpath("ancestor-or-self::*/following-sibling::*")} if main else set()
        walk, passed = etree.iterwalk(root, events=("start", "end", "comment", "pi")), None
        for event, element in walk:
            tag = str(element.tag)
            if event == "start":
                self.line = max(self.line, element.sourceline or 0)
                if tag in _BLOCKS or tag in _ASIDES:
                    yield from self._flush()
                remark = self.remark_ahead and (tag in _LISTS or tag == "p")
                self.remark_ahead &= tag not in _BLOCKS
                if remark or element in beside or _is_aside(element, tag):
                    self.line += sum(text.count("\n") for text in element.itertext())
                    walk.skip_subtree()
                    passed = element
                else:
                    self._open(element, tag)
                continue
            if event == "comment":
                if not self.worded:
                    yield from self._flush()
                yield Comment(element.text or "", self.line)
                self.line += (element.text or "").count("\n")
            elif event == "end" and element is not passed:
                yield from self._close(element, tag)
            self._write(element.tail)

    def _open(self, element: etree._Element, tag: str) -> None:
        if tag in _LISTS:
            start = int(given) if re.fullmatch(r"\d{1,9}", given := element.get("start", "")) else 1
            self.lists_seen += 1
            self.listing = self.listing or Listing(self.lists_seen, tag == "ol", start > 1)
            self.counts.append(start if tag == "ol" else None)
        elif tag in ("li", "tr") and self.counts:
            count = self.counts[-1]
            self.marker = "- " if count is None else f"{count}. "
            self.counts[-1] = None if count is None else count + 1
        elif re.fullmatch("h[1-6]|summary", tag):
            # In a list item, a heading is only the item's first words.
            self.level = 0 if element.xpath("ancestor::li") else _level(tag)
        elif tag in ("br", "td"):
            self._put("\n")
        elif tag == "img":
            self._name_icon(" ".join(element.get("alt", "").split()))
        elif _is_quoted(element):
            self._put("`")
        numbered = self.listing and self.listing.ordered and not element.get("href", "").startswith("#")
        if (tag in _LITERAL and not (element.text or "")[:1].isupper()) or ("href" in element.attrib and not numbered):
            self.silent.append(element)
        if not (tag == "td" and _ROW_NUMBER.fullmatch(element.text or "")):
            self._write(element.text)

    def _close(self, element: etree._Element, tag: str) -> Iterator[Part]:
        if _is_quoted(element):
            self._put("`")
        if element in self.silent[-1:]:
            self.silent.pop()
        if tag in _BLOCKS:
            yield from self._flush()
        if tag in _LISTS:
            self.counts.pop()
            self.listing, self.marker = self.listing if self.counts else None, ""
        if re.fullmatch("h[1-6]|summary", tag):
            self.level = 0

    def _name_icon(self, name: str) -> None:
        """Within a sentence a picture is an icon or an arrow, and a reader says its name. Elsewhere it illustrates."""
        before = "".join(self.letters[-80:]).rstrip(" ")
        if not name or not before or before[-1] in ".!?:\n" or len(name.split()) > _LONGEST_ICON_NAME:
            return
        if _HOP.fullmatch(name):
            self._write(" > ")
        elif not before.casefold().endswith(name.casefold().removesuffix(" icon")):
            self._write(f" {name}")

    def _write(self, text: str | None) -> None:
        for newline, space, word in _WORDS.findall(text or ""):
            if word:
                self._put(word)
                self.worded |= not self.silent and any(map(str.isalpha, word))
            elif self.letters and self.letters[-1] != " ":
                self._put(" ")
            self.line += bool(newline and not space)

    def _put(self, text: str) -> None:
        self.letters += text
        self.lines += [self.line] * len(text)

    def _flush(self) -> Iterator[Part]:
        if not self.letters:
            return
        passage = Passage("".join(self.letters), self.lines, self.listing, len(self.counts), self.marker)
        worded, self.letters, self.lines, self.worded = self.worded, [], [], False
        if self.level:
            if (passage := passage.without(_UNTIDY)).text:
                yield Heading(self.level, passage)
        elif worded:
            self.remark_ahead = bool(_ONLY_REMARK.fullmatch(passage.text.strip()))
            if (passage := passage.without(_UNTIDY).without(_REMARKS).without(_UNTIDY)).text:
                self.marker = ""
                yield passage


def _level(tag: str) -> int:
    """A folded part is the deepest kind of section."""
    return 7 if tag == "summary" else int(tag[1])


def _is_quoted(element: etree._Element) -> bool:
    """Code marks one label or value, unless it holds a whole path."""
    text = element.text or ""
    return element.tag in _LITERAL and not (text[:1].isupper() and (" > " in text or ARROW.search(text)))


def _is_aside(element: etree._Element, tag: str) -> bool:
    if tag in ("html", "body", "main", "article"):
        return False
    return bool(
        tag in _ASIDES
        or tag in _INLINE_ASIDES
        or "hidden" in element.attrib
        or element.get("role") in _ASIDE_ROLES
        or _UNSEEN.search(element.get("style", ""))
        or _ASIDE_CLASS.search(element.get("class", ""))
    )
