"""Looks further along a list for a second row of the target's name, where the list gives reason to expect one."""

from collections import Counter
from dataclasses import dataclass

from agent.finding.rows.aim import Name
from agent.finding.rows.row_map import Row
from agent.finding.rows.scope import Scope
from agent.finding.rows.sections import heading_over
from agent.finding.rows.survey import Survey
from agent.steps.moves import Moves
from emulator.screen import Screen
from models.english.guards.ordinary import is_ordinary
from models.english.lists import ONE_CASE, ONE_OF_SEVERAL, PERSONAL_NAME
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_heading
from models.step import Span
from models.wording import wording

_MOST_PAGES = 10
_FEWEST_SORTED = 5


@dataclass(slots=True)
class Signs:
    """What the page's lists have shown so far that makes a second row of one name likely."""

    headings: bool = False
    repeats: bool = False
    """A section such as "SIM 1", or two rows of one name."""
    from_top: bool = False
    """The search began at the list's top, so no row of the name is above the first that it came to."""

    def note(self, screen: Screen) -> None:
        things = [thing for thing in app_objects(screen) if thing.listed]
        headings = [thing.label for thing in things if is_heading(thing)]
        rows = Counter(thing.label for thing in things if thing.role in ("row", "switch") and thing.source == "text")
        self.headings |= bool(headings)
        has_sibling = any(ONE_OF_SEVERAL.fullmatch(label) or ONE_CASE.fullmatch(label) for label in headings)
        self.repeats |= has_sibling or any(count > 1 for count in rows.values())


def among_namesakes(survey: Survey, name: Name, signs: Signs) -> Moves[Scope | None]:
    """None if there is no reason to look. Searching every list to its end would make each tap take many seconds."""
    bearers = name.bearers(survey.rows)
    if not survey.scrolls or not bearers:
        return None
    first = bearers[0]
    peers = [row for row in survey.rows if row.thing.role == first.thing.role and row.thing.label]
    labels = [row.thing.label.casefold() for row in peers]
    repeats = signs.repeats or (signs.headings and _leans_on_heading(first, survey.rows))
    if not repeats and len(peers) >= _FEWEST_SORTED and labels == sorted(labels):
        if bearers[-1] is not peers[-1]:
            return None
        yield from survey.walk("down", lambda: _ends_with_another(survey.rows, first.thing), _MOST_PAGES)
    elif repeats or len(bearers) > 1 or _is_a_persons(first.thing.label):
        yield from survey.walk("down", pages=_MOST_PAGES)
        if repeats and not signs.from_top:
            yield from survey.bring(first)
            yield from survey.walk("up", pages=_MOST_PAGES)
    else:
        return None
    everywhere = name.bearers(survey.rows)
    if len(everywhere) > len(bearers):
        return Scope(survey.map, tuple(everywhere), name=Span(name.text))
    # Those that were in view together the grounder can weigh.
    yield from survey.bring(first)
    yield from survey.bring(bearers[-1])
    return Scope(survey.map, (first,), name=Span(name.text)) if len(bearers) == 1 else Scope()


def _leans_on_heading(row: Row, rows: list[Row]) -> bool:
    """A setting such as "Vibrate" or "Show previews" may recur under the next heading, unless it names its own."""
    thing = row.thing
    if thing.role not in ("switch", "checkbox", "field"):
        return False
    if " " not in thing.label:
        return True
    heading = heading_over(row, rows)
    return heading is not None and set(wording(heading.label).stems).isdisjoint(wording(thing.label).stems)


def _is_a_persons(label: str) -> bool:
    return PERSONAL_NAME.fullmatch(label) is not None and not any(map(is_ordinary, label.split()))


def _ends_with_another(rows: list[Row], thing: ScreenObject) -> bool:
    return [row for row in rows if row.thing.role == thing.role and row.thing.label][-1].thing.label != thing.label
