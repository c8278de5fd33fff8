"""A step's target and context, taken apart into a name, a type noun, an ordinal, a place and a neighbour."""

import re
from dataclasses import dataclass
from typing import Literal

from models.english.synonyms import senses
from models.step import Kind, Step, words
from models.wording import LONGEST, Wording, fold, word_set, wording

Noun = Literal["", "icon", "button", "field", "switch", "checkbox", "radio", "tab", "row", "image", "text", "slider"]
Relation = Literal["", "beside", "left", "right", "above", "below", "within"]

SWITCH_KINDS: tuple[Kind, ...] = ("on", "off", "toggle")
_NOUNS: dict[Noun, str] = {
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
_NOUN = re.compile("(?:^| )(?:" + "|".join(f"(?P<{noun}>{pattern})" for noun, pattern in _NOUNS.items()) + ")$")
_LEADING_NOUN = re.compile(
    r"(option|text|button|icon|tab|word|item|number|letter) (?:(?:called|named|labell?ed|that says) )?(?=\S)"
)
THINGS = word_set(
    "setting section category page screen list card result suggestion album playlist song track artist folder file "
    "note task event contact conversation chat thread story article post video filter product transaction one choice "
    "alarm group recording account network calendar view mode feature preference panel area block shortcut widget "
    "match record expense banner headline route"
)
"""Words that say what sort of thing a label is, and that the screen may leave unsaid."""
_ORDINALS = {
    word: place
    for place, spellings in enumerate(
        ["first 1st topmost", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th", "seventh 7th"], 1
    )
    for word in spellings.split()
} | {"eighth": 8, "8th": 8, "ninth": 9, "9th": 9, "tenth": 10, "10th": 10, "last": -1, "final": -1, "bottommost": -1}
_ORDINAL = re.compile(rf"\b(?:(second|next)[ -](?:to[ -])?last|({'|'.join(_ORDINALS)}))\b")
_SIDES = {
    "top": r"top|upper",
    "bottom": r"bottom|lower",
    "left": r"left(most)?",
    "right": r"right(most)?",
    "centre": r"cent(er|re)|middle",
}
_SIDE = "|".join(_SIDES.values())
_PLACE = re.compile(
    r"(?:(?:^| )(?:at|in|on|from|near|to|towards?|along) (?:the )?(?:very |far )?"
    rf"|^(?=(?:{_SIDE})(?:$|[ -](?:{_SIDE})\b)))(?:(?:{_SIDE}|most|hand|side|corner|edge|end|part)\b[ -]?)+"
)
_LEADING_PLACE = re.compile(rf"(?:(?:{_SIDE})\b[ -])+(?:corner )?(?!arrow)")
_RELATIONS: dict[Relation, str] = {
    "left": r"(?:(?:to|on|at) )?(?:the )?left(?:[ -]hand)?(?: side)? (?:of|to)|before|in front of",
    "right": r"(?:(?:to|on|at) )?(?:the )?right(?:[ -]hand)?(?: side)? (?:of|to)|after",
    "beside": r"next to|besides?|near|adjacent to|alongside|across from|opposite|in the (?:same )?row (?:of|as|for)",
    "above": r"above|over|on top of",
    "below": r"below|under(?:neath)?|beneath",
    "within": r"in|on|from|inside|within|for|of|at|by|with",
}
_RELATION = re.compile("(?:^| )(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _RELATIONS.items()) + ") ")
_WHICH_IS = re.compile(r" (?:(?:which|that) is|located|present)(?: (?:located|present|just))?(?= )| just(?= (?:ab|be))")
_COMMAND = re.compile(r"(?:please )?(?:click|tap|select|press|choose|open|go|move|touch|hit)(?: (?:on|to))? (?=\S)")
_ARTICLE = re.compile(r"^(?:the|a|an|your|my) (?=\S)")
_CALLED = re.compile(
    r"(?:\w+ )?(?P<thing>\w+) (?:(?P<loosely>with|for|about)|called|named|labell?ed|titled) (?P<name>.+)"
)
_LOOKS = re.compile(
    r"\b(?:big|large|small|little|tiny|round|circular|square|floating|stacked|vertical|horizontal|shaped|colou?r(?:ed)?"
    r"|red|green|blue|yellow|orange|purple|pink|gr[ae]y|white|black) "
)
_SENTENCE = re.compile(r"(\w+) (?:the|an?|your|this|that|all) ")
_UNNAMED = word_set("option item icon button box field one symbol")
_ANYWHERE = re.compile(r"(?:(?:web ?)?page|screen|app|display|window|phone|device|corner|side)?$")
PLAIN_VERBS = word_set(
    "tap click select choose touch press hit hold long go to on open pick type enter input turn off switch toggle "
    "enable disable check uncheck find scroll swipe launch then down up double write fill in put navigate"
)


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to take the target as a name."""

    name: Wording
    strictness: int
    """2 as written, 1 without its type noun, 0 without anything else that might only describe it."""


@dataclass(frozen=True, slots=True)
class Query:
    kind: Kind
    whole: Wording
    readings: tuple[Reading, ...]
    cores: tuple[Wording, ...]
    """The barest name of each alternative of "X or Y". Empty for a target like "first icon"."""
    noun: Noun
    ordinal: int
    """From 1; negative from the end; 0 for none."""
    sides: frozenset[str]
    relation: Relation
    anchor: Wording | None
    """The words of the neighbour, row or section that `relation` is to."""
    context: Wording
    verb: Wording
    """Only a verb that says something of the object, as "Delete" does and "Tap" does not."""
    argument: Wording


def query_of(step: Step) -> Query:
    target, context = (_tidy(words(span)) for span in (step.target, step.context))
    bare = _WHICH_IS.sub("", _ARTICLE.sub("", _COMMAND.sub("", target, 1) if _COMMAND.match(target) else target))
    name, sides, relation, anchor = _locate(bare, in_target=True)
    _, outer_sides, outer_relation, outer_anchor = _locate(_WHICH_IS.sub("", f" {context}").strip(), in_target=False)
    if outer_anchor:
        relation, anchor = outer_relation, outer_anchor
    if called := _CALLED.fullmatch(bare):
        # "chat with Bob" is the row that says Bob.
        name = called["name"] if (called["thing"] or "").removesuffix("s") in THINGS or not called["loosely"] else name
    ordinal = 0
    if counted := _ORDINAL.search(name):
        ordinal = _ORDINALS[counted[2]] if counted[2] else -2
        name = _tidy(name[: counted.start()] + name[counted.end() :])
        if ordinal > 0 and re.search(r"\bfrom (?:the )?(?:right|bottom|end|last)", f"{target} {context}"):
            ordinal = -ordinal
    elif (leading := re.match(r"(?:top|lead|main) (?:\w+ )?(\w+)$", bare)) and leading[1] in THINGS:
        ordinal, name, sides = 1, leading[1], frozenset()
    elif counted := _ORDINAL.match(anchor) or (None if anchor else _ORDINAL.search(context)):
        ordinal = _ORDINALS[counted[2]] if counted[2] else -2

    strictness: dict[str, int] = {}
    for alternative in _alternatives(target):
        strictness[alternative] = 2
        for shorter in [_ARTICLE.sub("", alternative), *_without_nouns(_ARTICLE.sub("", alternative))[0]]:
            strictness.setdefault(shorter, 1)
    noun: Noun = ""
    cores = []
    described = ordinal or sides or outer_sides or anchor or name in _UNNAMED
    for alternative in _alternatives(name)[1:] or [name]:
        forms, its_noun = _without_nouns(alternative)
        noun = noun or its_noun
        forms = [alternative, *forms]
        if leading := _LEADING_NOUN.match(forms[-1]):
            noun = noun or _without_nouns(leading[1])[1]
            forms.append(forms[-1][leading.end() :])
        forms += [plainer] if (plainer := _LOOKS.sub("", forms[-1]).strip()) else []
        head, _, last = forms[-1].rpartition(" ")
        forms += [head] if head and last.removesuffix("s") in THINGS else []
        if head and senses(wording(head).stems).whole & senses(wording(last).stems).whole:
            # "Settings cog" says one thing twice.
            forms.append(head)
        if gloss := re.fullmatch(r"(.+) \((.+)\)", forms[-1]):
            forms += [gloss[2], gloss[1]]
        forms += alternative.split(", ")[1:2] + re.findall(r'"([^"]+)"', alternative)[:1]
        for form in forms:
            strictness.setdefault(form, 0)
        cores += [wording(form) for form in forms if form][-1:] if forms[-1] or not described else []
    sentence = _SENTENCE.match(target)
    verb = wording(words(step.verb) or (sentence[1] if sentence else ""))
    return Query(
        step.kind,
        wording(target),
        tuple(Reading(wording(text), level) for text, level in strictness.items() if text and text not in _UNNAMED),
        tuple(cores),
        noun,
        ordinal,
        sides | outer_sides,
        relation,
        wording(anchor) if anchor else None,
        wording(context),
        wording("") if PLAIN_VERBS.issuperset(verb.words) else verb,
        wording(words(step.argument)),
    )


def _tidy(text: str) -> str:
    text = fold(text[:LONGEST])
    tidied = text.strip(" ,.;:")
    return tidied if any(character.isalnum() for character in tidied) else text


def _alternatives(text: str) -> list[str]:
    """The text itself, and then each X of "X or Y"."""
    parts = re.split(r",? or ", text)
    if len(parts) == 1:
        return [text]
    parts[:1] = parts[0].split(", ")
    return [text, *(_ARTICLE.sub("", part) for part in parts[:4] if part)]


def _without_nouns(text: str) -> tuple[list[str], Noun]:
    """Ever shorter forms, "three-dot menu" and "three-dot" for "three-dot menu icon", and the last type noun."""
    forms: list[str] = []
    noun: Noun = ""
    while len(forms) < 2 and (found := _NOUN.search(text)) and (found.start() or not forms):
        noun = noun or next(name for name in _NOUNS if found[name])
        text = text[: found.start()]
        forms.append(text)
    return forms, noun


def _locate(text: str, in_target: bool) -> tuple[str, frozenset[str], Relation, str]:
    """What is left of the text, the sides of the screen that it names, and its relation to what."""
    quoted = [found.span() for found in re.finditer(r'"[^"]*"', text)]
    related = [found for found in _RELATION.finditer(text) if not any(a < found.end() < b for a, b in quoted)]
    related = [found for found in related if found.start() or not in_target]
    sideways = next((found for found in related if found["left"] or found["right"]), None)
    place = _PLACE.search(text) or (_LEADING_PLACE.match(text) if in_target else None)
    if sideways and not _ANYWHERE.match(_anchor(text[sideways.end() :])):
        place = None
    sides: frozenset[str] = frozenset()
    if place:
        sides = frozenset(side for side, pattern in _SIDES.items() if re.search(rf"\b(?:{pattern})\b", place[0]))
    if place and sides:
        rest = _tidy(f"{text[: place.start()]} {text[place.end() :]}")
        name, more, relation, anchor = _locate(rest, in_target)
        return name, sides | more, relation, anchor
    found = next((found for found in related if not found["within"]), related[0] if related else None)
    if not found:
        return text, sides, "", ""
    anchor = _anchor(text[found.end() :])
    if _ANYWHERE.match(anchor):
        return text[: found.start()], sides, "", ""
    return text[: found.start()], sides, next(name for name in _RELATIONS if found[name]), anchor


def _anchor(text: str) -> str:
    text = re.sub(r" (?:on|of|in) (?:the )?(?:web ?)?(?:page|screen)$", "", _ARTICLE.sub("", text))
    shorter = [form for form in _without_nouns(text)[0][:1] if form]
    text = shorter[0] if shorter else text
    return re.sub(r" (?:section|card|heading|list|page|screen|group|category)$", "", text).strip("\"' ,.")
