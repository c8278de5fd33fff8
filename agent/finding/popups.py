"""Dialogs that the text does not mention: a nagging one is declined, and any other goes to the person."""

import re

from agent.runs.questions import Asking
from agent.safety.risk import asks_permission, warns_of
from agent.steps.context import Turn
from agent.steps.move import Move, Moves
from agent.steps.settle import agree
from agent.steps.speech import quoted
from emulator.action import Action
from emulator.screen import Node, Screen
from models.screen.objects import ScreenObject
from models.screen.pages import dialog, objects_in, texts_in
from models.wording import fold

# Not "Cancel" nor "No": those may undo what the last step began. Not "OK" nor "Got it": those accept.
_DECLINES = re.compile(r"not now|no,? thanks|no,? thank you|(maybe |remind me |ask me )?later|dismiss|close")
_MOST_BUTTONS = 4


def decline_button(screen: Screen) -> ScreenObject | None:
    """The button that sends a nagging pop-up away without deciding anything."""
    holder = dialog(screen)
    if not holder or asks_permission(screen, holder) or warns_of(texts_in(screen, holder)):
        return None
    buttons = [thing for thing in objects_in(screen, holder) if thing.touchable]
    if len(buttons) > _MOST_BUTTONS or any(thing.role == "field" for thing in buttons):
        return None
    return next((one for one in buttons if one.point and one.enabled and _DECLINES.fullmatch(fold(one.label))), None)


def is_nagging(turn: Turn) -> bool:
    return turn.declines_left > 0 and decline_button(turn.screen) is not None


def decline_popups(turn: Turn) -> Moves[bool]:
    """Whether there was one. One that will not close is tapped once, and is then a dialog like any other."""
    declined = False
    while turn.declines_left > 0 and (button := decline_button(turn.screen)) and (holder := dialog(turn.screen)):
        heading, looked = gist(turn.screen, holder), turn.watcher.looks
        yield Move(Action("CLICK", button.point), button.label, button, aside=True, checked=True)
        turn.run.depart(
            "popup", f"A pop-up that the text does not mention said {heading}. I tapped {quoted(button.label)}."
        )
        turn.declines_left = 0 if agree(looked, turn.watcher.looks) else turn.declines_left - 1
        declined = True
    return declined


def prompt_in_front(screen: Screen) -> Node | None:
    """A dialog that wants a decision, as against a menu or a list to choose from."""
    holder = dialog(screen)
    if not holder or asks_permission(screen, holder):
        return holder
    things = objects_in(screen, holder)
    buttons = [thing for thing in things if thing.touchable]
    return holder if 0 < len(buttons) < len(things) and all(one.role in ("button", "icon") for one in buttons) else None


def refer_dialog(turn: Turn) -> Moves[None]:
    """Ask the person which button of the dialog in front to tap, or to deal with it."""
    screen, holder = turn.screen, dialog(turn.screen)
    if not holder:
        return
    buttons = {
        thing.label: thing for thing in objects_in(screen, holder) if thing.touchable and thing.point and thing.label
    }
    heading = gist(screen, holder)
    turn.run.depart("popup", f"A dialog that the text does not mention said {heading}.")
    message = f"A dialog is in the way. It says {heading}. Name the button to tap, or deal with it and say done."
    asking = Asking("manual", "unexpected_dialog", message, tuple(buttons), about=tuple(texts_in(screen, holder)))
    if button := buttons.get(turn.ask(asking, foreseen=False).value):
        yield Move(Action("CLICK", button.point), button.label, button, aside=True, allowed=True)


def gist(screen: Screen, holder: Node) -> str:
    said = [
        text for thing in objects_in(screen, holder) if not thing.touchable for text in (thing.label, *thing.details)
    ]
    return quoted(" ".join((said or texts_in(screen, holder))[:2]), 600)
