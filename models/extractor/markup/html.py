"""The blocks of an HTML page, with the marks on their words. What a reader of the article never sees is left out."""

import re
from dataclasses import dataclass, field
from html import unescape

from lxml import etree

from models.english.documents import HOP_PICTURE, REMARK_CLASS, SITE_CLASS
from models.extractor.document import NAMELESS, Block, BlockKind, Listing, Mark, TooDeepError
from models.extractor.markup.markdown import TOO_DEEP
from models.extractor.markup.places import Places
from models.extractor.text.edited import Edited, Range
from models.wording import word_set

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 7}
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(_HEADINGS, "heading"),
    **dict.fromkeys(("aside", "blockquote", "dialog"), "note"),
    **dict.fromkeys(("figcaption", "caption", "th"), "caption"),
    "pre": "code",
    "td": "cell",
}
_LISTS = word_set("ol ul menu table")
_BLOCKS = word_set("address article body center dd details div dl dt figure form header hr li main p section tr")
_BLOCKS |= _LISTS | _KINDS.keys()
_MARKS = {
    **dict.fromkeys(("b", "strong", "kbd", "mark", "u"), Mark.BOLD),
    **dict.fromkeys(("i", "em", "var"), Mark.ITALIC),
    **dict.fromkeys(("code", "samp", "tt"), Mark.CODE),
    "a": Mark.LINK,
}
_UNSEEN = word_set("del s strike svg script style template noscript rt select footer head iframe nav title video")
_SITE_ROLES = word_set("navigation banner contentinfo")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|line-through", re.I)
_FOOTNOTE_MARK = re.compile(r"(?:[\s,\[\]()\d*†‡§®™©]|\b(?:[a-z]|TM|SM)\b)*+")
_WORD = re.compile(r"(?P<space>\s+)|[^\W_]+|.")
_ROW_NUMBER = re.compile(r"\s*\d+[.)]?\s*")
_LONGEST_ICON_NAME = 4
_UNMARKED = Mark(0)


def blocks_of(html: str, source: Edited, length: int) -> tuple[list[Block], bytes]:
    """`html` was made of `source`, whose original has this `length`. A block's words keep their line breaks."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<body>{re.sub(r'(?i)</(body|html)>', '', html)}".encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise TooDeepError(TOO_DEEP)
    reader = _Reader(Places(source), bytearray(length + 1))
    reader.read(root)
    return reader.blocks, bytes(reader.marks)


@dataclass(frozen=True, slots=True)
class _Within:
    kind: BlockKind = "paragraph"
    marks: Mark = _UNMARKED
    level: int = 0
    unseen: bool = False
    column: int | None = None


@dataclass(slots=True)
class _Reader:
    places: Places
    marks: bytearray
    blocks: list[Block] = field(default_factory=list)
    within: list[_Within] = field(default_factory=lambda: [_Within()])
    letters: list[str] = field(default_factory=list)
    ranges: list[Range] = field(default_factory=list)
    counts: list[int | None] = field(default_factory=list)
    """The next number of each open list, or None for bullets."""
    listing: Listing | None = None
    marker: str = ""
    next_column: int = 0

    def read(self, root: etree._Element) -> None:
        main = root.xpath("(//main | //*[@role='main'])[1]")
        # With a main part marked, all that lies beside it is the site and not the article.
        siblings = "ancestor-or-self::*/preceding-sibling::* | ancestor-or-self::*/following-sibling::*"
        beside = {*main[0].xpath(siblings)} if main else set()
        for event, element in etree.iterwalk(root, events=("start", "end")):
            tag = str(element.tag)
            if tag in _BLOCKS or (event == "start" and _is_note(element)):
                self._flush()
            if event == "start":
                self._open(element, tag, unseen=element in beside or _is_unseen(element, tag))
            else:
                self._close(element, tag)

    def _open(self, element: etree._Element, tag: str, *, unseen: bool) -> None:
        outer = self.within[-1]
        kind = "note" if _is_note(element) else _KINDS.get(tag, outer.kind)
        if outer.kind == "note" or (kind == "heading" and self.counts):
            # In a list item, a heading is only the item's first words.
            kind = outer.kind
        marks = outer.marks | (_MARKS.get(tag, Mark(0)) if tag != "a" or "name" not in element.attrib else Mark(0))
        column = self.next_column if tag in ("td", "th") else outer.column
        self.next_column = 0 if tag == "tr" else self.next_column + (tag in ("td", "th"))
        self.within.append(_Within(kind, marks, _HEADINGS.get(tag, outer.level), unseen or outer.unseen, column))
        if tag in _LISTS:
            start = int(given) if re.fullmatch(r"\d{1,9}", given := element.get("start", "")) else 1
            self.listing = self.listing or Listing(len(self.blocks), tag == "ol", start > 1)
            self.counts.append(start if tag == "ol" else None)
        elif tag in ("li", "tr"):
            count = self.counts[-1] if self.counts else None
            self.marker = "-" if count is None else f"{count}."
            self.counts[-1:] = [None if count is None else count + 1] if self.counts else []
        elif tag == "br":
            self._write("\n")
        elif tag == "img" or (
            tag in ("i", "span") and "class" in element.attrib and not (element.text or len(element))
        ):
            self._picture(" ".join(element.get("alt", "").split()))
        elif tag == "code" and kind != "code":
            self._put('"', [self.places.take_quote()])
        self._write(element.text, unseen=tag == "td" and bool(_ROW_NUMBER.fullmatch(element.text or "")))

    def _close(self, element: etree._Element, tag: str) -> None:
        if tag == "code" and self.within[-1].kind != "code":
            self._put('"', [self.places.take_quote()])
        if self.within[-1].kind != self.within[-2].kind:
            self._flush()
        self.within.pop()
        if tag in _LISTS:
            self.counts.pop()
            self.listing, self.marker = self.listing if self.counts else None, ""
        self._write(element.tail)

    def _picture(self, name: str) -> None:
        """Within a sentence a picture is an icon or an arrow, and a reader says its name. Elsewhere it illustrates."""
        before = "".join(self.letters[-80:]).rstrip(" ")
        named_already = name and before.casefold().endswith(name.casefold().removesuffix(" icon"))
        if not before or before[-1] in ".!?:\n" or named_already or len(name.split()) > _LONGEST_ICON_NAME:
            self._write(name, unseen=True, shown=False)
            return
        self._write(" ")
        if HOP_PICTURE.fullmatch(name.replace("-", " ")):
            start = self.places.end
            self._write(name, unseen=True, shown=False)
            self._put(">", [(start, self.places.end)])
        elif name:
            self._write(name, shown=False, marks=Mark.PICTURE)
        else:
            self._put(NAMELESS, [self.places.take_picture()], Mark.PICTURE)

    def _write(self, text: str | None, *, unseen: bool = False, shown: bool = True, marks: int = 0) -> None:
        """Words that are not seen are taken all the same, so that the words after them are found in their places."""
        is_code = Mark.CODE in self.within[-1].marks
        for word in _WORD.finditer(unescape(text or "") if is_code else text or ""):
            if not word["space"]:
                ranges = self.places.take(word[0], shown=shown and not is_code)
                if not unseen:
                    self._put(word[0], ranges, marks)
            elif self.letters and not unseen:
                space = "\n" if "\n" in word[0] or self.letters[-1] == "\n" else " "
                if self.letters[-1] in " \n":
                    self.letters[-1] = space
                else:
                    self._put(space, [(self.places.end,) * 2])

    def _put(self, word: str, ranges: list[Range], marks: int = 0) -> None:
        if self.within[-1].unseen:
            return
        self.letters += word
        self.ranges += ranges
        if (marks := marks | int(self.within[-1].marks)) and (length := ranges[-1][1] - ranges[0][0]):
            self.marks[ranges[0][0] : ranges[-1][1]] = bytes([marks]) * length

    def _flush(self) -> None:
        if text := "".join(self.letters).rstrip():
            within, (starts, ends) = self.within[-1], zip(*self.ranges[: len(text)], strict=True)
            depth = len(self.counts) or int(bool(self.marker))
            kind = "item" if depth and within.kind == "paragraph" else within.kind
            level = within.level if kind == "heading" else 0
            words = Edited(text, starts, ends)
            self.blocks.append(Block(words, kind, depth, self.marker, level, self.listing, within.column))
            self.marker = ""
        self.letters, self.ranges = [], []


def _is_note(element: etree._Element) -> bool:
    page = element.tag in ("html", "body", "main", "article")
    named = element.get("role") in ("note", "complementary") or REMARK_CLASS.search(element.get("class", ""))
    return not page and bool(named) and not _is_within_sentence(element)


def _is_within_sentence(element: etree._Element) -> bool:
    return element.tag not in _BLOCKS and bool(
        (element.tail or "").partition("\n")[0].strip() or _follows_words(element)
    )


def _follows_words(element: etree._Element) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    return (before or "").rstrip(" ")[-1:].isalnum()


def _is_unseen(element: etree._Element, tag: str) -> bool:
    return tag not in ("html", "body", "main", "article") and bool(
        tag in _UNSEEN
        or "hidden" in element.attrib
        or element.get("role") in _SITE_ROLES
        or _NOT_DISPLAYED.search(element.get("style", ""))
        or (tag == "sup" and _FOOTNOTE_MARK.fullmatch(str(element.xpath("string()"))))
        or _belongs_to_site(element, tag)
    )


def _belongs_to_site(element: etree._Element, tag: str) -> bool:
    """A class only hints at it: a part of a step may have such a one, and so may what is wrapped around the article."""
    if not (named := SITE_CLASS.search(element.get("class", ""))):
        return False
    if named["anchor"]:
        return True
    if tag not in _BLOCKS or tag == "li" or element.xpath("ancestor::li"):
        return not (_is_within_sentence(element) or element.xpath(".//text()[normalize-space()][not(ancestor::a)]"))
    if element.xpath(".//main | .//article | .//h1"):
        return False
    prose = ".//text()[normalize-space()][ancestor::li or ancestor::p][not(ancestor::a)]"
    return not (named["part"] and not named["trail"] and element.xpath(prose))
