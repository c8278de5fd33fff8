"""Which actions need the person's approval, judged by the step, the object and what the screen says around it."""

from collections.abc import Iterator
from dataclasses import replace

from agent.safety import rules
from agent.safety.surroundings import enter_buttons, surroundings_of
from agent.steps.moves import Move
from emulator.action import Action
from emulator.screen import Screen
from models.english.guards import risks
from models.icons.sights import unpictured
from models.icons.table import usual_purposes
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.wording import fold

_KEYS = {"call": "call", "power": "link"}


def risk_of(target: str, quote: str, move: Move, screen: Screen, *, wireless: bool) -> str | None:
    """A key of `speech.CONSEQUENCES`, or None if it is harmless. `target` and `quote` are the text's words for it."""
    stated = risks.PURPOSE.search(fold(quote).rpartition(fold(target))[2] if target else fold(quote))
    votes = _votes(move, target, stated[1] if stated else "", screen)
    return next((risk for risk in votes if risk and (wireless or risk != "network")), None)


def _votes(move: Move, target: str, purpose: str, screen: Screen) -> Iterator[str | None]:
    action, thing = move.action, move.object
    if action.op == "KEY" and action.text != "enter":
        yield _KEYS.get(action.text or "")
    elif action.op == "KEY":
        yield risks.commanded(purpose) or rules.enter_risk(screen)
        for button in enter_buttons(screen):
            # An icon that erases beside a field clears that field, which Enter never does.
            yield from (one for one in _on_object(button, "", "", screen) if (one, button.role) != ("erase", "icon"))
    elif action.op == "SWIPE" and not move.on_the_way:
        yield from _on_swipe(action, thing, target, purpose, screen)
    elif action.op in ("CLICK", "LONG_CLICK") and thing and thing.role != "field":
        for named in _by_every_name(thing, screen):
            yield from _on_object(named, target, purpose, screen)


def _by_every_name(thing: ScreenObject, screen: Screen) -> list[ScreenObject]:
    """A trash icon is judged as a button "delete", and by its resource id or its lack of words as well."""
    purposes = usual_purposes(thing.label) if thing.source == "picture" else []
    return [*(replace(thing, label=purpose) for purpose in purposes), unpictured(thing, screen)]


def _on_object(thing: ScreenObject, target: str, purpose: str, screen: Screen) -> Iterator[str | None]:
    if thing.switch and thing.role != "radio":
        yield rules.switch_risk(thing, target, screen, is_on=thing.switch.checked)
    else:
        yield rules.tap_risk(thing, target, purpose, surroundings_of(thing, screen), screen)


def _on_swipe(
    action: Action, thing: ScreenObject | None, target: str, purpose: str, screen: Screen
) -> Iterator[str | None]:
    """A swipe works the control that it runs along, as "Slide to pay" is worked."""
    start, end = action.point, action.end
    if not start or not end:
        return
    sideways = abs(start.x - end.x) > abs(start.y - end.y)
    if thing:
        yield rules.swipe_risk(thing, screen, sideways=sideways)
    if thing and thing.role == "slider":
        yield from _on_object(thing, target, "", screen)
    if action.fling:
        yield risks.commanded(purpose)
    for one in app_objects(screen):
        if sideways and (one is thing or (not one.listed and one.bounds.top <= start.y < one.bounds.bottom)):
            yield from _on_object(one, target if one is thing else "", "", screen)
        elif action.fling and (gesture := risks.GESTURE.match(fold(one.label))):
            yield risks.commanded(gesture[1])
