"""Time and date pickers: a dial, a calendar, or a row of wheels."""

from dataclasses import dataclass

from emulator.screen import Node, Screen
from models.controls.named import Control, controls_of
from models.controls.values import Date, date_of, half_of, month_of
from models.controls.widgets import DIALS, id_of, is_level_with, said_by, with_id, words_of
from models.english.controls.shown import DIAL_MARK, PICKER_PARTS, YEAR_ROW
from models.screen.grouping import kind_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, front_nodes
from models.wording import fold

_IDS = {
    "hour": ("hours", "material_hour_tv"),
    "minute": ("minutes", "material_minute_tv"),
    "dial": (),
    "next": ("next", "month_navigation_next"),
    "previous": ("prev", "month_navigation_previous"),
    "years": ("date_picker_header_year", "month_navigation_fragment_toggle"),
    "confirm": ("button1", "confirm_button", "material_timepicker_ok_button"),
}
"""Android's own, and Material's. Compose and Flutter have only words."""
_FEWEST_DAYS = 14


def part(screen: Screen, name: str) -> Node | None:
    worded = (
        node
        for node in front_nodes(screen)
        if any(PICKER_PARTS[name].fullmatch(fold(text)) for text in (node.text, node.description) if text)
    )
    return next(worded, None) or with_id(screen, *_IDS[name])


def is_marked(node: Node) -> bool:
    """Compose marks the view around a text."""
    holder = node.parent if node.parent and node.parent.bounds.area < 9 * node.bounds.area else node
    return node.checked or node.selected or (not node.clickable and (holder.checked or holder.selected))


@dataclass(frozen=True, slots=True)
class Dial:
    readouts: dict[str, Node]
    """The hour and the minute. A tap on one brings up its ring."""
    shows: dict[str, int]
    halves: dict[int, Node]
    """Empty on a clock of 24 hours."""
    marks: dict[int, Node]

    @property
    def ring(self) -> str:
        return "minute" if max(self.marks) > 24 else "hour"


def dial_of(screen: Screen) -> Dial | None:
    readouts = {name: node for name in ("hour", "minute") if (node := part(screen, name))}
    shows = {name: int(text) for name, node in readouts.items() if (text := words_of(screen, node)).isdecimal()}
    if len(shows) < 2:
        return None
    face = with_id(screen, *DIALS)
    marks = {
        int(mark[1]): node
        for node in (screen.subtree(face) if face else front_nodes(screen))
        if (mark := DIAL_MARK.fullmatch(fold(said_by(node)))) and not any(one.holds(node) for one in readouts.values())
    }
    return Dial(readouts, shows, halves_of(screen), marks) if len(marks) >= 12 else None


def halves_of(screen: Screen) -> dict[int, Node]:
    """AM and PM, under 0 and 12."""
    return {half: node for node in front_nodes(screen) if (half := half_of(said_by(node))) is not None}


def time_fields(screen: Screen) -> dict[str, ScreenObject]:
    """hour and minute, of a picker in a dialog that is typed in."""
    fields = [thing for thing in app_objects(screen) if thing.role == "field"] if dialog(screen) else []
    named = {name: thing for thing in fields if (name := fold(thing.label)) in ("hour", "minute")}
    return named if len(named) == len(fields) == 2 else {}


@dataclass(frozen=True, slots=True)
class Calendar:
    year: int
    month: int
    days: dict[int, Node]
    chosen: set[Date]
    """By the marked days, and by the heading."""


def calendar_of(screen: Screen) -> Calendar | None:
    dated = [(date, node) for node in front_nodes(screen) if (date := date_of(node.description) or date_of(node.text))]
    months = [date.month for date, _ in dated if date.day]
    month = max(months, key=months.count, default=0)
    inside = [(date, node) for date, node in dated if date.month == month]
    cells = [(date, node) for date, node in inside if date.day and 5 * node.bounds.width < screen.bounds.width]
    year = next((date.year for date, _ in (*cells, *(one for one in inside if not one[0].day)) if date.year), None)
    if not year or len(cells) < _FEWEST_DAYS:
        return None
    chosen = {date._replace(year=year) for date, node in cells if is_marked(node)}
    chosen |= {date for date, node in dated if date.day and date.year and 5 * node.bounds.width >= screen.bounds.width}
    return Calendar(year, month, {date.day or 0: node for date, node in cells}, chosen)


def years_listed(screen: Screen) -> dict[int, Node]:
    rows = (node for node in front_nodes(screen) if id_of(node) not in _IDS["years"])
    return {int(year[1]): node for node in rows if (year := YEAR_ROW.fullmatch(fold(said_by(node))))}


def time_wheels(screen: Screen) -> dict[str, Control]:
    """hour, minute and perhaps half. Two wheels of numbers are a time only if something says so."""
    wheels = _wheels(screen)
    numbers = [one for one in wheels if one.shows.isdecimal()]
    half = next(({"half": one} for one in wheels if half_of(one.shows) is not None), {})
    said = half or any(node.text.strip() == ":" or kind_of(node) == "TimePicker" for node in front_nodes(screen))
    said = said or [one.is_called(name) for one, name in zip(numbers, ("hours", "minutes"), strict=False)] == [True] * 2
    is_time = said and len(numbers) == 2 and len(wheels) == 2 + len(half)
    return {"hour": numbers[0], "minute": numbers[1], **half} if is_time else {}


def date_wheels(screen: Screen) -> dict[str, Control]:
    """month, with day or year or both."""
    wheels = _wheels(screen)
    found = next(({"month": one} for one in wheels if month_of(one.shows)), {})
    found |= {"year" if len(one.shows) == 4 else "day": one for one in wheels if one.shows.isdecimal()}
    return found if "month" in found and len(found) == len(wheels) > 1 else {}


def _wheels(screen: Screen) -> list[Control]:
    wheels = sorted((one for one in controls_of(screen) if one.sort == "wheel"), key=lambda one: one.node.bounds.left)
    return wheels if all(is_level_with(one.node.bounds, wheels[0].node.bounds) for one in wheels) else []
