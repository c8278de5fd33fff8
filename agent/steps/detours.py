"""Takes a step through Settings' own search, when its setting is not where the text says or the text gives no way."""

from collections.abc import Callable
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip
from agent.finding.apps import SETTINGS_PACKAGE, is_settings
from agent.finding.settings.arriving import arrive, enter_settings, retrace, return_to
from agent.finding.settings.lookup import Landing, Lookup
from agent.finding.settings.names import Likeness, Names
from agent.finding.settings.results import Hit
from agent.finding.settings.ways import is_hop, may_be_sought, way_from
from agent.runs.questions import Asking
from agent.skills.open import holds_typed_text
from agent.steps.active import ActiveStep
from agent.steps.fallbacks import has_fallback
from agent.steps.moves import Depart, Effect, Move, Moves, attempt
from agent.steps.view import View
from models.screen.pages import app_objects, dialog, front_package, has_up_button, is_launcher
from models.step import SWITCH_KINDS, Step, words

Play = Callable[[View], Moves[None]]


class Detours:
    def __init__(self) -> None:
        self._done: list[ActiveStep] = []
        self._bypassed: set[int] = set()
        self._landings: dict[int, Hit] = {}
        """For each step that a result was opened for."""

    def take(self, step: ActiveStep, view: View, play: Play) -> Moves[None]:
        """`play` does a step on the page in front."""
        try:
            is_settled = step.index in self._bypassed or step.index in self._landings
            if not (is_settled or (yield from self._here_or_by_search(step, view, play))):
                return
            if step.index in self._bypassed:
                raise Skip(Reason(Cause.BYPASSED))
            yield from arrive(view, self._landings[step.index], play)
        finally:
            self._done.append(step)

    def _here_or_by_search(self, step: ActiveStep, view: View, play: Play) -> Moves[bool]:
        """True if the search has led elsewhere, and False if the step was done here."""
        if not may_be_sought(view.step) or has_fallback(view) or not self._may_search(step):
            yield from play(view)
            return False
        origin, (behind, trail) = front_package(view.screen), self._way_so_far()
        reason, in_doubt = Reason(Cause.NOT_FOUND, target=view.target), False
        if not _is_home(view):
            may_return = trail is not None or not (behind or is_settings(origin))
            try:
                if not (in_doubt := (yield from _until_in_doubt(view, play(view), may_return=may_return))):
                    return False
            except NotFoundError as missing:
                if missing.reason.cause is not Cause.NOT_FOUND or step.last_move or not _may_leave(view):
                    raise
                reason = missing.reason
        lookup = Lookup(view, behind, way := way_from(view))
        if has_left := not (behind or is_settings(origin)):
            yield from enter_settings(view)
        landing = yield from lookup.sure_landing()
        if not landing and not in_doubt:
            landing = yield from lookup.chosen_landing()
        if landing and (yield from attempt(lookup.open, landing)):
            yield from self._land(step, landing, way)
            return True
        if has_left:
            yield from return_to(view, origin)
        if not in_doubt:
            raise NotFoundError(replace(reason, cause=Cause.NOT_IN_SETTINGS))
        if trail is not None and not has_left:
            yield from retrace(view, trail)
        yield from play(view)
        return False

    def _land(self, step: ActiveStep, landing: Landing, way: list[Step]) -> Moves[None]:
        indexes, hit = step.run.sequence[step.place : step.place + landing.ahead + 1], landing.hit
        self._bypassed.update(indexes[:-1])
        self._landings[indexes[-1]] = hit
        target = words(way[landing.ahead].target)
        yield Depart(Reason(Cause.SEARCHED, target=target, label=hit.label, heading=hit.where))

    def _may_search(self, step: ActiveStep) -> bool:
        """Another app is left only for a text of nothing but switches, none of which was that app's."""
        view = step.view
        if is_settings(front_package(view.screen)) or self._way_so_far()[0]:
            return True
        steps = step.run.control.request.steps
        if view.step.kind not in SWITCH_KINDS or view.step.context or not _has_settings(view):
            return False
        if is_launcher(view.screen):
            return all(one.view.step.kind in ("key", *SWITCH_KINDS) for one in self._done)
        return not self._done and all(one.kind in SWITCH_KINDS for one in steps)

    def _way_so_far(self) -> tuple[list[Step], list[str] | None]:
        """The hops since the text opened Settings, and the rows that lead here from its main page, if only rows do."""
        hops: list[Step] = []
        rows: list[str] | None = []
        for done in reversed(self._done):
            step, move = done.view.step, done.last_move
            if step.kind in ("open", "tap") and done.view.package() == SETTINGS_PACKAGE and not _is_row(move):
                return [step, *hops], rows
            if step.kind in ("open", "tap"):
                hops.insert(0, step)
            if done.index in self._landings or (move and not (is_hop(step) and _is_row(move))):
                rows = None
            elif move and rows is not None:
                rows.insert(0, move.label or "")
            if move and move.action.op in ("LAUNCH", "KEY"):
                break
        return (hops if self._done and is_settings(front_package(self._done[-1].view.screen)) else []), None


def _is_row(move: Move | None) -> bool:
    return bool(move and move.object and move.object.role == "row")


def _has_settings(view: View) -> bool:
    return view.of(Step("open").aimed_at("Settings")).package() == SETTINGS_PACKAGE


def _is_home(view: View) -> bool:
    """Its icons are no switches, whatever they are called."""
    screen = view.screen
    has_switch = any(thing.switch for thing in app_objects(screen))
    return is_launcher(screen) and not (has_switch or has_up_button(screen) or dialog(screen))


def _may_leave(view: View) -> bool:
    return not dialog(view.screen) and not holds_typed_text(view.screen)


def _until_in_doubt(view: View, moves: Moves[None], *, may_return: bool) -> Moves[bool]:
    """Plays the moves, unless they come to settle for another label before the step has touched anything."""
    try:
        effect = next(moves)
        while not (may_return and _is_doubt(view, effect) and _may_leave(view)):
            may_return = may_return and not (isinstance(effect, Move) and effect.action.op != "SWIPE")
            effect = moves.send((yield effect))
    except StopIteration:
        return False
    return True


def _is_doubt(view: View, effect: Effect) -> bool:
    names = Names.of(view.step)

    def is_named(label: str) -> bool:
        return names.likeness(label.partition(" (")[0], view.translation) >= Likeness.OTHER_NAME

    if isinstance(effect, Depart):
        is_loose = effect.reason.cause is Cause.RENAMED and not is_named(effect.reason.label)
        return is_loose and view.step.kind in SWITCH_KINDS and is_settings(front_package(view.screen))
    if not isinstance(effect, Asking) or view.input:
        return False
    if effect.code == "unclear":
        return effect.kind == "approve" and len(way_from(view)) > 1
    is_there = view.sees(view.step) or sum(map(is_named, effect.options)) > 1
    return effect.code in ("ambiguous", "no_switch", "manual_step", "needs_input") and not is_there
