"""A step's target and context, taken apart into a name, a type noun, an ordinal, a place and a neighbour."""

import re
from dataclasses import dataclass

from models.english.numbers import FROM_THE_END, ORDINAL, place_of
from models.english.sentences import LEADING_DETERMINER
from models.english.synonyms import senses
from models.english.targets import (
    ANYWHERE,
    CALLED,
    FIRST_THING,
    LEADING_NOUN,
    LEADING_PLACE,
    LOOKS,
    NOUN,
    NOUNS,
    ON_THE_SCREEN,
    OR,
    PLACE,
    RELATION,
    RELATIONS,
    SECTION_NOUN,
    SIDES,
    THINGS,
    UNNAMED,
    WHICH_IS,
    Noun,
    Relation,
)
from models.english.verbs import LEADING_COMMAND, PLAIN_VERBS, VERB_WITH_OBJECT
from models.step import Kind, Step, words
from models.wording import LONGEST, Wording, fold, wording


@dataclass(frozen=True, slots=True)
class TargetName:
    """One way to take the target as a name."""

    name: Wording
    strictness: int
    """2 as written, 1 without its type noun, 0 without anything else that might only describe it."""


@dataclass(frozen=True, slots=True)
class Query:
    kind: Kind
    whole: Wording
    readings: tuple[TargetName, ...]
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
    exact: bool
    """The target is quoted."""

    @property
    def describes(self) -> bool:
        """Whether the target says more than a name."""
        return bool(self.noun or self.sides or self.ordinal or self.verb.words) or len(self.readings) > 1


def query_of(step: Step) -> Query:
    target, context = (_tidy(words(span)) for span in (step.target, step.context))
    command = LEADING_COMMAND.match(target)
    bare = WHICH_IS.sub("", LEADING_DETERMINER.sub("", target[command.end() :] if command else target))
    name, sides, relation, anchor = _locate(bare, in_target=True)
    _, outer_sides, outer_relation, outer_anchor = _locate(WHICH_IS.sub("", f" {context}").strip(), in_target=False)
    if outer_anchor and (outer_relation != "within" or relation in ("", "within")):
        relation, anchor = outer_relation, outer_anchor
    if called := CALLED.fullmatch(bare):
        # "chat with Bob" is the row that says Bob.
        name = called["name"] if (called["thing"] or "").removesuffix("s") in THINGS or not called["loosely"] else name
    ordinal = 0
    if counted := ORDINAL.search(name):
        ordinal = place_of(counted)
        name = _tidy(name[: counted.start()] + name[counted.end() :])
        if ordinal > 0 and FROM_THE_END.search(f"{target} {context}"):
            ordinal = -ordinal
    elif (leading := FIRST_THING.match(bare)) and leading["thing"] in THINGS:
        ordinal, name, sides = 1, leading["thing"], frozenset()
    elif counted := ORDINAL.match(anchor) or (None if anchor else ORDINAL.search(context)):
        ordinal = place_of(counted)

    strictness: dict[str, int] = {}
    for alternative in _alternatives(target):
        strictness[alternative] = 2
        undetermined = LEADING_DETERMINER.sub("", alternative)
        for shorter in [undetermined, *_without_nouns(undetermined)[0]]:
            strictness.setdefault(shorter, 1)
    noun: Noun = ""
    cores = []
    described = ordinal or sides or outer_sides or anchor or name in UNNAMED
    for alternative in _alternatives(name)[1:] or [name]:
        forms, its_noun = _without_nouns(alternative)
        noun = noun or its_noun
        forms = [alternative, *forms]
        if leading := LEADING_NOUN.match(forms[-1]):
            noun = noun or _without_nouns(leading[1])[1]
            forms.append(forms[-1][leading.end() :])
        forms += [plainer] if (plainer := LOOKS.sub("", forms[-1]).strip()) else []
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
    sentence = VERB_WITH_OBJECT.match(target)
    verb = wording(words(step.verb) or (sentence[1] if sentence else ""))
    return Query(
        step.kind,
        wording(target),
        tuple(TargetName(wording(text), level) for text, level in strictness.items() if text and text not in UNNAMED),
        tuple(cores),
        noun,
        ordinal,
        sides | outer_sides,
        relation,
        wording(anchor) if anchor else None,
        wording(context),
        wording("") if PLAIN_VERBS.issuperset(verb.words) else verb,
        wording(words(step.argument)),
        step.exact,
    )


def _tidy(text: str) -> str:
    text = fold(text[:LONGEST])
    tidied = text.strip(" ,.;:")
    return tidied if any(character.isalnum() for character in tidied) else text


def _alternatives(text: str) -> list[str]:
    """The text itself, and then each X of "X or Y"."""
    parts = OR.split(text)
    if len(parts) == 1:
        return [text]
    parts[:1] = parts[0].split(", ")
    return [text, *(LEADING_DETERMINER.sub("", part) for part in parts[:4] if part)]


def _without_nouns(text: str) -> tuple[list[str], Noun]:
    """Ever shorter forms, "three-dot menu" and "three-dot" for "three-dot menu icon", and the last type noun."""
    forms: list[str] = []
    noun: Noun = ""
    while len(forms) < 2 and (found := NOUN.search(text)) and (found.start() or not forms):
        noun = noun or next(name for name in NOUNS if found[name])
        text = text[: found.start()]
        forms.append(text)
    return forms, noun


def _locate(text: str, in_target: bool) -> tuple[str, frozenset[str], Relation, str]:
    """What is left of the text, the sides of the screen that it names, and its relation to what."""
    quoted = [found.span() for found in re.finditer(r'"[^"]*"', text)]
    related = [found for found in RELATION.finditer(text) if not any(a < found.end() < b for a, b in quoted)]
    related = [found for found in related if found.start() or not in_target]
    sideways = next((found for found in related if found["left"] or found["right"]), None)
    place = PLACE.search(text) or (LEADING_PLACE.match(text) if in_target else None)
    if sideways and not ANYWHERE.match(_anchor(text[sideways.end() :])):
        place = None
    sides: frozenset[str] = frozenset()
    if place:
        sides = frozenset(side for side, pattern in SIDES.items() if re.search(rf"\b(?:{pattern})\b", place[0]))
    if place and sides:
        rest = _tidy(f"{text[: place.start()]} {text[place.end() :]}")
        name, more, relation, anchor = _locate(rest, in_target)
        return name, sides | more, relation, anchor
    found = next((found for found in related if not found["within"]), related[0] if related else None)
    if not found:
        return text, sides, "", ""
    anchor = _anchor(text[found.end() :])
    if ANYWHERE.match(anchor):
        return text[: found.start()], sides, "", ""
    return text[: found.start()], sides, next(name for name in RELATIONS if found[name]), anchor


def _anchor(text: str) -> str:
    text = ON_THE_SCREEN.sub("", LEADING_DETERMINER.sub("", text))
    shorter = [form for form in _without_nouns(text)[0][:1] if form]
    text = shorter[0] if shorter else text
    return SECTION_NOUN.sub("", text).strip("\"' ,.")
