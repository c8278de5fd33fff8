"""Tells a goal from a how-to, and makes the request that follows the library's how-to for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from agent.errors import BadFileError, NoStepsError
from agent.library.following import procedure_of
from agent.library.library import LONGEST_GOAL, Library, Search
from agent.runs.inputs import is_index
from agent.runs.planning import refusal_of, request_for
from agent.runs.request import OFFER_INPUT, Offer, Request
from agent.speech import NO_HOW_TO, describe_offer
from models.english.controls.settings import setting_in
from models.english.goals import FORBIDS_STEP, STEP_VERB, WISHES
from models.extractor import Extractor
from models.goals.values import PLACEHOLDER, values_in
from models.step import VALUE, Plan, Step, words
from models.wording import fold

_NEAR = 0.05


def request_for_goal(text: str, planned: Plan, settings: Request, library: Library, extractor: Extractor) -> Request:
    """Like `request_for`, for a text that may be a goal. One that has steps is tried as those first."""
    said, steps = text.strip(), planned.steps
    if len(said) > LONGEST_GOAL or len(said.splitlines()) > 1:
        return request_for(text, planned, settings)
    # The person's own text may read like steps, as that of "name my phone Tap Here" does.
    gives_text = not STEP_VERB.match(fold(said)) and library.gives_text(said)
    if not gives_text and not _may_be_goal(said, planned):
        return request_for(text, planned, settings)
    search = library.named(said)
    if not search and not library.folder and _is_lone_command(steps):
        # It is not worth a wait for the library's first encoding.
        return request_for(text, planned, settings)
    search = search or library.search(said)
    is_sure = search.status == "found"
    if is_sure and (gives_text or all(map(_types_blindly, steps))):
        return _following(said, search, settings, extractor)
    if steps and search.status == "ambiguous" and all(_types_blindly(one) and _may_be_aim(one) for one in steps):
        return _following(said, search, _without_indexes(settings), extractor)
    if not steps:
        if search.status == "ambiguous" and WISHES.search(fold(said)):
            return _following(said, search, settings, extractor)
        refusal = refusal_of(replace(settings, instruction=text, passed_over=planned.passed_over))
        raise NoStepsError(f"{NO_HOW_TO} {refusal}")
    own = replace(request_for(text, planned, settings), may_be_goal=True)
    is_idle = all(step.kind == "manual" or (step.unsure and not STEP_VERB.match(fold(said))) for step in steps)
    if not is_sure and not (is_idle and search.status == "ambiguous"):
        return own
    if all(step.kind == "manual" for step in steps) and not setting_in(said) and "0" not in settings.inputs:
        # No screen could make a step of it.
        return _following(said, search, _without_indexes(settings), extractor)
    try:
        return replace(own, instead=_following(said, search, _without_indexes(settings), extractor))
    except BadFileError:
        if is_idle:
            raise
        # The text may well work as it stands.
        return own


def _may_be_goal(text: str, planned: Plan) -> bool:
    """It is English, and does not say what to touch."""
    steps, is_foreign = planned.steps, any(one.role == "other_language" for one in planned.passed_over)
    if is_foreign or FORBIDS_STEP.match(fold(text)) or any(step.condition or step.when == "if_shown" for step in steps):
        return False
    return _is_lone_command(steps) or not any(map(_is_direction, steps))


def _is_lone_command(steps: Sequence[Step]) -> bool:
    """ "Open X" or "Turn on X", which say nothing of where X is."""
    return len(steps) == 1 and steps[0].kind in ("open", "on", "off") and _is_direction(steps[0])


def _without_indexes(settings: Request) -> Request:
    """An answer for a step of the text must not reach a step of the how-to, unless the caller expects a how-to."""
    return settings if OFFER_INPUT in settings.inputs else settings.without_answers(is_index)


def _is_direction(step: Step) -> bool:
    if step.unsure or step.kind == "manual":
        return False
    return step.kind == "check" or not step.verb or bool(STEP_VERB.match(fold(words(step.verb))))


def _types_blindly(step: Step) -> bool:
    """As "add a contact named Bob" is read: it would put "Bob" in whatever field has the focus."""
    return step.kind == "type" and not step.target


def _may_be_aim(step: Step) -> bool:
    return any(reading.kind == "manual" for reading in step.readings)


def _following(goal: str, search: Search, settings: Request, extractor: Extractor) -> Request:
    best, *others = search.candidates
    how_to, sure = best.how_to, search.status == "found"
    values = values_in(goal, how_to.value_names, [how_to.title, *how_to.goals])
    procedure = procedure_of(best.file, how_to, values, extractor)
    title = PLACEHOLDER.sub(lambda name: values.get(name[1], "…"), how_to.title)
    rivals = [one.how_to.title for one in others[:2] if not (sure or one.opposite) and one.score > best.score - _NEAR]
    rivals = [PLACEHOLDER.sub("…", one) for one in dict.fromkeys(rivals) if one != how_to.title]
    offer = Offer(describe_offer(title, len(procedure.steps), procedure.android, rivals, sure=sure), sure)
    return replace(request_for(procedure.text, procedure.plan, _as_text(values.values(), settings)), offer=offer)


def _as_text(said: Iterable[str], settings: Request) -> Request:
    """A `${NAME}` among a goal's own words stands for itself."""
    own = {found["name"].casefold(): found for text in said for found in VALUE.finditer(text)}
    values = {**settings.values, **{found["name"]: found[0] for found in own.values()}}
    return replace(settings.without_answers(lambda key: key.casefold() in own), values=values)
