"""Shows all of a page, until something is in view."""

from collections.abc import Callable

from agent.codes import Cause, Reason
from agent.finding.landmarks import Direction
from agent.finding.lists import scrollables
from agent.finding.popups import decline_popups, prompt_in_front
from agent.finding.scrolling import Scroller, Seeking
from agent.runs.phone import Whereabouts
from agent.steps.moves import ON_THE_WAY, Depart, LearnWhereabouts, Move, Moves, changes_by, press
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node
from models.english.instructions import SIDEWAYS
from models.english.prompts import EXPANDER
from models.languages.labels import may_say
from models.languages.phrases import LIST_BREAK
from models.screen.layers import keyboard_box
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_loading
from models.wording import fold, wording

LOAD_TIME = 3.0
SPINNER_TIME = 15.0
OPTIONAL_TIME = 1.5

_WHEREABOUTS: dict[Direction, Whereabouts | None] = {"down": None, "up": "up", "left": "sideways", "right": "sideways"}


def look_for(
    view: View,
    in_view: Callable[[], bool],
    *,
    patience: float = 0.0,
    taps: bool = True,
    has_second_best: Callable[[], bool] = lambda: False,
) -> Moves[bool]:
    """Whether it is anywhere on the page, with no question. With `patience`, a page that is loading is waited for."""
    start, sweep = view.now, Sweep(view, in_view, taps=taps, has_second_best=has_second_best)
    while not in_view():
        if taps and (yield from decline_popups(view)):
            continue
        if patience and is_loading(view.screen) and (yield from changes_by(start + SPINNER_TIME)):
            continue
        if not prompt_in_front(view.screen) and (yield from sweep.over_page()):
            break
        if sweep.came_down:
            yield from sweep.came_down.go_back()
        if not (yield from changes_by(start + patience)):
            return in_view()
    return True


class Sweep:
    """Without `taps` it only scrolls and closes the keyboard: it opens no folded row, and declines no pop-up."""

    def __init__(
        self,
        view: View,
        in_view: Callable[[], bool],
        *,
        taps: bool = True,
        on_expand: Callable[[], None] = lambda: None,
        has_second_best: Callable[[], bool] = lambda: False,
    ) -> None:
        self._view, self._in_view, self._taps, self._on_expand = view, in_view, taps, on_expand
        self._seeking, self._expanded = Seeking(in_view, has_second_best), False
        self.came_down: Scroller | None = None
        """The list that the last sweep left at its end."""
        self._where: Whereabouts | None = None

    def over_page(self) -> Moves[bool]:
        """It stops, as do its parts, with True as soon as what is sought is in view."""
        view = self._view
        if keyboard_box(view.screen) and not scrollables(view.screen, sideways=False):
            if (yield from self._await_suggestions()):
                return True
            if keyboard_box(view.screen):
                yield press("back", does=ON_THE_WAY)
            if self._in_view():
                return True
        sought, self.came_down, self._where = view.sought, None, None
        known = view.whereabouts_of(sought)
        found = (known is not None and (yield from self._as_last_time(known))) or (yield from self._over_lists())
        if known or (found and self._where):
            yield LearnWhereabouts(sought, self._where if found else None)
        return found

    def back_over_page(self) -> Moves[bool]:
        """For something that the last sweep has passed."""
        if self.came_down and (yield from self._along(self.came_down, "up")):
            return True
        return (yield from self._over_lists())

    def _as_last_time(self, where: Whereabouts) -> Moves[bool]:
        if where == "sideways":
            return (yield from self._strips(set()))
        lists = scrollables(self._view.screen, sideways=False)
        return bool(lists) and (yield from self._along(self._scroller(lists[0]), "up"))

    def _over_lists(self) -> Moves[bool]:
        view, strips = self._view, set[object]()
        sideways_first = SIDEWAYS.match(view.quote)
        if sideways_first and (yield from self._strips(strips)):
            return True
        lists = scrollables(view.screen, sideways=False)[:2]
        for node in lists:
            scroller = self._scroller(node)
            # Only the way up passes the sideways lists, and the rows above where the sweep began.
            sees_all = len(lists) == 1 and scroller.seems_at_top() and not scrollables(view.screen, sideways=True)
            if (
                (yield from self._along(scroller, "down"))
                or (yield from self._expand())
                or (self._expanded and (yield from self._along(scroller, "down")))
                or (yield from self._strips(strips))
            ):
                return True
            if sees_all and self._seeking.has_second_best():
                self.came_down = scroller
            elif (yield from self._along(scroller, "up", strips)):
                return True
        if (yield from self._expand()):
            return True
        return not (sideways_first and strips) and (yield from self._strips(strips))

    def _scroller(self, node: Node) -> Scroller:
        return Scroller(self._view, node, seeking=self._seeking)

    def _await_suggestions(self) -> Moves[bool]:
        """They come a moment after the typing, and Back would send them away with the keyboard."""
        before, deadline = self._view.step_before, self._view.now + OPTIONAL_TIME
        while before and before.kind == "type" and (yield from changes_by(deadline)):
            if self._in_view():
                return True
        return False

    def _along(self, scroller: Scroller, towards: Direction, strips: set[object] | None = None) -> Moves[bool]:
        """To the end of a list, and on past a pop-up. With `strips`, also along each sideways list that it passes."""

        def look() -> Moves[bool]:
            return self._in_view() or (strips is not None and (yield from self._strips(strips)))

        for _ in range(3):
            for _ in scroller.strokes(towards):
                self._where = _WHEREABOUTS[towards]
                if not (yield from scroller.scroll(towards)):
                    break
                if (yield from look()):
                    return True
            if not self._taps or not (yield from decline_popups(self._view)):
                break
            if (yield from look()):
                return True
        return False

    def _strips(self, seen: set[object]) -> Moves[bool]:
        screen = self._view.screen
        for node in scrollables(screen, sideways=True):
            above = [other.text for other in screen.nodes[node.parent.number if node.parent else 0 : node.number]]
            if (key := (node.resource_id, node.class_name, *list(filter(None, above))[-1:])) not in seen:
                seen.add(key)
                scroller = self._scroller(node)
                if (yield from self._along(scroller, "right")):
                    return True
                if (yield from self._along(scroller, "left")):
                    return True
        return False

    def folded_row(self) -> ScreenObject | None:
        """One that has yet to be opened, and whose summary lists the target."""
        view = self._view
        for thing in app_objects(view.screen) if fold(view.target) and self._taps and not self._expanded else ():
            folded = may_say(EXPANDER, thing.label) and any(_lists(view, text) for text in thing.details)
            if folded and thing.point and thing.touchable:
                return thing
        return None

    def _expand(self) -> Moves[bool]:
        if not (row := self.folded_row()):
            return False
        self._expanded = True
        self._on_expand()
        yield Move(Action("CLICK", row.point), row.label, row, does=ON_THE_WAY)
        yield Depart(Reason(Cause.EXPANDED, target=self._view.target, label=row.label))
        return self._in_view()


def _lists(view: View, summary: str) -> bool:
    names, key = LIST_BREAK.split(summary), wording(view.target).key
    is_spelt = fold(view.target) in fold(summary) or any(wording(one).key == key for one in names)
    return is_spelt or any(view.translation.translates(view.target, one) for one in names)
