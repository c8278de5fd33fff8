"""Taps that are only the way to the next step. Where such a row has become a switch, a tap would flip it."""

from agent.codes import Cause, Reason
from agent.errors import Skip
from agent.finding.search import Search
from agent.finding.sweep import look_for
from agent.runs.questions import Asking
from agent.skills.switch import is_split
from agent.speech import quoted
from agent.steps.glosses import gloss
from agent.steps.moves import Depart, Moves, ask
from agent.steps.view import View
from models.english.meaning import STATE_OF_VERB
from models.english.prompts import ANSWERS_PROMPT
from models.english.sentences import SENTENCE_BREAK
from models.english.targets import OPENS_PAGE, PATH_BREAK
from models.grounder.grounding import Candidate
from models.grounder.query import query_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, is_heading
from models.step import SWITCH_KINDS, Step, words
from models.wording import fold

_ON_A_PAGE = ("tap", "hold", "find", *SWITCH_KINDS)


def cleared_as_hop(search: Search, found: Candidate) -> Moves[Candidate]:
    """The object to tap. A hop that would flip a switch is passed over if it leads nowhere new, or else asked about."""
    view, thing = search.view, found.object
    if view.step.kind not in ("tap", "open") or not thing.switch or is_split(thing):
        return found
    following = next((later for later in view.later_steps if later.kind not in ("swipe", "wait")), None)
    if not following or following.kind not in _ON_A_PAGE or not following.target:
        if _says_page(view, thing):
            yield from _ask_to_flip(thing, f"open {_name(view, thing)}, but here it is a switch")
        elif state := _state_held_already(view, thing):
            yield from _ask_to_flip(thing, f"want {_name(view, thing)} {state}, as it is")
        return found
    in_path = _is_in_path(view, following) or _says_page(view, thing)
    if not (in_path or _may_be_hop(view, thing, following)):
        return found
    if in_path and _is_choice(view, thing, following):
        return found
    is_here = not following.needs_input and (yield from look_for(view, lambda: view.sees(following), taps=False))
    if is_here:
        neighbour = view.ground(following).candidates[0].object
        if in_path or (not neighbour.switch and _is_named_after(neighbour, thing)):
            yield from _pass_over(Reason(Cause.MISSING_ROW, target=view.target))
    found = yield from search.reach()
    if not is_here or _leads_deeper(view, neighbour, thing):
        way = f"on the way to {quoted(words(following.target))}"
        yield from _ask_to_flip(thing, f"open {_name(view, thing)} {way}, but here it is a switch")
    return found


def _name(view: View, thing: ScreenObject) -> str:
    return quoted(thing.label) + gloss(view, thing.label, view.target)


def _state_held_already(view: View, thing: ScreenObject) -> str | None:
    """In "You can turn on logging under Settings > Record logs", the path's end is to be on, and not to be flipped."""
    if (view.step_before and view.step_before.kind in SWITCH_KINDS) or not thing.switch:
        return None
    sentence = SENTENCE_BREAK.split(view.text_so_far().rpartition(view.target)[0])[-1]
    states = {state for verb, state in STATE_OF_VERB.items() if f" {verb} " in f" {fold(sentence)} "}
    state = "on" if thing.switch.checked else "off"
    return state if states == {state} else None


def _ask_to_flip(thing: ScreenObject, intent: str) -> Moves[None]:
    state = "off" if thing.switch and thing.switch.checked else "on"
    message = f"The text seems to {intent}. A tap would turn it {state}. Shall I? Say yes, or skip."
    yield from ask(Asking("approve", "unclear", message, about=(thing.label, state), lasting=True))


def _says_page(view: View, thing: ScreenObject) -> bool:
    """As "Go to Location" and "Tap Location to open its settings" do."""
    said = fold(view.quote).replace(fold(thing.label), "it", 1)
    return thing.role == "switch" and (view.step.kind == "open" or OPENS_PAGE.search(said) is not None)


def pass_over_heading(view: View) -> Moves[None]:
    """ "Turn on Roaming under SIM 2" is read as a tap on "SIM 2" first, in case that is a page. It may be a heading."""
    step, following = view.step, next(iter(view.later_steps), None)
    if step.kind != "tap" or step.verb or not (step.target and following and following.target):
        return
    if following.target.start >= step.target.start and view.target not in words(following.context):
        return

    def is_shown() -> bool:
        return any(view.translation.is_name(view.target, label) for label in _headings(view))

    yield from look_for(view, lambda: view.can_tap(step) or is_shown())
    if is_shown() and not view.can_tap(step):
        yield from _pass_over(Reason(Cause.ON_THE_PAGE, target=view.target, heading=view.target))


def _headings(view: View) -> list[str]:
    return [thing.label for thing in app_objects(view.screen) if thing.listed and is_heading(thing)]


def _pass_over(reason: Reason) -> Moves[None]:
    yield Depart(reason)
    raise Skip(reason)


def _is_in_path(view: View, following: Step) -> bool:
    """The hops of a written path share one verb, and only an arrow stands between them."""
    own, other = view.step.target, following.target
    if not own or not other or following.verb != view.step.verb:
        return False
    return PATH_BREAK.search(view.quote) is not None or other.start - own.end == len(" > ")


def _is_choice(view: View, thing: ScreenObject, following: Step) -> bool:
    """As in "Sort by > Year > Descending > OK". No row that led to a page has become an option, nor led to an OK."""
    is_option = thing.role in ("radio", "checkbox")
    return (is_option or _confirms(following)) and (thing.role == "radio" or view.sees(following))


def _confirms(step: Step) -> bool:
    return any(ANSWERS_PROMPT.fullmatch(reading.name.plain) for reading in query_of(step).readings)


def _may_be_hop(view: View, thing: ScreenObject, following: Step) -> bool:
    """Not if the text calls it a switch, nor if what follows only answers the question that flipping it brings up."""
    if thing.role != "switch" or dialog(view.screen) or following.when == "if_shown":
        return False
    return not _confirms(following) and query_of(view.step).noun not in ("switch", "checkbox", "slider")


def _is_named_after(neighbour: ScreenObject, thing: ScreenObject) -> bool:
    """As "Wi-Fi preferences" is after "Wi-Fi". It was on that row's page, and is now beside it."""
    is_on, name = bool(thing.switch and thing.switch.checked), fold(thing.label)
    return (is_on or neighbour.enabled) and fold(neighbour.label).startswith((f"{name} ", f"{name}-"))


def _leads_deeper(view: View, neighbour: ScreenObject, thing: ScreenObject) -> bool:
    """Whether the next step, though it is on this page, goes on as a path does.

    A text that says "turn on" to one switch does not say "tap" to another. And none switches a thing off to open a row.
    """
    opens_page = neighbour.role == "row" and neighbour.enabled
    names_state = next((later.kind for later in view.later_steps if later.kind != "tap"), None) in SWITCH_KINDS
    return (names_state and neighbour.enabled) or (opens_page and bool(thing.switch and thing.switch.checked))
