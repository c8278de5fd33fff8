"""Grounds an English step on a screen in another language: by its name's translation, and with sides mirrored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from emulator.screen import Screen
from models.english.targets import with_sides_swapped
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.grounding import Candidate, Grounding
from models.grounder.paraphrases import aimed_at_label
from models.grounder.query import Query, query_of
from models.grounder.translation import Translation
from models.grounder.verdict import MOST_CANDIDATES
from models.languages.judge import LIKELY, PLAUSIBLE, SURE
from models.languages.labels import page_of_main_switch
from models.screen.language import is_mirrored
from models.screen.objects import ScreenObject, objects_of
from models.step import SWITCH_KINDS, Span, Step, words
from models.wording import wording

Ground = Callable[[Step], Grounding]

_OWN_WORDS = 2.0
_LEAD = 3
"""How many times better the odds of the best label must be than those of another likely one."""


@dataclass(frozen=True, slots=True)
class Guess:
    thing: ScreenObject
    chance: float
    """That its label is the target's name, or `_OWN_WORDS`."""
    is_main_switch: bool = False


def in_its_language(step: Step, screen: Screen, translation: Translation, ground: Ground) -> Grounding:
    def by_name(step: Step) -> Grounding:
        return _by_name(step, screen, translation, ground)

    if not translation.needed:
        return ground(step)
    return _either_way(step, by_name) if is_mirrored(screen) else by_name(step)


def _by_name(step: Step, screen: Screen, translation: Translation, ground: Ground) -> Grounding:
    """A label that is the target's name stands in for it, so that every rule for a name holds."""
    query = query_of(step)
    if query.ordinal and (step.exact or words(step.target)[:1].isupper()):
        # "Oldest first" and "Last used" are labels, which the ranker would count rows by.
        query = replace(query, ordinal=0, cores=(query.whole,))
    things = [thing for thing in objects_of(screen) if thing.label and thing.source != "identifier"]
    guesses = _guesses(query, things, translation)
    if not guesses or guesses[0].chance == _OWN_WORDS:
        return _short_of_a_flip(query, _within_its_english(query, ground(step), translation))
    best, *others = guesses
    aimed = _aimed(step, query, best, ground)
    is_alone = all(one.chance < LIKELY or _odds(best.chance) > _LEAD * _odds(one.chance) for one in others)
    if best.chance >= SURE and is_alone:
        return _short_of_a_flip(query, aimed) if best.chance < 1 else aimed
    ranked = _within_its_english(query, ground(step), translation)
    if ranked.status == "found" and ranked.candidates[0].literal:
        return ranked
    # The ranker has other evidence: an icon's id, a place, the only field.
    chosen = [one for one in ranked.candidates[:1] if ranked.status == "found"]
    agreed = all(one.object.label == best.thing.label for one in chosen)
    if best.chance >= LIKELY and is_alone and agreed:
        return _short_of_a_flip(query, aimed)
    if chosen and best.chance < LIKELY and (agreed or chosen[0].object.source != "text" or query.kind == "type"):
        return _short_of_a_flip(query, ranked)
    offers = [one for guess in guesses[:MOST_CANDIDATES] for one in _offers(guess, _aimed(step, query, guess, ground))]
    offers += [one for one in chosen if all(one.object is not other.object for other in offers)]
    return Grounding("ambiguous", tuple(offers[:MOST_CANDIDATES])) if offers else ranked


def _guesses(query: Query, things: Sequence[ScreenObject], translation: Translation) -> list[Guess]:
    """One for each plausible label, the likeliest first. Where one that suits the step is likely, the rest are out."""
    names = [one.name for one in query.readings if one.strictness]
    # "Search icon at the top" names a label too. In "the second song" the words only say what to count.
    cores = [] if query.ordinal or (query.anchor and not query.context.words) else query.cores

    def chance_of(label: str) -> float:
        if any(name.key == wording(label).key for name in names):
            return _OWN_WORDS
        loosely = [min(translation.chance(core.plain, label), LIKELY) for core in cores]
        return max([0, *loosely, *(translation.chance(name.plain, label) for name in names)])

    guesses = [Guess(thing, chance_of(thing.label)) for thing in things]
    preferred = [[one for one in guesses if one.thing.touchable]]
    if query.kind == "type":
        preferred.insert(0, [one for one in guesses if one.thing.role == "field"])
    if query.kind in SWITCH_KINDS:
        switches = [one for one in guesses if one.thing.switch]
        pages = [(one.thing, page_of_main_switch(one.thing.label)) for one in switches]
        main = [Guess(thing, min(chance_of(page), 1), is_main_switch=True) for thing, page in pages if page]
        preferred[:0] = [switches, main]
    least = min(max((one.chance for one in guesses), default=0), SURE)
    suited = next((group for group in preferred if any(one.chance >= max(least, LIKELY) for one in group)), guesses)
    by_label: dict[str, Guess] = {}
    for guess in sorted(suited, key=lambda one: (-one.chance, not one.thing.touchable)):
        by_label.setdefault(wording(guess.thing.label).key, guess)
    return [one for one in by_label.values() if one.chance >= PLAUSIBLE]


def _odds(chance: float) -> float:
    return chance / max(1 - chance, 1e-9)


def _aimed(step: Step, query: Query, guess: Guess, ground: Ground) -> Grounding:
    grounding = ground(aimed_at_label(step, query, guess.thing))
    is_name = guess.chance >= SURE and not guess.is_main_switch
    candidates = (
        replace(one, score=round(one.score * guess.chance, 4), literal=False, translated=one.literal and is_name)
        for one in grounding.candidates
    )
    return replace(grounding, candidates=tuple(candidates))


def _offers(guess: Guess, aimed: Grounding) -> list[Candidate]:
    bearers = [one for one in aimed.candidates if one.object.label == guess.thing.label]
    return [replace(one, translated=False) for one in bearers if aimed.status != "absent"]


def _within_its_english(query: Query, grounding: Grounding, translation: Translation) -> Grounding:
    """The ranker reads only English. Its choice of a label in another language needs words, an id or a place."""
    if grounding.status == "absent" or not query.cores:
        return grounding
    best = grounding.candidates[0]
    thing = best.object
    if best.literal or thing.source == "identifier" or not translation.is_foreign(thing.label):
        return grounding
    # "The first name field" may count nothing.
    names = [*(one.name for one in query.readings if one.strictness), *(() if query.ordinal else query.cores)]
    if any(translation.opposes(name.plain, thing.label) for name in names):
        return replace(grounding, status="absent")
    if query.ordinal:
        return grounding
    its_words = set(wording(" ".join((thing.label, thing.identifier, *thing.details))).stems)
    if thing.role == "field" or any(its_words.issuperset(core.stems) for core in query.cores):
        return grounding
    if thing.role == "icon":
        return grounding if query.sides or thing.identifier else replace(grounding, status="ambiguous")
    is_hinted = query.sides or query.anchor or any(its_words.intersection(core.stems) for core in query.cores)
    return replace(grounding, status="ambiguous" if is_hinted else "absent")


def _short_of_a_flip(query: Query, grounding: Grounding) -> Grounding:
    """A tap on a page's name, where the phone is on that page already, must not flip "Use" and that name."""
    if grounding.status != "found" or query.kind != "tap" or query.noun in ("switch", "checkbox"):
        return grounding
    best, *others = grounding.candidates
    says_use = any(word in MAIN_SWITCH_VERBS for word in query.whole.words[:1])
    if best.literal or says_use or not (best.object.switch and page_of_main_switch(best.object.label)):
        return grounding
    return Grounding("ambiguous", (replace(best, translated=False), *others))


def _either_way(step: Step, ground: Ground) -> Grounding:
    """The text may be written for this screen or for an English one. Where that matters, both objects are offered."""
    written, query = ground(step), query_of(step)
    if not {"left", "right"} & {*query.sides, query.relation}:
        return written
    target, context = (span and Span(with_sides_swapped(span.text)) for span in (step.target, step.context))
    mirrored = ground(replace(step, target=target, context=context))
    firsts = [one.candidates[0] for one in (mirrored, written) if one.status != "absent"]
    if not firsts or (len(firsts) == 2 and firsts[0].object is firsts[1].object):
        return mirrored if mirrored.status == "found" else written
    return Grounding("ambiguous", tuple(replace(one, score=1 / len(firsts)) for one in firsts))
