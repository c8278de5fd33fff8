"""Tells whether words are in a language that the risk network does not know."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from models.runtime.sessions import Graph
from models.wording import LONGEST, fold

LANGUAGE_FILE = "language.onnx"
BUCKETS = 2**16

_KNOWN_SCRIPTS = ("LATIN", "CYRILLIC", "ARABIC", "DEVANAGARI", "CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0963])+")
_SURE_ALONE, _SURE_OF_PAGE = 0.9, 0.45
_MOST_COUNTED = 30
"""Letters for which one text counts among those of its page."""


class Strangeness:
    def __init__(self, folder: Path) -> None:
        self._graph = Graph(folder / LANGUAGE_FILE, "cpu")
        self.chance = lru_cache(maxsize=4096)(self._chance)

    def is_foreign(self, text: str, page: Sequence[str], *, alone: bool) -> bool:
        """One word says little: "Wissen" is German for knowledge and Dutch for erase. So the page decides.

        With `alone`, a text that is plainly foreign is so on any page. Some names of people and places look that way.
        """
        if in_unknown_script(text) or (alone and self.chance(text[:LONGEST]) >= _SURE_ALONE):
            return True
        texts = [*dict.fromkeys(one[:LONGEST] for one in (text, *page))]
        sizes = [min(sum(map(str.isalpha, one)), _MOST_COUNTED) for one in texts]
        return any(sizes) and bool(np.average([*map(self.chance, texts)], weights=sizes) >= _SURE_OF_PAGE)

    def _chance(self, text: str) -> float:
        if in_unknown_script(text):
            return 1
        # An icon font shows its pictures as single letters.
        found = grams(text) if sum(map(str.isalpha, text)) > 1 else []
        return float(self._graph(grams=np.array(found, np.int64))[0]) if found else 0


def grams(text: str) -> list[int]:
    """The hashes of its words, and of each run of up to four letters in them."""
    return [gram for word in _WORD.findall(fold(text)) for gram in _word_grams(f" {word} ")]


@lru_cache(maxsize=4096)
def _word_grams(word: str) -> list[int]:
    runs = (word[at : at + size] for size in (2, 3, 4) for at in range(len(word) - size + 1))
    return [zlib.crc32(run.encode()) % BUCKETS for run in (word, *word.strip(), *runs)]


def in_unknown_script(text: str) -> bool:
    """Whether it is mostly in letters that the network's vocabulary lacks, such as Greek or Thai. "π" is a symbol."""
    names = [unicodedata.name(letter, "") for letter in fold(text[:LONGEST]) if letter.isalpha()]
    unknown = sum(not name.startswith(_KNOWN_SCRIPTS) for name in names)
    return unknown > 1 and 3 * unknown > len(names)
