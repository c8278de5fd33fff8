"""The commands of flows: for apps, for the phone, and for values."""

import re
from urllib.parse import unquote

from models.english.flows.parts import END, LITERAL, NAME, VALUE
from models.step import Kind
from models.wording import identifier_words

PACKAGE = re.compile(r"(?!www\.)[a-z]{2,7}(?:\.[a-z][\w^]*){2,}", re.I)
_APP = (
    rf"(?:(?P<same>it|the app(?:lication)?)"
    rf"|(?:the )?(?P<marked>app(?:lication)? |package )?(?P<target>{NAME})(?P<called> app(?:lication)?)?)"
)
_APPS = (
    r"(?:(?P<same>its|(?:the )?app(?:lication)?(?:'s)?)"
    rf"|(?:the )?(?P<target>{NAME})(?:(?P<called> app(?:'s)?)|'s?))"
)
_DATA = r"(?:app )?(?:data|state|storage)"
_CLEAR = r"(?P<verb>(?:clear|wipe|erase|reset)s?)"
_SCHEME = r"[a-z][a-z\d+.-]{0,30}:"
_PHONE = r"(?:the |your |my )?(?:screen|device|phone|display)"
_SHADE = r"notifications? (?:shade|panel|drawer)|shade|quick settings"
_WHAT_IT_HOLDS = r"(?:the )?(?:value|text|contents?) (?:of|in|from)"
_VALUE_NAME = rf"(?P<variable>(?:the|a) variable (?:called |named )?)?(?P<argument>{LITERAL}|{VALUE}|[a-z_][\w^]*)"

PERMISSIONS = {
    "camera": ("CAMERA",),
    "microphone": ("RECORD_AUDIO",),
    "location": ("ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION"),
    "background location": ("ACCESS_BACKGROUND_LOCATION",),
    "notification": ("POST_NOTIFICATIONS",),
    "contact": ("READ_CONTACTS", "WRITE_CONTACTS"),
    "calendar": ("READ_CALENDAR", "WRITE_CALENDAR"),
    "call log": ("READ_CALL_LOG", "WRITE_CALL_LOG"),
    "phone": ("READ_PHONE_STATE", "CALL_PHONE"),
    "sms": ("READ_SMS", "RECEIVE_SMS", "SEND_SMS"),
    "storage": ("READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"),
    "photo": ("READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO"),
    "music": ("READ_MEDIA_AUDIO",),
    "bluetooth": ("BLUETOOTH_CONNECT", "BLUETOOTH_SCAN"),
    "physical activity": ("ACTIVITY_RECOGNITION",),
    "body sensor": ("BODY_SENSORS",),
}
_FULL_PERMISSION = r"[a-z][\w.]*\.permission\.[\w^]+"
_ONE_PERMISSION = rf"(?:(?:{'|'.join(PERMISSIONS)})s?|{_FULL_PERMISSION})"
_AND = r",? and |, "
_PERMISSION = (
    rf"(?:the )?(?:permission )?(?P<argument>{_ONE_PERMISSION}(?:(?:{_AND}){_ONE_PERMISSION})*|all|{LITERAL}|{VALUE})"
    r"(?: permissions?| access)?"
)
_NAMES_PERMISSION = r"(?=.{0,250}\b(?:permissions?|access)\b)"

_FORMS: list[tuple[Kind, str]] = [
    ("run", rf"(?P<verb>runs?|includes?)(?: the)?(?: flow| file)? (?P<argument>{LITERAL}|\S+\.[a-z]{{2,8}})"),
    (
        "link",
        r"(?P<verb>(?:open|launch|follow|visit|go to|navigate to)s?)(?: the| a)? (?:deep[- ]?link|link|url):? "
        rf"(?P<argument>{LITERAL}|(?:{_SCHEME}|{VALUE})\S*?)",
    ),
    ("link", rf"(?P<verb>(?:go|navigate|deep[- ]?link) to) (?P<argument>(?!http){_SCHEME}//\S+?)"),
    ("open", r"(?P<verb>(?:re-?open|open|launch|start)(?:e?s)?) (?P<same>it|the app(?:lication)?)(?: again)?"),
    ("link", rf"(?P<verb>(?:open|launch|follow|visit)s?) (?P<argument>{LITERAL}|{_SCHEME}//\S+?|{VALUE}/\S*?)"),
    (
        "open",
        r"(?P<verb>(?:open|launch|start)(?:e?s)?) (?:the )?(?:app(?:lication)? )?(?:with (?:the )?)?(?:package )?"
        rf"(?P<target>{PACKAGE.pattern}|{LITERAL})(?: app(?:lication)?)?",
    ),
    ("stop", rf"(?P<verb>(?P<forced>force[- ]?(?:stop|close|quit)|kill)s?|stops?|quits?|terminates?) {_APP}"),
    ("stop", rf"(?P<verb>(?P<again>restarts?|relaunch(?:es)?)) {_APP}"),
    ("clear_data", rf"{_CLEAR} (?:all )?(?:the )?{_DATA} (?:of|for) {_APP}"),
    ("clear_data", rf"{_CLEAR} {_APPS} {_DATA}"),
    ("grant", rf"(?P<verb>(?:grant|give)s?) {_NAMES_PERMISSION}{_PERMISSION} (?:to|for) {_APP}"),
    ("grant", rf"(?P<verb>(?:grant|give)s?) {_NAMES_PERMISSION}{_APP} {_PERMISSION}"),
    ("revoke", rf"(?P<verb>revokes?|removes?|den(?:y|ies)) {_NAMES_PERMISSION}{_PERMISSION} (?:from|of|for|to) {_APP}"),
    ("revoke", rf"(?P<verb>revokes?) {_NAMES_PERMISSION}{_APPS} {_PERMISSION}"),
    (
        "rotate",
        rf"(?P<verb>rotates?(?: {_PHONE})?|turns? (?:the |your |my )?(?:device|phone)) (?:back )?(?:to|into) "
        rf"(?P<argument>landscape|portrait|{VALUE})(?: mode| orientation)?",
    ),
    ("rotate", rf"(?P<verb>puts? {_PHONE}) in(?:to)? (?P<argument>landscape|portrait)(?: mode)?"),
    ("rotate", rf"(?P<verb>rotates? (?:{_PHONE}(?: back)?|(?:it )?back))"),
    (
        "panel",
        rf"(?P<verb>(?:open|expand|show|close|collapse|dismiss)(?:e?s)?|pulls? down) (?:the )?(?P<target>{_SHADE})"
        r"(?: panel| shade)?",
    ),
    ("key", r"(?P<verb>(?:open|show)s?) (?:the )?(?P<target>recent apps|recents|app switcher)(?: screen| list)?"),
    ("hide_keyboard", r"(?P<verb>(?:hide|dismiss|close)(?:e?s)? (?:the )?(?:soft |on-screen |virtual )?keyboard)"),
    ("clear", r"(?P<verb>(?:clear|empty|erase)s? (?:the|this) (?:text |input )?(?:field|box|text))"),
    (
        "clear",
        rf"(?P<verb>(?:clear|erase|delete)s? {_WHAT_IT_HOLDS}) (?:the )?(?P<called>)(?P<target>{NAME})(?: field| box)?",
    ),
    ("clear", rf"(?P<verb>(?:clear|empty)s?) (?:the )?(?P<target>{NAME})(?P<called> (?:text |input )?(?:field|box))?"),
    (
        "drag",
        rf"(?P<verb>moves?(?=.* onto )|drags?(?P<called> (?:and|&) drops?)?) (?P<target>{NAME}) "
        rf"(?:(?P<marked>onto|on to|and drops? it (?:on|onto))|to|on|over|into) (?P<context>{NAME})",
    ),
    (
        "screenshot",
        rf"(?P<verb>(?:take|capture|save)s? (?:a screenshot|the screen)),?"
        r"(?: (?:and )?(?:name it|call it|save it as|named|called|as)"
        rf"|:| (?={LITERAL})) ?(?P<argument>{LITERAL}|[^,;]{{1,100}}?)",
    ),
    (
        "save",
        rf"(?P<verb>(?:save|store|remember|read|copy|note(?: down)?|keep|record|capture|extract|get)s?) "
        rf"(?:(?P<marked>{_WHAT_IT_HOLDS}) )?(?P<target>{NAME})"
        rf"(?:,? and (?:save|store|keep|remember) it)? (?:as|into|in|to) {_VALUE_NAME}",
    ),
]
COMMANDS = [(kind, re.compile(form + END, re.I)) for kind, form in _FORMS]
"""The first that fits is taken. `marked` and `called` say in so many words what the target is."""

FLOW_FILE = re.compile(r"[^\n]+\.(?:txt|md|markdown|mdx|x?html?|rst|adoc|asciidoc|feature|ya?ml)", re.I)
ADDRESS = re.compile(rf"{_SCHEME}(?://)?\S.*|{VALUE}.*", re.I | re.S)
NO_DESTINATION = re.compile(
    r"(?:the |far )*(?:left|right|top|bottom|end|start|middle|max\w*|min\w*|off|on)\b|\W*\d", re.I
)
"""What a slider is dragged to."""
DESCRIBES = re.compile(
    r"\b(?:an?|it|them|your?|my|this|that|and|or|to|by|from|permissions?|check ?box|check$)\b|\(", re.I
)
"""Outside quotes, such words are seldom part of a name."""
FILE_FORMAT = re.compile("pdf|csv|png|jpe?g|gif|txt|html|xml|json|zip|docx?|mp[34]|gpx|kml", re.I)
CLOSES = re.compile(r"close|collapse|dismiss", re.I)
QUICK_SETTINGS = re.compile(r"quick settings", re.I)
BIN = re.compile(r"\b(?:trash|bin|recycle)\b", re.I)
_RISKY_SCHEMES = {"call": "tel|sip|callto", "send": "sms|smsto|mms|mmsto|mailto", "pay": "upi|bitcoin|payto"}
_RISKY_SCHEMES |= {"unknown": "intent|android-app|file|content|javascript|data|wifi"}


def permissions_named(name: str) -> tuple[str, ...]:
    """Empty for a name that is no permission's."""
    named: list[str] = []
    for part in PERMISSIONS if name.casefold() == "all" else re.split(_AND, name, flags=re.I):
        short = PERMISSIONS.get(part.casefold()) or PERMISSIONS.get(part.casefold().removesuffix("s"), ())
        if not short and not re.fullmatch(_FULL_PERMISSION, part, re.I):
            return ()
        named += [f"android.permission.{one}" for one in short] or [part]
    return tuple(named)


def scheme_risk(address: str) -> str | None:
    scheme = address.partition(":")[0].casefold()
    return next((risk for risk, schemes in _RISKY_SCHEMES.items() if scheme in schemes.split("|")), None)


def parts_of_address(address: str) -> list[str]:
    """Each as words: "delete account" for "/deleteAccount" or "?do=delete_account"."""
    return [identifier_words(part) for part in re.split(r"[/?&=#:]+", unquote(address))[1:100]]
