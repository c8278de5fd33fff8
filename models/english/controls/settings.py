"""How a step says which control is to have which value: "Set X to 5", "Pick 5 as X", "Turn X all the way up"."""

import re
from dataclasses import dataclass

from models.english.numbers import CARDINAL, with_figures
from models.wording import fold

_UP, _DOWN = "increase|raise|turn up|boost", "decrease|lower|reduce|turn down"
_SETS = (
    rf"{_UP}|{_DOWN}|set|reset|change|adjust|drag|slide|move|turn|scroll|spin|roll|swipe|put|bring|pull|push|switch"
    r"|crank|dial|drop|bump|rotate|update|configure|schedule|scrub"
)
_PICKS = r"select|choose|pick|specify|(?:scroll|swipe)(?: up| down)? to|set|dial in"
_FULLY = r"all the way|as far as (?:possible|it (?:goes|will go)|you can)|fully|completely"
_WAY = r"(?:to(?:wards?)? )?(?:the )?(?:far |very )?(?:left|right|up|down)(?:wards?)?"
_FAR = rf"(?:(?:{_FULLY}) )?{_WAY}"
_AS = r"as|for|in(?! the (?:morning|afternoon|evening))|from|on|under"
_TO = r"(?:to|at|for|=) (?!.* to (?:the |about )?(?:\d|max|min|half))"
_SLIDER = r"slider|seek ?bar|scrubber"
_LIST = r"wheel|picker|selector|spinner|drop[ -]?down|combo ?box"
_SORT = rf"{_SLIDER}|{_LIST}|calendar|dial"
_UNTIL = r"(?:until|till) (?:it (?:shows|reads|says|reaches|is at|is)|you (?:reach|see|get to)) "
_AIM = rf"to (?:{_UP}|{_DOWN}|make|enlarge|mute|dim|brighten|adjust|change)\b"

_OPENING = re.compile(
    rf"(?:(?:{_AIM}|to )(?P<aim>[^,]+), )?"
    r"(?:(?:please|now|next|then|first|finally|and|when|i|you(?: can| may| should| must| need to)?|also),? )*"
    r"(?:(?:under|in|on|from|for|next to|using|with) (?P<place>[^,]+), |use (?P<tool>.+?) to )?"
)
_CLOSING = re.compile(
    rf"(?: (?:using|with|by (?:dragging|moving)) (?P<tool>the (?:\w+ )?(?:{_SORT})))?(?:,? {_AIM}(?P<aim>.*))?$"
)
_OTHER_WAY = re.compile(rf"(?:\b(?:or|and)|[,;]) (?:(?:{_SETS})(?: it)? )?{_WAY} to\b|\bor (?:{_UP}|{_DOWN})\b")
"""As in "right to raise it, or left to lower it", which leaves the way to the person."""
_SWIPES_FIRST = re.compile(rf"(?:scroll|swipe) {_WAY}(?:,| and| then)+ (?!(?:and |then |or )?{_WAY}\b)")
"""In "Swipe up and tap Add to list" the swipe is over before the "to", which is another command's."""
_NEXT_BEGINS = re.compile(r",?(?: and)? (?:the|your)$")
_HOLDS = r"(?:tap|touch|press|click|long.press)(?: and hold)?|hold|grab"
_REWORDINGS = [
    (re.compile(said), meant)
    for said, meant in (
        (r"(?<=[\d%]) \(.*\)$| (?:a little bit|a little|a bit|slightly|somewhat|gently|slowly)\b", ""),
        (rf"^(?:{_HOLDS}) and (?=drag|slide)", ""),
        (rf"^(?:{_HOLDS}|find|locate|go to) (.+?),?(?: and| then)+ ({_SETS}) it ", r"\2 \1 "),
        (r"^\w+ (.+?) by (?:dragging|moving|sliding) (?:it|its slider|the slider) (?=.)", r"drag \1 slider "),
        (rf"^((?:{_SETS}) .+?) from (?:left|right|\d\S*(?: \S+)??) to ", r"\1 to "),
        (r"^((?:change|switch|update) .+?) from .+? to (?=\D+$)", r"\1 to "),
        (r"^(?:scroll|swipe|drag|slide)(?: up| down)? on ", "scroll "),
        (r" (?:until|till) (\S+(?: \S+)?) (?:is (?:selected|shown|highlighted|in the middle)|shows)$", r" to \1"),
        (r"^max out (.+)", r"maximize \1"),
        (r" (?:as (?:high|loud) as (?:possible|it goes|it will go)|on full)$", " to max"),
        (r" as (?:low|quiet) as (?:possible|it goes|it will go)$", " to min"),
        (r"^make (.+) (?:louder|higher|bigger|larger|brighter|faster|stronger)$", r"increase \1"),
        (r"^make (.+) (?:quieter|softer|lower|smaller|dimmer|slower|weaker)$", r"decrease \1"),
        (r"^make (\D+) (\d.*)", r"set \1 to \2"),
        (rf"^(?:{_PICKS}) (?:an?|the) (\D+) of (?=\d|{CARDINAL.pattern})", r"set \1 to "),
        (r"\bhalf past (\w+)", r"\1:30"),
        (r"\b(?:a )?quarter past (\w+)", r"\1:15"),
    )
]
"""Each says a thing in the way that `_FORMS` know."""
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_SETS}) (?P<name>.+?)(?: {_WAY})? {_UNTIL}(?P<value>.+)",
        rf"(?:{_SETS}) (?P<name>.+?) (?P<value>{_FAR}(?: (?:{_FULLY}|end|until .*|by .*))?|half ?way)",
        rf"(?:{_SETS}) (?!(?:up |down )?to )(?P<name>.+?)(?: {_FULLY})?(?: {_WAY})? {_TO}(?P<value>.+)",
        rf"(?:drag|slide|swipe) (?P<value>{_FAR})(?: (?:on|along) (?P<name>.+))?",
        rf"(?P<value>{_UP}|{_DOWN}|maximi[sz]e|minimi[sz]e) (?P<name>.+?)(?P<more> (?:{_FULLY}|by .*))?",
        rf"(?:{_PICKS}|enter|type) (?P<value>.+?) (?:{_AS}) (?P<name>.+)",
        rf"(?:{_PICKS}|enter|type) (?:(?:the )?(?P<name>date|time|year|month|day|hour|minute|value) )?(?P<value>.+)",
    )
]
_EARLIER = (
    re.compile(rf"^({_SETS}) .+ to .+(?:,| and) (?=.+ to )"),
    re.compile(rf"^({_PICKS}) .+ (?:as|for) .+(?:,| and) (?=.+ (?:as|for) )"),
    re.compile(rf"^({_PICKS}) .+(?:,| and)? then (?=.)"),
)
_NO_NAME = re.compile(
    r"\b(?:the|your|my|an?|its|level|value|handle|thumb|knob|number(?= picker| wheel)"
    r"|(?:down )?arrow (?:next to|beside)"
    rf"|(?:{_SORT})(?: (?:menu|list|box|for|under|below|next to|of))?)\b|\b(?:field|bar|menu|list)$"
)
_ROUGHLY = re.compile(r"^(?:(?:the|its|about|around|roughly|approximately|exactly|level|position) )+")
_MOST = r"max(?:imum|imi[sz]e)?|full|highest|largest|biggest|loudest|brightest|rightmost|end"
_LEAST = r"min(?:imum|imi[sz]e)?|lowest|smallest|quietest|dimmest|leftmost|start|beginning"
_END = re.compile(rf"(?:(?P<most>{_MOST})|{_LEAST})(?: (?:value|level|setting|position|size|volume|brightness))?")
_PUSH = re.compile(rf"(?:(?:{_FULLY}) )?(?:{_WAY}|{_UP}|{_DOWN})(?: (?:{_FULLY}|end))?")
_ENDS_OF_SPAN = (
    re.compile(r"\b(?:start|begin|check.?in|pick.?up|depart|from\b)"),
    re.compile(r"\b(?:end(?:s|ing)?\b|finish|check.?out|drop.?off|return|until\b)"),
)
_SHARES = {r"half(?: ?way)?|middle|cent(?:er|re)|midpoint": "50%", r"(?:a|1) quarter": "25%", "3 quarters": "75%"}
_TIMES = {
    r"^(?:noon|midday)$": "12 pm",
    r"^midnight$": "12 am",
    r" o'clock": ":00",
    r" in the morning$": " am",
    r" in the (?:afternoon|evening)$": " pm",
}

HALF_SAID = re.compile(r"\b(?:to|at|for)(?: the| its| about)?$")
"""How the words of "Set X to" end, where the value has become a step of its own."""
SETTING_VERB = re.compile(_SETS)
PRONOUN = re.compile("it|this|that")
DROP_DOWN = re.compile(rf"\b(?:{_LIST})\b", re.I)
CODE = re.compile(r"\b(?:code|passcode|pin|otp|digits?|boxes|one.time password)\b", re.I)
SEARCH_BAR = re.compile(r"(?:the )?search(?: (?:bar|box|field))?")
ANY_TIME = ("date", "time", "day", "alarm", "clock")
"""What a text calls whichever date or time is being picked."""
PARTS = {"hour": "hour", "hours": "hour", "minute": "minute", "minutes": "minute", "day": "day", "year": "year"}
"""Of a time or a date."""


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    """Empty for "the slider", or where no control is mentioned."""
    value: str
    calls_slider: bool = False
    calls_list: bool = False
    place: str = ""
    """The "SIM 2" of "Under SIM 2, set Volume to 5"."""
    aim: str = ""
    """The "volume" of "Slide right to increase the volume", which may be the control's name."""


def setting_in(clause: str, *, goes_on: bool = False) -> Setting | None:
    """None unless that is all that it says. `goes_on`: earlier steps had the start of "Set A to 1 and B to 2"."""
    said = _NEXT_BEGINS.sub("", fold(clause).replace('"', "").strip(" ,.!"))
    opening = _OPENING.match(said)
    assert opening
    closing = _CLOSING.search(said, opening.end())
    assert closing
    if _OTHER_WAY.search(closing["aim"] or "") or _SWIPES_FIRST.match(said, opening.end()):
        return None
    core = said[opening.end() : closing.start()]
    for earlier in _EARLIER if goes_on else ():
        core = earlier.sub(r"\1 ", core)
    for wording, meant in _REWORDINGS:
        core = wording.sub(meant, core)
    if not (form := next(filter(None, (form.fullmatch(core) for form in _FORMS)), None)):
        return None
    names = (bare_name(name or "") for name in (form["name"], opening["place"], opening["tool"], closing["tool"]))
    value = form["value"] + (form.groupdict().get("more") or "")
    name, place = next(filter(None, names), ""), bare_name(opening["place"] or "")
    calls_slider, calls_list = (bool(re.search(sort, said)) for sort in (_SLIDER, _LIST))
    aim = bare_name(closing["aim"] or opening["aim"] or "")
    return Setting(name, value, calls_slider, calls_list, "" if place == name else place, aim)


def is_other_end(name: str, heading: str) -> bool:
    """As "End time" is to "Select start time"."""
    own, other = (
        {end for end, said in enumerate(_ENDS_OF_SPAN) if said.search(fold(text))} for text in (name, heading)
    )
    return len(own) == len(other) == 1 and own != other


def bare_name(name: str) -> str:
    """ "volume", of "the volume slider"."""
    return " ".join(_NO_NAME.sub("", fold(name).replace('"', "")).split())


def in_figures(value: str) -> str:
    """ "50%" for "about half", and "25 km" for "twenty-five km"."""
    value = re.sub(r" ?per ?cent", "%", with_figures(_ROUGHLY.sub("", fold(value))))
    for said, meant in _TIMES.items():
        value = re.sub(said, meant, value)
    return next((share for words, share in _SHARES.items() if re.fullmatch(words, value)), value)


def push_in(value: str) -> tuple[int, bool] | None:
    """1 for more and -1 for less, and whether that is to be all the way."""
    if end := _END.fullmatch(in_figures(value)):
        return 1 if end["most"] else -1, True
    if not _PUSH.fullmatch(value):
        return None
    return 1 if re.search(rf"right|up|{_UP}", value) else -1, bool(re.search(rf"{_FULLY}|far|very|end", value))


def change_in(value: str) -> tuple[int, str] | None:
    """(-1, "10%") for "down by 10%"."""
    way, _, amount = value.partition(" by ")
    return (push[0], amount) if amount and (push := push_in(way)) else None
