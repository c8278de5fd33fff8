"""Brings an app to the front, on its main page, without stopping it or discarding anyone's work."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.choosing import with_target
from agent.finding.popups import decline_popups, gist, refer_dialog
from agent.finding.scrolling import stroke
from agent.finding.search import Search
from agent.finding.sweep import look_for
from agent.safety.risk import asks_permission
from agent.steps.moves import (
    ON_THE_WAY,
    LearnApp,
    LearnMainPage,
    Move,
    Moves,
    Result,
    attempt,
    changes_by,
    press,
    try_once,
)
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Screen
from models.english.instructions import app_name, is_called_app
from models.english.prompts import KEEPS_NO_WORK, WOULD_DISCARD
from models.screen.layers import is_list
from models.screen.pages import (
    dialog,
    focused_field,
    front_package,
    front_window,
    has_up_button,
    is_launcher,
    shows_package,
    texts_in,
    title,
)
from models.step import Step
from models.wording import fold

START_TIME = 10.0

_MOST_BACKS = 20


@dataclass(frozen=True, slots=True)
class _Start:
    """How far the first attempt got."""

    package: str | None = None
    """The app that was launched. Without one, its icon must be sought."""
    fresh: bool = False
    was_row: bool = False


def open_app(view: View) -> Moves[None]:
    search = Search((yield from with_target(view)))
    name = app_name(search.view.target)
    start = yield from attempt(_start, search)
    if start.was_row:
        return
    if not (package := start.package):
        yield from attempt(_tap_icon, search)
        package = yield from attempt(_app_in_front, search.view)
        yield LearnApp(name, package)
    yield from to_main_page(search, package, fresh=start.fresh)


def _start(search: Search) -> Moves[_Start]:
    package = search.view.package()
    if (yield from _is_row(search, installed=bool(package))):
        yield from _tap_target(search)
        return _Start(was_row=True)
    if not package:
        return _Start()
    result = yield from _launch(search.view, package, does=search.view.step)
    return _Start() if result.receipt == "refused" else _Start(package, _is_fresh(search.view, result))


def may_be_row(view: View) -> bool:
    return not is_launcher(view.screen) and not is_called_app(view.target) and view.package() != view.target


def _is_row(search: Search, *, installed: bool) -> Moves[bool]:
    """Inside an app, "Open Downloads" names a row, and so does "Open Settings" if one is in view."""
    view = search.view
    if not may_be_row(view):
        return False
    if not view.index:
        return (yield from _is_row_at_start(view, installed=installed))
    if not view.can_tap(view.step) and not installed:
        with suppress(NotFoundError):
            yield from search.reach()
    return view.can_tap(search.view.step)


def _is_row_at_start(view: View, *, installed: bool) -> Moves[bool]:
    """The text has not led to this page, so nothing else is tapped on it, and its icons may mean anything."""
    if not installed:
        return (yield from look_for(view, lambda: view.can_tap(view.step), taps=False))
    if not any(reading.kind == "tap" for reading in view.step.readings):
        return False
    worded = view.can_tap(view.step) and view.ground().candidates[0].object.source == "text"
    return worded and view.package() != front_package(view.screen)


def _is_fresh(view: View, launch: Result) -> bool:
    return launch.receipt == "done" and launch.changed and _looks_like_main(view)


def _looks_like_main(view: View) -> bool:
    """A page with a toolbar would have an Up button if it were an inner one. Any other must bear the app's name."""
    window = front_window(view.screen)
    heading = texts_in(view.screen, window)[:1] if window else []
    return bool(title(view.screen) or dialog(view.screen)) or app_name(view.target) in map(fold, heading)


def _launch(view: View, package: str, *, does: Step | None) -> Moves[Result]:
    patience = 0.0 if shows_package(view.screen, package) else START_TIME
    before = front_package(view.screen)
    result = yield Move(Action("LAUNCH", text=package), view.target, does=does, checked=True, patience=patience)
    if result.receipt == "refused":
        return result
    deadline = view.now + START_TIME
    # An app's task can have another app's page on top, such as a permission dialog or a file picker.
    while not shows_package(view.screen, package) and (
        front_package(view.screen) == before or is_launcher(view.screen)
    ):
        if result.receipt == "resumed" and not is_launcher(view.screen):
            break
        if not result.changed or not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.APP_NOT_OPENED, target=view.target))
    return result


def _app_in_front(view: View) -> Moves[str]:
    if (holder := dialog(view.screen)) and asks_permission(view.screen, holder):
        yield from refer_dialog(view)
    return front_package(view.screen)


def _tap_icon(search: Search) -> Moves[None]:
    view = search.view
    search.forget_page()
    if not is_launcher(view.screen):
        yield press("home", does=ON_THE_WAY)
    launcher = front_package(view.screen)
    if not view.sees(view.step):
        start, end = stroke(view.screen, view.screen.bounds, "up", 0.5)
        yield Move(Action("SWIPE", start, end, fling=True), does=ON_THE_WAY, checked=True)
    try:
        yield from _tap_target(search)
    except NotFoundError as missing:
        raise NotFoundError(replace(missing.reason, cause=Cause.APP_NOT_FOUND)) from None
    deadline = view.now + START_TIME
    while front_package(view.screen) == launcher:
        if not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.APP_NOT_OPENED, target=search.view.target))


def _tap_target(search: Search) -> Moves[None]:
    found = yield from search.locate()
    view, thing = search.view, found.object
    yield Move(Action("CLICK", found.point), thing.label, thing, view.ground().candidates, does=view.step)


def to_main_page(search: Search, package: str, *, fresh: bool) -> Moves[None]:
    """`fresh` says that the app has just been started anew, so that a page without an Up button is its first."""
    if not (yield from try_once(_go_back(search, package, fresh=fresh))):
        yield from attempt(_resume_going_back, search, package)


def _resume_going_back(search: Search, package: str) -> Moves[None]:
    """The app may have been left while the phone was out of sight."""
    view, fresh = search.view, False
    if not shows_package(view.screen, package) and not dialog(view.screen):
        fresh = _is_fresh(view, (yield from _relaunch(search, package, does=view.step)))
    yield from _go_back(search, package, fresh=fresh)


def _relaunch(search: Search, package: str, *, does: Step | None) -> Moves[Result]:
    result = yield from _launch(search.view, package, does=does)
    if result.receipt == "refused":
        yield from _tap_icon(search)
    return result


def _go_back(search: Search, package: str, *, fresh: bool) -> Moves[None]:
    """Press Back until the page is the one known as the app's first, or until that leaves the app, which proves it."""
    view = search.view
    for _ in range(_MOST_BACKS):
        if not fresh:
            yield from decline_popups(view)
        screen, holder = view.screen, dialog(view.screen)
        if holder and not fresh and asks_permission(screen, holder):
            if view.sees_next_step():
                return
            yield from refer_dialog(view)
            continue
        if fresh and not has_up_button(screen):
            if not holder:
                yield LearnMainPage(package, _outline(screen))
            return
        if view.main_page(package) == _outline(screen):
            return
        _stop_if_work_is_open(view)
        in_app = shows_package(screen, package)
        result = yield press("back", does=ON_THE_WAY)
        fresh = False
        if not result.changed:
            if has_up_button(view.screen):
                break
            return
        if not shows_package(view.screen, package) and not dialog(view.screen):
            yield from _relaunch(search, package, does=ON_THE_WAY)
            fresh = in_app and shows_package(view.screen, package)
            if fresh and not dialog(view.screen):
                yield LearnMainPage(package, _outline(view.screen))
    raise StopError(Reason(Cause.NO_MAIN_PAGE, target=view.target))


def _outline(screen: Screen) -> object:
    """What tells one page of an app from another: all but what its lists hold, and that too if it has no title."""
    window, heading = front_window(screen), title(screen)
    parts, list_end = set(), 0
    for node in screen.subtree(window) if window else ():
        if node.number >= list_end:
            parts.add((node.resource_id, node.class_name, re.sub(r"\d", "", node.text + node.description)))
            list_end = node.end if heading and is_list(node) else 0
    return heading, frozenset(parts)


def _stop_if_work_is_open(view: View) -> None:
    screen, holder = view.screen, dialog(view.screen)
    if holder and any(map(WOULD_DISCARD.search, texts_in(screen, holder))):
        raise StopError(Reason(Cause.ASKS_TO_SAVE, target=view.target, heading=gist(screen, holder)))
    # Before Android 8 a dump can't tell a placeholder from typed text, so only an inner page counts there.
    for node in screen.nodes if "hint=" in screen.xml or has_up_button(screen) or focused_field(screen) else ():
        if (
            node.editable
            and node.content
            and not KEEPS_NO_WORK.search(f"{node.resource_id} {node.hint} {node.description}")
        ):
            raise StopError(Reason(Cause.HAS_TYPED_TEXT, target=view.target))
