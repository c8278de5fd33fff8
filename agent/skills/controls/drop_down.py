"""Opens a drop-down, takes a row of its list, and reads the choice back."""

from dataclasses import replace

from agent.errors import NotFoundError
from agent.finding.sweep import LOAD_TIME, look_for
from agent.skills.controls.touching import already, latest, not_set, touch
from agent.skills.tap import tap
from agent.steps.moves import ON_THE_WAY, Moves, attempt, changes_by, press
from agent.steps.view import View
from emulator.screen import Node
from models.controls.named import Control, plain_drop_down
from models.screen.pages import dialog, front_window
from models.wording import wording


def open_drop_down(view: View, control: Control) -> Moves[None]:
    yield from touch(view, control.label, lambda: latest(view, control).node)


def choose(view: View, control: Control, value: str) -> Moves[None]:
    if wording(control.shows).key == wording(value).key:
        raise already(control.label, control.shows)
    yield from open_drop_down(view, control)
    try:
        yield from tap(view.of(replace(view.step.aimed_at(value), kind="tap", argument=None, exact=False)))
    except NotFoundError:
        yield from attempt(_close, view, control)
        raise
    deadline = view.now + LOAD_TIME
    # A choice may lead on to another page, and some drop-downs always show their title.
    while (now := control.on(view.screen)) and now.shows == control.shows and not control.is_called(now.shows):
        if not now.shows or wording(value).key in wording(now.shows).key:
            return
        if not (yield from changes_by(deadline)):
            raise not_set(control.label, now.shows)


def open_plain(view: View, name: str) -> Moves[bool]:
    """Tells whether it has. The drop-downs of React Native and of many web pages are plain views under a label."""

    def opener() -> Node | None:
        return plain_drop_down(view.screen, name)

    if dialog(view.screen) or not (yield from look_for(view, lambda: opener() is not None, taps=False)):
        return False
    return (yield from touch(view, name, opener)).changed


def _close(view: View, control: Control) -> Moves[None]:
    """Back would leave the page if no list had opened."""
    now, before = front_window(view.screen), front_window(control.screen)
    if now and before and now.bounds != before.bounds:
        yield press("back", does=ON_THE_WAY)
