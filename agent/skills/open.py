"""Brings an app to the front, on its main page, without stopping it or discarding anyone's work."""

import re
from contextlib import suppress

from agent.errors import StopError
from agent.finding.choosing import choose_target
from agent.finding.popups import decline_popups, gist, refer_dialog
from agent.finding.scrolling import stroke
from agent.finding.search import NotFoundError, Search, locate
from agent.safety.risk import asks_permission
from agent.skills.apps import app_name, is_called_app, package_named
from agent.steps.context import Turn
from agent.steps.move import Move, Moves, press
from agent.steps.speech import quoted
from emulator.action import Action
from emulator.screen import Screen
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
from models.step import words
from models.wording import fold

START_TIME = 10.0

_MOST_BACKS = 20
_KEEPS_NO_WORK = re.compile(r"search|query|filter|url|address_bar|omnibox|formula|digits", re.I)
_WOULD_DISCARD = re.compile(r"\b(discard|unsaved|save|draft|be lost|lose|keep editing)\b", re.I)


def open_app(turn: Turn) -> Moves[None]:
    if turn.step.needs_input or not turn.step.target:
        choose_target(turn)
    target, phone = words(turn.step.target), turn.run.phone
    package, fresh = package_named(target, phone), False
    if not turn.sent and (yield from _as_row(turn, installed=bool(package))):
        return
    if package and not (turn.sent and (shows_package(turn.screen, package) or dialog(turn.screen))):
        yield from _launch(turn, package)
        fresh = turn.receipt == "done" and turn.outcome == "changed" and _looks_like_main(turn)
    if not package or turn.receipt == "refused":
        package = phone.packages[app_name(target)] = yield from _from_launcher(turn)
        fresh = False
    yield from to_main_page(turn, package, fresh=fresh)


def _as_row(turn: Turn, *, installed: bool) -> Moves[bool]:
    """Inside an app, "Open Downloads" names a row, and so does "Open Settings" if one is in view."""
    if not turn.index or is_launcher(turn.screen) or is_called_app(words(turn.step.target)):
        return False
    if not turn.can_tap(turn.step) and not installed:
        with suppress(NotFoundError):
            yield from Search(turn).locate()
    if turn.can_tap(turn.step):
        yield from _tap_target(turn)
        return True
    turn.searched = False
    return False


def _looks_like_main(turn: Turn) -> bool:
    """A page with a toolbar would have an Up button if it were an inner one. Any other must bear the app's name."""
    window = front_window(turn.screen)
    heading = texts_in(turn.screen, window)[:1] if window else []
    return bool(title(turn.screen) or dialog(turn.screen)) or app_name(words(turn.step.target)) in map(fold, heading)


def _launch(turn: Turn, package: str, *, aside: bool = False) -> Moves[None]:
    name = words(turn.step.target)
    patience = 0.0 if shows_package(turn.screen, package) else START_TIME
    before = front_package(turn.screen)
    yield Move(Action("LAUNCH", text=package), name, aside=aside, checked=True, patience=patience)
    if turn.receipt == "refused":
        return
    deadline = turn.now + START_TIME
    # An app's task can have another app's page on top, such as a permission dialog or a file picker.
    while not shows_package(turn.screen, package) and (
        front_package(turn.screen) == before or is_launcher(turn.screen)
    ):
        if turn.receipt == "resumed" and not is_launcher(turn.screen):
            return
        if turn.outcome != "changed" or not turn.await_change(deadline):
            raise StopError("app_not_opened", f"{quoted(name)} did not come to the front.")


def _from_launcher(turn: Turn) -> Moves[str]:
    """Returns the package that came up."""
    if not turn.sent:
        yield from _tap_icon(turn)
    if (holder := dialog(turn.screen)) and asks_permission(turn.screen, holder):
        yield from refer_dialog(turn)
    return front_package(turn.screen)


def _tap_icon(turn: Turn) -> Moves[None]:
    if not is_launcher(turn.screen):
        yield press("home", aside=True, checked=True)
    launcher = front_package(turn.screen)
    if not turn.sees(turn.step):
        start, end = stroke(turn.screen, turn.screen.bounds, "up", 0.5)
        yield Move(Action("SWIPE", start, end, fling=True), aside=True, checked=True)
    try:
        yield from _tap_target(turn)
    except NotFoundError as missing:
        raise NotFoundError(f"I can't find an app named {quoted(words(turn.step.target))}.", missing.nearest) from None
    deadline = turn.now + START_TIME
    while front_package(turn.screen) == launcher:
        if not turn.await_change(deadline):
            raise StopError("app_not_opened", f"{quoted(words(turn.step.target))} did not come to the front.")


def _tap_target(turn: Turn) -> Moves[None]:
    found = yield from locate(turn)
    yield Move(Action("CLICK", found.point), found.object.label, found.object, turn.ground().candidates)


def to_main_page(turn: Turn, package: str, *, fresh: bool) -> Moves[None]:
    """Press Back until the page is the one known as the app's first, or until that leaves the app, which proves it."""
    main_pages = turn.run.phone.main_pages
    for _ in range(_MOST_BACKS):
        if not fresh:
            yield from decline_popups(turn)
        screen, holder = turn.screen, dialog(turn.screen)
        if holder and not fresh and asks_permission(screen, holder):
            if any(map(turn.sees, turn.later_steps[:1])):
                return
            yield from refer_dialog(turn)
            continue
        if fresh and not has_up_button(screen):
            if not holder:
                main_pages[package] = _outline(screen)
            return
        if main_pages.get(package) == _outline(screen):
            return
        _stop_if_work_is_open(turn)
        in_app = shows_package(screen, package)
        yield press("back", aside=True, checked=True)
        fresh = False
        if turn.outcome != "changed":
            if has_up_button(turn.screen):
                break
            return
        if not shows_package(turn.screen, package) and not dialog(turn.screen):
            yield from _launch(turn, package, aside=True)
            if turn.receipt == "refused":
                yield from _tap_icon(turn)
            if in_app and shows_package(turn.screen, package) and not dialog(turn.screen):
                main_pages[package] = _outline(turn.screen)
            fresh = in_app and shows_package(turn.screen, package)
    raise StopError("no_main_page", f"I could not get back to the main page of {quoted(words(turn.step.target))}.")


def _outline(screen: Screen) -> object:
    """What tells one page of an app from another: all but what its lists hold, and that too if it has no title."""
    window, heading = front_window(screen), title(screen)
    parts, list_end = set(), 0
    for node in screen.subtree(window) if window else ():
        if node.number >= list_end:
            parts.add((node.resource_id, node.class_name, re.sub(r"\d", "", node.text + node.description)))
            list_end = node.end if heading and is_list(node) else 0
    return heading, frozenset(parts)


def _stop_if_work_is_open(turn: Turn) -> None:
    screen, holder = turn.screen, dialog(turn.screen)
    name = quoted(words(turn.step.target))
    if holder and any(map(_WOULD_DISCARD.search, texts_in(screen, holder))):
        raise StopError(
            "unsaved_work", f"{name} asks {gist(screen, holder)}. Save or discard that yourself, then run this again."
        )
    # Before Android 8 a dump can't tell a placeholder from typed text, so only an inner page counts there.
    for node in screen.nodes if "hint=" in screen.xml or has_up_button(screen) or focused_field(screen) else ():
        if (
            node.editable
            and node.content
            and not _KEEPS_NO_WORK.search(f"{node.resource_id} {node.hint} {node.description}")
        ):
            raise StopError(
                "unsaved_work",
                f"{name} is on a page with typed text that leaving may discard. Deal with it, then run this again.",
            )
