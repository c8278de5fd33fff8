"""In guide mode, judges whether a change of the screen is the one that the person's touch would have made."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Literal

from agent.finding.popups import decline_button, declines, gist, prompt_in_front
from agent.safety.rules import asks_permission
from agent.skills.switch import is_split
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import Move
from agent.steps.view import View
from emulator.screen import Node, Screen
from models.english.labels import UP_BUTTON
from models.english.prompts import SYSTEM_TROUBLE, TAKES_BACK
from models.english.sentences import SMALL_WORDS
from models.english.undoing import OPENS_MENU, SAVES
from models.languages.labels import may_say, would_discard
from models.screen.identity import Page
from models.screen.layers import visibility_of
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import app_objects, is_launcher, is_loading, objects_in, system_alert, texts_in
from models.wording import fold, wording

_FIRST_TEXTS = 3
"""A page such as "App info" says whose it is in its first lines."""


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: Literal["done", "not yet", "again", "astray", "unsure"]
    """`again`: the directions are to be given anew, as after a scroll."""
    warning: str = ""


DONE, NOT_YET, AGAIN, UNSURE = Verdict("done"), Verdict("not yet"), Verdict("again"), Verdict("unsure")


class Evidence:
    """Made on the screen where the directions were given.

    `visited` has the last sight of the run's earlier pages, and `touched` the folded labels of its earlier steps.
    """

    def __init__(self, view: View, move: Move, visited: Mapping[Page, Screen], touched: Set[str]) -> None:
        self._view, self._move, self._visited = view, move, visited
        self._before, self._page = view.screen, Page.of(view.screen)
        self._saw_next_step = view.sees_next_step()
        self._others = [one for one in app_objects(view.screen) if one.touchable and one.label != move.label]
        self._goes_back = move.action.text == "back" or may_say(UP_BUTTON, move.label or "")
        self._set_earlier = [one for one in self._others if _is_switch(one) and fold(one.label) in touched]
        self._undone: ScreenObject | None = None
        self._has_strayed = False

    def verdict(self) -> Verdict:
        screen = self._view.screen
        page, prompt = Page.of(screen), prompt_in_front(screen)
        is_here, verdict = self._page.fits(page), self._by_this_screen(page, prompt)
        if is_here and self._undone and (twin := self._twin(self._undone)) and _state(twin) == _state(self._undone):
            self._undone = None
        elif is_here and verdict.warning and not self._undone:
            self._undone = next(filter(self._was_touched, self._set_earlier), None)
        if self._undone and verdict in (DONE, UNSURE):
            return _astray(f"{quoted(self._undone.label)} is no longer as you had set it. Switch it back first.")
        # A way on from a wrong page may look just like the right one.
        if self._has_strayed and not is_here and verdict is DONE:
            return UNSURE
        self._has_strayed = not is_here and bool(self._has_strayed or (verdict.warning and not prompt))
        return verdict

    def _by_this_screen(self, page: Page, prompt: Node | None) -> Verdict:
        screen, action = self._view.screen, self._move.action
        if action.op == "SWIPE" and self._move.checked:
            has_left = page.title and self._page.title and page != self._page and not page.is_dialog
            return self._left() if has_left or is_launcher(screen) > is_launcher(self._before) else DONE
        if self._page.fits(page):
            return self._on_the_page()
        if prompt and (_reports_trouble(screen, prompt) or not (self._opened_by(page) or self._may_follow(prompt))):
            return _astray(f"A dialog says {quoted(gist(screen, prompt), LONG_QUOTE)}. Deal with it first.")
        return NOT_YET if is_loading(screen) and not page.title else self._on_another_page(page, prompt)

    def is_back(self) -> bool:
        """Whether the person is where it is still to be done."""
        twin = self._twin(self._move.object) if self._move.object else None
        is_as_it_was = not twin or not self._move.object or _state(twin) == _state(self._move.object)
        return self._page.fits(Page.of(self._view.screen)) and is_as_it_was

    def _on_the_page(self) -> Verdict:
        screen, thing, action = self._view.screen, self._move.object, self._move.action
        twin = thing and self._twin(thing)
        if thing and twin and _state(twin) != _state(thing):
            was_a_tap = action.op == "LONG_CLICK" and thing.role == "switch" and _state(twin)[0] != _state(thing)[0]
            return _astray(f"That flipped {quoted(thing.label)}. Switch it back first.") if was_a_tap else DONE
        if other := next(filter(self._was_touched, self._others), None):
            advice = " Switch it back first." * _is_switch(other)
            return _astray(f"That was {quoted(other.label)}.{advice}")
        if not thing or action.op == "SWIPE":
            return DONE
        if _has_scrolled(thing, self._before, screen):
            return AGAIN
        if (twin and self._sets_state(thing)) or _gist(self._before) == _gist(screen):
            return NOT_YET
        if not twin or self._brought_next_step():
            return DONE
        if _words(twin) != _words(thing):
            # A row's summary also changes by itself, as to "Calculating…". A switch's skill reads it back.
            return UNSURE if thing.role == "row" and not self._move.checked else DONE
        # A row does not work by changing a line of text elsewhere. A button may.
        offers = [_gist(one, touchable=True) for one in (self._before, screen)]
        return NOT_YET if thing.role == "row" and offers[0] == offers[1] else UNSURE

    def _on_another_page(self, page: Page, prompt: Node | None) -> Verdict:
        view, thing, action = self._view, self._move.object, self._move.action
        if is_launcher(view.screen) and not is_launcher(self._before):
            return DONE if self._goes_back or action.text == "home" or action.op == "SWIPE" else self._left()
        if self._is_earlier(page):
            return DONE if self._goes_back else self._returned(page)
        if other := self._opened_by(page):
            return _astray(f"That opened {quoted(other)}. Go back first.")
        if not thing or self._goes_back or action.op == "SWIPE":
            return self._left() if action.text == "home" else DONE
        if prompt:
            return self._on_a_prompt(prompt)
        if self._is_named_in(page):
            missed_switch = is_split(thing) and self._sets_state(thing) and not page.is_dialog
            return _astray(f"That opened {quoted(page.title)}. Go back first.") if missed_switch else DONE
        if action.op == "LONG_CLICK" and any(one.role == thing.role for one in self._others):
            # Each of its neighbours has the same menu.
            return UNSURE
        if self._brought_next_step() or self._shows_typed(page):
            return DONE
        if self._page.is_dialog and not page.is_dialog and all(one.is_dialog for one in self._visited):
            # What lay under the dialog was never seen.
            return self._returned(page)
        opens_menu = (page.is_dialog or not page.title) and (
            action.op == "LONG_CLICK" or may_say(OPENS_MENU, thing.label)
        )
        return DONE if opens_menu or prompt_in_front(self._before) or not self._others else UNSURE

    def _on_a_prompt(self, prompt: Node) -> Verdict:
        """The next step may be to confirm it, and any dialog has an OK. So it must be about this object above all."""
        screen = self._view.screen
        if asks_permission(screen, prompt):
            return DONE
        said = [text for text in texts_in(screen, prompt) if not may_say(TAKES_BACK, text)]
        if may_say(SAVES, self._move.label or "") and any(map(would_discard, said)):
            # Back brings up "Save changes?" too.
            return UNSURE
        stems = _stems(*said)
        own, *others = (_share(label, stems) for label in (self._move.label, *(one.label for one in self._others)))
        return DONE if own > max([0.5, *others]) else UNSURE

    def _returned(self, page: Page) -> Verdict:
        """Back would have led here too, and so would Cancel."""
        screen, thing = self._view.screen, self._move.object
        if not thing:
            return DONE if self._move.action.text == "enter" and self._page.is_dialog else self._left()
        values = {text for one in self._openers(page, thing) for text in (one.label, *one.details)}
        is_option = thing.role in ("radio", "row")
        if is_option and thing.label in values:
            return DONE
        if is_option and not self._page.is_dialog:
            return self._left()
        if is_option and any(one.label in values for one in self._others if one.role == thing.role):
            return _astray(f"The page does not show {quoted(thing.label)}. Open the list again.")
        if declines(thing) or may_say(TAKES_BACK, thing.label) or (self._page.is_dialog and not self._others):
            return DONE
        return DONE if page in self._visited and _gist(self._visited[page]) != _gist(screen) else UNSURE

    def _openers(self, page: Page, option: ScreenObject) -> list[ScreenObject]:
        """The rows that may have opened the list of options. Another row may show the same value."""
        rows = app_objects(self._view.screen)
        if named := [one for one in rows if one.details and _likeness(self._page.title, one.label) == 1]:
            return named
        if page not in self._visited or any(_state(option)):
            return rows
        unchanged = {(one.label, one.details) for one in app_objects(self._visited[page])}
        return [one for one in rows if (one.label, one.details) not in unchanged]

    def _left(self) -> Verdict:
        where = f" {quoted(self._page.title)}" if self._page.title else ""
        return _astray(f"That left the page{where}. Go there again first.")

    def _is_earlier(self, page: Page) -> bool:
        """One that the run has come from, or that has the row for the page which was left."""
        if _likeness(self._move.label or "", page.title) == 1 and not self._page.is_dialog:
            return False
        rows = (one.label for one in app_objects(self._view.screen) if one.touchable and one.role == "row")
        return any(map(page.fits, self._visited)) or bool(self._page.title and self._page.title in rows)

    def _opened_by(self, page: Page) -> str:
        """The label of another object, if the page is named more after that one."""
        own = self._move.label or ""
        lines = _first_lines(self._view.screen)
        for other in (one for one in self._others if one.role != "field" and not may_say(UP_BUTTON, one.label)):
            is_closer = _likeness(other.label, page.title) > max(_likeness(own, page.title), 0.49)
            is_its = other.label in lines and own not in lines and not _likeness(own, page.title)
            is_its_app = is_launcher(self._before) and self._view.is_in_app(other.label)
            if is_closer or is_its or (is_its_app and not self._view.is_in_app(own)):
                return other.label
        return ""

    def _is_named_in(self, page: Page) -> bool:
        own = self._move.label or ""
        lines = _first_lines(self._view.screen)
        is_its_app = is_launcher(self._before) and self._view.is_in_app(own)
        fields = [one.label for one in app_objects(self._view.screen) if one.role == "field"]
        # A search page has its field in place of a title.
        return self._shares_words([page.title] if page.title else fields[:1]) or own in lines or is_its_app

    def _shows_typed(self, page: Page) -> bool:
        """As the page after Save does."""
        typed = [one.node.content for one in self._others if one.node.editable and one.node.content]
        return any(text in label for text in typed for label in page.labels)

    def _brought_next_step(self) -> bool:
        return self._view.sees_next_step() and not self._saw_next_step

    def _may_follow(self, prompt: Node) -> bool:
        view, screen = self._view, self._view.screen
        if prompt_in_front(self._before) or asks_permission(screen, prompt):
            return True
        if self._shares_words(texts_in(screen, prompt)) or view.sees_next_step():
            return True
        is_foreign = prompt.package != self._page.package or decline_button(screen)
        return not is_foreign and any(may_say(TAKES_BACK, one.label) for one in objects_in(screen, prompt))

    def _shares_words(self, texts: list[str]) -> bool:
        move = self._move
        own = " ".join((move.label or "", *(move.object.details if move.object else ())))
        return any(_likeness(own, text) for text in texts)

    def _sets_state(self, thing: ScreenObject) -> bool:
        """Whether the touch is known by the state that it leaves the object in."""
        is_on_switch = thing.switch and thing.switch.checkable and self._move.action.point == thing.switch_point
        return self._move.action.op == "CLICK" and bool(is_on_switch or thing.role == "field")

    def _was_touched(self, other: ScreenObject) -> bool:
        """An option or a tab loses its mark when the right one is touched, so only its gaining one tells."""
        if not (twin := self._twin(other)) or other.role == "field":
            return False
        return _state(twin) != _state(other) and (any(_state(twin)) or _is_switch(other))

    def _twin(self, thing: ScreenObject) -> ScreenObject | None:
        """The same object now. Its label alone won't do if it has namesakes, or if a scroll may have brought one."""
        screen = self._view.screen
        old, new = ([one for one in app_objects(at) if one.label == thing.label] for at in (self._before, screen))
        if len(old) == len(new) == 1 and not _has_scrolled(thing, self._before, screen):
            return new[0]
        return next((one for one in new if one.bounds == thing.bounds), None)


def _astray(warning: str) -> Verdict:
    return Verdict("astray", warning)


def _reports_trouble(screen: Screen, prompt: Node) -> bool:
    return bool(system_alert(screen) or SYSTEM_TROUBLE.search(fold(" ".join(texts_in(screen, prompt)[:1]))))


def _first_lines(screen: Screen) -> list[str]:
    """An editor says whose it is in its first field."""
    things = app_objects(screen)
    typed = [one.node.content for one in things if one.node.editable]
    return [one.label for one in things if not one.touchable][:_FIRST_TEXTS] + list(filter(None, typed[:1]))


def _is_switch(thing: ScreenObject) -> bool:
    return thing.role in ("switch", "checkbox")


def _state(thing: ScreenObject) -> tuple[bool, ...]:
    return bool(thing.switch and thing.switch.checked), thing.node.selected, thing.node.editable and thing.node.focused


def _words(thing: ScreenObject) -> tuple[str, ...]:
    """Without what a clock or a counter changes by itself."""
    stems = (stem for text in (thing.label, *thing.details) for stem in wording(text).stems)
    return tuple(stem for stem in stems if not re.search(r"\d|^[ap]m$", stem))


def _gist(screen: Screen, *, touchable: bool = False) -> Counter[object]:
    things = (one for one in app_objects(screen) if one.touchable or not touchable)
    return Counter((_words(one), _state(one), one.node.editable and one.node.content) for one in things)


def _stems(*texts: str) -> set[str]:
    return {stem for text in texts for stem in wording(text).stems} - SMALL_WORDS


def _likeness(label: str, text: str) -> float:
    own, other = _stems(label), _stems(text)
    return len(own & other) / len(own | other) if own else 0


def _share(label: str | None, said: set[str]) -> float:
    """Of the label's stems, how many are said."""
    own = _stems(label or "")
    return len(own & said) / len(own) if own else 0


def _has_scrolled(thing: ScreenObject, before: Screen, after: Screen) -> bool:
    """Whether its list has moved as a whole, or so far that no row of it is left."""
    if not (holder := visibility_of(before).list_around(thing.node)):
        return False
    places = {one.label: one.bounds for one in objects_of(before) if holder.holds(one.node) and one.touchable}
    moved = [places[one.label] != one.bounds for one in objects_of(after) if one.listed and one.label in places]
    return all(moved) and (bool(moved) or holder.scrollable)
