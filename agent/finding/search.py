"""Brings a step's target into reach: waits for it, scrolls to it, uncovers it, or finds that it is not there."""

import re
from collections.abc import Iterator

from agent.errors import StopError
from agent.finding.choosing import choose_among_equals
from agent.finding.popups import decline_popups, is_nagging, prompt_in_front, refer_dialog
from agent.finding.scrolling import MAX_SWIPES, Direction, Scroller, is_sideways, scrollable_around, scrollables
from agent.steps.context import Turn
from agent.steps.move import Move, Moves, press
from agent.steps.speech import listed, quoted
from emulator.action import Action
from emulator.screen import Node, Screen
from models.grounder.grounding import Candidate
from models.screen.layers import keyboard_box
from models.screen.pages import app_objects, is_loading
from models.step import words
from models.wording import fold

LOAD_TIME = 3.0
SPINNER_TIME = 15.0
OPTIONAL_TIME = 1.5
EXPANDER = re.compile(r"advanced|(see|show|view) (all|more)|more")

_MOST_ATTEMPTS = 12
_SIDEWAYS = re.compile(r"(scroll|swipe) (to the )?(left|right|sideways)\b", re.I)


class NotFoundError(StopError):
    def __init__(self, message: str, nearest: tuple[str, ...]) -> None:
        super().__init__("not_found", message + (f" The nearest are {listed(nearest)}." if nearest else ""), nearest)


class Search:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._start = turn.now
        self._nearest: dict[str, float] = {}
        self._loose: Candidate | None = None
        self._expanded = False

    def locate(self) -> Moves[Candidate]:
        """The step's object, still and uncovered."""
        turn = self._turn
        for _ in range(_MOST_ATTEMPTS):
            if self._in_view():
                if found := (yield from self._reach()):
                    return found
            elif not (yield from self._uncover()):
                break
        name = quoted(words(turn.step.target)) if turn.step.target else "a field to type in"
        nearest = sorted(self._nearest, key=lambda label: -self._nearest[label])[:3]
        raise NotFoundError(f"I can't find {name} on this page.", tuple(nearest))

    def _in_view(self) -> bool:
        """A loose match in a list does not count until the rest of the list is known to hold no exact one."""
        turn = self._turn
        grounding = turn.ground()
        for one in grounding.candidates:
            if one.object.label:
                self._nearest[one.object.label] = max(one.score, self._nearest.get(one.object.label, 0))
        if grounding.status == "absent" and not grounding.blocked:
            return False
        best = grounding.candidates[0]
        if best.literal and best.object.touchable:
            return True
        if turn.step.kind in ("find", "check", "wait") and best.literal:
            return True
        if not best.literal and is_nagging(turn):
            return False
        if turn.searched:
            return not self._loose or best.object.label == self._loose.object.label
        if best.object.role in ("field", "icon") or not (scrollable_around(best.object.node) or best.literal):
            return True
        if not self._loose or (best.literal, best.score) > (self._loose.literal, self._loose.score):
            self._loose = best
        return False

    def _reach(self) -> Moves[Candidate | None]:
        """The object, or None after doing something about what is in its way."""
        turn = self._turn
        grounding = turn.ground()
        best = choose_among_equals(turn, grounding) if grounding.status == "ambiguous" else grounding.candidates[0]
        if best is None:
            self._loose = None
            return None
        thing, only_seen = best.object, turn.step.kind in ("find", "check")
        name = quoted(thing.label or words(turn.step.target))
        keyboard = keyboard_box(turn.screen)
        if thing.obstacle and keyboard and keyboard.overlap(thing.bounds).area:
            yield press("back", aside=True, checked=True)
        elif thing.obstacle or _is_behind_prompt(turn.screen, thing.node):
            if not (yield from self._clear_way(best)):
                raise StopError("covered", f"{name} is there, but something covers it, so I did not touch it.")
        elif not thing.enabled and not only_seen:
            if not turn.await_change(self._start + LOAD_TIME):
                raise StopError("disabled", f"{name} is disabled, so I did not touch it.")
        elif turn.watcher.holds_still(thing.node):
            return best
        elif turn.now > self._start + SPINNER_TIME:
            raise StopError("unsteady", f"{name} keeps moving, so I did not touch it.")
        else:
            turn.watcher.settle()
        return None

    def _clear_way(self, best: Candidate) -> Moves[bool]:
        turn, thing = self._turn, best.object
        if (yield from decline_popups(turn)):
            return True
        if _is_behind_prompt(turn.screen, thing.node):
            yield from refer_dialog(turn)
            return True
        if holder := scrollable_around(thing.node):
            ways: tuple[Direction, Direction] = ("left", "right") if is_sideways(holder) else ("up", "down")
            axis = 0 if is_sideways(holder) else 1
            scroller = Scroller(turn, holder, stride=0.3)
            yield from scroller.scroll(ways[thing.bounds.centre[axis] > holder.bounds.centre[axis]])
            if scroller.moved:
                return True
        return turn.await_change(turn.now + LOAD_TIME)

    def _uncover(self) -> Moves[bool]:
        """Try the next thing that may show the target. False once nothing is left to try."""
        turn = self._turn
        if (yield from decline_popups(turn)):
            return True
        while is_loading(turn.screen) and not self._in_view() and turn.await_change(self._start + SPINNER_TIME):
            pass
        if self._in_view():
            return True
        optional = turn.step.when == "if_shown"
        prompt = prompt_in_front(turn.screen)
        if not turn.searched and not prompt:
            yield from self._sweep()
            if self._in_view() or is_nagging(turn) or prompt_in_front(turn.screen):
                return True
            turn.searched = True
            if self._loose and not self._in_view():
                yield from self._sweep()
            return True
        while turn.await_change(self._start + (OPTIONAL_TIME if optional else LOAD_TIME)):
            if not self._loose:
                turn.searched = False
            if self._in_view() or scrollables(turn.screen, sideways=False) or is_nagging(turn):
                return True
        if prompt and self._loose and not turn.searched:
            turn.searched = True
            return True
        if prompt and not optional:
            yield from refer_dialog(turn)
            self._start = turn.now
            return True
        return False

    def _sweep(self) -> Moves[None]:
        for move in self._pages():
            if move:
                yield move
            elif self._in_view():
                return

    def _pages(self) -> Iterator[Move | None]:
        """The moves that show the rest of the page, with None wherever there is something new to look at."""
        turn = self._turn
        if keyboard_box(turn.screen) and not scrollables(turn.screen, sideways=False):
            yield press("back", aside=True, checked=True)
            yield None
        strips: set[object] = set()
        if sideways_first := _SIDEWAYS.match(turn.run.request.quote(turn.index)):
            yield from self._strips(strips)
        for node in scrollables(turn.screen, sideways=False)[:2]:
            scroller = Scroller(turn, node)
            yield from self._along(scroller, "down", MAX_SWIPES)
            yield from self._expand()
            if self._expanded:
                yield from self._along(scroller, "down", MAX_SWIPES)
            yield from self._strips(strips)
            for move in self._along(scroller, "up", 2 * MAX_SWIPES):
                yield move
                if not move:
                    yield from self._strips(strips)
        yield from self._expand()
        if not (sideways_first and strips):
            yield from self._strips(strips)

    def _along(self, scroller: Scroller, towards: Direction, limit: int) -> Iterator[Move | None]:
        """To the end of a list, and on past a pop-up that gets in the way."""
        for _ in range(3):
            yield from scroller.to_end(towards, limit)
            if not (yield from decline_popups(self._turn)):
                return
            yield None

    def _strips(self, seen: set[object]) -> Iterator[Move | None]:
        screen = self._turn.screen
        for node in scrollables(screen, sideways=True):
            above = [other.text for other in screen.nodes[node.parent.number if node.parent else 0 : node.number]]
            if (key := (node.resource_id, node.class_name, *list(filter(None, above))[-1:])) not in seen:
                seen.add(key)
                scroller = Scroller(self._turn, node)
                yield from self._along(scroller, "right", MAX_SWIPES)
                yield from self._along(scroller, "left", 2 * MAX_SWIPES)

    def _expand(self) -> Iterator[Move | None]:
        """Open a folded row whose summary lists the target."""
        turn = self._turn
        target = fold(words(turn.step.target))
        for thing in app_objects(turn.screen) if target and not self._expanded else ():
            folded = EXPANDER.fullmatch(fold(thing.label)) and any(target in fold(text) for text in thing.details)
            if folded and thing.point and thing.touchable:
                self._expanded, self._loose = True, None
                yield Move(Action("CLICK", thing.point), thing.label, thing, aside=True)
                turn.run.depart("expanded", f"{quoted(words(turn.step.target))} is under {quoted(thing.label)}.")
                yield None
                return


def _is_behind_prompt(screen: Screen, node: Node) -> bool:
    """A touch beside a dialog does not reach the page: it closes the dialog."""
    prompt = prompt_in_front(screen)
    return prompt is not None and not prompt.holds(node)


def locate(turn: Turn) -> Moves[Candidate]:
    found = yield from Search(turn).locate()
    report_renaming(turn, found)
    return found


def report_renaming(turn: Turn, found: Candidate) -> None:
    thing, target = found.object, words(turn.step.target)
    # Android words the main switch of a page as "Use" and the page's name.
    as_written = found.literal or fold(thing.label) == f"use {fold(target)}"
    if target and not as_written and thing.label and thing.role not in ("field", "icon", "image"):
        turn.run.depart("renamed", f"The text says {quoted(target)}, and the screen says {quoted(thing.label)}.")
