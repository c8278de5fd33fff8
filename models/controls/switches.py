"""Switches that do not say so in the usual way. A state that nothing tells is unknown, and never off."""

from collections.abc import Collection
from dataclasses import replace

from emulator.geometry import Point
from emulator.screen import Node, Screen
from models.controls.widgets import is_level_with
from models.english.controls.links import is_agreement
from models.english.controls.shown import bare_state, named_state, state_by_offer
from models.screen.grouping import LETTERS, kind_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.wording import wording


def is_on(switch: Node) -> bool | None:
    """Android reports `checked="false"` for every view that has no such state."""
    if switch.checkable or switch.checked:
        return switch.checked
    for text in (switch.text, switch.description):
        if (state := bare_state(text)) is not None:
            return state
    named = named_state(switch.description)
    return named[1] if named else None


def switch_named(screen: Screen, names: Collection[str]) -> ScreenObject | None:
    """The one switch of that name whose view is not checkable, as an object that has a `switch`."""
    keys, things = {wording(name).key for name in names}, app_objects(screen)
    namesakes = [thing for thing in things if wording(thing.label).key in keys]
    if any(thing.switch and thing.switch.checkable for thing in namesakes):
        return None
    found = [one for thing in things if (one := _by_its_words(thing, keys))]
    found = found or [one for thing in namesakes if (one := _beside(thing, things) or _by_its_summary(thing))]
    return found[0] if len({one.switch_point for one in found}) == 1 else None


def is_summarised(thing: ScreenObject) -> bool:
    """Whether its state is only a row's summary. Such a row may open a page as well as flip."""
    switch = thing.switch
    return bool(switch and switch.number == thing.node.number and thing.node.children and not thing.node.checked)


def ticking_point(thing: ScreenObject, point: Point) -> Point:
    """The words of a box such as "I agree to the Terms" hold links, so the box itself is touched."""
    node = thing.switch
    if not node or kind_of(node) == "Switch" or not is_agreement(node.text) or point != node.bounds.centre:
        return point
    return Point(node.bounds.left + min(node.bounds.height // 2, node.bounds.width // 25), point.y)


def _by_its_words(thing: ScreenObject, keys: set[str]) -> ScreenObject | None:
    if not thing.touchable or thing.role == "field" or (thing.switch and thing.switch.checkable):
        return None
    for text in (thing.label, thing.node.description):
        if (named := named_state(text)) and wording(named[0]).key in keys:
            return _as_switch(thing, named[0], thing, on=named[1])
    return None


def _beside(title: ScreenObject, things: list[ScreenObject]) -> ScreenObject | None:
    """The control in the title's line that is checked, or says only "On", "Off" or "Turn off"."""
    if title.switch:
        return title
    if title.touchable and title.node.checked:
        return _as_switch(title, title.label, title, on=True)
    for thing in things:
        in_line = thing.bounds.left >= title.bounds.left and is_level_with(thing.bounds, title.bounds)
        if in_line and thing is not title and thing.touchable and thing.role != "field" and not thing.switch:
            said = thing.label if thing.source in ("text", "description") else ""
            state = True if thing.node.checked and not LETTERS.search(said) else bare_state(said)
            state = state_by_offer(said) if state is None else state
            if state is not None:
                return _as_switch(title, title.label, thing, on=state)
    return None


def _by_its_summary(thing: ScreenObject) -> ScreenObject | None:
    states = {bare_state(text) for text in thing.details} - {None}
    is_control = thing.touchable and thing.role != "field" and len(states) == 1
    return _as_switch(thing, thing.label, thing, on=True in states) if is_control else None


def _as_switch(thing: ScreenObject, name: str, control: ScreenObject, *, on: bool) -> ScreenObject:
    node = control.node if control.node.checked else replace(control.node, checkable=True, checked=on)
    return replace(control, label=name, details=thing.details, role="switch", switch=node, switch_point=control.point)
