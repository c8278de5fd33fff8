"""Which actions need the person's approval, judged by the step, the object and what the screen says around it."""

import re

from agent.steps.moves import Move
from emulator.screen import Node, Screen
from models.english.guards import risks
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, focused_field, front_window, texts_in, title
from models.wording import fold

_MOST_DIALOG_TEXTS = 6


def risk_of(target: str, quote: str, move: Move, screen: Screen, *, wireless: bool) -> str | None:
    """A key of `speech.CONSEQUENCES`, or None if it is harmless. `target` and `quote` are the text's words for it."""
    action, thing = move.action, move.object
    if action.op == "KEY":
        return _key_risk(action.text or "", screen)
    if action.op == "SWIPE":
        sideways = action.point and action.end and action.point.y == action.end.y
        return "erase" if sideways and thing and thing.role == "row" else None
    if not thing or action.op not in ("CLICK", "LONG_CLICK") or thing.role == "field":
        return None
    label = risks.plain(thing.label)
    if thing.switch and thing.role != "radio":
        # "Remove animations" is a setting, so the text's verb counts only where the switch has no words of its own.
        said = "" if any(map(str.isalpha, label)) else risks.plain(target)
        return _switch_risk(thing, thing.switch, screen, wireless=wireless) or risks.commanded(said)
    if risks.BACKS_OUT.fullmatch(label):
        return None
    # A row such as "Backup & reset" is a topic, but a button does all that it says.
    clauses = [label] if thing.role == "row" else [label, *risks.CLAUSE_BREAK.split(label)]
    purpose = risks.PURPOSE.search(fold(quote).rpartition(fold(target))[2]) if target else None
    if risk := next(
        filter(None, map(risks.commanded, [*clauses, risks.plain(target), purpose[1] if purpose else ""])), None
    ):
        return risk
    if risks.READER.search(label) and risks.SWITCHES_OFF.match(label):
        return "reader"
    return _confirmed_risk(thing, label, screen)


def _confirmed_risk(thing: ScreenObject, label: str, screen: Screen) -> str | None:
    """What a button that names no action of its own would confirm."""
    confirms = risks.CONFIRMS.match(label)
    holder = dialog(screen) if thing.role == "button" or confirms else None
    if holder and asks_permission(screen, holder):
        return "grant"
    holder = holder or _beside_way_out(thing.node, screen)
    said = _prose(screen, holder, thing.node) if holder else []
    if confirms and not holder and (window := front_window(screen)):
        said = [text for text in _prose(screen, window, thing.node) if len(text.split()) > 3 or text.endswith("?")]
        return risks.warns_of([label, *said]) or risks.commanded(risks.plain(title(screen)))
    return risks.warns_of([label, *said] if confirms else said)


def _beside_way_out(node: Node, screen: Screen) -> Node | None:
    """Flutter and web pages draw a dialog inside the app's window. It is a few words, with a Cancel among them."""
    holder, found = node.parent, None
    while holder and holder.end - holder.number < 40 and len(texts := texts_in(screen, holder)) <= _MOST_DIALOG_TEXTS:
        if any(risks.cancels(risks.plain(text)) for text in texts):
            found = holder
        holder = holder.parent
    return found


def _prose(screen: Screen, holder: Node, touched: Node) -> list[str]:
    """The words in the holder, but for those of its other controls."""
    said, skip_to = [], 0
    for node in screen.subtree(holder):
        if node.number >= skip_to and (
            node is touched or node.editable or (node.clickable and not node.holds(touched))
        ):
            skip_to = node.end
        if node.number >= skip_to and (text := node.text or node.description):
            said.append(text)
    return said


def asks_permission(screen: Screen, holder: Node) -> bool:
    return bool(re.search("permissioncontroller|packageinstaller", holder.package)) or any(
        risks.ASKS_TO_ALLOW.match(fold(text)) for text in texts_in(screen, holder)[:2]
    )


def _switch_risk(thing: ScreenObject, switch: Node, screen: Screen, *, wireless: bool) -> str | None:
    label, page = risks.plain(thing.label), fold(title(screen))
    # "Use service" and a bare "On" get their meaning from the page.
    meaning = page if risks.BARE_SWITCH.fullmatch(label) else label
    if switch.checked:
        if risks.READER.search(meaning):
            return "reader"
        return "link" if risks.DEBUGGING.search(meaning) or (wireless and risks.RADIO.match(meaning)) else None
    if wireless and risks.FLIGHT.search(meaning):
        return "link"
    if risks.ACCESS.search(f"{label} {page}") or risks.GRANTING_SWITCH.match(label):
        return "grant"
    return "erase" if risks.ERASING_SWITCH.match(label) else None


def _key_risk(key: str, screen: Screen) -> str | None:
    """Enter does what the default button of a dialog does, or sends what was typed."""
    if key != "enter":
        return {"call": "call", "power": "link"}.get(key)
    if holder := dialog(screen):
        return risks.warns_of(texts_in(screen, holder))
    field = focused_field(screen)
    if not field or risks.SEARCH_FIELD.search(f"{field.resource_id} {field.hint}"):
        return None
    commands = (
        risks.commanded(risks.plain(one.label)) for one in app_objects(screen) if one.role in ("button", "icon")
    )
    return next((risk for risk in commands if risk in ("send", "pay", "call")), None)
