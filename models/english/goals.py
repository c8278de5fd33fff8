"""How people word a goal: what leads up to it, which way it points, and how it gives a value."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models.english.verbs import COMMANDING, NAVIGATING, SWITCHING
from models.wording import word_set

LEAD = re.compile(
    r"^(?:(?:please|hey|hi|ok|just|how to|how (?:do|can|would) (?:i|you)|(?:can|could|would) (?:i|you)|help me"
    r"|i(?: want| need| would like|'d like) (?:you )?to|is there a way to|to)\b,? )+|,? (?:please|thanks|for me)$"
)
"""The words around a folded goal or title that say nothing of it."""
FILLERS = word_set(
    "i im ive id my me mine you your it its this that the a an to of on off in for from with at by up and or is are be "
    "am was so too when if what how do dont want need get make turn switch set change use have has can let "
    "phone android pixel device enable disable activate deactivate stop start some again now "
    "rid bigger larger smaller increase decrease enlarge shrink"
)
"""Words that tell no how-to from another, but for the way that they point."""

_HOW_TO_VERBS = "|".join(dict.fromkeys((*NAVIGATING, *COMMANDING, "turn", "toggle", "set", "drag", "find", "switch")))
GIVES_DIRECTIONS = re.compile(
    rf"(?:^|[.,:;)-] |\b(?:and|then|please|now|first|just|when|given|i) )\s*(?:{_HOW_TO_VERBS})\b|\w ?-?[>→›] ?\w",
    re.I | re.M,
)
"""Somewhere in every section that has steps."""
FORBIDS_STEP = re.compile(rf"(?:please )?(?:do not|don't|never) (?:{_HOW_TO_VERBS})\b")
FORBIDS = re.compile(r"(?:do not|don'?t|never) ")
"""Before more or less, it does not ask for the other."""
STEP_VERB = re.compile(
    rf"(?:double|triple|{'|'.join((*NAVIGATING, *SWITCHING))}|turn|switch(?! to)|toggle|hit|hold|drag|verify|make sure"
    r"|check|ensure)\b"
)
"""The start of a verb that speaks of the screen, as "Tap" does, and not of a result, as "Add" does."""
LABEL = re.compile(
    r"(?<![.:!?\n] )(?<!\n)(?<!^)\b(?!(?:And|Android|Settings|More|Advanced|OK)\b)[A-Z][\w-]+"
    r"(?: (?!(?:and then|or|app)\b)[a-z&][\w-]*){0,3}"
)
"""A capital inside a sentence, with the few words after it. It is most often a row's name."""

_SWITCHES = r"(?:turn|switch|put|shut|come|go|goe|toggl|toggle)(?:s|es|ed|ing)?"
_PARTICLE = r"(?: back)? {0}\b|(?: \S+){{1,6}}? {0}(?=$|[,.?]| (?:for|in|on|at|when|so|again|by|now|and)\b)"
_BIGGER = r"(?:bigg|larg|loud|bright|long|high|fast)e(?:r|st)|increase|enlarge|raise|brighten|turn(?: \S+){0,3} up"
_SMALLER = r"(?:small|quiet|dimm|dark|short|low|slow|soft)e(?:r|st)|decrease|shrink|reduce|dim|turn(?: \S+){0,3} down"
_MUCH, _LITTLE = "big|large|huge|loud|bright|long|high", "small|quiet|dim|dark|short|low"
_NOT = r"(?:not|\w+n'?t) "
ON_OR_OFF = re.compile(
    rf"\b(?:(?P<less>{_SWITCHES}(?:{_PARTICLE.format('off')})|off$|get (?:\S+ )?(?:rid of|out of|off)"
    r"|(?:sign|log) out|take \S+ off"
    r"|(?:disabl|deactivat|hid|remov|delet|eras|clos|leav|mut|paus|revok|silenc)(?:e|ing)"
    r"|(?:block|disconnect|uninstall|unpair|unpin|forget|clear|cancel|exit|quit|kill|deny|end)(?:ing)?"
    r"|wipe|drop|throw away)"
    rf"|(?P<more>{_SWITCHES}(?:{_PARTICLE.format('on')})|(?<!stays )on$|set up|(?:sign|log) in|set an?"
    r"|(?:enabl|activat|us|creat|restor|unhid|unmut|resum)(?:e|ing)"
    r"|(?:show|allow|add|connect|install|pair|unblock|start|join)(?:ing)?))\b"
)
LAST_PARTICLE = re.compile(r"(?:turn|switch) (?!(?:back )?o(?:n|ff)\b).+ (?:(?P<more>on)|(?P<less>off))$")
"""It decides, whatever lies between."""
MORE_OR_LESS = re.compile(
    rf"\b(?:(?P<more>{_BIGGER}|(?:too|so) (?:{_LITTLE})|tiny"
    r"|(?:can.?t|cannot|hard to) (?:read|hear)"
    rf"|{_NOT}(?:{_MUCH}) enough|less (?:{_LITTLE}))"
    rf"|(?P<less>{_SMALLER}|(?:too|so|less) (?:{_MUCH})|{_NOT}(?:{_LITTLE}) enough))\b"
)
EITHER_WAY = re.compile(
    r"^(?:is|are) |\b(?:on (?:or|and) off|off (?:or|and) on|on/off|show or hide|\w+ or (?:remove|disable))\b"
)
REVERSES = re.compile(
    r"\b(?:don't|dont|do not(?! disturb)|shouldn't|never|stop|prevent|no more|no longer|keeps|undo"
    r"|hate|can'?t stand|without|no)\b"
)
"""What follows is not wanted."""
FAILS = re.compile(r"\b(?:won't|wont|doesn't|does not|isn't|is not|can't|cannot|i want|i need)\b")
"""What follows is wanted."""
WISHES = re.compile(r"\b(?:i|my|me|how|where|what|please|too|keeps|won't|doesn't|can't|stop)\b|\?")
"""A sign that a text with no step asks for something, and does not just state it."""

TIME = re.compile(
    r"(?<![\w:.])(?:(?P<part>half|quarter|\d\d?(?: minutes)?) (?P<side>past|after|to|till?|before) )?"
    r"(?:(?P<noon>noon|midday)|(?P<midnight>midnight)"
    r"|(?P<hour>\d\d?)(?:[:. ]?(?P<minute>\d\d))? ?(?P<half>[ap]\.? ?m\b\.?|o'?clock)?)"
    r"(?![\w:%]|\.\d| (?:sec|min|hour|day|percent))"
)
"""In a folded text whose numbers are in figures."""
BEFORE_HOUR = re.compile(r"\b(?:at|for) $")
PART_OF_THE_DAY = re.compile(
    r"\b(?:(?:in the|this) )?(?:morning|(?P<late>afternoon|evening|(?P<night>tonight|(?:at )?night)))\b"
)
BLURS_TIME = re.compile(r" ?(?:(?:or|of) \d|and an? (?:half|quarter))")
"""After a time that is not all of it, or not the only one."""
MINUTES_IN = {"half": 30, "quarter": 15}
NAMED = re.compile(r"""["“](?P<quoted>.+)["”]|\b(?:called|named|titled|saying|that says) (?P<bare>.+)""", re.I)
NOBODY = re.compile(r"(?:some|any)(?:one|body|thing)|an? .*|it|this|that|him|her|them", re.I)
"""What stands where a value would, and gives none."""
QUOTED = re.compile(r"""["“]([^"“”]+)["”]""")
GOES_ON = re.compile(r" with (?:the )?(?:phone )?number\b", re.I)
"""In what was taken for a text, and is more than that."""
ARTICLE = re.compile(r"(?:an?|the|my|your|this|new)", re.I)
WANTED = "the {name} that you want"
"""Stands for a value that the goal does not give, so that the run asks for it."""


class Topic(NamedTuple):
    name: str
    sayings: list[str]


@cache
def topics() -> list[Topic]:
    lines = Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines()
    parted = (line.partition(": ") for line in lines if not line.startswith("#"))
    return [Topic(name, sayings.split(" | ")) for name, _, sayings in parted]
