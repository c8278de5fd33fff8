"""Gives a step its scope, if its words or its list call for one, and has the person choose where that leaves doubt."""

from dataclasses import replace

from agent.finding.choosing import choose_row
from agent.finding.lists import is_sideways, scrollables
from agent.finding.popups import prompt_in_front
from agent.finding.rows.aim import Aim, Name, aim_of, singles_out
from agent.finding.rows.counting import count_to, likeliest_item
from agent.finding.rows.namesakes import Signs, among_namesakes
from agent.finding.rows.row_map import Row
from agent.finding.rows.scope import Scope
from agent.finding.rows.sections import are_siblings, heading_over, in_section
from agent.finding.rows.survey import LostError, Survey
from agent.finding.scrolling import Scroller
from agent.steps.moves import Moves, changes_by
from agent.steps.view import View
from emulator.screen import Node
from models.english.lists import NAMES_SECTION
from models.screen.layers import visibility_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, front_window, is_heading, is_loading, title
from models.step import ACTING_KINDS, Span, resource_id, words
from models.wording import wording

_RESULTS_TIME = 1.5
"""For what a search finds to take the place of the list that was there."""


def decide(view: View, signs: Signs, *, taps: bool = True) -> Moves[Scope | None]:
    """None if nothing on this screen calls for a scope."""
    signs.note(view.screen)
    if view.scope or not view.step.target or resource_id(view.step) or prompt_in_front(view.screen):
        return view.scope
    aim = aim_of(view)
    places = aim.heading or aim.row or aim.name.ordinal
    if places and aim.whole.text != aim.name.text and any(map(aim.whole.is_borne_by, app_objects(view.screen))):
        return None
    if aim.heading and ((aim.faint and (not signs.headings or _is_outside_lists(view))) or _is_around(view, aim)):
        aim = replace(aim, heading=None)
    if (
        aim.name.ordinal
        and view.step_before
        and view.step_before.kind in ("type", "key")
        and not view.may_see(view.step)
    ):
        yield from changes_by(view.now + _RESULTS_TIME)
    if not (holder := _holder(view, aim)):
        return None
    if is_strip := holder in scrollables(view.screen, sideways=True):
        yield from Scroller(view, holder).to_end("right" if aim.name.ordinal < 0 else "left")
    survey = Survey(view, holder, taps=taps)
    signs.from_top |= survey.began_at_top
    if not survey.scrolls and is_loading(view.screen) and not aim.name.bearers(survey.rows):
        return None
    try:
        scope = yield from _scope(view, survey, aim, signs)
    except LostError:
        if prompt_in_front(view.screen):
            return None
        scope = Scope(lost=bool(aim.heading or aim.row or aim.name.ordinal))
    if is_strip and not (scope and scope.rows):
        # Only the cards at its end have been counted.
        scope = Scope(lost=True)
    if scope and (scope.map or scope.lost or survey.scrolls):
        view.keep_scope(scope)
    return view.scope


def settle_doubt(view: View, scope: Scope) -> Moves[str | None]:
    """The person picks one of its rows, which is then brought into view; or names another label, which is returned."""
    known = scope.map
    assert known
    names = [_described(row, known.rows) for row in scope.rows]
    labels = [row.thing.label or f"unnamed {row.thing.role}" for row in scope.rows]
    choice = yield from choose_row(view, labels, names)
    if isinstance(choice, str):
        return choice
    scope = replace(scope, rows=(scope.rows[choice],), doubtful=False)
    try:
        yield from Survey.resumed(view, known).bring(scope.rows[0])
    except LostError:
        scope = Scope(lost=True)
    view.keep_scope(scope)
    return None


def _scope(view: View, survey: Survey, aim: Aim, signs: Signs) -> Moves[Scope | None]:
    if aim.row and aim.row.is_any_row and NAMES_SECTION.search(words(view.step.context)):
        # Sections are not counted, so the person chooses if several have the row.
        return (yield from among_namesakes(survey, aim.name, replace(signs, repeats=True)))
    if aim.row:
        return (yield from _in_row(view, survey, aim, aim.row))
    if aim.heading and (scope := (yield from in_section(survey, aim))):
        return scope
    if aim.name.ordinal:
        return (yield from count_to(view, survey, aim.name, aim.whole))
    if view.step.kind not in ACTING_KINDS or aim.whole.query.anchor:
        return None
    if singles_out(view):
        return (yield from among_namesakes(survey, aim.name, replace(signs, repeats=True)))
    if not aim.whole.query.sides:
        return (yield from among_namesakes(survey, aim.name, signs))
    return None


def _in_row(view: View, survey: Survey, aim: Aim, row: Name) -> Moves[Scope]:
    """ "Delete next to the second John Smith" is what lies level with that row."""
    counted = yield from count_to(view.of(view.step.aimed_at(row.text)), survey, row, aim.whole)
    if not counted.rows:
        return counted
    top, bottom = counted.rows[0].top, counted.rows[0].bottom
    level = [one for one in survey.rows if one.top < bottom and top < one.bottom]
    span = range(min(one.top for one in level), bottom)
    return Scope(survey.map, tuple(aim.name.bearers(level)), span, Span(aim.name.text))


def _is_around(view: View, aim: Aim) -> bool:
    """Whether the step's place is the page, the app or a plain row, and no section of a list."""
    assert aim.heading
    things = app_objects(view.screen)
    if any(thing.listed and is_heading(thing) and aim.is_its_place(thing.label) for thing in things):
        return False
    if _heads_its_only_row(view, aim) or _is_in_its_words(view, aim):
        return True
    is_outside = any(thing.listed for thing in things) and any(
        not thing.listed and aim.is_its_place(thing.label) for thing in things
    )
    was_opened = any(aim.is_its_place(label) for label in view.touched)
    return is_outside or was_opened or aim.is_its_place(title(view.screen)) or view.is_in_app(aim.heading.plain)


def _is_outside_lists(view: View) -> bool:
    """Whether the grounder is sure of a bar's icon, which no heading is over."""
    grounding = view.ground()
    return grounding.status == "found" and not (thing := grounding.candidates[0].object).listed and thing.role == "icon"


def _is_in_its_words(view: View, aim: Aim) -> bool:
    """Whether the object that the grounder is sure of says the place itself, as a song does in "Halo by Beyoncé"."""
    assert aim.heading
    if (grounding := view.ground()).status != "found":
        return False
    thing = grounding.candidates[0].object
    return thing.touchable and set(aim.heading.stems) <= set(wording(" ".join((thing.label, *thing.details))).stems)


def _heads_its_only_row(view: View, aim: Aim) -> bool:
    """Whether the place is a row or a link in view, with no sign that the target has a namesake elsewhere."""
    assert aim.heading
    things = app_objects(view.screen)
    places = [thing for thing in things if thing.touchable and aim.is_its_place(thing.label)]
    bearers = [thing for thing in things if aim.name.is_borne_by(thing)]
    if not places or aim.name.ordinal or any(are_siblings(aim.heading, wording(thing.label)) for thing in things):
        return False
    if bearers:
        return len(bearers) == 1 and bearers[0].bounds.top >= places[0].bounds.top and not aim.heading.numbers
    return not aim.name.is_label


def _holder(view: View, aim: Aim) -> Node | None:
    """The list to decide over; or the page, for names and headings that are in none."""
    screen, name = view.screen, aim.row or aim.name
    things, lists = app_objects(screen), scrollables(screen, sideways=False)
    if aim.whole.query.sides - {"top", "bottom"} or (aim.whole.query.anchor and name.ordinal and _is_beside(aim)):
        return None
    bearers = [thing for thing in things if name.is_borne_by(thing) and thing.obstacle != "covered"]
    strips = scrollables(screen, sideways=True) if aim.name.ordinal and not (aim.heading or aim.row) else []
    is_described = name.ordinal and not aim.heading and not (bearers or name.is_label or name.is_any_control)
    if is_described and (item := likeliest_item(view, name)) and (view.step.context or not name.is_any_row):
        return _list_of(view, item, lists, strips)
    if holder := next(filter(None, (_list_of(view, thing, lists, strips) for thing in bearers)), None):
        return holder if holder in lists or not aim.heading else dialog(screen) or front_window(screen)
    if lists:
        return None if bearers else lists[0]
    if is_described:
        plain = [holder for thing in things if name.is_any_row and (holder := _list_of(view, thing, lists, strips))]
        return max(plain or strips, key=lambda node: node.bounds.area, default=None)
    return dialog(screen) or front_window(screen)


def _is_beside(aim: Aim) -> bool:
    """ "The first button after Help" is counted from there."""
    return not aim.row and aim.whole.query.relation not in ("below", "within")


def _list_of(view: View, thing: ScreenObject, lists: list[Node], strips: list[Node]) -> Node | None:
    """The list that moves it, or else the upright one that it stands in."""
    nearest = visibility_of(view.screen).list_around(thing.node)
    if not nearest or is_sideways(nearest):
        return nearest if nearest in strips else None
    return max((node for node in lists if node.holds(thing.node)), key=lambda node: node.depth, default=nearest)


def _described(row: Row, rows: list[Row]) -> str:
    heading = heading_over(row, rows)
    return ", ".join([*([heading.label] if heading else []), *row.thing.details[:1]])
