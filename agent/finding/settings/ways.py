"""The way through Settings that a text gives, and whether a result's place fits it."""

from collections.abc import Sequence
from itertools import pairwise

from agent.finding.settings.names import is_page, is_the_phones
from agent.finding.settings.results import Hit
from agent.steps.view import View
from models.controls.values import is_definite
from models.english.labels import FILLERS
from models.english.numbers import counted
from models.english.prompts import ANSWERS_PROMPT, EXPANDER
from models.english.settings_search import (
    APP_LISTS,
    END_OF_LIMIT,
    ENDS_WITH_STATE,
    LIMITS,
    MODES,
    NO_LIMIT,
    OWNERS,
    STATE_FIRST,
)
from models.english.synonyms import section_mask, senses
from models.english.targets import BARE_SWITCH, INSIDE, ON_THE_SYSTEM, PATH_BREAK, SETTINGS
from models.grounder.conflicts import is_action
from models.grounder.query import query_of
from models.step import SWITCH_KINDS, Step, resource_id, words
from models.wording import fold, wording


def may_be_sought(step: Step) -> bool:
    """Whether it plainly names a row or a switch. A button, a value and what may be missing are on their page alone."""
    name = fold(words(step.target))
    if not name or step.needs_input or step.unsure or step.unless or step.when == "if_shown" or step.argument:
        return False
    if resource_id(step) or query_of(step).relation in ("beside", "left", "right"):
        # "The indicator next to NFC" has no name of its own.
        return False
    if BARE_SWITCH.fullmatch(name) or (not step.exact and (PATH_BREAK.search(name) or counted(name)[0])):
        return False
    is_button = ANSWERS_PROMPT.fullmatch(name) or (_commands(name) and len(name.split()) <= 2)
    return step.kind in SWITCH_KINDS or (step.kind in ("tap", "open") and not (is_button or is_definite(name)))


def is_hop(step: Step) -> bool:
    """Whether it only leads to another page, so that nothing is left undone without it."""
    return step.kind in ("tap", "open") and may_be_sought(step) and not _commands(words(step.target))


def way_from(view: View) -> list[Step]:
    """The step, and those that it only leads to. The last is where the way ends."""
    way = [view.step]
    for later in view.later_steps:
        goes_on = (later.when, later.condition, later.option) == (way[0].when, way[0].condition, way[0].option)
        if not (is_hop(way[-1]) and goes_on and may_be_sought(later)):
            break
        way.append(later)
    return way


def places_before(step: Step, hops: Sequence[Step]) -> list[str]:
    """What the text says that the step's setting is under."""
    said = [] if ON_THE_SYSTEM.fullmatch(fold(words(step.context))) else [words(step.context)]
    said = [inside["place"] if (inside := INSIDE.fullmatch(place)) else place for place in said]
    return [
        name
        for name in (*(words(hop.target) for hop in hops), *said)
        if _telling(name) and not SETTINGS.fullmatch(fold(name))
    ]


def is_among(view: View, hop: str, pages: Sequence[str]) -> bool:
    """By any of its names. A known page may have kept only a word of its name, but "Home network" is not "Network"."""
    own, theirs = _telling(hop) - FILLERS, {stem for page in pages for stem in _telling(page)}
    if own and (own <= theirs or (own & theirs and is_page(hop) and not is_page(hop, MODES))):
        return True
    return any(_are_synonyms(hop, page) or view.translation.is_name(hop, page) for page in pages)


def leads_past(view: View, hit: Hit, hops: Sequence[Step]) -> bool:
    """Whether these taps are known to be only the way there. Any other may be something that the text wants done."""
    return all(is_page(name) or is_among(view, name, hit.place) for name in (words(hop.target) for hop in hops))


def fits(view: View, hit: Hit, hops: Sequence[str], *, is_distinct: bool) -> bool:
    """Whether the result is the setting that lay behind these hops. "Apps > Maps > Mobile data" is not the phone's.

    Only one that has the text's own distinct name may have left its page altogether.
    """
    strangers = [hop for hop in hops if not is_among(view, hop, (*hit.place, hit.label))]
    only_group = all(is_page(hop) and not is_page(hop, MODES) for hop in strangers)
    is_placed = not hops or hops[-1] not in strangers or any(is_page(hop, MODES) for hop in hops)
    return only_group and (is_distinct or is_placed)


def is_anothers(view: View, hit: Hit, hops: Sequence[str], *, exact: bool) -> bool:
    """Whether it is an app's, a mode's or a profile's own, whom neither the text's way nor its label names.

    Android's own modes have few namesakes of the phone's switches, so there a quoted label is taken at its word.
    """
    owners = [page for page in hit.place if (is_page(page, MODES) and not exact) or OWNERS.search(fold(page))]
    owners = owners if is_the_phones(hit.label) else []
    owners += [page for above, page in pairwise(hit.place) if is_page(above, APP_LISTS) and not is_page(page)]
    said = (*hops, hit.label)
    return bool(owners) and not any(
        is_among(view, name, [owners[-1]]) or is_among(view, owners[-1], [name]) for name in said
    )


def limit_of(view: View) -> str:
    """The words after the step's setting that say whose it is or when, as in "Turn off location in Maps"."""
    before, target, after = view.text_so_far().casefold().rpartition(view.target.casefold())
    said = END_OF_LIMIT.split(fold(after))[0].strip("\"' ") if target else ""
    said = said if ENDS_WITH_STATE.search(before) else STATE_FIRST.sub("", said)
    limit = LIMITS.search(said)
    return limit[0] if limit and not (NO_LIMIT.fullmatch(limit[0]) or is_page(limit[0].partition(" ")[2])) else ""


def _commands(name: str) -> bool:
    return is_action(wording(name)) and not is_page(name)


def _telling(name: str) -> set[str]:
    stems = set() if EXPANDER.fullmatch(fold(name)) else set(wording(name).stems)
    return stems - set(wording("settings").stems)


def _are_synonyms(one: str, other: str) -> bool:
    return bool(senses(wording(one).stems).whole & senses(wording(other).stems).whole & section_mask("names"))
