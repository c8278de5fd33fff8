"""The words around an icon's name. The names themselves are in icons.txt."""

import re

from models.wording import word_set

ICON_NOUNS = word_set("icon symbol sign logo button glyph")
"""Those that say that a picture is meant, and not a label."""
FILLERS = ICON_NOUNS | word_set(
    "a an or the your its this that tap click press select key tab option menu image picture shape style like with "
    "looks floating action toolbar at in on of from to near toward towards along very far most hand side corner "
    "edge end screen page top upper bottom lower left leftmost right rightmost center middle one is which located"
)
"""What may stand beside an icon's name without making another thing of it."""
STYLES = word_set("outline outlined filled hollow solid closed")
"""How an icon is drawn, which makes no other icon of it."""
_WAY, _POINTS, _POINTER = "(up|down|left|right)(?:wards?)?", "(?:pointing|facing)", "(arrow|chevron|caret|triangle)"
POINTERS = (
    (re.compile(rf"\b{_WAY}(?:[ -]{_POINTS})? {_POINTER}\b"), r"\1 \2"),
    (re.compile(rf"\b{_POINTER} (?:that points|{_POINTS}) (?:to the )?{_WAY}\b"), r"\2 \1"),
)
"""Each way to say where an arrow points, and how the table says it: "left arrow"."""
FRAMES = word_set(
    "toolbar tool bar app action title top bottom navigation nav search address url field box header footer corner "
    "circle square dialog popup window banner sheet panel menu screen page text input left right main it ad player"
)
"""Places that an icon is said to be in, and that bear no label of their name."""
HUES = {
    "red": (335, 20),
    "orange": (10, 50),
    "yellow": (35, 70),
    "gold": (30, 60),
    "green": (65, 185),
    "teal": (155, 205),
    "blue": (175, 260),
    "purple": (245, 315),
    "pink": (295, 10),
}
"""Each colour's stretch of the colour wheel, in degrees. They overlap, as people's names for them do."""
