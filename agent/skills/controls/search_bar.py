"""Opens a search whose field exists only once its bar or its icon has been tapped."""

from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME
from agent.steps.moves import ON_THE_WAY, Move, Moves, changes_by
from agent.steps.view import View
from emulator.action import Action
from models.english.controls.settings import SEARCH_BAR
from models.english.controls.shown import OPENS_SEARCH
from models.english.instructions import searches
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, focused_field
from models.step import Span, Step, words
from models.wording import fold


def open_search(view: View) -> Moves[bool]:
    """Whether it has, so that the step's field is now the one with the focus."""
    step, things = view.step, app_objects(view.screen)
    if not (SEARCH_BAR.fullmatch(fold(view.target)) if step.target else searches(words(step.verb))):
        return False
    fields = [one for one in things if one.role == "field"]
    if focused_field(view.screen) or any(OPENS_SEARCH.search(f"{one.label} {one.identifier}") for one in fields):
        return False
    bars = [one for one in things if one.touchable and not one.switch and OPENS_SEARCH.match(one.label)]
    bars = bars or [one for one in things if not fields and _asks_at_the_top(view, one)]
    # Below a field, "Search" is the button that sends it.
    bars = [one for one in bars if all(one.bounds.bottom <= field.bounds.top for field in fields)]
    if not bars or fold(bars[0].label) in view.touched:
        return False
    found = yield from Search(view.of(Step("tap", target=Span(bars[0].label)))).reach()
    yield Move(Action("CLICK", found.point), found.object.label, found.object, does=ON_THE_WAY, checked=True)
    deadline = view.now + LOAD_TIME
    while not any(node.editable for node in view.screen.nodes) and (yield from changes_by(deadline)):
        pass
    return focused_field(view.screen) is not None


def _asks_at_the_top(view: View, thing: ScreenObject) -> bool:
    """As a bar that says "Where to?" does."""
    box, display = thing.bounds, view.screen.bounds
    is_bar = 2 * box.width > display.width and box.bottom < display.height // 4 and not (thing.switch or thing.listed)
    says_search = thing.label.endswith("?") or OPENS_SEARCH.search(thing.identifier)
    return bool(thing.touchable and thing.label and is_bar and says_search)
