"""Labels and targets reduced to forms that can be compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from models.english.numbers import UP_TO_TEN
from models.english.sentences import SILENT_WORDS
from models.english.spelling import COMPOUND, IDENTIFIER_NOISE, SYMBOL_NAMES, stem

LONGEST = 200
"""Characters of a label that are compared. A paragraph is never named in full."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹘﹣－", "-")
    | dict.fromkeys("‘’‚‛′ʼ`´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufe0f\ufeff")
    | dict.fromkeys("\u061c\u2066\u2067\u2068\u2069")
)
_WORD = re.compile(r"(?<![\w)])-\d+(?:[.:]\d+)*|\d+(?:[.:]\d+)*|[^\W\d_]+|\+")
_UNIT = re.compile(r"[$€£¥₹%°]")
_ID_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NUMBERS = {word: str(number) for number, word in enumerate(UP_TO_TEN)}


def fold(text: str) -> str:
    """Case, spaces, dashes and quotes made uniform. For comparing only, never for text that is to be typed."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_LOOK_ALIKES)).casefold().split())


@dataclass(frozen=True, slots=True)
class Wording:
    plain: str
    """Folded, with a lone symbol spelt out: what the name encoder reads."""
    words: tuple[str, ...]
    stems: tuple[str, ...]
    key: str
    """Equal for texts that differ only in case, spacing and punctuation: "Wi-Fi", "wi fi" and "WiFi"."""
    numbers: frozenset[str]


@lru_cache(maxsize=8192)
def _wording(text: str) -> Wording:
    plain = fold(text)
    plain = SYMBOL_NAMES.get(plain.strip("\"'() "), plain)
    bare = "".join(c for c in unicodedata.normalize("NFD", plain) if not "\u0300" <= c <= "\u036f" and c != "'")
    found = ["plus" if word == "+" else word for word in _WORD.findall(COMPOUND.sub(r"\1\2", bare))]
    words = tuple(word for word in found if word not in SILENT_WORDS) or tuple(found)
    stems = tuple(_NUMBERS.get(word) or stem(word) for word in words)
    # Vowel signs are not word characters to `re`, and in many scripts they alone tell two words apart.
    marks = "".join(c for c in bare if unicodedata.category(c)[0] == "M") if not bare.isascii() else ""
    key = "".join(f"<{word}>" if word[-1].isdigit() else word for word in words) + marks
    key += "".join(sorted(_UNIT.findall(plain))) if "<" in key else ""
    return Wording(plain, words, stems, key or plain, frozenset(word for word in stems if word[-1].isdigit()))


def wording(text: str) -> Wording:
    return _wording(text[:LONGEST])


@lru_cache(maxsize=4096)
def _identifier_words(name: str) -> str:
    words = (word.lower() for word in _ID_WORD.findall(name))
    return " ".join(word for word in words if word not in IDENTIFIER_NOISE and len(word) > 1)


def identifier_words(resource_id: str) -> str:
    """The telling words of a resource id: "add note" for "com.app:id/btnAddNote"."""
    return "" if "obfuscated" in resource_id else _identifier_words(resource_id.rpartition("/")[2][:LONGEST])
