"""Brings an app to the front, on its main page, without stopping it or discarding anyone's work."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.choosing import with_target
from agent.finding.launcher import find_icon
from agent.finding.popups import decline_popups, gist, refer_dialog, refer_permission
from agent.finding.search import Search
from agent.finding.splash import START_TIME, has_started
from agent.finding.sweep import look_for
from agent.meaning.hops import cleared_as_hop
from agent.runs.questions import Asking
from agent.safety.rules import asks_permission
from agent.speech import LONG_QUOTE, describe_step, quoted
from agent.steps.moves import (
    ON_THE_WAY,
    Depart,
    LearnApp,
    LearnMainPage,
    Move,
    Moves,
    Result,
    ask,
    attempt,
    changes_by,
    press,
    try_once,
)
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node, Screen
from models.english.instructions import CLOSES_PAGE, app_name, is_called_app
from models.languages.labels import keeps_no_work, may_say, would_discard
from models.screen.layers import is_list
from models.screen.pages import (
    app_objects,
    dialog,
    focused_field,
    front_package,
    front_window,
    has_up_button,
    is_launcher,
    objects_in,
    shows_package,
    texts_in,
    title,
)
from models.screen.windows import SYSTEM_UI
from models.step import Step
from models.wording import fold

_MOST_BACKS = 20
_LEAVE = "leave"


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
    owner = _owner_of_settings(search.view)
    start = yield from attempt(_start, search)
    if start.was_row:
        return
    if not (package := start.package):
        yield from attempt(_tap_icon, search)
        package = yield from attempt(_app_in_front, search.view)
        yield LearnApp(name, package)
    yield from to_main_page(search, package, fresh=start.fresh)
    if owner and not (yield from attempt(_has_next_target, search.view)):
        yield from attempt(_return_to, search.view, owner)
        yield Depart(Reason(Cause.REREAD, target=view.target, detail=describe_step(replace(view.step, kind="tap"))))
        yield from attempt(_tap_target, Search(view.of(replace(view.step, kind="tap"))))


def _owner_of_settings(view: View) -> str | None:
    """The app in front, if it has settings of its own that a first "Go to Settings > X" may mean."""
    following, package = next(iter(view.later_steps), None), front_package(view.screen)
    if fold(view.target) != "settings" or not may_be_row(view) or package in (view.package(), SYSTEM_UI):
        return None
    goes_on = following and following.target and following.when == "always" and not following.needs_input
    is_placed = view.step.context or any(later.unless for later in view.later_steps[:2])
    return package if goes_on and not is_placed and view.can_tap(replace(view.step, kind="tap")) else None


def _has_next_target(view: View) -> Moves[bool]:
    return (yield from look_for(view, lambda: view.may_see(view.later_steps[0]), taps=False))


def _return_to(view: View, package: str) -> Moves[None]:
    yield from launch(view, package, does=ON_THE_WAY)
    if not shows_package(view.screen, package):
        raise StopError(Reason(Cause.APP_NOT_OPENED, target=view.target))


def _start(search: Search) -> Moves[_Start]:
    package = search.view.package()
    if (yield from _is_row(search, installed=bool(package))):
        yield from _tap_target(search)
        return _Start(was_row=True)
    if not package:
        return _Start()
    yield from _close_shade(search.view)
    result = yield from launch(search.view, package, does=search.view.step)
    return _Start() if result.receipt == "refused" else _Start(package, _is_fresh(result))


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


def _is_fresh(launch: Result) -> bool:
    return launch.receipt == "done" and launch.changed


def _looks_like_main(view: View) -> bool:
    """A page with a toolbar would have an Up button if it were an inner one. Any other must bear the app's name."""
    window = front_window(view.screen)
    heading = texts_in(view.screen, window)[:1] if window else []
    bears_name = any(view.translation.is_name(app_name(view.target), text) for text in heading)
    return bool(title(view.screen) or dialog(view.screen)) or bears_name


def _leads_on(view: View) -> bool:
    """Whether the text goes on from this page, and the page offers no way back."""
    following = next(iter(view.later_steps), None)
    if not following or not following.target or dialog(view.screen) or _has_way_back(view.screen):
        return False
    return view.ground(following).status == "found"


def _has_way_back(screen: Screen) -> bool:
    corner = [one for one in app_objects(screen) if one.bounds.top < screen.bounds.height // 5][:1]
    return has_up_button(screen) or any(may_say(CLOSES_PAGE, one.label) for one in corner)


def launch(view: View, package: str, *, does: Step | None, again: bool = True) -> Moves[Result]:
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
            return (yield from _launch_from_home(view, package, may=again))
    return result


def _launch_from_home(view: View, package: str, *, may: bool) -> Moves[Result]:
    """A screensaver stays over an app that was started beneath it, until a key ends it."""
    if may and not is_launcher(view.screen) and (yield press("home", does=ON_THE_WAY)).changed:
        return (yield from launch(view, package, does=ON_THE_WAY, again=False))
    raise StopError(Reason(Cause.APP_NOT_OPENED, target=view.target))


def _app_in_front(view: View) -> Moves[str]:
    yield from refer_permission(view)
    return front_package(view.screen)


def _close_shade(view: View) -> Moves[None]:
    """It would stay over the app. The first Back may only fold its quick settings."""
    for _ in range(2):
        if front_package(view.screen) == SYSTEM_UI:
            yield press("back", does=ON_THE_WAY)


def _tap_icon(search: Search) -> Moves[None]:
    found = yield from find_icon(search)
    view, launcher = search.view, front_package(search.view.screen)
    yield Move(Action("CLICK", found.point), found.object.label, found.object, view.ground().candidates, does=view.step)
    deadline = view.now + START_TIME
    while front_package(view.screen) == launcher:
        if not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.APP_NOT_OPENED, target=view.target))


def _tap_target(search: Search) -> Moves[None]:
    found = yield from cleared_as_hop(search, (yield from search.reach()))
    yield from search.report_renaming(found)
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
        fresh = _is_fresh((yield from _relaunch(search, package, does=view.step)))
    yield from _go_back(search, package, fresh=fresh)


def _relaunch(search: Search, package: str, *, does: Step | None) -> Moves[Result]:
    result = Result(receipt="refused")
    if search.view.package():
        result = yield from launch(search.view, package, does=does)
    if result.receipt == "refused":
        yield from _tap_icon(search)
    return result


def _go_back(search: Search, package: str, *, fresh: bool) -> Moves[None]:
    """Press Back until the page is the one known as the app's first, or until that leaves the app, which proves it."""
    view = search.view
    if not (yield from has_started(view)) and fresh:
        return
    fresh = fresh and (_looks_like_main(view) or _leads_on(view))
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
        if holder and any(map(would_discard, texts_in(screen, holder))):
            yield from _ask_about_saving(view, holder)
            continue
        if holds_typed_text(screen):
            if _is_main_editor(view, package):
                return
            yield from ask_to_leave(view)
        in_app = shows_package(screen, package)
        result = yield press("back", does=ON_THE_WAY)
        fresh = False
        if not result.changed:
            if has_up_button(view.screen):
                break
            return
        if not shows_package(view.screen, package) and not dialog(view.screen):
            yield from _relaunch(search, package, does=ON_THE_WAY)
            if not (yield from has_started(view)) and in_app:
                return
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
            said = node.hint if node.editable else node.text + node.description
            parts.add((node.resource_id, node.class_name, re.sub(r"\d", "", said)))
            list_end = node.end if heading and is_list(node) else 0
    return heading, frozenset(parts)


def holds_typed_text(screen: Screen) -> bool:
    # Before Android 8 a dump can't tell a placeholder from typed text, so only an inner page counts there.
    if not ("hint=" in screen.xml or has_up_button(screen) or focused_field(screen)):
        return False
    filled = (node for node in screen.nodes if node.editable and node.content)
    return any(not keeps_no_work(f"{node.resource_id} {node.hint} {node.description}") for node in filled)


def _is_main_editor(view: View, package: str) -> bool:
    """Whether a page with typed text is the app's first. Back would prove it, but might lose the text."""
    if dialog(view.screen) or _has_way_back(view.screen) or view.main_page(package) is not None:
        return False
    following = next(iter(view.later_steps), None)
    return not following or not following.target or _looks_like_main(view) or view.may_see(following)


def ask_to_leave(view: View) -> Moves[None]:
    message = (
        f"{quoted(view.target)} is on a page with typed text that leaving may discard. "
        f"Say {_LEAVE} if it may go, or save it and say done."
    )
    yield from ask(Asking("manual", "unsaved_work", message, (_LEAVE,), about=title(view.screen), foreseen=False))


def _ask_about_saving(view: View, holder: Node) -> Moves[None]:
    screen, heading = view.screen, gist(view.screen, holder)
    buttons = {one.label: one for one in objects_in(screen, holder) if one.touchable and one.point and one.label}
    said = quoted(heading, LONG_QUOTE)
    message = f"{quoted(view.target)} asks {said}. Name the button to tap, or deal with it and say done."
    about = tuple(texts_in(screen, holder))
    answer = yield from ask(Asking("manual", "unsaved_work", message, tuple(buttons), about=about, foreseen=False))
    if not (button := buttons.get(answer.value)):
        raise StopError(Reason(Cause.ASKS_TO_SAVE, target=view.target, heading=heading))
    yield Move(Action("CLICK", button.point), button.label, button, does=ON_THE_WAY, allowed=True)
