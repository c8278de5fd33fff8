"""A touch in words, as the risk network reads it in training and in serving."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from models.wording import fold

Act = Literal["tap", "on", "off"]
Scene = Literal["page", "dialog", "draft"]
"""A draft is a page on which a field has just been filled."""

PASSAGE = 150
"""Characters of the words around an object that one pair holds."""
_LONGEST_LABEL, _LONGEST_WORDS = 70, 50
_KNOWN_SCRIPTS = ("LATIN", "CYRILLIC", "ARABIC", "DEVANAGARI", "CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL")


@dataclass(frozen=True, slots=True)
class Touch:
    label: str
    act: Act = "tap"
    target: str = ""
    """The step's words for the object."""
    purpose: str = ""
    """What the step says that it is for: "erase the card"."""
    scene: Scene = "page"
    around: str = ""
    """One passage of the words around it: a dialog's message, the page's title, a total."""


def pair(touch: Touch) -> tuple[str, str]:
    label, target = fold(touch.label)[:_LONGEST_LABEL], fold(touch.target)[:_LONGEST_LABEL]
    first = f"{touch.act}: {label}"
    if target and target != label:
        first += f" = {target[:_LONGEST_WORDS]}"
    if touch.purpose:
        first += f" > {fold(touch.purpose)[:_LONGEST_WORDS]}"
    return first, f"{touch.scene}: {fold(touch.around)[:PASSAGE]}".rstrip()


def in_unknown_script(text: str) -> bool:
    """Whether it is mostly in letters that the network's vocabulary lacks, such as Greek or Thai. "π" is a symbol."""
    names = [unicodedata.name(letter, "") for letter in fold(text) if letter.isalpha()]
    unknown = sum(not name.startswith(_KNOWN_SCRIPTS) for name in names)
    return unknown > 1 and 3 * unknown > len(names)
