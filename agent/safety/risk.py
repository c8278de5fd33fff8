"""Which actions need the person's approval. The rules and the network each have a vote, and one is enough."""

from dataclasses import replace

from agent.safety import learnt, rules
from agent.safety.answers import answer_risk, bearing_on
from agent.safety.learnt import Votes
from agent.safety.surroundings import enter_buttons, surroundings_of
from agent.steps.moves import Move
from emulator.action import Action
from emulator.screen import Screen
from models.english.flows.commands import BIN, parts_of_address, scheme_risk
from models.english.guards import risks
from models.icons.sights import unpictured
from models.icons.table import usual_purposes
from models.risk.judge import RiskJudge
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, is_launcher, texts_in
from models.wording import fold

_COMMANDS = {"STOP": "leave", "REVOKE": "leave", "CLEAR_DATA": "erase", "GRANT": "grant"}
_KEYS = {"call": "call", "power": "link"}


def risk_of(judge: RiskJudge, target: str, quote: str, move: Move, screen: Screen, *, wireless: bool) -> str | None:
    """A key of `speech.CONSEQUENCES`, or None if it is harmless. `target` and `quote` are the text's words for it."""
    stated = risks.PURPOSE.search(fold(quote).rpartition(fold(target))[2] if target else fold(quote))
    votes = _votes(judge, move, target, stated[1] if stated else "", screen)
    return next((risk for risk in votes if risk and (wireless or risk != "network")), None)


def _votes(judge: RiskJudge, move: Move, target: str, purpose: str, screen: Screen) -> Votes:
    action, thing = move.action, move.object
    if action.op in _COMMANDS:
        yield _COMMANDS[action.op]
    elif action.op == "LINK":
        yield scheme_risk(action.text or "")
        yield from map(risks.commanded, parts_of_address(action.text or ""))
    elif action.op == "DRAG" and action.end:
        # A drop works what it lands on, as on "Remove" or a bin.
        for under in (one for one in app_objects(screen) if one.bounds.holds(action.end)):
            yield from (
                risk for named in _by_every_name(under, screen) for risk in _on_object(judge, named, "", "", screen)
            )
            yield "erase" if BIN.search(under.label) else None
    elif action.op == "KEY" and action.text != "enter":
        yield _KEYS.get(action.text or "")
    elif action.op == "KEY":
        yield rules.enter_risk(screen) or _meant(judge, purpose)
        if holder := dialog(screen):
            yield from learnt.message_risks(judge, texts_in(screen, holder))
        for button in enter_buttons(screen):
            # An icon that erases beside a field clears that field, which Enter never does.
            yield from (
                one for one in _on_object(judge, button, "", "", screen) if (one, button.role) != ("erase", "icon")
            )
    elif action.op == "SWIPE" and not move.on_the_way:
        yield from _on_swipe(judge, action, thing, target, purpose, screen)
    elif thing and move.does and move.does.kind == "open" and is_launcher(screen) and not dialog(screen):
        # An app may be called anything, in any language, and its icon only starts it.
        yield rules.tap_risk(thing, target, purpose, surroundings_of(thing, screen), screen)
    elif action.op in ("CLICK", "LONG_CLICK") and thing and thing.role != "field":
        for named in _by_every_name(thing, screen):
            yield from _on_object(judge, named, target, purpose, screen)


def _by_every_name(thing: ScreenObject, screen: Screen) -> list[ScreenObject]:
    """A trash icon is judged as a button "delete", and by its resource id or its lack of words as well."""
    purposes = usual_purposes(thing.label) if thing.source == "picture" else []
    return [*(replace(thing, label=purpose) for purpose in purposes), unpictured(thing, screen)]


def _on_object(judge: RiskJudge, thing: ScreenObject, target: str, purpose: str, screen: Screen) -> Votes:
    if thing.switch and thing.role != "radio":
        yield rules.switch_risk(thing, target, screen, is_on=thing.switch.checked)
        yield from learnt.switch_risks(judge, thing, target, screen, is_on=thing.switch.checked)
    else:
        around = bearing_on(judge, thing, surroundings_of(thing, screen), screen)
        yield rules.tap_risk(thing, target, purpose, around, screen)
        yield from learnt.tap_risks(judge, thing, target, around, screen)
        yield answer_risk(judge, thing.label, around, screen) if thing.label else None
        yield None if judge.refuses(thing.label) else learnt.purpose_risk(judge, purpose)


def _meant(judge: RiskJudge, purpose: str) -> str | None:
    return risks.commanded(purpose) or learnt.purpose_risk(judge, purpose)


def _on_swipe(
    judge: RiskJudge, action: Action, thing: ScreenObject | None, target: str, purpose: str, screen: Screen
) -> Votes:
    """A swipe works the control that it runs along, as "Slide to pay" is worked."""
    start, end = action.point, action.end
    if not start or not end:
        return
    sideways = abs(start.x - end.x) > abs(start.y - end.y)
    if thing:
        yield rules.swipe_risk(thing, screen, sideways=sideways)
    if thing and thing.role == "slider":
        yield from _on_object(judge, thing, target, "", screen)
    if action.fling:
        yield _meant(judge, purpose)
    for one in app_objects(screen):
        if sideways and (one is thing or (not one.listed and one.bounds.top <= start.y < one.bounds.bottom)):
            yield from _on_object(judge, one, target if one is thing else "", "", screen)
        elif action.fling and (gesture := risks.GESTURE.match(fold(one.label))):
            yield _meant(judge, gesture[1])
