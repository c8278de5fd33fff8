"""One skill for each kind of step. `agent.steps.moves` has their contract."""

from agent.skills import apps, check, device, drag, open, swipe, switch, tap, type
from agent.steps.moves import Moves
from agent.steps.view import Skill, View
from models.step import APP_KINDS, Kind

SKILLS: dict[Kind, Skill] = {
    "open": open.open_app,
    "tap": tap.tap,
    "hold": tap.tap,
    "type": type.type_text,
    "on": switch.switch,
    "off": switch.switch,
    "toggle": switch.switch,
    "swipe": swipe.swipe,
    "find": check.find,
    "key": swipe.press_key,
    "wait": check.wait,
    "check": check.check,
    "manual": check.manual,
    "save": check.save,
    "clear": type.clear_field,
    "drag": drag.drag,
    "link": apps.open_link,
    **dict.fromkeys(APP_KINDS, apps.manage),
    "rotate": device.rotate,
    "panel": device.panel,
    "hide_keyboard": device.hide_keyboard,
    "screenshot": device.screenshot,
}


def coded_skill(view: View) -> Moves[None]:
    return SKILLS[view.step.kind](view)
