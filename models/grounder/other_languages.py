"""Grounds an English step on a screen in another language: by Android's own names, and with its sides mirrored."""

from collections.abc import Callable
from dataclasses import replace

from emulator.screen import Screen
from models.english.targets import with_sides_swapped
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.grounding import Grounding
from models.grounder.paraphrases import aimed_at_label
from models.grounder.query import Query, query_of
from models.grounder.translation import Translation
from models.languages.labels import page_of_main_switch
from models.screen.language import is_mirrored
from models.screen.objects import objects_of
from models.step import SWITCH_KINDS, Span, Step
from models.wording import wording

Ground = Callable[[Step], Grounding]


def in_its_language(step: Step, screen: Screen, translation: Translation, ground: Ground) -> Grounding:
    def by_name(step: Step) -> Grounding:
        return _by_name(step, screen, translation, ground)

    if not translation.needed:
        return ground(step)
    return _either_way(step, by_name) if is_mirrored(screen) else by_name(step)


def _by_name(step: Step, screen: Screen, translation: Translation, ground: Ground) -> Grounding:
    """A label that is surely the target's name stands in for it, so that every rule for a name holds."""
    query = query_of(step)
    names = [one.name.plain for one in query.readings if one.strictness]
    things = [thing for thing in objects_of(screen) if thing.label and thing.source != "identifier"]
    named = [thing for thing in things if any(translation.is_name(name, thing.label) for name in names)]
    fitting = [thing for thing in named if thing.touchable] or named
    if step.kind in SWITCH_KINDS:
        switches = [thing for thing in things if thing.switch]
        main = [thing for thing in switches if any(translation.is_main_switch(name, thing.label) for name in names)]
        fitting = [thing for thing in named if thing.switch] or main or fitting
    keys = {wording(thing.label).key for thing in fitting}
    if len(keys) != 1 or not keys.isdisjoint(wording(name).key for name in names):
        return _short_of_a_flip(query, ground(step))
    grounding = ground(aimed_at_label(step, query, fitting[0]))
    candidates = (
        replace(one, literal=False, translated=one.literal and one.object in named) for one in grounding.candidates
    )
    return replace(grounding, candidates=tuple(candidates))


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
