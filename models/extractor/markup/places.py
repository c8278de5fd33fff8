"""Finds where in the source each word stands that a parser gave, as none of them tells."""

import html
import re

from models.extractor.text.edited import Edited, Range

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_UNSHOWN = re.compile(
    r"</\w+>|<\w+ [^<>=]{1,99}=[^<>]{0,2000}>|<(?:[a-z]{1,2}|h\d|strong|code|span|kbd)>|"
    r"\]\([^()\n]{0,2000}\)|(?<!\w):(?:strong|title|literal):`|^[ \t]*(?:\.\. .*::|\d+[.)] )",
    re.M,
)
_BACKTICK = re.compile(r"[\s*_\[]{0,9}`+")
_LETTER = re.compile(r"[^\W_]")


class Places:
    """Takes the words in their order. Taking each at its first chance can fall behind, but never run ahead."""

    def __init__(self, source: Edited) -> None:
        entities = _ENTITY.finditer(source.text)
        self._source = source.edit((*entity.span(), html.unescape(entity[0])) for entity in entities)
        self._shown = _UNSHOWN.sub(lambda found: " " * len(found[0]), self._source.text)
        self._done = 0

    @property
    def end(self) -> int:
        """Of the last word that was taken."""
        return self._source.ends[self._done - 1] if self._done else 0

    def take(self, word: str, *, shown: bool = True) -> list[Range]:
        """The place of each character. If it can be helped, a `shown` word is not taken from a tag or an address."""
        source = self._source
        start = source.text.find(word, self._done)
        if start < 0:
            return [(self.end, self.end)] * len(word)
        if shown and not self._shown.startswith(word, start):
            later = self._shown.find(word, start, start + 4000)
            start = later if later >= 0 and not _LETTER.search(self._shown, start, later) else start
        self._done = start + len(word)
        return list(zip(source.starts[start : self._done], source.ends[start : self._done], strict=True))

    def take_quote(self) -> Range:
        """The place of the quotation mark that code is read with: its backtick, if it has one."""
        tick = _BACKTICK.match(self._shown, self._done)
        self._done = tick.end() if tick else self._done
        return self.end - bool(tick), self.end

    def take_picture(self) -> Range:
        """The place of one that has no name: the next character of the source."""
        self._done = min(self._done + 1, len(self._source.text))
        return self._source.starts[self._done - 1], self.end
