"""Spellings that count as one word: plurals, short forms, compounds and the names of symbols."""

import re

SYMBOL_NAMES = {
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
COMPOUND = re.compile(r"\b(wi|e|re|un|pop|drop|check|tool|side|log)[- ](fi|mail|enter|install|down|box|bar)\b")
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
IDENTIFIER_NOISE = frozenset(
    {"btn", "button", "iv", "ib", "im", "img", "image", "imageview", "icon", "ic", "item", "action", "widget"}
    | {"tv", "txt", "text", "textview", "et", "edittext", "id", "resource", "obfuscated"}
    | {"view", "layout", "ll", "rl", "fl", "container", "holder", "wrapper", "frame", "root"}
)
"""The words of a resource id that tell nothing of what the view is for."""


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
