"""Tells whether a setting is for the time or date picker in view, and has that set."""

from agent.skills.controls.date import set_date
from agent.skills.controls.seeking import tap_on
from agent.skills.controls.time import set_part_of_time, set_time
from agent.skills.controls.touching import leave_to_person
from agent.speech import quoted
from agent.steps.moves import Moves
from agent.steps.view import View
from emulator.screen import Screen
from models.controls.pickers import calendar_of, date_wheels, dial_of, part, time_fields, time_wheels
from models.controls.values import Date, date_of, number_of, time_of
from models.english.controls.settings import ANY_TIME, PARTS, Setting, in_figures, is_other_end
from models.screen.pages import dialog, texts_in


def has_picker(view: View, setting: Setting) -> bool:
    """For the value. One on the page itself must not be taken for a row that the step names."""
    value, screen = in_figures(setting.value), view.screen
    if _part_of_time(screen, setting) or _part_of_date(screen, setting):
        return True
    if time_of(value):
        is_shown = bool(time_wheels(screen) or dial_of(screen) or part(screen, "dial") or time_fields(screen))
    else:
        is_shown = bool(date_of(value) and (date_wheels(screen) or calendar_of(screen)))
    return is_shown and (not setting.name or setting.name in ANY_TIME or not view.can_tap(tap_on(setting.name)))


def set_picker(view: View, setting: Setting) -> Moves[None]:
    value, holder = in_figures(setting.value), dialog(view.screen)
    for heading in texts_in(view.screen, holder)[:1] if holder else ():
        if is_other_end(setting.name, heading):
            yield from leave_to_person(view, f"The picker that is open is for {quoted(heading)}.")
    if half_said := _part_of_time(view.screen, setting):
        yield from set_part_of_time(view, *half_said)
    elif time := time_of(value):
        yield from set_time(view, time)
    elif date := _part_of_date(view.screen, setting) or date_of(value):
        yield from set_date(view, date)


def is_whole(setting: Setting) -> bool:
    """Whether it is all of a time or a date, so that no later step has more to say of it."""
    date = date_of(value := in_figures(setting.value))
    return bool(time_of(value) or (date and date.day))


def _part_of_time(screen: Screen, setting: Setting) -> tuple[str, int] | None:
    """A bare number is for the ring that a dial shows."""
    number = number_of(setting.value)
    if number is None or not ((dial := dial_of(screen)) or (setting.name and time_wheels(screen))):
        return None
    name = PARTS.get(setting.name) if setting.name or not dial else dial.ring
    return (name, number) if name in ("hour", "minute") else None


def _part_of_date(screen: Screen, setting: Setting) -> Date | None:
    """A bare number is a day of the month that a calendar shows, or a year."""
    number = number_of(setting.value)
    if not number or not (shown := calendar_of(screen)):
        return None
    name = PARTS.get(setting.name) if setting.name not in ("", "date") else "year" if number > 999 else "day"
    if name == "year" and len(shown.chosen) == 1:
        return min(shown.chosen)._replace(year=number)
    return Date(shown.year, shown.month, number) if name == "day" and number in shown.days else None
