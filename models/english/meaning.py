"""The words by which a clause sets a condition, forbids, offers a choice or names a fallback."""

import re

from models.english.sentences import DETERMINERS
from models.english.verbs import COMMANDING
from models.step import Kind
from models.wording import word_set

ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|eg|ie|vs|fig|approx|incl|mr|mrs|dr)$", re.I)
"""What stands before a full stop that ends no sentence."""
CONTRAST = "(?:but(?! only| first| before)|otherwise)"
"""A part for patterns: what starts a clause of its own after a comma."""

_NOT = r"do ?n.?t|do,? not|never|(?:must|should) ?n.?t|(?:must|should) not"
FORBIDS = re.compile(
    rf"(?:^|[,:;] |\b(?:and|but|please|you|to) )(?:{_NOT}|avoid)"
    r"(?! (?:forget|worry|hesitate|see|have|find|want|need|know|get|remember|receive)\b)\b|\bunder no circumstances\b",
    re.I,
)
CLAUSE_GOES_ON = re.compile(r". ?(?:and|then)\b", re.I)
"""What follows a closing quotation mark when the comma before it was the sentence's own."""
NEGATED_VERB = re.compile(rf"\b(?:{_NOT}|not to)(?: ever)? $", re.I)
"""What stands just before a verb that is not to be done."""
SAYS_LATER = re.compile(r"(?:(?!\bif\b)[^\n]){0,200}?\b(?:after (?:that|which)|afterwards?)\b", re.I)
"""From one step up to another that must follow it. After an "if", that may be the way to the first."""
STATE_OF_VERB: dict[str, Kind] = {
    **dict.fromkeys(("turn on", "switch on", "toggle on", "enable", "activate", "tick"), "on"),
    **dict.fromkeys(("turn off", "switch off", "toggle off", "disable", "deactivate", "untick", "uncheck"), "off"),
}
STATE_AFTER_TARGET = re.compile(r'"? (?:(?P<on>on)|off)(?=[.,;]| and | but )', re.I)
TO_WORD = re.compile(r" to (\w+)(?! \w)", re.I)
STATE_AS_HOP = re.compile(r"(?P<on>on|enabled)|off|disabled", re.I)
NAMES_WHICH = re.compile(r"[a-z] (?:with|named|called|titled) \"?[A-Z][a-z]")
"""In a target such as "your chat with Ada", which leaves no choice open."""
NEXT_VALUE = re.compile(rf",? and (?:(?:{'|'.join(DETERMINERS)}) )?", re.I)
"""What stands between two things that the person is to type."""
COMMAND = re.compile(rf"(?:(?:then|next|now|finally),? )?(?:{'|'.join(COMMANDING)}) \S", re.I)
"""The start of a clause that is surely a step."""

RUNS_ON = re.compile(
    r"\w(?<!\bto)(?<!\bor)(?<!\band)(?<!(?i:double|single|triple))(?<!(?i:long|auto))(?<!(?i:automatically)) "
    r"(?:tap|click|select|choose|enable|disable|(?:turn|switch|toggle) o(?:n|ff)) (?!to )\w"
)
"""In a target: the next command, in a text without punctuation. A label, such as "Lift to turn on screen", has none."""

CONDITION = re.compile(
    r"(?:^|(?<=[,:;(] )|(?<=and )|(?<=then )|(?<=but ))"
    r"(?:(?:only )?if|unless|in case)\b[^,:]{3,150}(?=[,:])|^otherwise\b",
    re.I,
)
"""One that stands before its steps."""
AS_NEEDED = re.compile(
    r"\b(?:prompt(?:ed|s)?|ask(?:ed|s)?|necessary|need(?:ed)?|required?|requested|available|applicable|desired|"
    r"want|wish|like|dialog|pop-?up|warning|message|banner|"
    r"(?:see|find) (?:it|them|one))\b|\b(?:already|appears?|shown)$",
    re.I,
)
"""In a condition: a sign that the presence of the step's own target, or the person's wish, settles it."""

ANNOUNCES_OPTIONS = re.compile(
    r"\b(?:(?P<doing>(?:do|perform|try|complete)\s+)?(?:one|any|either)\s+of\s+(?:the\s+following|these)"
    r"|from\s+the\s+following"
    r"|(?:choose|pick|select)\s+(?:an|one|your)\s+(?:option|action|method)|choose\s+what\s+you\s+want)",
    re.I,
)
OPENS_OPTION = re.compile(r"(?:to|or|for|if\s+you)\b|[^.:\n]{1,60}:", re.I)
OPTION_NAME = re.compile(r"(?:to|for)\b[^,.:]+(?=,)|[^.:\n]{1,60}(?=:)|.+?(?=[.!?](?:\s|$)|$)", re.I | re.M)
"""An alternative's purpose or heading if it has one, and else its first sentence."""
IF_MISSING = re.compile(
    r"""\bif\s++(?:you\s++(?:do\s?n.?t|do\s++not|can.?t|can\s?not)\s++(?:see|find)\s++(?:the\s++|an?\s++)?
            "?(?P<unseen>[^,.:\n]{1,80}?)
        |(?:the\s++)?"?(?P<absent>[^,.:\n]{1,80}?)["\s]{0,6}(?:is\s++not|isn.?t|'s\s++not|is\s++missing)
            (?:\s++(?:there|shown|listed|visible|available))?
        )["\s]{0,6}(?:[,:]|(?=\s(?:then\s++)?(?:tap|click|select|go|open)\b))""",
    re.I | re.X,
)
PRONOUN = re.compile(r"(it|them|one|(this|that|these|the)( \w+)?|option|setting|button)")

ASSERTING = re.compile(r"(?:verif(?:y|ies)|validates?|asserts?|expects?)(?: that)?", re.I)
SETTING = re.compile(r"sets?|changes?|switch(?:es)?", re.I)
TO_VALUE = re.compile(r"\"? (?:from [^,;]{1,40} )?to (?=\w)", re.I)
"""After the target of a verb of SETTING: what leads to the new value."""
STATE_CHANGE = re.compile(r"\"? from (?:(?P<on>off to on)|on to off)\b", re.I)
BOTH_STATES = re.compile(r"\b(?:on ?(?:/|to|and|then) ?off|off ?(?:/|to|and|then) ?on)\b", re.I)
COUNT = re.compile(r"\"? (?:\w+ )?(?P<count>twice|thrice|(?:a couple of|a few|\w+) times)\b", re.I)
BESIDE = re.compile(r'"? (?P<place>(?:beside|next to) [^,;]+?)(?=[,;]| (?:and|then|to) |[.!]?$)', re.I)
ORDER = re.compile(r"(?:above|below|before|after|first|last)\b", re.I)
"""The start of a place that an expectation claims for its target, and that does not merely say where to look."""
AND_ALSO = re.compile(r" and (?:is |not |(?:starts?|ends?|contains?) .*)?[\w-]*\W*$", re.I)
"""After a check: one more thing that it asks of its target."""
END_OF_CLAIM = re.compile(
    r"[.,;:(!?]| - |\b(?:so|because|before|after|when|once|otherwise|or|if|unless|since|then|but|in order|which|that"
    r"|(?:on|in|at|under|within|from|for|to|of) (?!and\b|the (?:right|wrong|correct)))\b",
    re.I,
)
"""What follows this in an expectation is a reason, a time or a place."""
SAYS_NO_MORE = word_set(
    "a an the is are be been was were has have get gets should must will shall does do to not no longer never isn "
    "aren t s still now again also both all too already by default as and it there here please expected properly "
    "correctly successfully set turned switched toggled on off enabled disabled checked unchecked selected stay stays "
    "remain remains shown show shows showing up displayed display displays visible present listed available appear "
    "appears exist exists open opens opened loaded loads gone hidden absent missing disappear disappears more anymore "
    "any anywhere text label message button icon tab option item row entry link field title header heading screen "
    "page dialog popup toast banner menu list switch toggle checkbox setting view activity section error warning "
    "notification"
)
"""The words that may follow the target of an expectation and add nothing to what is judged."""
