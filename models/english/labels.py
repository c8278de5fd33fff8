"""The words of labels: those that set two labels apart, and those by which a view tells what it is."""

import re

from models.english.targets import THINGS
from models.wording import word_set

NEGATIONS = word_set("not dont no never non without cannot cant wont doesnt stop")
NEGATING_PREFIXES = ("un", "dis", "de", "non", "in")
OPPOSITES = [
    tuple(word_set(side) for side in pair.split("/"))
    for pair in (
        "on enable enabled activate/off disable disabled deactivate",
        "allow allowed accept agree grant approve/deny denied block blocked decline reject refuse revoke",
        "in/out",
        "include included/exclude excluded",
        "top/bottom",
        "front/rear back",
        "send sent/receive received",
        "buy/sell",
        "today/tomorrow yesterday",
        "before/after",
        "login signin/logout signout",
        "up upvote/down downvote",
        "arrival arrive/departure depart",
        "in login/up",
        "left/right",
        "show/hide",
        "shown visible/hidden",
        "open/close",
        "start resume play/stop pause end",
        "add create/remove delete",
        "save keep/discard delete",
        "import/export",
        "upload/download",
        "next forward/previous back",
        "increase raise/decrease lower reduce",
        "plus/minus",
        "ascending/descending",
        "newest latest/oldest",
        "first/last",
        "high highest/low lowest",
        "max maximum/min minimum",
        "more/less fewer",
        "large larger largest/small smaller smallest",
        "light/dark",
        "yes ok confirm/no cancel",
        "always/never once",
        "incoming/outgoing",
        "public/private",
        "expand/collapse",
        "undo/redo",
        "backup/restore",
        "am/pm",
        "second sec/minute min hour day",
        "minute min/hour day week",
        "hour day/week month year",
        "hour week/day year",
        "cache/data storage",
        "kb mb/gb",
    )
]
EXCLUSIVE_SETS = [
    word_set(members)
    for members in (
        "monday tuesday wednesday thursday friday saturday sunday",
        "january february march april may june july august september october november december",
        "hourly daily weekly monthly yearly",
        "left center right",
        "small medium large",
        "low medium high",
        "now later",
        "north south east west",
        "alarm timer stopwatch",
        "red orange yellow green blue purple pink black white",
        "us uk",
        "english spanish french german italian portuguese chinese japanese korean russian arabic hindi",
    )
]
"""A label that has one member of a set is not a label that has another."""
SCOPES = word_set("all later without only once again every other permanently forever everyone everything anyway")
"""Words that make another action of a verb, as "Delete all" is not "Delete"."""
EVERY = word_set("all every everyone everybody everything entire whole")
WIDER_SCOPE = re.compile(r"(?<=\w) (all|every(one|body|thing|where)|except|for me)\b|\b(\w+) of \3\b")
"""A scope within a label of any sort: "Reply all", "Friends of friends"."""
DIRECTED = word_set("to into on over before after per x")
"""Words whose two sides can't change places."""
PLACE_PREFIX = re.compile(r"(?:New|(?:North|South|East|West)(?:ern)?|Central|Upper|Lower) ([A-Z][a-z]+)(?:,.*)?")
SCREEN_PARTS = word_set(
    "card section page screen panel area block display shortcut widget "
    "setting feature choice result suggestion info now"
)
"""Words after a command that leave its object the same."""
DERIVED, STATE = re.compile(r"\w{3}(ing|tion)$"), re.compile(r"\w{3}(ed|ing)$")
"""A "Donation" link may say "Donate". But "Following" is a state, and a tap on it undoes "Follow"."""
FILLERS = THINGS - word_set("account network mode preference view list group video filter") | word_set(
    "option menu app button icon tab use show enable allow your my a an to of for new now this main google "
    "android device phone selected current default system select choose enter open with simple"
)
"""Words that make a fuller name for the same thing."""
PART_BREAK = re.compile(r" and |[&,(:]")
"""What parts a label that names several things, as "Network & internet" does."""

FIELD_SORTS = (
    (re.compile(r"\S+@\S+"), re.compile(r"mail")),
    (re.compile(r"https?://\S+|www\.\S+|[\w.-]+\.(?:com|org|net|edu)\S*"), re.compile(r"url|address|web|link")),
    (re.compile(r"\+?[\d ()-]{7,}"), re.compile(r"phone|number|mobile")),
    (re.compile(r"[\d.,]{1,8}"), re.compile(r"amount|sum|price|value|quantity|bill")),
)
"""Each sort of text to type, with the words of a field that asks for it."""
SWITCH_STATE = re.compile(r"on|off|checked|unchecked|not checked|(not )?selected", re.I)
UP_BUTTON = re.compile(r"(navigate (up|back)|back|go back|up)( button)?")
LOADING = ("loading", "please wait")
SPOKEN_TAB = "Tab "
"""As in "Tab 2 of 4", which Flutter adds to a description."""
