"""Takes the phone back to a page by a way that is known to be harmless. It takes no label but the very one."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError
from agent.finding.popups import decline_popups, prompt_in_front, refer_dialog
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME, look_for
from agent.runs.questions import Asking
from agent.skills.controls.drop_down import open_drop_down
from agent.skills.open import holds_typed_text, open_app
from agent.skills.switch import is_split
from agent.skills.type import type_text
from agent.speech import quoted
from agent.steps.moves import ON_THE_WAY, Move, Moves, attempt, changes_by, press, reply_to
from agent.steps.view import View
from agent.undo.changes import Hop, Spot, Way
from emulator.action import Action
from models.controls.named import Control, controls_of
from models.controls.switches import switch_named
from models.grounder.grounding import Candidate
from models.screen.identity import Page
from models.screen.pages import app_objects, front_package, has_up_button
from models.step import Kind, Span, Step

_MOST_BACKS = 8


class Returner:
    def __init__(self) -> None:
        self._last: Way | None = None

    def go(self, view: View, way: Way) -> Moves[None]:
        """Raises NotFoundError if the way is no longer there."""
        start = self._shortcut(view, way)
        self._last = None
        if start is None and way.app:
            yield from open_app(view.of(Step("open", target=Span(way.app))))
            start = 0
        elif start is None:
            start = yield from attempt(_back_onto, view, way)
        for hop in way.hops[start:]:
            yield from _make(view, hop)
        yield from attempt(_await_page, view, way.page)
        self._last = way

    def _shortcut(self, view: View, way: Way) -> int | None:
        """How much of the way is behind. A title alone won't do: each app has a page "Permissions"."""
        last, place = self._last, _place_on(view, way)
        if place is None or (way.app and holds_typed_text(view.screen)):
            return place
        if not last or (last.app, last.hops[:place]) != (way.app, way.hops[:place]):
            return None
        return None if Page.of(view.screen) in last.pages[place + 1 :] else place


def aimed(view: View, kind: Kind, spot: Spot) -> View:
    context = Span(spot.context) if spot.context else None
    return view.of(Step(kind, target=Span(spot.label), context=context, exact=not spot.pictured))


def find(view: View, page: Page, spot: Spot) -> Moves[Candidate]:
    """The object of that very label, on that very page. `view` is aimed at it."""

    def is_in_view() -> bool:
        return spot.pictured or any(thing.label == spot.label for thing in app_objects(view.screen))

    yield from _await_page(view, page)
    if worded := switch_named(view.screen, [spot.label]) if view.step.kind != "tap" else None:
        return Candidate(worded, worded.bounds.centre, 1.0, literal=True)
    if (yield from look_for(view, is_in_view, patience=LOAD_TIME)):
        found = yield from Search(view).reach()
        if found.object.label == spot.label and Page.of(view.screen) == page:
            return found
    raise _missing(spot.label)


def drop_down(view: View, label: str) -> Moves[Control]:
    def named() -> list[Control]:
        return [one for one in controls_of(view.screen) if (one.sort, one.label) == ("drop-down", label)]

    if not (yield from look_for(view, lambda: bool(named()))) or len(named()) > 1:
        raise _missing(label)
    return named()[0]


def _place_on(view: View, way: Way) -> int | None:
    """How many hops lead to the page in front. A tab or a search box stays on its page, so those are made again."""
    here = Page.of(view.screen)
    is_same = here.fits if way.pages.count(here) == 1 else here.resembles
    if not (places := [place for place, page in enumerate(way.pages) if is_same(page)]):
        return None
    place = places[-1]
    while place - 1 in places:
        place -= 1
    return place


def _back_onto(view: View, way: Way) -> Moves[int]:
    """For a way with no known start: the app is brought back as it was left, and left page by page."""
    yield from decline_popups(view)
    package = way.pages[0].package
    if _place_on(view, way) is None and front_package(view.screen) != package:
        yield Move(Action("LAUNCH", text=package), package, does=ON_THE_WAY, checked=True)
    for _ in range(_MOST_BACKS):
        if (place := _place_on(view, way)) is not None:
            yield from _ask_if_in_doubt(view, way.pages[place])
            return place
        if holds_typed_text(view.screen) or not (has_up_button(view.screen) or Page.of(view.screen).is_dialog):
            break
        yield press("back", does=ON_THE_WAY)
    raise _missing(way.pages[0].title)


def _ask_if_in_doubt(view: View, page: Page) -> Moves[None]:
    """With no way to it from the main page, only its own words tell a page from another of that title."""
    here = Page.of(view.screen)
    if (then := page.texts - here.texts) and (now := here.texts - page.texts):
        message = f"This page says {quoted(min(now))}, and the run's said {quoted(min(then))}. Is it the same page?"
        if (yield from reply_to(Asking("approve", "unclear", message, about=here.texts, foreseen=False))) != "yes":
            raise _missing(page.title)


def _await_page(view: View, page: Page) -> Moves[None]:
    deadline = view.now + LOAD_TIME
    while Page.of(view.screen) != page:
        if (yield from decline_popups(view)):
            continue
        if prompt_in_front(view.screen):
            yield from refer_dialog(view)
        elif not (yield from changes_by(deadline)):
            raise _missing(page.title)


def _make(view: View, hop: Hop) -> Moves[None]:
    yield from attempt(_await_page, view, hop.page)
    if hop.kind == "search":
        yield from type_text(view.of(Step("type", target=Span(hop.spot.label), argument=Span(hop.query))))
    elif hop.kind == "drop-down":
        yield from open_drop_down(view, (yield from attempt(drop_down, view, hop.spot.label)))
    else:
        yield from attempt(_tap, aimed(view, "tap", hop.spot), hop)


def _tap(view: View, hop: Hop) -> Moves[None]:
    if hop.kind == "enter":
        yield press("enter", does=ON_THE_WAY)
        return
    if hop.kind == "unfold" and not (yield from look_for(view, lambda: view.sees(view.step), taps=False)):
        return
    found = yield from find(view, hop.page, hop.spot)
    thing = found.object
    if thing.switch and not is_split(thing):
        raise _missing(hop.spot.label)
    if not (thing.role == "tab" and thing.node.selected):
        action = Action("CLICK", thing.point or found.point)
        yield Move(action, thing.label, thing, does=ON_THE_WAY, allowed=hop.kind == "result")


def _missing(name: str) -> NotFoundError:
    return NotFoundError(Reason(Cause.NOT_FOUND, target=name))
