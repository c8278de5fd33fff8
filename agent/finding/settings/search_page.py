"""Works Settings' search: gets to its field, types a query, reads all the results, and opens one."""

from collections.abc import Callable
from dataclasses import replace

from agent.finding.apps import SETTINGS_PACKAGE, is_settings
from agent.finding.landmarks import Direction
from agent.finding.lists import scrollables
from agent.finding.popups import decline_popups
from agent.finding.scrolling import Scroller
from agent.finding.settings.names import is_page
from agent.finding.settings.results import Hit, hits_on, search_field
from agent.finding.sweep import LOAD_TIME, OPTIONAL_TIME, SPINNER_TIME
from agent.skills.open import ask_to_leave, holds_typed_text, launch
from agent.skills.switch import is_split
from agent.steps.moves import ON_THE_WAY, Move, Moves, changes_by, press
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Screen
from models.english.controls.shown import OPENS_SEARCH
from models.english.settings_search import NO_RESULTS, SEARCHES_SETTINGS
from models.languages.phrases import SEARCH
from models.screen.layers import keyboard_box
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, front_package, has_up_button, is_heading, is_launcher, is_loading
from models.step import Step
from models.wording import fold, wording

_OPEN_SETTINGS = Step("open").aimed_at("Settings")
_MOST_BACKS = 10
_MOST_SCROLLS = 4
_TYPING_PATIENCE = 0.5


class SearchPage:
    """It outlasts a step's attempts, so that no query is typed twice only to be read."""

    def __init__(self, view: View, fruitless: set[str]) -> None:
        """`fruitless` are the run's queries that found nothing. It gains those that are tried here."""
        self._view, self._fruitless = view, fruitless
        self.translation, self.labels = view.translation, list[str]()
        """Of the page from which the search was opened, which has more words to tell the language by."""
        self._found: dict[str, list[Hit]] = {}
        self._field: tuple[str, str] | None = None
        """What the search's field is known by, once it has been seen."""
        self._query = ""
        """The one whose results are shown."""
        self._recent: set[Hit] = set()
        """What the empty field offered."""
        self._is_missing = False

    def look_up(self, query: str) -> Moves[list[Hit]]:
        """Empty too on a phone whose Settings has no search."""
        query = next((known for known in (*self._found, *self._fruitless) if fold(known) == fold(query)), query)
        if query not in self._found and query not in self._fruitless and (yield from self._show(query)):
            self._found[query] = yield from self._read_all()
        if not self._found.get(query):
            self._fruitless.add(query)
        return self._found.get(query, [])

    def open(self, hit: Hit, *, is_switch: bool) -> Moves[bool]:
        """Whether the phone has come to the setting. A result that is nothing but its switch is left untouched."""
        view, query = self._view, next(query for query, hits in self._found.items() if hit in hits)
        is_shown = self._query == query and (self._has_field() or hit in hits_on(view.screen))
        if not (is_shown or hit in hits_on(view.screen) or (yield from self._show(query))):
            return False
        if not (thing := (yield from self._reach(hit))):
            return False
        if thing.switch and not is_split(thing):
            return True
        # The result for a switch only shows its page, whatever it is called. The flip is judged when it comes.
        yield replace(_tap(thing), allowed=is_switch and bool(hit.place))
        self._query = ""
        return (yield from _comes(view, lambda: not self._has_field() and not is_loading(view.screen)))

    def _show(self, query: str) -> Moves[bool]:
        view = self._view
        if not (field := (yield from self._reach_field())):
            return False
        if field.node.content != query:
            if not field.node.focused:
                yield _tap(field)
                if not (field := search_field(view.screen)) or not field.node.focused:
                    return False
            before = _answer_on(view.screen)
            if not field.node.content:
                self._recent = {hit for hit in hits_on(view.screen) if not hit.place and not is_page(hit.label)}
            typing = Action("TEXT", field.bounds.centre, text=query)
            yield Move(typing, field.label, field, does=ON_THE_WAY, checked=True, patience=_TYPING_PATIENCE)
            yield from _comes(view, lambda: _answer_on(view.screen) not in ([], before))
            # A row that only echoes the query comes at once.
            if (hits := hits_on(view.screen)) and not any(hit.place for hit in hits):
                yield from changes_by(view.now + OPTIONAL_TIME)
        self._query = query
        return self._has_field()

    def _read_all(self) -> Moves[list[Hit]]:
        """A namesake may be further down."""
        view, hits = self._view, dict(self._whole_hits())
        for holder in scrollables(view.screen, sideways=False)[:1]:
            scroller = Scroller(view, holder)
            for _ in range(_MOST_SCROLLS):
                if self._is_past_the_best(list(hits)) or not (yield from scroller.scroll("down")):
                    break
                labels = {hit.label for hit in hits}
                hits |= {
                    hit: thing for hit, thing in self._whole_hits().items() if hit.place or hit.label not in labels
                }
        return [hit for hit in hits if hit not in self._recent]

    def _is_past_the_best(self, hits: list[Hit]) -> bool:
        """A list without headings is ranked, and begins with those that have the very name."""
        named = [wording(hit.label).key == wording(self._query).key for hit in hits]
        has_groups = any(thing.listed and is_heading(thing) for thing in app_objects(self._view.screen))
        return bool(named) and named[0] and not named[-1] and not has_groups

    def _whole_hits(self) -> dict[Hit, ScreenObject]:
        """Not a row that the list's edge has cut down to one line."""
        hits = hits_on(self._view.screen)
        edges = {edge for one in scrollables(self._view.screen, sideways=False) for edge in one.bounds[1::2]}
        tallest = max((thing.bounds.height for thing in hits.values()), default=0)
        return {
            hit: thing
            for hit, thing in hits.items()
            if thing.details or edges.isdisjoint(thing.bounds[1::2]) or thing.bounds.height == tallest
        }

    def _reach(self, hit: Hit) -> Moves[ScreenObject | None]:
        view = self._view

        def in_reach() -> ScreenObject | None:
            thing = hits_on(view.screen).get(hit)
            return thing if thing and thing.point else None

        if hit in hits_on(view.screen) and not in_reach() and keyboard_box(view.screen):
            yield press("back", does=ON_THE_WAY)
        yield from _scroll(view, "up", in_reach)
        yield from _scroll(view, "down", in_reach)
        return in_reach()

    def _has_field(self) -> bool:
        field = search_field(self._view.screen)
        return field is not None and self._field == (field.node.package, field.node.resource_id)

    def _reach_field(self) -> Moves[ScreenObject | None]:
        view = self._view
        if self._query:
            yield from _scroll(view, "up", self._has_field)
        if self._has_field() or self._is_missing:
            return None if self._is_missing else search_field(view.screen)
        yield from back_in_settings(view, lambda: _opener(view.screen))
        self.translation, self.labels = view.translation, [thing.label for thing in app_objects(view.screen)]
        if opener := _opener(view.screen):
            yield _tap(opener)
            yield from _comes(view, lambda: search_field(view.screen))
        field = search_field(view.screen) if opener else None
        self._field = (field.node.package, field.node.resource_id) if field else None
        self._is_missing = not field
        return field


def enter_settings(view: View) -> Moves[None]:
    yield from launch(view.of(_OPEN_SETTINGS), SETTINGS_PACKAGE, does=ON_THE_WAY)


def back_in_settings(view: View, is_there: Callable[[], object] = lambda: False) -> Moves[None]:
    """Goes back to the top of Settings' main page, unless what is sought comes into view first."""
    for _ in range(_MOST_BACKS):
        yield from decline_popups(view)
        if is_there() or is_launcher(view.screen) or is_main_page(view.screen):
            break
        if holds_typed_text(view.screen):
            yield from ask_to_leave(view.of(_OPEN_SETTINGS))
        was_inside = is_settings(front_package(view.screen))
        if not (yield press("back", does=ON_THE_WAY)).changed:
            break
        # Another app may have opened that page, with no main page beneath it.
        if is_launcher(view.screen) or (was_inside and not is_settings(front_package(view.screen))):
            yield from enter_settings(view)
    if is_main_page(view.screen):
        yield from _scroll(view, "up", is_there)


def is_main_page(screen: Screen) -> bool:
    field = search_field(screen)
    is_inner = has_up_button(screen) or dialog(screen) or (field and field.node.focused)
    return is_settings(front_package(screen)) and not is_inner


def _opener(screen: Screen) -> ScreenObject | None:
    """On an inner page, a bare "Search" is that of the page's own list. A search that was left open is opened anew."""
    if dialog(screen) or not is_settings(front_package(screen)):
        return None
    is_main = is_main_page(screen)
    for thing in app_objects(screen):
        label = fold(thing.label)
        is_search = OPENS_SEARCH.match(label) or SEARCH.search(label) or OPENS_SEARCH.search(thing.identifier)
        is_bar = thing.touchable and thing.point and not thing.switch and not (thing.listed and thing.details)
        if is_bar and (is_search if is_main else thing.role != "field" and SEARCHES_SETTINGS.fullmatch(label)):
            return thing
    return None


def _answer_on(screen: Screen) -> list[Hit | str]:
    """The results, or the words that there are none. A list that has only been emptied may yet be filled."""
    notes = (thing.label for thing in app_objects(screen) if not thing.touchable)
    return [] if is_loading(screen) else [*hits_on(screen), *(note for note in notes if NO_RESULTS.search(fold(note)))]


def _comes(view: View, has_come: Callable[[], object]) -> Moves[bool]:
    start = view.now
    while not has_come():
        if not (yield from changes_by(start + (SPINNER_TIME if is_loading(view.screen) else LOAD_TIME))):
            return False
    return True


def _scroll(view: View, towards: Direction, until: Callable[[], object]) -> Moves[None]:
    if not until() and (lists := scrollables(view.screen, sideways=False)):
        yield from Scroller(view, lists[0]).to_end(towards, until)


def _tap(thing: ScreenObject) -> Move:
    return Move(Action("CLICK", thing.point), thing.label, thing, does=ON_THE_WAY, checked=True)
