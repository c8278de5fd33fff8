"""Reads out of a run's actions and stored screens what it changed, and what each thing was before."""

from dataclasses import dataclass, replace

from agent.finding.popups import declines
from agent.safety.secrets import MASK
from agent.speech import quoted
from agent.undo.changes import Change, Lasting, Spot, Way
from agent.undo.trail import Touch, Trail
from models.controls.switches import is_on, switch_named
from models.english.prompts import ANSWERS_PROMPT, TAKES_BACK
from models.english.undoing import HANDS_IN, SAVES
from models.languages.labels import may_say
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, focused_field

_LASTING = {
    "TEXT": "the text typed in {}",
    "KEY": "the press of {}",
    "SWIPE": "the swipe on {}",
    "DRAG": "the drag of {}",
    "LINK": "the opening of {}",
    "STOP": "the stopping of {}",
    "CLEAR_DATA": "the clearing of the data of {}",
    "GRANT": "the permission granted to {}",
    "REVOKE": "the permission revoked from {}",
    "ROTATE": "the rotation to {}",
}


@dataclass(frozen=True, slots=True)
class _Made:
    change: Change
    now: str
    """on, off, or the option that was chosen."""

    @property
    def was(self) -> str:
        return self.change.spot.label if self.change.kind == "tap" else self.change.kind


class History:
    """It is told the actions in their order. `trail` is where the run began."""

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._made: list[_Made] = []
        self._forms: list[Way] = []
        """The pages where an empty field was filled in. Their Save may make one more thing each time."""
        self.lasting: list[Lasting] = []

    def changes(self) -> list[Change]:
        """The latest first, without those that the run itself put back."""
        return [made.change for made in reversed(self._made) if made.was != made.now]

    def take(self, touch: Touch, *, risky: bool) -> None:
        trail = self._trail
        trail.arrive(touch)
        way = trail.way_to(touch.page)
        if touch.action.op == "TEXT" and not touch.searches and (box := focused_field(touch.before)):
            self._forms += [way] * (not box.content)
        answers = touch.page.is_dialog and bool(trail.hops) and trail.hops[-1].kind == "barred"
        is_told = self._take_setting(touch, way) or self._take_save(touch, way, risky=risky)
        if trail.follow(touch, risky=risky) or is_told or _backs_out(touch):
            return
        # What brought the dialog up is named or put back already.
        if not (answers and touch.action.op == "CLICK" and may_say(ANSWERS_PROMPT, touch.label)):
            self._keep(touch, touch.label, _LASTING.get(touch.action.op, "the tap on {}"))

    def _take_setting(self, touch: Touch, way: Way) -> bool:
        """Whether the action flipped a switch or chose an option."""
        thing, label = touch.thing, touch.label
        if touch.action.op != "CLICK" or not thing:
            return False
        state = is_on(thing.switch) if thing.switch and touch.is_on_switch else _state_in_words(touch)
        if thing.role == "radio" and state:
            return True
        if state is not None and thing.role != "radio":
            change = Change(way, "on" if state else "off", self._trail.spot(label, thing))
            made = _Made(change, "off" if state else "on")
        elif earlier := self._earlier_option(touch, thing, way):
            made = _Made(Change(way, "tap", earlier), label)
        elif touch.is_on_switch:
            self._keep(touch, label, "the choice of {}, as I did not see what it was before")
            return True
        else:
            return False
        if MASK in made.change.spot.label:
            self._keep(touch, label, "the change of {}, as its name is masked")
        else:
            self._add(made)
        return True

    def _earlier_option(self, touch: Touch, chosen: ScreenObject, way: Way) -> Spot | None:
        """The one that was selected, or that the row which opened the list showed."""
        trail, stays = self._trail, touch.page.fits(touch.next_page) and touch.after is not touch.before
        # A page may hold several groups of options, so only what the tap was seen to clear counts there.
        screens = trail.seen if touch.page.is_dialog else [touch.before]
        selected = {one.label: one for screen in screens for one in app_objects(screen) if _is_selected(one)}
        still = {one.label for one in app_objects(touch.after) if stays and _is_selected(one)}
        cleared = selected.keys() - still if chosen.role == "radio" else set()
        if len(cleared) == 1:
            return trail.spot(label := cleared.pop(), selected[label])
        if not way.hops or not (chosen.role == "radio" or way.hops[-1].page.fits(touch.next_page)):
            return None
        opener, listed = way.hops[-1], {one.label for screen in trail.seen for one in app_objects(screen)}
        shown = [value for value in opener.shows if value in listed or opener.kind == "drop-down"]
        is_taken = chosen.role == "radio" or any(touch.label in node.text for node in touch.after.nodes)
        return Spot(shown[0]) if len(shown) == 1 and shown[0] and is_taken else None

    def _add(self, made: _Made) -> None:
        """A second change of one thing takes the place of the first, and keeps its earlier value."""
        for first in self._made:
            follows = first.now == made.was if made.change.kind == "tap" else first.change.spot == made.change.spot
            # Two ways to a page of one title may lead to two pages, as each app has its "Permissions".
            if follows and first.change.way == made.change.way:
                self._made.remove(first)
                made = replace(made, change=replace(made.change, kind=first.change.kind, spot=first.change.spot))
                break
        self._made.append(made)

    def _take_save(self, touch: Touch, way: Way, *, risky: bool) -> bool:
        """Whether the action only kept the changes on its page. Those that went into "Send" can't be put back."""
        saves = touch.action.op == "CLICK" and may_say(SAVES, touch.label)
        is_repeatable = saves and not (risky or way in self._forms or may_say(HANDS_IN, touch.label))
        is_button = touch.page.is_dialog and touch.thing and touch.thing.role == "button" and not _backs_out(touch)
        unsaved = [made for made in self._made if made.change.way == way and not made.change.save]
        for made in unsaved if saves or (is_button and not touch.page.fits(touch.next_page)) else ():
            if is_repeatable:
                self._made[self._made.index(made)] = replace(made, change=replace(made.change, save=touch.label))
            else:
                self._made.remove(made)
                self._keep(touch, made.now if made.change.kind == "tap" else made.change.spot.label, "the choice of {}")
        return bool(unsaved) and is_repeatable

    def _keep(self, touch: Touch, label: str, what: str) -> None:
        lasting = Lasting(touch.action.step, label, what.format(quoted(label) if label else "the screen"))
        if lasting not in self.lasting[-5:]:
            self.lasting.append(lasting)


def _is_selected(thing: ScreenObject) -> bool:
    return thing.role == "radio" and bool(thing.switch and thing.switch.checked)


def _state_in_words(touch: Touch) -> bool | None:
    """The earlier state of a switch such as "Dark theme, On", if the tap was seen to flip it."""
    old, new = (switch_named(screen, [touch.label]) for screen in (touch.before, touch.after))
    if not (old and old.switch and new and new.switch and touch.page.fits(touch.next_page)):
        return None
    return is_on(old.switch) if is_on(old.switch) != is_on(new.switch) else None


def _backs_out(touch: Touch) -> bool:
    thing = touch.thing
    return bool(touch.page.is_dialog and thing and (declines(thing) or may_say(TAKES_BACK, thing.label)))
