"""Counts to "the second John Smith" or "the last item" from an end of the whole list."""

from collections import Counter
from collections.abc import Callable, Sequence

from agent.finding.rows.aim import Name, outermost
from agent.finding.rows.row_map import Row
from agent.finding.rows.scope import Scope
from agent.finding.rows.survey import LostError, Survey, Way
from agent.steps.moves import Moves
from agent.steps.view import View
from models.english.lists import FOUND_BY_TYPING
from models.english.numbers import counted
from models.english.targets import THINGS
from models.screen.objects import ScreenObject
from models.screen.pages import is_heading, title
from models.step import Span, Step
from models.wording import fold, wording

Peers = Callable[[Sequence[Row]], list[Row]]

_PAGES_FOR_A_DESCRIPTION = 3


def count_to(view: View, survey: Survey, name: Name, whole: Name) -> Moves[Scope]:
    """The grounder counts only what is in view, so it is heard only at the end that the count starts from."""

    def is_label() -> bool:
        return any(whole.is_borne_by(thing) for thing in survey.shown.values())

    def count(peers: Peers, pages: int | None = None) -> Moves[Row | None]:
        def is_reached() -> bool:
            row = nth(peers(survey.rows), name.ordinal)
            # A row that the far edge cuts may not yet show its name.
            return is_label() or bool(row and (row.whole or row is not survey.rows[0 if from_end else -1]))

        if not (yield from survey.walk(onwards, is_reached, pages)) and not pages:
            raise LostError
        return nth(peers(survey.rows), name.ordinal)

    from_end = name.ordinal < 0
    onwards: Way = "up" if from_end else "down"
    yield from survey.jump("down" if from_end else "up", is_label)
    if is_label():
        return Scope()
    shown, model = survey.shown, likeliest_item(view, name)
    if model and model not in shown.values():
        return Scope()
    namesakes, doubtful = named(name, list(shown)), False
    is_sort = not name.is_label and (name.is_any_row or name.text.removesuffix("s") in THINGS)
    if name.is_any_control or (not name.is_any_row and len(namesakes) > is_sort):
        row = yield from count(lambda rows: named(name, rows))
        # "Last name" is not the one row called "Name".
        doubtful = from_end and whole.is_label and len(named(name, survey.rows)) == 1
    elif name.is_any_row:
        # A button inside a row is no item.
        is_item = any(row.thing is model for row in outermost([row for row in shown if row.thing.touchable]))
        row = yield from count(lambda rows: series(rows, model if is_item and view.step.context else None))
    elif model and model is _surely(view, view.step) and abs(name.ordinal) == 1 and _fits(model, name):
        row = next(row for row, thing in shown.items() if thing is model)
    elif not name.is_label and " " not in name.text and (model or _is_what_the_list_holds(view, survey, name)):
        row = yield from count(lambda rows: series(rows, model))
    elif not name.is_label and not survey.scrolls and abs(name.ordinal) == 1:
        return Scope()
    else:
        row = yield from count(lambda rows: named(name, rows), None if name.is_label else _PAGES_FOR_A_DESCRIPTION)
        if not (row or name.is_label or named(name, survey.rows) or view.step.when == "if_shown"):
            # Which rows are "unread messages" the person has to tell.
            row, doubtful = nth(series(survey.rows, model), name.ordinal), True
    is_rival = row is not None and _has_its_own_count(row.thing, name)
    if name.count_may_be_label or is_rival:
        has_seen_all = yield from survey.walk(onwards, is_label)
        is_partial = row is not None and name.is_label and not (name.is_any_row or name.is_borne_by(row.thing))
        doubtful = doubtful or is_rival or is_partial or not has_seen_all
    if is_label():
        return Scope()
    doubtful = doubtful or (not from_end and _may_count_header(series(survey.rows, model), row))
    if row and not doubtful:
        yield from survey.bring(row)
    return Scope(survey.map, (row,) if row else (), name=Span(name.text), doubtful=bool(row and doubtful))


def nth(rows: Sequence[Row], ordinal: int) -> Row | None:
    return rows[ordinal - (ordinal > 0)] if len(rows) >= abs(ordinal) else None


def named(name: Name, rows: Sequence[Row]) -> list[Row]:
    """Those of that very name. If there are none, those whose words have it, as "John Smith" has "John"."""
    if (bearers := name.bearers(rows)) or name.is_any_control or name.is_any_row:
        return bearers
    wanted = f" {(name.query.cores[0] if name.is_label and name.query.cores else wording(name.text)).plain} "
    return outermost([row for row in rows if row.thing.touchable and wanted in f" {row.thing.label.casefold()} "])


def series(rows: Sequence[Row], model: ScreenObject | None = None) -> list[Row]:
    """The rows that are built like the model, or else like most: the list's items, without its headings and buttons."""
    touchable = [row for row in rows if row.thing.touchable]
    builds = Counter(_build(row.thing) for row in outermost(touchable))
    build = _build(model) if model else next((one for one, _ in builds.most_common(1)), None)
    return [row for row in touchable if _build(row.thing) == build]


def likeliest_item(view: View, name: Name) -> ScreenObject | None:
    """One of the things that are counted, in the grounder's eyes. It knows only the first few ordinals."""
    first = Step(view.step.kind, target=Span(f"first {name.text}"), context=view.step.context)
    return _surely(view, view.step) or _surely(view, first)


def _surely(view: View, step: Step) -> ScreenObject | None:
    grounding = view.ground(step)
    return grounding.candidates[0].object if grounding.status == "found" or grounding.blocked else None


def _has_its_own_count(thing: ScreenObject, name: Name) -> bool:
    """As "First Quarter Moon" has, which is hardly "the last quarter moon"."""
    ordinal, rest = counted(fold(thing.label))
    return ordinal not in (0, name.ordinal) and not name.is_any_row and wording(rest).key == wording(name.text).key


def _may_count_header(items: Sequence[Row], row: Row | None) -> bool:
    """A header that takes taps is built like the items, but is one line where each of them says much."""
    if len(items) < 3 or row not in items or items[0].thing.details:
        return False
    return all(len(one.thing.details) > 2 for one in items[1:3])


def _build(thing: ScreenObject) -> object:
    return thing.node.class_name, thing.node.depth


def _fits(thing: ScreenObject, name: Name) -> bool:
    """A name with a capital is not made up, so its row has a word of it."""
    said = wording(" ".join((thing.label, *thing.details))).stems
    return not name.is_label or any(stem in said for core in name.query.cores for stem in core.stems)


def _is_what_the_list_holds(view: View, survey: Survey, name: Name) -> bool:
    """As orders are on the page "My orders", and results after a search."""
    headings = [row.thing.label for row in survey.rows if is_heading(row.thing)]
    if len(headings) > 1 or sum(row.thing.source == "text" for row in series(survey.rows)) < 2:
        return False
    searched = view.step_before and view.step_before.kind in ("type", "key") and FOUND_BY_TYPING.fullmatch(name.text)
    return bool(searched) or set(wording(name.text).stems) <= set(
        wording(" ".join([title(view.screen), *headings])).stems
    )
