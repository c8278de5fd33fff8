"""Sets a date in a calendar or on wheels."""

from functools import partial

from agent.finding.lists import scrollable_around
from agent.finding.scrolling import Scroller
from agent.runs.questions import Asking
from agent.skills.controls.touching import Aim, latest, not_set, steer
from agent.skills.controls.wheel import turn
from agent.speech import quoted
from agent.steps.moves import Moves, ask_for_value, attempt
from agent.steps.view import View
from models.controls.pickers import Calendar, calendar_of, date_wheels, part, years_listed
from models.controls.values import Date, is_same
from models.english.controls.shown import MONTHS
from models.screen.layers import visibility_of

_LABEL = "the date"
_MOST_PAGES = 36


def set_date(view: View, date: Date) -> Moves[None]:
    if not (wheels := date_wheels(view.screen)):
        return (yield from _in_calendar(view, date))
    month = next(name for name, place in MONTHS.items() if place == date.month)
    # In this order, as the month decides which days there are.
    values = {name: str(value) for name, value in (date._asdict() | {"month": month}).items() if value}
    if not values.keys() <= wheels.keys():
        raise not_set(_LABEL)
    for name, value in [*values.items()] * 2:
        if not (yield from turn(view, wheels[name], value)):
            break
    if not all(is_same(latest(view, wheels[name]).shows, value) for name, value in values.items()):
        raise not_set(_LABEL, " ".join(latest(view, wheel).shows for wheel in wheels.values()))


def _in_calendar(view: View, date: Date) -> Moves[None]:
    shown = _calendar(view)
    year = date.year or (shown.year if date.month >= shown.month else (yield from attempt(_ask_year, view, shown.year)))
    date = date._replace(year=year)
    if abs(_pages_to(view, date)) > 12 and part(view.screen, "years"):
        yield from steer(view, _LABEL, lambda: part(view.screen, "years"))
        yield from attempt(_scroll_to_year, view, year)
        yield from steer(view, _LABEL, lambda: years_listed(view.screen).get(year))
    while pages := _pages_to(view, date):
        if abs(pages) <= _MOST_PAGES:
            yield from steer(view, _LABEL, partial(_arrow, view, pages))
        if abs(_pages_to(view, date)) >= abs(pages):
            raise not_set(_LABEL)
    if not date.day or _calendar(view).chosen == {date}:
        return
    result = yield from steer(view, _LABEL, lambda: _day(view, date))
    # Some calendars close at the tap, or mark no day.
    after = calendar_of(view.screen)
    if not (date in after.chosen if after and after.chosen else result.changed):
        raise not_set(_LABEL)


def _ask_year(view: View, shown: int) -> Moves[int]:
    options, message = (str(shown), str(shown + 1)), f"The text says {quoted(view.clause)}. Of which year?"
    year = yield from ask_for_value(Asking("choose", "needs_input", message, options))
    if not (year.isdecimal() and len(year) == 4):
        raise not_set(_LABEL)
    return int(year)


def _scroll_to_year(view: View, year: int) -> Moves[None]:
    def in_reach() -> bool:
        row = years_listed(view.screen).get(year)
        return row is not None and not isinstance(visibility_of(view.screen).reach(row), str)

    years = years_listed(view.screen)
    holder = scrollable_around(years[max(years)]) if years else None
    if holder and not in_reach():
        yield from Scroller(view, holder).to_end("up" if year <= min(years) else "down", until=in_reach)


def _pages_to(view: View, date: Date) -> int:
    shown = _calendar(view)
    return ((date.year or shown.year) - shown.year) * 12 + date.month - shown.month


def _arrow(view: View, pages: int) -> Aim:
    return part(view.screen, "next" if pages > 0 else "previous")


def _day(view: View, date: Date) -> Aim:
    return None if _pages_to(view, date) else _calendar(view).days.get(date.day or 0)


def _calendar(view: View) -> Calendar:
    if not (calendar := calendar_of(view.screen)):
        raise not_set(_LABEL)
    return calendar
