"""Tells a goal from a how-to, and makes the request that follows the library's how-to for it."""

from dataclasses import replace

from agent.errors import BadFileError, NoStepsError
from agent.library.following import procedure_of
from agent.library.library import LONGEST_GOAL, Library, Search
from agent.runs.inputs import is_index
from agent.runs.planning import request_for
from agent.runs.request import OFFER_INPUT, Offer, Request
from agent.speech import NO_HOW_TO, describe_offer
from models.english.goals import FORBIDS_STEP, STEP_VERB
from models.extractor import Extractor
from models.goals.values import PLACEHOLDER, values_in
from models.step import SWITCH_KINDS, Plan, Step, words
from models.wording import fold

_NEAR = 0.05


def request_for_goal(text: str, planned: Plan, settings: Request, library: Library, extractor: Extractor) -> Request:
    """Like `request_for`, for a text that may be a goal. One that has steps is tried as those first."""
    said = text.strip()
    is_line = len(said) <= LONGEST_GOAL and len(said.splitlines()) == 1
    # The person's own text may read like steps, as that of "name my phone Tap Here" does.
    gives_text = is_line and not STEP_VERB.match(fold(said)) and library.gives_text(said)
    if not gives_text and not (is_line and _may_be_goal(said, planned)):
        return request_for(text, planned, settings)
    search = library.search(said)
    if (gives_text or not planned.steps) and search.status != "absent":
        return _following(text, search, settings, extractor)
    try:
        own = replace(request_for(text, planned, settings), may_be_goal=True)
    except NoStepsError as error:
        raise NoStepsError(f"{NO_HOW_TO} {error}") from None
    if search.status == "absent":
        return own
    if search.status == "found" and all(map(_types_blindly, planned.steps)):
        return _following(text, search, settings, extractor)
    if OFFER_INPUT not in settings.inputs:
        # An answer for a step of the text must not reach a step of the how-to.
        inputs, secrets = (
            {key: value for key, value in given.items() if not is_index(key)}
            for given in (settings.inputs, settings.secrets)
        )
        settings = replace(settings, inputs=inputs, secrets=secrets)
    try:
        return replace(own, instead=_following(text, search, settings, extractor))
    except BadFileError:
        # The text may well work as it stands.
        if all(step.kind == "manual" for step in planned.steps):
            raise
        return own


def _may_be_goal(text: str, planned: Plan) -> bool:
    """It is English, and does not say what to touch. "Open X" and "Turn on X" alone do not."""
    steps, is_foreign = planned.steps, any(one.role == "other_language" for one in planned.passed_over)
    if is_foreign or FORBIDS_STEP.match(fold(text)) or any(step.when != "always" for step in steps):
        return False
    return (len(steps) == 1 and steps[0].kind in ("open", *SWITCH_KINDS)) or not any(map(_is_direction, steps))


def _is_direction(step: Step) -> bool:
    if step.unsure or step.kind == "manual":
        return False
    return step.kind not in ("tap", "type") or not step.verb or bool(STEP_VERB.match(fold(words(step.verb))))


def _types_blindly(step: Step) -> bool:
    """As "add a contact named Bob" is read: it would put "Bob" in whatever field has the focus."""
    return step.kind == "type" and not step.target


def _following(goal: str, search: Search, settings: Request, extractor: Extractor) -> Request:
    best, *others = search.candidates
    how_to, sure = best.how_to, search.status == "found"
    values = values_in(goal, how_to.value_names, [how_to.title, *how_to.goals])
    procedure = procedure_of(best.file, how_to, values, extractor)
    title = PLACEHOLDER.sub(lambda name: values.get(name[1], "…"), how_to.title)
    rivals = [one.how_to.title for one in others[:2] if not (sure or one.opposite) and one.score > best.score - _NEAR]
    rivals = [PLACEHOLDER.sub("…", one) for one in dict.fromkeys(rivals) if one != how_to.title]
    offer = Offer(describe_offer(title, len(procedure.steps), procedure.android, rivals, sure=sure), sure)
    return replace(request_for(procedure.text, procedure.plan, settings), offer=offer)
