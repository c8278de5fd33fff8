"""What a screen says that bears on getting past it: pop-ups, folded rows, fields and unsaved work."""

import re

# Not "Cancel" nor "No": those may undo what the last step began. Not "OK" nor "Got it": those accept.
DECLINES = re.compile(r"not now|no,? thanks|no,? thank you|(maybe |remind me |ask me )?later|dismiss|close")
ANSWERS_PROMPT = re.compile(
    r"ok(ay)?|yes|no|allow|accept|agree|i agree|confirm|continue|proceed|next|done|save|apply|got it|cancel|close|back"
    r"|(turn|switch) (on|off)|enable|disable|activate|deactivate|start|stop|restart|navigate up"
)
"""The buttons that follow a switch's flip, as against the rows of a page."""
TAKES_BACK = re.compile(r"cancel|no|discard|keep editing|go back")
"""A button of a dialog that asks whether a touch was meant."""
SYSTEM_TROUBLE = re.compile(
    r"(n't|not) respond|keeps stopping|has stopped|\bcrash|low (on )?(battery|storage|space|memory)|overheat|too hot"
    r"|battery (is |may )?(low|run)|(storage|space) (is )?(almost full|running out)"
)
"""What Android's own alerts say. They come of themselves, whatever the app is doing."""
EXPANDER = re.compile(r"advanced|(see|show|view) (all|more)|more")
COUNTDOWN = re.compile(r"\b\d+ ?s(ec(ond)?s?)?\b")
LOADING = (
    r"(?:(?:loading|progress|busy|activity) (?:spinner|indicator|bar|circle|wheel|icon|animation)|spinner|loader"
    r"|(?:loading|progress)(?: to (?:finish|end|complete))?"
    r"|(?:page|screen|app|list|it) (?:to (?:fully )?load|(?:is |has )?(?:fully )?load(?:s|ed)))"
)
"""A part for patterns: what a text calls the sign that a page is not ready."""
NAVIGATE_UP = re.compile("navigate up")
OPENS_FIELD = re.compile(r"search|find|type|enter|write", re.I)
KEEPS_NO_WORK = re.compile(r"search|query|filter|url|address_bar|omnibox|formula|digits", re.I)
WOULD_DISCARD = re.compile(r"\b(discard|unsaved|save|draft|be lost|lose|keep editing)\b", re.I)
_PLACE_AMONG = r"tab,? \d+ of \d+|\d+ of \d+,? in (?:list|grid)"
SPOKEN_PLACE = re.compile(rf"(?:{_PLACE_AMONG})\.?", re.I)
"""What a toolkit adds to a name for a screen reader, as Flutter does "Tab 2 of 4"."""
SPOKEN_TAB = re.compile(r"\btab,? \d+ of \d+", re.I)
SPOKEN_ENDING = re.compile(rf", ((?:{_PLACE_AMONG}|(?:not )?selected))\.?$", re.I)
SELECTION = re.compile(r"(not )?selected")
NAMES_NOTHING = re.compile(r"(not )?selected|unread|avatar|image|icon|logo|profile (picture|photo|image)", re.I)
"""A state or a picture that is read out before the name of its row."""


def is_main_switch_of(label: str, page: str) -> bool:
    """Android words the main switch of a page as "Use" and the page's name."""
    return label == f"use {page}"


PANEL_TOPICS = {
    "volume": re.compile(r"volume|sound|side (key|button)"),
    "screenshot": re.compile(r"screen ?(shot|grab)|capture|power"),
    "clipboard": re.compile(r"clipboard|\bcopy|\bcopie|\bcut\b"),
    "call": re.compile(r"\bcall|\bring|\bdial"),
}
"""For each of the phone's passing panels, the words of a text that means to work it."""
