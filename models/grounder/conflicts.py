"""Ways in which a label that looks like the target is surely, or most likely, something else."""

from enum import IntEnum
from functools import lru_cache

from models.english.synonyms import senses
from models.grounder.query import THINGS
from models.wording import Wording, word_set, wording


class Conflict(IntEnum):
    NONE = 0
    RELATED = 1
    """One name adds a telling word to the other ("Wi-Fi", "Wi-Fi calling"), or they differ in brackets."""
    CONTRARY = 2
    """A negation, an opposite or another number."""


_NEGATIONS = word_set("not dont no never non without cannot cant wont doesnt stop")
_NEGATING_PREFIXES = ("un", "dis", "de", "non", "in")
_OPPOSITES = [
    tuple(word_set(side) for side in pair.split("/"))
    for pair in (
        "on enable enabled activate/off disable disabled deactivate",
        "allow allowed accept agree grant approve/deny denied block blocked decline reject refuse revoke",
        "in/out",
        "include/exclude",
        "top/bottom",
        "front/rear",
        "send sent/receive received",
        "buy/sell",
        "today/tomorrow yesterday",
        "before/after",
        "login signin/logout signout",
        "up/down",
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
        "income/expense",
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
_SETS = [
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
_SCOPES = word_set("all later without only once again every other permanently forever everyone everything anyway")
_FILLERS = THINGS - word_set("account network mode preference view list group video filter") | word_set(
    "option menu app button icon tab use show enable allow your my a an to of for new now this main google "
    "android device phone selected current default system select choose enter open with simple"
)
_VERBS = word_set(
    "add create new delete remove rename edit save share export import search find open close select choose set "
    "change copy move send forget start stop view see sort filter more reserve book buy get enter type pick play go "
    "manage mark toggle switch print scan record write compose apply confirm accept agree continue skip try "
    "hide show about"
)


def is_action(name: Wording) -> bool:
    return bool(name.stems) and name.stems[0] in _VERBS


def conflict(name: Wording, label: Wording) -> Conflict:
    """How the label goes against a name that it might be taken for."""
    if name.key == label.key or not name.words or not label.words:
        return Conflict.NONE
    return _conflict(name.plain, label.plain)


@lru_cache(maxsize=16_384)
def _conflict(name_text: str, label_text: str) -> Conflict:
    name, label = wording(name_text), wording(label_text)
    ours, theirs = set(name.stems), set(label.stems)
    only_ours, only_theirs = ours - theirs, theirs - ours
    shared = len(only_ours) < len(ours)
    if name.numbers - label.numbers and label.numbers - name.numbers and (shared or only_ours <= name.numbers):
        return Conflict.CONTRARY
    if senses(name.stems).whole & senses(label.stems).whole:
        return Conflict.NONE
    if _negates(name, label) or _opposes(only_ours, only_theirs):
        return Conflict.CONTRARY
    (head, bracket, _), (its_head, its_bracket, _) = name.plain.partition("("), label.plain.partition("(")
    if bracket and its_bracket and head == its_head and only_ours and only_theirs:
        return Conflict.RELATED
    if not only_ours and only_theirs and _narrows(label, name, verbs_take_objects=len(name.stems) > 1):
        return Conflict.RELATED
    if not only_theirs and only_ours and (only_ours & name.numbers or _narrows(name, label, verbs_take_objects=True)):
        return Conflict.RELATED
    return Conflict.NONE


def _opposes(only_ours: set[str], only_theirs: set[str]) -> bool:
    if not only_ours or not only_theirs:
        return False
    for one, other in ((only_ours, only_theirs), (only_theirs, only_ours)):
        if any(prefix + word in other for word in one if len(word) > 2 for prefix in _NEGATING_PREFIXES):
            return True
        if any(one & side and other & opposite for side, opposite in _OPPOSITES):
            return True
    return any(only_ours & members and only_theirs & members for members in _SETS)


def _negates(name: Wording, label: Wording) -> bool:
    """Whether a negation in one stands just before words of the other. A headline may hold a "not" anywhere."""
    if _NEGATIONS.isdisjoint(name.stems) == _NEGATIONS.isdisjoint(label.stems):
        return False
    for one, other in ((name.stems, label.stems), (label.stems, name.stems)):
        for index, word in enumerate(one):
            if word in _NEGATIONS and {w[:4] for w in one[index + 1 : index + 3]} & {w[:4] for w in other}:
                return True
    return False


def _narrows(longer: Wording, shorter: Wording, verbs_take_objects: bool) -> bool:
    """Whether the words that one adds make a different thing of it, as against a fuller name for the same."""
    added = set(longer.stems) - set(shorter.stems)
    if shorter.stems[0] in _VERBS and (added & _SCOPES or longer.stems[-1] == "as" != shorter.stems[-1]):
        return True
    if len(shorter.stems) > 2 and longer.stems[0] == shorter.stems[0] and longer.stems[-1] == shorter.stems[-1]:
        return False
    if (verbs_take_objects and shorter.stems[0] in _VERBS) or len(shorter.stems) > 3:
        return False
    parts = longer.plain.replace(" and ", " & ").replace(",", " & ").replace("(", " & ").replace(":", " & ").split("&")
    for part in parts:
        stems = wording(part).stems
        extra = [word for word in stems if word not in shorter.stems and not word[-1].isdigit()]
        if set(shorter.stems) <= set(stems) and _FILLERS.issuperset(extra):
            return False
    return True
