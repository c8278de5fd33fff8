"""The ways into a search of Settings and out of it: to the setting that it found, or back to where it began."""

from collections.abc import Sequence
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError
from agent.finding.search import Search
from agent.finding.settings.names import Names
from agent.finding.settings.results import Hit
from agent.finding.settings.search_page import back_in_settings
from agent.finding.settings.ways import is_among
from agent.finding.sweep import LOAD_TIME, look_for
from agent.skills.open import launch
from agent.skills.switch import worded_switch
from agent.speech import describe_step, quoted
from agent.steps.moves import ON_THE_WAY, Move, Moves, attempt, hand_over, press
from agent.steps.view import Skill, View
from emulator.action import Action
from models.screen.pages import dialog, title
from models.step import SWITCH_KINDS, Step


def return_to(view: View, package: str | None) -> Moves[None]:
    """None is the home screen."""
    if package:
        yield from launch(_aimed(view, package), package, does=ON_THE_WAY)
    else:
        yield press("home", does=ON_THE_WAY)


def retrace(view: View, rows: Sequence[str]) -> Moves[None]:
    """From Settings' main page, by the rows that the run has tapped before."""
    yield from attempt(back_in_settings, view)
    for label in rows:
        yield from attempt(_tap_row, Search(_aimed(view, label)))


def arrive(view: View, hit: Hit, play: Skill) -> Moves[None]:
    """A result opens the page that holds its row, or the row's own page. Only that very name is touched there."""
    is_switch = view.step.kind in SWITCH_KINDS
    kind = view.step.kind if is_switch else "tap"
    is_its_page = view.translation.is_name(hit.label, title(view.screen))
    if not is_switch and (is_its_page or dialog(view.screen)):
        return
    names = Names.of(view.step)
    aims = [view.of(replace(view.step.aimed_at(name), kind=kind)) for name in (hit.label, *names.own)]

    def borne_out() -> View | None:
        return next((aim for aim in aims if aim.bears_out(aim.step) or aim.sees(aim.step) or worded_switch(aim)), None)

    yield from attempt(look_for, aims[0], lambda: borne_out() is not None, patience=LOAD_TIME)
    if aim := borne_out():
        return (yield from play(aim))
    if is_switch:
        message = f"I found {quoted(hit.label)}, but no switch of that name. Please {describe_step(view.step)}."
        yield from attempt(hand_over, "no_switch", message)
    elif is_among(view, title(view.screen), hit.place[-1:]) or not is_among(view, hit.label, [title(view.screen)]):
        raise NotFoundError(Reason(Cause.NOT_FOUND, target=view.target))


def _tap_row(search: Search) -> Moves[None]:
    found = yield from search.reach()
    if not found.named or found.object.role != "row":
        raise NotFoundError(Reason(Cause.NOT_FOUND, target=search.view.target))
    yield Move(Action("CLICK", found.point), found.object.label, found.object, does=ON_THE_WAY)


def _aimed(view: View, label: str) -> View:
    return replace(view.of(Step("tap").aimed_at(label)), input=None, quote=label, clause=label, remark="")
