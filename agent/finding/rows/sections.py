"""Finds "Roaming under SIM 2" between that heading and the next, wherever in the list they are."""

from collections.abc import Sequence

from agent.finding.rows.aim import Aim
from agent.finding.rows.counting import named, nth, series
from agent.finding.rows.row_map import Row
from agent.finding.rows.scope import EVERYWHERE, Scope
from agent.finding.rows.survey import LostError, Survey
from agent.steps.moves import Moves
from models.english.sentences import SMALL_WORDS
from models.screen.objects import ScreenObject
from models.screen.pages import is_heading
from models.step import SWITCH_KINDS, Span
from models.wording import Wording, wording

_INDENT = 16


def in_section(survey: Survey, aim: Aim) -> Moves[Scope | None]:
    """None for a count whose place is no heading after all, and which is then over the whole list."""
    name = aim.name

    def is_label() -> bool:
        return aim.whole.text != name.text and any(aim.whole.is_borne_by(row.thing) for row in survey.rows)

    def heading() -> Row | None:
        return next((row for row in survey.rows if not row.thing.touchable and _is_named(row.thing, aim)), None)

    def is_settled() -> bool:
        start = heading()
        assert start
        rows, end = _section(survey.rows, start, aim)
        found = _meant(rows, aim) if name.ordinal >= 0 else []
        return end is not None or (bool(found) and found[-1] is not survey.rows[-1])

    def is_reached() -> bool:
        return bool(heading()) or is_label()

    # A heading that the text insists on, or a count, is worth making sure of the top for.
    if aim.firm or name.ordinal or not survey.began_at_top:
        yield from survey.jump("up", is_reached)
    has_all = yield from survey.seek(is_reached)
    if is_label():
        return Scope()
    if heading():
        has_all = (yield from survey.walk("down", is_settled)) or not name.ordinal
    if not has_all and (aim.firm or heading()):
        raise LostError
    if not (start := heading() or _stand_in(survey.rows, aim)):
        if name.ordinal and not (aim.firm and (survey.scrolls or named(name, survey.rows))):
            return None
        scope = _without_heading(survey, aim)
    else:
        rows, end = _section(survey.rows, start, aim)
        span = range(0) if name.ordinal else range(start.top + 1, end.top if end else EVERYWHERE.stop)
        meant = _meant(rows, aim)
        if aim.implied and not meant and name.query.kind not in SWITCH_KINDS:
            return Scope()
        if name.ordinal and not (meant or name.is_label or name.is_any_control or series(rows)):
            raise LostError
        elsewhere = not meant and name.bearers(survey.rows)
        wordless = bool(name.ordinal and meant) and meant[0].thing.source not in ("text", "description", "caption")
        doubtful = wordless and not name.is_any_control
        scope = Scope(survey.map, tuple(meant), range(0) if elsewhere else span, Span(name.text), doubtful)
    if len(scope.rows) == 1:
        yield from survey.bring(scope.rows[0])
    elif start and scope.span and not scope.rows:
        # The search that follows goes down the list first.
        yield from survey.bring(start)
    return scope


def heading_over(row: Row, rows: Sequence[Row]) -> ScreenObject | None:
    above = [one.thing for one in rows if one.bottom <= row.top + 1 and one.thing.label != row.thing.label]
    return next((thing for thing in reversed(above) if is_heading(thing)), None)


def are_siblings(one: Wording, other: Wording) -> bool:
    """Whether they differ only in a number, a letter or one word of several: "SIM 1" and "SIM 2"."""
    if len(one.words) != len(other.words) or len(one.words) < 2:
        return False
    same = [ours for ours, theirs in zip(one.stems, other.stems, strict=True) if ours == theirs]
    return len(same) == len(one.words) - 1 and not SMALL_WORDS.issuperset(same)


def _is_named(thing: ScreenObject, aim: Aim) -> bool:
    """The text's "Under Home screen" gives the name "home", as "screen" may only say what sort of thing that is."""
    assert aim.heading
    label = wording(thing.label)
    return aim.is_its_place(thing.label) or (
        label.plain.startswith(f"{aim.heading.plain} ") and label.plain in aim.place
    )


def _stand_in(rows: Sequence[Row], aim: Aim) -> Row | None:
    """The one heading that says more, as "SIM 2 (Vodafone)" does; or a row of that name that has namesakes to part."""
    assert aim.heading
    wanted = f" {' '.join(aim.heading.stems)} "
    fuller = [
        row for row in rows if is_heading(row.thing) and wanted in f" {' '.join(wording(row.thing.label).stems)} "
    ]
    if len({row.thing.label for row in fuller}) == 1:
        return fuller[0]
    bearers = aim.name.bearers(rows)
    parts_namesakes = len(bearers) > 1 or any(are_siblings(aim.heading, wording(row.thing.label)) for row in rows)
    return next((row for row in rows if _is_named(row.thing, aim)), None) if bearers and parts_namesakes else None


def _section(rows: Sequence[Row], start: Row, aim: Aim) -> tuple[list[Row], Row | None]:
    """Its rows, and the heading that ends it if that has been seen."""
    below = [row for row in rows if row.top >= (start.top + start.bottom) // 2]
    for place, row in enumerate(below):
        if _ends(start, row, below[place + 1 : place + 3], aim):
            return [one for one in below[:place] if one.top < row.top], row
    return below, None


def _ends(start: Row, row: Row, following: Sequence[Row], aim: Aim) -> bool:
    heading, thing = start.thing, row.thing
    if thing.label == heading.label or aim.name.is_borne_by(thing):
        return False
    if thing.touchable == heading.touchable and are_siblings(wording(heading.label), wording(thing.label)):
        return True
    is_caption = any(one.thing.source == "caption" and one.thing.label == thing.label for one in following)
    if not is_heading(thing) or is_caption:
        return False
    if heading.touchable:
        return True
    # A smaller or deeper one only divides the section.
    smaller = row.whole and start.whole and thing.bounds.height < 0.8 * heading.bounds.height
    indented = thing.bounds.left > heading.bounds.left + _INDENT and thing.bounds.centre.x != heading.bounds.centre.x
    return not (smaller or indented or thing.node.depth > heading.node.depth)


def _meant(rows: Sequence[Row], aim: Aim) -> list[Row]:
    name = aim.name
    if not name.ordinal:
        return name.bearers(rows)
    row = nth(named(name, rows) or ([] if name.is_label or name.is_any_control else series(rows)), name.ordinal)
    return [row] if row else []


def _without_heading(survey: Survey, aim: Aim) -> Scope:
    """Headings get renamed, so a row with none over it will do. One under another heading may be another thing."""
    assert aim.heading
    rows, name = survey.rows, aim.name
    if name.ordinal and not named(name, rows):
        raise LostError
    if any(_is_named(row.thing, aim) for row in rows):
        return Scope()
    headings = [wording(row.thing.label) for row in rows if is_heading(row.thing)]
    if any(are_siblings(aim.heading, one) and one.numbers != aim.heading.numbers for one in headings):
        return Scope(survey.map)
    bearers = _meant(rows, aim)
    doubtful = any((over := heading_over(row, rows)) and not _shares_word(aim.heading, over.label) for row in bearers)
    if len(bearers) > 1 or (doubtful and aim.firm) or (bearers and name.ordinal):
        return Scope(survey.map, tuple(bearers), name=Span(name.text), doubtful=doubtful and aim.firm)
    return Scope()


def _shares_word(heading: Wording, label: str) -> bool:
    """As "Wireless & networks" does with "Network"; and not as "Work profile" does with "Personal profile"."""
    other = wording(label)
    return bool(set(heading.stems) & set(other.stems) - SMALL_WORDS) and not are_siblings(heading, other)
