"""Takes a step through Settings' own search, when its setting is not where the text says or the text gives no way."""

from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip
from agent.finding.settings.arriving import arrive, retrace, return_to
from agent.finding.settings.doubting import may_leave, until_in_doubt
from agent.finding.settings.lookup import Lookup
from agent.finding.settings.results import Hit
from agent.finding.settings.search_page import SearchPage, enter_settings
from agent.finding.settings.trail import Trail
from agent.finding.settings.ways import may_be_sought, places_before, way_from
from agent.steps.active import ActiveStep
from agent.steps.fallbacks import has_fallback
from agent.steps.moves import Depart, Moves, attempt
from agent.steps.view import Skill, View
from models.screen.pages import app_objects, dialog, front_package, has_up_button, is_launcher
from models.step import SWITCH_KINDS, Step, words


class Detours:
    def __init__(self) -> None:
        self._last: ActiveStep | None = None
        self._trail: Trail | None = None
        self._only_switches = True
        """The steps so far have pressed keys and set switches, and so have led into no app."""
        self._bypassed: set[int] = set()
        self._landings: dict[int, Hit] = {}
        """For each step that a result was opened for."""
        self._fruitless: set[str] = set()

    def take(self, step: ActiveStep, view: View, on_this_page: Skill) -> Moves[None]:
        self.come_to(step)
        if step.index not in self._bypassed and step.index not in self._landings:
            if not may_be_sought(view.step) or has_fallback(view) or not (self._trail or self._may_be_goal(step)):
                return (yield from on_this_page(view))
            if not (yield from self._leads_elsewhere(step, view, on_this_page)):
                return
        if step.index in self._bypassed:
            raise Skip(Reason(Cause.BYPASSED))
        yield from arrive(view, self._landings[step.index], on_this_page)

    def come_to(self, step: ActiveStep) -> None:
        last, screen, self._last = self._last, step.view.screen, step
        if last and last.view.step.kind not in ("key", *SWITCH_KINDS):
            self._only_switches = False
        if last and self._trail:
            searched = last.index in self._landings
            self._trail = self._trail.after(last.view.step, last.last_move, screen, searched=searched)
        else:
            self._trail = Trail.starting_on(screen)

    def _may_be_goal(self, step: ActiveStep) -> bool:
        """An app is left only for a text of nothing but switches, none of which was that app's."""
        view = step.view
        if view.step.kind not in SWITCH_KINDS or not self._only_switches or places_before(view.step, ()):
            return False
        is_bare = not step.place and all(one.kind in SWITCH_KINDS for one in step.run.control.request.steps)
        return (is_bare or is_launcher(view.screen)) and bool(view.of(Step("open").aimed_at("Settings")).package())

    def _leads_elsewhere(self, step: ActiveStep, view: View, on_this_page: Skill) -> Moves[bool]:
        """False if the step was done on this page after all."""
        trail, origin, from_home = self._trail, front_package(view.screen), _is_home(view)
        may_return = not trail or trail.rows is not None
        missing: Reason | None = Reason(Cause.NOT_FOUND, target=view.target)
        try:
            if not (may_return or view.step.kind in SWITCH_KINDS):
                yield from on_this_page(view)
                return False
            if not from_home:
                strictly = bool(trail and (may_return or self._landings))
                if not (yield from until_in_doubt(view, on_this_page(view), strictly=strictly)):
                    return False
                missing = None if may_return else missing
        except NotFoundError as error:
            if error.reason.cause is not Cause.NOT_FOUND or step.last_move or not may_leave(view):
                raise
            missing = error.reason
        if not trail:
            yield from attempt(enter_settings, view)
        if (yield from self._search(step, view, is_missing=bool(missing))):
            self._trail = trail or Trail()
            return True
        if not trail:
            yield from attempt(return_to, view, None if from_home else origin)
        if missing:
            raise NotFoundError(replace(missing, cause=Cause.NOT_IN_SETTINGS))
        if trail:
            yield from retrace(view, trail.rows or ())
        yield from on_this_page(view)
        return False

    def _search(self, step: ActiveStep, view: View, *, is_missing: bool) -> Moves[bool]:
        way, behind = way_from(view), self._trail.hops if self._trail else ()
        lookup = Lookup(view, SearchPage(view, self._fruitless), behind, way)
        landing = (yield from lookup.sure_landing()) or (yield from lookup.chosen_landing(by_name_only=not is_missing))
        if not landing or not (yield from attempt(lookup.open, landing)):
            return False
        *passed, reached = step.run.sequence[step.place : step.place + landing.ahead + 1]
        self._bypassed.update(passed)
        hit = self._landings[reached] = landing.hit
        target = words(way[landing.ahead].target)
        yield Depart(Reason(Cause.SEARCHED, target=target, label=hit.label, heading=hit.where))
        return True


def _is_home(view: View) -> bool:
    """Its icons are no switches, whatever they are called."""
    screen = view.screen
    if not is_launcher(screen) or has_up_button(screen) or dialog(screen):
        return False
    return not any(thing.switch for thing in app_objects(screen))
