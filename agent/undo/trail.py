"""Follows a run's actions from page to page, and keeps the harmless way to wherever it is."""

from dataclasses import dataclass
from functools import cached_property

from agent.finding.apps import is_settings
from agent.finding.popups import prompt_in_front
from agent.runs.record import RunAction
from agent.safety.secrets import MASK
from agent.skills.switch import is_split
from agent.undo.changes import Hop, Spot, Way
from emulator.geometry import Point
from emulator.screen import Screen
from models.controls.named import controls_of
from models.english.instructions import is_called_app
from models.english.labels import UP_BUTTON
from models.english.prompts import ANSWERS_PROMPT, EXPANDER
from models.english.undoing import ACTING_VERBS, ANY_THINGS_PAGE, LEADS_ON, MAKES
from models.languages.labels import keeps_no_work, may_say
from models.screen.grouping import kind_of
from models.screen.identity import Page
from models.screen.layers import keyboard_box
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import app_objects, focused_field, is_heading, is_launcher
from models.wording import fold, wording


@dataclass(frozen=True)
class Touch:
    """An action with the screens around it. `after` is `before` if its effect was never seen."""

    action: RunAction
    before: Screen
    after: Screen

    @property
    def label(self) -> str:
        return self.action.label or ""

    @cached_property
    def thing(self) -> ScreenObject | None:
        there = [one for one in objects_of(self.before) if one.bounds == self.action.bounds]
        return max(there, key=lambda one: (one.label == self.label, one.touchable), default=None)

    @cached_property
    def page(self) -> Page:
        return Page.of(self.before)

    @cached_property
    def next_page(self) -> Page:
        return Page.of(self.after)

    @property
    def leaves_page(self) -> bool:
        return not self.page.resembles(self.next_page)

    @property
    def is_on_switch(self) -> bool:
        thing, point = self.thing, self.action.point
        if self.action.op != "CLICK" or not (thing and thing.switch and point):
            return False
        return not is_split(thing) or thing.switch.bounds.holds(Point(*point))

    @property
    def goes_back(self) -> bool:
        if self.action.op == "KEY":
            return self.action.text == "back"
        return self.action.op == "CLICK" and may_say(UP_BUTTON, self.label)

    @property
    def searches(self) -> bool:
        """It types in a search box, or presses Enter there."""
        box = focused_field(self.before) if self.action.op == "TEXT" or self.action.text == "enter" else None
        return bool(box and keeps_no_work(f"{box.resource_id} {box.hint} {box.description}"))


class Trail:
    def __init__(self) -> None:
        self._app = ""
        self.hops: list[Hop] = []
        self.seen: list[Screen] = []
        """The page in front, as each scroll of this visit has shown it."""

    def arrive(self, touch: Touch) -> None:
        """To be called before each action is looked at. The person, or a timer, may have changed the page."""
        if self.hops and self.hops[-1].kind == "barred" and self.hops[-1].page.resembles(touch.page):
            self.hops.pop()
        if self.seen and Page.of(self.seen[-1]) != touch.page:
            self.seen = []
        self.seen.append(touch.before)

    def way_to(self, page: Page) -> Way:
        start = max((place + 1 for place, hop in enumerate(self.hops) if hop.kind == "barred"), default=0)
        return Way("" if start else self._app, tuple(self.hops[start:]), page)

    def spot(self, label: str, thing: ScreenObject | None) -> Spot:
        """For an object of the last screen."""
        if not thing:
            return Spot(label)
        rivals = [one for one in app_objects(self.seen[-1]) if one.label == label and one.touchable]
        if len(rivals) > 1 and (own := set(thing.details) - {d for one in rivals if one != thing for d in one.details}):
            return Spot(label, f"next to {min(own, key=thing.details.index)}")
        heading, headings, own_heading = "", set(), ""
        for screen in self.seen:
            for one in app_objects(screen):
                heading = one.label if one.listed and is_heading(one) else heading
                headings |= {heading} if one.label == label and one.touchable else set()
                own_heading = heading if one is thing else own_heading
        context = f"under {own_heading}" if own_heading and len(headings) > 1 else ""
        return Spot(label, context, pictured=thing.source in ("none", "identifier") and thing.label != label)

    def follow(self, touch: Touch, *, risky: bool) -> bool:
        """Tells whether the action did nothing but move about."""
        action = touch.action
        if action.op == "LAUNCH" or (is_launcher(touch.before) and not is_launcher(touch.after)):
            self._app = touch.label if is_called_app(touch.label) else f"{touch.label} app"
            self.hops = []
        elif action.op == "SWIPE":
            return not risky and (action.aside or not action.bounds or _is_scroll(touch))
        elif touch.goes_back:
            if not keyboard_box(touch.before) or touch.page != touch.next_page:
                self._return(touch)
        elif action.op == "PANEL" or (action.op == "KEY" and action.text in ("home", "recent", "wakeup")):
            self._app, self.hops = (self._app, self.hops) if action.text == "wakeup" else ("", [])
        elif not risky and (hop := self._hop(touch)):
            while hop.kind == "search" and self.hops and self.hops[-1].kind in ("search", "enter"):
                self.hops.pop()
            self.hops.append(hop)
            self.seen = self.seen if hop.kind == "unfold" else []
        else:
            if touch.leaves_page and not self._return(touch) and not prompt_in_front(touch.before):
                self.hops.append(Hop(touch.page, "barred", Spot(touch.label)))
            return bool(touch.thing and touch.thing.role == "field" and action.op == "CLICK")
        return True

    def _came_from(self, touch: Touch) -> int | None:
        """The place of the last hop that left the page which the action has led to."""
        is_same = touch.next_page.resembles if touch.page == touch.next_page else touch.next_page.fits
        places = [place for place, hop in enumerate(self.hops) if hop.kind != "unfold" and is_same(hop.page)]
        return places[-1] if places else None

    def _return(self, touch: Touch) -> bool:
        if (place := self._came_from(touch)) is not None:
            del self.hops[place:]
        elif touch.goes_back and touch.leaves_page and not touch.page.is_dialog:
            self.hops = []
        return place is not None

    def _hop(self, touch: Touch) -> Hop | None:
        action, thing, page = touch.action, touch.thing, touch.page
        if MASK in touch.label + (action.text or ""):
            return None
        if touch.searches:
            return Hop(page, "search" if action.op == "TEXT" else "enter", Spot(touch.label), action.text or "")
        if action.op != "CLICK" or not action.point or touch.is_on_switch:
            return None
        for control in controls_of(touch.before):
            if control.sort == "drop-down" and control.node.bounds.holds(Point(*action.point)):
                return Hop(page, "drop-down", Spot(control.label), shows=(control.shows,))
        if not thing or prompt_in_front(touch.before):
            return None
        spot = self.spot(touch.label, thing)
        if thing.role == "tab":
            return Hop(page, "tap", spot)
        if page.fits(touch.next_page) and may_say(EXPANDER, touch.label):
            return Hop(page, "unfold", spot)
        is_new = touch.leaves_page and self._came_from(touch) is None
        # A result of Settings' search only shows its page, even if it is called "Turn on Wi-Fi automatically".
        is_result = is_settings(page.package) and bool(self.hops) and self.hops[-1].kind in ("search", "enter")
        if is_new and is_result:
            return Hop(page, "result", spot)
        return Hop(page, "tap", spot, shows=thing.details) if is_new and _only_opens(touch, thing) else None


def _is_scroll(touch: Touch) -> bool:
    start, end = touch.action.point, touch.action.end
    is_upright = bool(start and end and abs(start[1] - end[1]) > abs(start[0] - end[0]))
    return is_upright and not any(one.node.bounds == touch.action.bounds for one in controls_of(touch.before))


def _only_opens(touch: Touch, thing: ScreenObject) -> bool:
    """A row leads to a page, and so does a button that bears the page's name. "Next" may do anything."""
    said, reached = fold(touch.label), touch.next_page
    is_form = MAKES.match(fold(reached.title)) and not is_settings(reached.package)
    if MAKES.match(said) or is_form or may_say(ANSWERS_PROMPT, said):
        return False
    if LEADS_ON.fullmatch(said) or (wording(said).key == wording(reached.title).key and thing.role != "button"):
        return True
    is_row = thing.role in ("row", "switch") or (thing.listed and not kind_of(thing.node).endswith("Button"))
    is_own = (is_row and _is_rows_page(touch)) or wording(said).key == wording(reached.title).key
    return said.partition(" ")[0] not in ACTING_VERBS and is_own


def _is_rows_page(touch: Touch) -> bool:
    """A row "Large pizza" that leads to "Cart" has done more than to open a page."""
    reached = touch.next_page
    if is_settings(reached.package) or reached.is_dialog or reached.title in ("", touch.page.title):
        return True
    own, its = (set(wording(name).stems) for name in (touch.label, reached.title))
    return own <= its or its <= own or bool(ANY_THINGS_PAGE.search(fold(reached.title)))
