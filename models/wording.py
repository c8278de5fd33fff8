"""Labels and targets reduced to forms that can be compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

LONGEST = 200
"""Characters of a label that are compared. A paragraph is never named in full."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹘﹣－", "-")
    | dict.fromkeys("‘’‚‛′ʼ`´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufe0f\ufeff")
    | dict.fromkeys("\u2066\u2067\u2068\u2069")
)
_SYMBOLS = {
    symbol: name
    for symbols, name in {
        "+➕": "plus",
        "-➖": "minus",
        "⋮⁝︙⋯": "three dots",
        "☰≡": "three lines",
        "×✕✖✗❌": "x",
        "✓✔☑": "check mark",
        "←<‹": "left arrow",
        "→>›": "right arrow",
        "⚙": "gear",
        "★☆⭐": "star",
        "♥♡❤": "heart",
        "🔍🔎": "magnifying glass",
        "✎✏": "pencil",
        "🗑": "trash can",
    }.items()
    for symbol in symbols
} | {"...": "three dots", "•••": "three dots"}
_WORD = re.compile(r"(?<![\w)])-\d+(?:[.:]\d+)*|\d+(?:[.:]\d+)*|[^\W\d_]+|\+")
_UNIT = re.compile(r"[$€£¥₹%°]")
_COMPOUND = re.compile(r"\b(wi|e|re|un|pop|drop|check|tool|side|log)[- ](fi|mail|enter|install|down|box|bar)\b")
_ID_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ID_NOISE = word_set(
    "btn button iv ib im img image imageview tv txt text textview et edittext view layout ll rl fl container holder "
    "wrapper frame root item icon ic id action widget resource obfuscated"
)
_SILENT = frozenset({"and", "the"})
_SPELT_OUT = {
    short: full
    for full, shorts in {
        "second": ("sec", "secs"),
        "minute": ("min", "mins"),
        "hour": ("hr", "hrs"),
        "center": ("centre",),
        "license": ("licence", "licences"),
        "app": ("application", "applications"),
        "info": ("information",),
        "ok": ("okay",),
    }.items()
    for short in shorts
}
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS)}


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


@lru_cache(maxsize=16_384)
def _wording(text: str) -> Wording:
    plain = fold(text)
    plain = _SYMBOLS.get(plain.strip("\"'() "), plain)
    bare = "".join(c for c in unicodedata.normalize("NFD", plain) if not "\u0300" <= c <= "\u036f" and c != "'")
    found = ["plus" if word == "+" else word for word in _WORD.findall(_COMPOUND.sub(r"\1\2", bare))]
    words = tuple(word for word in found if word not in _SILENT) or tuple(found)
    stems = tuple(_NUMBERS.get(word) or stem(word) for word in words)
    # Vowel signs are not word characters to `re`, and in many scripts they alone tell two words apart.
    marks = "".join(c for c in bare if unicodedata.category(c)[0] == "M") if not bare.isascii() else ""
    key = "".join(f"<{word}>" if word[-1].isdigit() else word for word in words) + marks
    key += "".join(sorted(_UNIT.findall(plain))) if "<" in key else ""
    return Wording(plain, words, stems, key or plain, frozenset(word for word in stems if word[-1].isdigit()))


def wording(text: str) -> Wording:
    return _wording(text[:LONGEST])


def stem(word: str) -> str:
    """Plurals, short forms and British spellings folded. No more than that: "Calls" is not "Calling"."""
    if word in _SPELT_OUT:
        return _SPELT_OUT[word]
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif word.endswith(("xes", "ches", "shes", "sses")):
        word = word[:-2]
    elif len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "news")):
        word = word[:-1]
    return re.sub(r"(?<=\w{3})is(?=e$|ed$|ation$)", "iz", re.sub(r"(?<=\w{3})our", "or", word))


@lru_cache(maxsize=4096)
def _identifier_words(name: str) -> str:
    words = (word.lower() for word in _ID_WORD.findall(name))
    return " ".join(word for word in words if word not in _ID_NOISE and len(word) > 1)


def identifier_words(resource_id: str) -> str:
    """The telling words of a resource id: "add note" for "com.app:id/btnAddNote"."""
    return "" if "obfuscated" in resource_id else _identifier_words(resource_id.rpartition("/")[2][:LONGEST])
