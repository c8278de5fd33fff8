"""What the words of a step ask for: counts, durations, keys, directions and apps. Also the replies to a question."""

import re
from collections.abc import Mapping

from models.english.numbers import CARDINALS, TIMES, VAGUE_AMOUNTS
from models.english.prompts import LOADING
from models.english.sentences import DETERMINERS, LEADING_DETERMINER
from models.english.verbs import GOING

STEP_JOINERS = ("and", "then", ">")
CHOICE_BREAK = re.compile(r",|\bor\b|/")
_PART_BREAK = re.compile(r",? and (?:then )?|, | ?/ ?", re.I)
TOUCHING = ("tap", "touch", "click", "select")
"""The verbs that name a finger on an icon, so that a launch is not what they say."""
SIDEWAYS = re.compile(r"(scroll|swipe) (to the )?(left|right|sideways)\b", re.I)
_KEYS = {
    r"volume[ -]up": "volume_up",
    r"volume[ -]down": "volume_down",
    r"back ?space|delete": "delete",
    r"back|previous (page|screen)": "back",
    r"home": "home",
    r"enter|return|search|go|done": "enter",
    r"menu": "menu",
    r"recents?|overview|switcher|multitask\w*": "recent",
    r"power": "power",
}
PLAIN_KEYS = re.compile(r"\b(?:back|home|enter)\b")
"""Those that recordings name."""
ENDS = {"bottom": "down", "end": "down", "top": "up", "beginning": "up", "start": "up"}
WHOLE_SCREEN = re.compile(r"(home |main )?(screen|page|list|display|menu)|(empty|blank) (spot|space|area)")
SHADE = re.compile(r"(notifications?|status) (bar|shade|panel|drawer)|quick settings")
_REPLIES = {"yes": "yes", "y": "yes", "no": "no", "n": "no", "skip": "skip", "done": "done"}
_NUMBERS = CARDINALS | TIMES
_UNITS = {r"ms|millisec\w*": 0.001, r"s|sec\w*|moment|bit|while": 1, r"m|min\w*": 60, r"h|hrs?|hours?": 3600}


def _numbers(text: str, known: Mapping[str, float]) -> list[float]:
    found = re.findall(r"\d{1,9}(?:\.\d+)?|[a-z]+", text.casefold())
    return [known[word] if word in known else float(word) for word in found if word in known or word[0].isdigit()]


def repeats(text: str) -> int | None:
    """7 for "seven times", and 1 for no words at all. None for any others, such as "over and over" or a duration."""
    counted = re.fullmatch(r"(\w+?) ?(?:times?|x)(?: in a row)?|(once|twice|thrice)|", text.strip().casefold())
    numbers = _numbers(counted[1] or counted[2] or "1", _NUMBERS) if counted else []
    return int(numbers[0]) if len(numbers) == 1 and 1 <= numbers[0] <= 100 else None


def repeats_within(text: str) -> int:
    """3 for "left three times", and 1 where no count is given."""
    counted = re.search(r"\w+ times|twice|thrice", text)
    return (counted and repeats(counted[0])) or 1


def seconds(text: str) -> float | None:
    """The longer end of a range, and the sum of "1 minute 30 seconds"."""
    total, rest = None, text.casefold()
    for pattern, unit in reversed(_UNITS.items()):
        if match := re.search(rf"(?<![a-z'’])(?:{pattern})\b", rest):
            total = (total or 0) + max(_numbers(rest[: match.start()], _NUMBERS | VAGUE_AMOUNTS), default=1) * unit
            rest = rest[match.end() :]
    return total


def is_double(verb: str) -> bool:
    return "double" in verb.casefold()


def appends(verb: str) -> bool:
    return verb.casefold().startswith("append")


def searches(verb: str) -> bool:
    return verb.casefold().startswith("search")


def scrolls(verb: str) -> bool:
    """Whether its direction is that in which to see more, as against that of the finger."""
    return verb.startswith(("scroll", "move", *GOING))


def key_named(name: str) -> str | None:
    return next((key for pattern, key in _KEYS.items() if re.search(rf"\b(?:{pattern})\b", name)), None)


def is_plain_press(verb: str, name: str) -> bool:
    """Neither held, nor of several keys together."""
    return not re.search(r"hold|long", verb, re.I) and not re.search(r"\band\b|[+&]", name)


def ways_in(text: str) -> set[str]:
    """The directions that it names, or else the keys of ENDS."""
    if across := re.search(r"(?:left|right|top|bottom) to (?:the )?(left|right|top|bottom)", text):
        return {ENDS.get(across[1], across[1])}
    said = set(re.findall(rf"\b(up|down|left|right|{'|'.join(ENDS)})(?:wards?)?\b", text))
    return said & ENDS.keys() or said


def starting_edge(text: str) -> str | None:
    """up for "from the top"."""
    match = re.search(r"from the (?:very )?(top|bottom|left|right)", text)
    return ENDS.get(match[1], match[1]) if match else None


def app_name(target: str) -> str:
    # A span is a slice of the text, so "the **Clock** app" leaves marks of emphasis inside it.
    target = re.sub(r"[*_`\"“”]|</?\w+>", "", " ".join(target.split()))
    name = re.sub(
        r"^((the|your|my|device['’]?s?|phone['’]s|android|system|phone(?= settings))\s+)+(?=\w)(?!app\b)",
        "",
        target.casefold(),
    )
    return re.sub(
        r"\s+((android |mobile )?app(lication)?|icon|menu)(\s+icon)?$", "", name.removesuffix(" for android")
    ).strip()


CLOSES_PAGE = re.compile(r"(close|cancel|discard|dismiss)( \w+)?")
_MAKER = re.compile(r"microsoft|ms|google|samsung|mozilla|adobe|amazon|apple|meta|facebook|cisco|huawei|xiaomi|mi")
_MANY_MAKERS = re.compile(
    r"authenticator|browser|calculator|calendar|camera|clock|cloud|contacts|drive|e?mail|files|gallery|health|home"
    r"|internet|maps|messages|music|news|notes|pay|phone|photos|scan|search|settings|store|tasks|translator|tv|videos?"
    r"|wallet|weather"
)


def is_sure_without_maker(name: str, label: str) -> bool:
    """Whether the label is the app's name less its maker's, and no other maker's app would have it."""
    return bool(_MAKER.fullmatch(name.removesuffix(label).strip())) and not _MANY_MAKERS.fullmatch(label)


def is_called_app(target: str) -> bool:
    return re.search(r"\bapp(lication)?$", target, re.I) is not None


def parts_of(target: str) -> list[str]:
    """A and B, of "A and B", "A, B" or "A / B". Empty for a target that names one thing."""
    parts = [LEADING_DETERMINER.sub("", part) for part in _PART_BREAK.split(target) if part.strip()]
    return parts if len(parts) > 1 else []


def is_bare_wait(quote: str) -> bool:
    """Whether it waits for nothing but the screen."""
    return re.fullmatch(rf"\W*\w+(?: (?:for|until|while) (?:the )?{LOADING})?\W*", quote, re.I) is not None


def reply_in(text: str) -> str | None:
    """yes, no, skip or done."""
    return _REPLIES.get(text.strip().strip(".!").casefold())


def naming_words(phrase: str) -> frozenset[str]:
    """Those by which an input's key is matched to a step."""
    return frozenset(re.findall(r"[^\W_]+", re.sub(r"[-‐‑]|['’]s\b", "", phrase.casefold()))).difference(DETERMINERS)
