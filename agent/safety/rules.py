"""The rules' vote on a touch: English wordings, prices, and Android's own widgets. It only ever adds caution."""

import re

from agent.safety.surroundings import Surroundings, enter_buttons, filled_field, is_beside, message_field
from emulator.screen import Node, Screen
from models.english.guards import risks
from models.risk.prices import has_price, recurs
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, texts_in, title
from models.wording import fold

_LONGEST_PRICED_COMMAND = 8
_PERMISSION_PACKAGE = re.compile("permissioncontroller|packageinstaller")
_DENIES = re.compile(r":id/permission_(deny|no_upgrade)")


def tap_risk(thing: ScreenObject, target: str, purpose: str, around: Surroundings, screen: Screen) -> str | None:
    label = risks.plain(thing.label)
    if risks.BACKS_OUT.fullmatch(label) or _DENIES.search(thing.node.resource_id):
        return None
    # A row such as "Backup & reset" is a topic, but a button does all that it says.
    clauses = [label] if thing.role == "row" else [label, *risks.CLAUSE_BREAK.split(label)]
    if risk := next(filter(None, map(risks.commanded, [*clauses, risks.plain(target), purpose])), None):
        return risk
    if risks.READER.search(label) and risks.SWITCHES_OFF.match(label):
        return "reader"
    if _bears_price(thing):
        return "pay"
    if not thing.label and (field := filled_field(screen)) and is_beside(thing, field):
        return "send"
    if risks.PHONE_NUMBER.fullmatch(label) and any(risks.KIND_OF_NUMBER.fullmatch(fold(one)) for one in thing.details):
        return "call"
    if thing.role == "button" and (risk := risks.warns_of(text for text in around.prose if risks.cites(text, label))):
        return risk
    return _confirmed_risk(thing, label, around, screen)


def _bears_price(thing: ScreenObject) -> bool:
    """A product's row or card, with its price below its name or within a long description, only opens a page."""
    is_button = thing.node.class_name.endswith("Button") and not thing.switch
    if has_price(thing.label):
        return is_button or not thing.listed or len(thing.label.split()) <= _LONGEST_PRICED_COMMAND
    stands_alone = thing.role == "button" and not thing.listed and len(thing.details) == 1
    return any(has_price(text) and (is_button or stands_alone or recurs(text)) for text in thing.details)


def _confirmed_risk(thing: ScreenObject, label: str, around: Surroundings, screen: Screen) -> str | None:
    """What a button that names no action of its own would confirm."""
    confirms = risks.CONFIRMS.match(label)
    if not confirms and not (around.holder and (thing.role == "button" or not thing.listed)):
        return None
    if around.holder and around.holder is dialog(screen) and asks_permission(screen, around.holder):
        return "grant"
    if risk := risks.warns_of([label, *around.prose] if confirms else around.prose):
        return risk
    if around.priced and (confirms or any(map(has_price, around.prose))):
        return "pay"
    return None if around.holder else risks.commanded(risks.plain(title(screen)))


def asks_permission(screen: Screen, holder: Node) -> bool:
    return bool(_PERMISSION_PACKAGE.search(holder.package)) or any(
        risks.ASKS_TO_ALLOW.match(fold(text)) for text in texts_in(screen, holder)[:2]
    )


def switch_risk(thing: ScreenObject, target: str, screen: Screen, *, is_on: bool) -> str | None:
    label, page = risks.plain(thing.label), fold(title(screen))
    # "Use service" and a bare "On" get their meaning from the page.
    meaning = page if risks.BARE_SWITCH.fullmatch(label) else label
    if is_on and risks.READER.search(meaning):
        return "reader"
    if is_on and risks.DEBUGGING.search(meaning):
        return "link"
    if risks.RADIO.match(meaning) if is_on else risks.FLIGHT.search(meaning):
        return "network"
    if not is_on and (risks.ACCESS.search(f"{label} {page}") or risks.GRANTING_SWITCH.match(label)):
        return "grant"
    if not is_on and risks.ERASING_SWITCH.match(label):
        return "erase"
    if not is_on and (has_price(thing.label) or any(has_price(text) and recurs(text) for text in thing.details)):
        return "pay"
    # "Remove animations" is a setting, so the text's verb counts only where the switch has no words of its own.
    return None if any(map(str.isalpha, label)) else risks.commanded(risks.plain(target))


def enter_risk(screen: Screen) -> str | None:
    """Enter does what the default button of a dialog does, or sends what was typed."""
    if holder := dialog(screen):
        texts = texts_in(screen, holder)
        return risks.warns_of(texts) or ("pay" if any(map(has_price, texts)) else None)
    buttons = app_objects(screen) if message_field(screen) else enter_buttons(screen)
    commands = (risks.commanded(risks.plain(one.label)) for one in buttons if one.role in ("button", "icon"))
    return next((risk for risk in commands if risk in ("send", "pay", "call")), None)


def swipe_risk(thing: ScreenObject, screen: Screen, *, sideways: bool) -> str | None:
    """Many lists delete a row that is pushed aside."""
    wide = thing.listed and thing.touchable and 2 * thing.bounds.width > screen.bounds.width
    return "erase" if sideways and thing.role != "slider" and (thing.role == "row" or wide) else None
