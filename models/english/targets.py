"""How a step describes its target: by its sort, its looks, its side of the screen and its neighbours."""

import re
from typing import Literal

from models.wording import word_set

Noun = Literal["", "icon", "button", "field", "switch", "checkbox", "radio", "tab", "row", "image", "text", "slider"]
Relation = Literal["", "beside", "left", "right", "above", "below", "within"]

NOUNS: dict[Noun, str] = {
    "switch": r"(toggle |on/off )?switch|toggle( button)?",
    "checkbox": r"(check|tick)[ -]?box",
    "radio": r"radio( button)?",
    "field": r"((text|input|entry|edit) ?)?(field|box)|(text|input) (area|bar)|input|bar|line",
    "icon": r"icon|symbol|sign|logo|app(lication)?",
    "button": r"button|key|chip",
    "tab": r"tab",
    "row": r"(menu )?(option|item)|row|entry|link|tile|menu|drop[ -]?down",
    "image": r"image|picture|photo|thumbnail|pic",
    "text": r"text|label|heading|word",
    "slider": r"slider|seek ?bar",
}
NOUN = re.compile("(?:^| )(?:" + "|".join(f"(?P<{noun}>{pattern})" for noun, pattern in NOUNS.items()) + ")$")
LEADING_NOUN = re.compile(
    r"(option|text|button|icon|tab|word|item|number|letter) (?:(?:called|named|labell?ed|that says) )?(?=\S)"
)
THINGS = word_set(
    "setting section category page screen list card result suggestion album playlist song track artist folder file "
    "note task event contact conversation chat thread story article post video filter product one choice "
    "alarm group recording account network calendar view mode feature preference panel area block shortcut widget "
    "record slot"
)
"""Words that say what sort of thing a label is, and that the screen may leave unsaid."""
CONTENTS = word_set("suggestion album playlist song track artist folder")
"""Those that a list shows by their bare names. An "Emergency contact" or a "Night mode" may be called just that."""
CALLED = re.compile(
    r"(?:\w+ )?(?P<thing>\w+) (?:(?P<loosely>with|for|about)|called|named|labell?ed|titled) (?P<name>.+)"
)
LOOKS = re.compile(
    r"\b(?:big|large|small|little|tiny|round|circular|square|floating|stacked|vertical|horizontal|shaped|colou?r(?:ed)?"
    r"|red|green|blue|yellow|orange|purple|pink|gr[ae]y|white|black) "
)
UNNAMED = word_set("option item icon button box field one symbol")
ANYWHERE = re.compile(r"(?:(?:web ?)?page|web|screen|app|display|window|phone|device|corner|side)?$")
FIRST_THING = re.compile(r"(?:top|lead|main) (?:\w+ )?(?P<thing>\w+)$")
OR = re.compile(r",? or ")

SIDES = {
    "top": r"top|upper",
    "bottom": r"bottom|lower",
    "left": r"left(most)?",
    "right": r"right(most)?",
    "centre": r"cent(er|re)|middle",
}
_SIDE = "|".join(SIDES.values())
PLACE = re.compile(
    r"(?:(?:^| )(?:at|in|on|from|near|to|towards?|along) (?:the )?(?:very |far )?"
    rf"|^(?=(?:{_SIDE})(?:$|[ -](?:{_SIDE})\b)))(?:(?:{_SIDE}|most|hand|side|corner|edge|end|part)\b[ -]?)+"
)
LEADING_PLACE = re.compile(rf"(?:(?:{_SIDE})\b[ -])+(?:corner )?(?!arrow)")
RELATIONS: dict[Relation, str] = {
    "left": r"(?:(?:to|on|at) )?(?:the )?left(?:[ -]hand)?(?: side)? (?:of|to)|before|in front of",
    "right": r"(?:(?:to|on|at) )?(?:the )?right(?:[ -]hand)?(?: side)? (?:of|to)|after",
    "beside": r"next to|besides?|near|adjacent to|alongside|across from|opposite|in the (?:same )?row (?:of|as|for)",
    "above": r"above|over|on top of",
    "below": r"below|under(?:neath)?|beneath",
    "within": r"in|on|from|inside|within|for|of|at|by|with",
}
RELATION = re.compile("(?:^| )(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in RELATIONS.items()) + ") ")
WHICH_IS = re.compile(r" (?:(?:which|that) is|located|present)(?: (?:located|present|just))?(?= )| just(?= (?:ab|be))")
NEIGHBOUR = re.compile(
    r" (?:(?:which|that) is )?(?:just )?(?:(?:(?:to|on|at) )?(?:the )?(?:left|right)(?: side)? (?:of|to)"
    r"|next to|besides?|above|below|under(?:neath)?|beneath)"
    r"(?: (?!(?:and|then|to|or|if|when|until)\b)[\w@&'+-]+(?:[.:]\w+)*){1,12}",
    re.I,
)
"""Where a target lies to another object, said just after it."""
ON_THE_SCREEN = re.compile(r" (?:on|of|in) (?:the )?(?:web ?)?(?:page|screen)$")
SECTION_NOUN = re.compile(r" (?:section|card|heading|list|page|screen|group|category)$")
ON_KEYBOARD = re.compile(
    r"\b(?:on|in|from|of) (?:\w+ )?(?:on-?screen |virtual )?keyboard|\bkeyboard(?:'s)? \w+ key|\w key$"
)
ON_BAR = re.compile(r"\b(?:status|notification|navigation|nav|system) ?bar")

# The grounder's network reads none of what follows. It serves when a target is not on the page as written.
PART_NOUN = re.compile(
    r"section|category|heading|header|dialog(?: box)?|pop-?up|pane|panel|card|cell|circle|sub-?menu|menu entry"
    r"|(?:drop[ -]?down|combo|selection|list) (?:menu|list|box)|(?:menu )?(?:options?|items?)|(?:check|tick)[ -]?boxes"
    r"|toggles|switches|edit ?text|text ?view"
)
"""Words for a part of a page, beside those of NOUNS."""
OBJECT_NOUN = re.compile(
    r"page|screen|tab|window|view|list|activity|settings?|preferences?|feature|function|service|folder|app(?:lication)?"
    r"|entry|item|image|picture|photo|text|link|line|key|label|word"
)
"""Those that may also be what a label's verb acts on, as in "Delete page"."""
TOPIC_NOUN = re.compile(r"permissions?|notifications?")
"""Those that make another thing of a label, except on a page about them."""
INTRODUCTION = re.compile(
    r"(?:list of(?: the| your)?|(?:\w+ ){1,2}(?:called|named|labell?ed|titled|marked|that says)|option|section"
    r"|setting|entry|menu(?: item| entry| option)?|item|tab|button|field|check ?box|edit ?text):? (?=\S)",
    re.I,
)
"""What may come before a label, as in "the option X"."""
SYSTEM = r"(?:android|system|device|phone|tablet)(?:['’]s)?"
"""A part for patterns: the phone as an owner."""
QUALIFIER = re.compile(rf"{SYSTEM}|app(?:lication)?(?:['’]s)?|main", re.I)
OWNED = re.compile(r"settings|preferences|options|menu", re.I)
"""What every app has one of."""
SETTINGS = re.compile(rf"(?P<system>(?:{SYSTEM} )+)?(?:main )?settings(?: (?:app|icon|menu|page|screen))*")
BLANK_PLACE = re.compile(
    r"(?:(?:an?|any|the) )?(?:(?:(?:empty|blank|free|open|unused) (?:space|area|spot|place|part|section)|anywhere)"
    r"(?: (?:of|on|in) (?:the|your|a) (?:home ?)?screen)?|(?:your )?home ?screen)"
)
ON_THE_SYSTEM = re.compile(rf"(?:on|in|of|from) (?:the |your )?(?:{SYSTEM} ?)+")
BARE_SWITCH = re.compile(
    rf"(?:(?:the|its|this|that) )?(?:corresponding |main )?(?:(?P<control>{NOUNS['switch']}|{NOUNS['checkbox']})"
    r"|slider|box|setting|option|feature|function)|it|this|that"
)
"""What stands for a switch that has been named."""
PATH_BREAK = re.compile(r" ?(?:[-=]*>+|[→›»]) ?| [-–—/|] ")
MAY_BE_OR = re.compile(r" [/|] ")

_THREE = r"(?:three|3|triple)[ -]?"
ICONS = {
    re.compile(description): tuple(labels.split("|"))
    for description, labels in {
        rf"(?:{_THREE})?dot(?:s|ted)|{_THREE}dot|ell?ips[ie]s|kebab|overflow|meatballs?": (
            "More options|More|More actions|Overflow menu"
        ),
        rf"{_THREE}(?:line|bar|dash|stripe)(?:e?s)?|(?:ham)?burger|(?:side |navigation )?drawer|side ?(?:bar|menu)": (
            "Open navigation drawer|Navigation drawer|Open drawer|Navigation menu|Open menu|Main menu|Menu"
        ),
        r"plus(?: \+)?|fab|(?:floating )?action button": "Add|New|Create|+",
        r"(?:gear|cog)(?: ?wheel)?|settings wheel": "Settings|Preferences",
        r"pen(?:cil)?": "Edit",
        r"(?:(?:trash|garbage|rubbish|waste|dust) ?)?bin|(?:trash|garbage)(?: ?can)?": "Delete",
        r"(?:check|tick) ?mark|tick|check": "Done|Save|OK|Confirm|Apply",
        r"cross(?: x)?|x(?: mark)?": "Close|Dismiss|Clear",
        r"(?:user|profile|account) (?:picture|photo|image|avatar|profile)|avatar": "Profile|Account|Avatar",
        r"magnifying glass|magnifier": "Search",
    }.items()
}
"""The usual descriptions of icons, with the labels that those icons have."""


def with_sides_swapped(text: str) -> str:
    sides = re.compile(r"\b(?:(left)|right)(?=(?:most)?\b)", re.I)
    return sides.sub(lambda side: "right" if side[1] else "left", text)


INSIDE = re.compile(
    r"(?:in|from|under|within|inside|via) (?:the (?:same )?|your )?(?P<place>[^>]{2,60}?)(?: (?:in|on|at) .*)?", re.I
)
"""A context that puts the target inside something, as against beside it."""
OPENS_PAGE = re.compile(
    r"^(open|(go|navigate|head|browse) (back |over )?(in)?to|visit)\b|\bit\"? (page|screen|menu|submenu)\b"
    r"|\bto (open|see|view|show) (its|the|more) (\w+ )?(settings|options|page|details|menu)"
)
"""A step that expects a page, with "it" in place of its row's label."""
