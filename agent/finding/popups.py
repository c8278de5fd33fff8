"""Dialogs that the text does not mention: a nagging one is declined, and any other goes to the person."""

from agent.codes import Cause, Reason
from agent.finding.splash import has_started
from agent.runs.questions import Asking
from agent.safety.rules import asks_permission
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import ON_THE_WAY, Depart, Move, Moves, Result, ask
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node, Screen
from models.english.guards.risks import warns_of
from models.english.prompts import DECLINES
from models.languages.labels import may_say, surely_says
from models.languages.phrases import CONSEQUENCE
from models.screen.objects import ScreenObject
from models.screen.pages import dialog, objects_in, system_alert, texts_in
from models.wording import fold

_MOST_BUTTONS = 4
_ENDS_APP = "android:id/aerr_"
"""The buttons of "isn't responding" and "keeps stopping"."""


def decline_button(screen: Screen) -> ScreenObject | None:
    """The button that sends a nagging pop-up away without deciding anything."""
    holder = dialog(screen)
    if not holder or asks_permission(screen, holder) or warns(texts_in(screen, holder)):
        return None
    buttons = [thing for thing in objects_in(screen, holder) if thing.touchable]
    if len(buttons) > _MOST_BUTTONS or any(thing.role == "field" for thing in buttons):
        return None
    return next((one for one in buttons if one.point and one.enabled and declines(one)), None)


def warns(texts: list[str]) -> bool:
    return bool(warns_of(texts)) or any(CONSEQUENCE.search(fold(text)) for text in texts)


def declines(button: ScreenObject) -> bool:
    """In some languages one word is both "Close" and "Turn off". On a cross it is the first."""
    if button.node.resource_id.startswith(_ENDS_APP):
        return False
    return (may_say if button.role == "icon" else surely_says)(DECLINES, button.label)


def is_nagging(view: View) -> bool:
    return view.may_decline_popup() and decline_button(view.screen) is not None


def decline_popups(view: View) -> Moves[Result | None]:
    """The result of the last tap, or None if there was no pop-up to decline."""
    result = None
    while view.may_decline_popup() and (button := decline_button(view.screen)) and (holder := dialog(view.screen)):
        heading, action = gist(view.screen, holder), Action("CLICK", button.point)
        result = yield Move(action, button.label, button, does=ON_THE_WAY, checked=True, declines_popup=True)
        yield Depart(Reason(Cause.POPUP_DECLINED, label=button.label, heading=heading))
        # It may have opened over the splash page.
        yield from has_started(view)
    return result


def prompt_in_front(screen: Screen) -> Node | None:
    """A dialog that wants a decision, as against a menu or a list to choose from."""
    holder = dialog(screen)
    if not holder or asks_permission(screen, holder) or system_alert(screen):
        return holder
    things = objects_in(screen, holder)
    buttons = [thing for thing in things if thing.touchable]
    return holder if 0 < len(buttons) < len(things) and all(one.role in ("button", "icon") for one in buttons) else None


def refer_dialog(view: View) -> Moves[None]:
    """Ask the person which button of the dialog in front to tap, or to deal with it."""
    screen, holder = view.screen, dialog(view.screen)
    if not holder:
        return
    buttons = {
        thing.label: thing for thing in objects_in(screen, holder) if thing.touchable and thing.point and thing.label
    }
    heading = gist(screen, holder)
    yield Depart(Reason(Cause.DIALOG_IN_THE_WAY, heading=heading))
    said, texts = quoted(heading, LONG_QUOTE), tuple(texts_in(screen, holder))
    message = f"A dialog is in the way. It says {said}. Name the button to tap, or deal with it and say done."
    answer = yield from ask(Asking("manual", "unexpected_dialog", message, tuple(buttons), about=texts, foreseen=False))
    if button := buttons.get(answer.value):
        yield Move(Action("CLICK", button.point), button.label, button, does=ON_THE_WAY, allowed=True)


def refer_permission(view: View) -> Moves[None]:
    """For a step with no target whose absence would show that a permission dialog is in the way."""
    while (holder := dialog(view.screen)) and asks_permission(view.screen, holder):
        yield from refer_dialog(view)
        yield from has_started(view)


def gist(screen: Screen, holder: Node) -> str:
    said = [
        text for thing in objects_in(screen, holder) if not thing.touchable for text in (thing.label, *thing.details)
    ]
    return " ".join((said or texts_in(screen, holder))[:2])
