"""The switches that a run tapped and had yet to read back when it stopped."""

from collections.abc import Iterator
from functools import cache

from agent.runs.journal import Journal
from agent.runs.record import Run
from emulator.screen import Screen
from models.controls.switches import is_on
from models.screen.identity import Page
from models.screen.objects import objects_of
from models.step import SWITCH_KINDS, Span, Step


def owed_checks(run: Run, journal: Journal) -> Iterator[Step]:
    """A switch whose tap opened a dialog counts as done, and is read later. Going on must not lose that reading."""
    screen = cache(lambda screen_id: Screen(journal.screen(screen_id)))

    def states(screen_id: str, label: str) -> set[bool | None]:
        return {is_on(one.switch) for one in objects_of(screen(screen_id)) if one.switch and one.label == label}

    taps = {one.step: place for place, one in enumerate(run.actions) if one.op == "CLICK" and not one.aside}
    for index, place in taps.items():
        tap, step = run.actions[place], run.steps[index]
        if step.kind not in SWITCH_KINDS or step.status != "done" or not tap.label or not tap.after:
            continue
        before = states(tap.screen, tap.label) - {None}
        if len(before) != 1 or Page.of(screen(tap.screen)) == Page.of(screen(tap.after)):
            continue
        wanted = not before.pop()
        later = (one for action in run.actions[place:] for one in (action.screen, action.after) if one)
        if not any(wanted in states(one, tap.label) for one in later):
            yield Step("check", target=Span(tap.label), expect="on" if wanted else "off", exact=True)
