"""Finds an app's icon on the home screen or in the drawer, whether those scroll or turn by pages."""

from contextlib import suppress
from dataclasses import replace

from agent.codes import Cause
from agent.errors import NotFoundError
from agent.finding.choosing import confirm_label
from agent.finding.landmarks import Direction
from agent.finding.lists import scrollables
from agent.finding.scrolling import stroke
from agent.finding.search import Search
from agent.steps.moves import ON_THE_WAY, Move, Moves, press
from agent.steps.view import View
from emulator.action import Action
from models.english.instructions import app_name, is_sure_without_maker
from models.grounder.grounding import Candidate
from models.screen.pages import app_objects, dialog, front_package, is_launcher
from models.wording import fold

_MOST_PAGES = 15


def find_icon(search: Search) -> Moves[Candidate]:
    """An icon that leaves out the maker's name, as "Edge" does, is taken only if none has the whole name."""
    labels: set[str] = set()
    try:
        return (yield from _seek(search, labels))
    except NotFoundError as missing:
        reason = replace(missing.reason, cause=Cause.APP_NOT_FOUND)
    view, name = search.view, app_name(search.view.target)
    shorter = [label for label in sorted({*labels, *reason.nearest}) if name.endswith(f" {fold(label)}")]
    if label := max(shorter, key=len, default=None):
        if not is_sure_without_maker(name, fold(label)):
            label = yield from confirm_label(view, label)
        with suppress(NotFoundError):
            return (yield from _seek(Search(view.of(view.step.aimed_at(label))), labels))
    raise NotFoundError(reason)


def _seek(search: Search, labels: set[str]) -> Moves[Candidate]:
    """`labels` gains those of the pages that it passes."""
    view = search.view
    search.forget_page()
    if not is_launcher(view.screen) or (labels and not view.sees(view.step)):
        yield press("home", does=ON_THE_WAY)
    if not view.sees(view.step):
        launcher = front_package(view.screen)
        labels |= _labels(view)
        yield from _flick(view, "up")
        # Where there is no drawer, that gesture may open a search or a browser.
        if front_package(view.screen) != launcher and not dialog(view.screen):
            yield press("home", does=ON_THE_WAY)
        if not scrollables(view.screen, sideways=False):
            # The launcher may have been left on any of its pages.
            yield from _turn_pages(view, "left", labels)
            yield from _turn_pages(view, "right", labels)
    return (yield from search.locate())


def _turn_pages(view: View, finger: Direction, labels: set[str]) -> Moves[None]:
    """Until the icon is in view or a page comes again, since some drawers go round."""
    passed: list[set[str]] = []
    launcher = front_package(view.screen)
    while (page := _labels(view)) not in passed and len(passed) < _MOST_PAGES:
        labels |= page
        if view.sees(view.step) or dialog(view.screen):
            return
        passed.append(page)
        yield from _flick(view, finger)
        # Left of the first home page lies a feed, whose stories are no apps.
        if front_package(view.screen) != launcher and not dialog(view.screen):
            yield press("home", does=ON_THE_WAY)
            return


def _labels(view: View) -> set[str]:
    return {thing.label for thing in app_objects(view.screen) if thing.touchable and thing.label}


def _flick(view: View, finger: Direction) -> Moves[None]:
    start, end = stroke(view.screen, view.screen.bounds, finger, 0.5 if finger == "up" else 0.7)
    yield Move(Action("SWIPE", start, end, fling=True), does=ON_THE_WAY, checked=True)
