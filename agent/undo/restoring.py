"""The steps of an undo: each goes to a switch or a choice, sets it to what it was, and reads it back."""

from collections.abc import Iterator
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip, StopError
from agent.finding.popups import decline_popups, prompt_in_front, refer_dialog
from agent.skills.controls.touching import already, not_set
from agent.skills.switch import state_of, switch
from agent.steps.active import ActiveRun, ActiveStep
from agent.steps.moves import ON_THE_WAY, Move, Moves, attempt, press
from agent.steps.view import View
from agent.undo.changes import Change, Hop, Spot, Undo
from agent.undo.returning import Returner, aimed, drop_down, find
from emulator.action import Action
from models.screen.identity import Page


def undo_steps(run: ActiveRun, undo: Undo) -> Iterator[tuple[ActiveStep, Moves[None]]]:
    """One that is out of reach does not keep the others from being put back. The run then fails at its end."""
    returner, missed = Returner(), {}

    def moves(step: ActiveStep, change: Change) -> Moves[None]:
        view = replace(step.view, step_before=None, later_steps=(), quote="", clause="")
        try:
            yield from _put_back(view, change, returner)
        except NotFoundError:
            missed[step.index] = change.spot.label
            raise Skip(Reason(Cause.NOT_UNDONE, target=change.spot.label)) from None

    for place, change in enumerate(undo.changes):
        step = ActiveStep(run, place)
        yield step, moves(step, change)
    if missed:
        run.control.recorder.index = min(missed)
        raise StopError(Reason(Cause.NOT_UNDONE, nearest=tuple(missed.values())))


def _put_back(view: View, change: Change, returner: Returner) -> Moves[None]:
    way, label = change.way, change.spot.label
    opener = way.hops[-1] if change.kind == "tap" and way.hops and way.page.is_dialog else None
    opener = way.hops[-1] if way.hops and way.hops[-1].kind == "drop-down" else opener
    if opener:
        yield from returner.go(view, way.but_last())
        if (yield from attempt(_shows, view, opener, label)):
            raise already(opener.spot.label, label)
    yield from returner.go(view, way)
    own = aimed(view, change.kind, change.spot)
    if (yield from attempt(_holds, own, change)):
        yield from attempt(_close, view, way.page)
        raise already(label, "selected" if change.kind == "tap" else change.kind)
    yield from attempt(_tap, own, way.page, change.spot) if change.kind == "tap" else switch(own)
    if change.save:
        yield from attempt(_tap, aimed(view, "tap", Spot(change.save)), way.page, Spot(change.save))
    elif change.kind != "tap" and not way.page.is_dialog:
        return
    yield from attempt(_close, view, way.page)
    yield from attempt(_await_decision, view)
    if opener and Page.of(view.screen) == opener.page and (yield from attempt(_shows, view, opener, label)):
        return
    yield from returner.go(view, way)
    holds = yield from attempt(_holds, own, change)
    yield from attempt(_close, view, way.page)
    if not holds:
        raise not_set(label)


def _shows(view: View, opener: Hop, value: str) -> Moves[bool]:
    """Whether the row or the drop-down that opens the options shows this one."""
    if opener.kind == "drop-down":
        return (yield from drop_down(view, opener.spot.label)).shows == value
    return value in (yield from find(aimed(view, "tap", opener.spot), opener.page, opener.spot)).object.details


def _holds(view: View, change: Change) -> Moves[bool]:
    thing = (yield from find(view, change.way.page, change.spot)).object
    return bool(thing.switch and thing.switch.checked) if change.kind == "tap" else state_of(view) == change.kind


def _tap(view: View, page: Page, spot: Spot) -> Moves[None]:
    found = yield from find(view, page, spot)
    yield Move(Action("CLICK", found.point), spot.label, found.object, does=view.step, checked=True)


def _close(view: View, page: Page) -> Moves[None]:
    if page.is_dialog and Page.of(view.screen) == page:
        yield press("back", does=ON_THE_WAY)


def _await_decision(view: View) -> Moves[None]:
    """A choice may ask whether it was meant."""
    while prompt_in_front(view.screen):
        if not (yield from decline_popups(view)):
            yield from refer_dialog(view)
