"""Hands a link inside a text to the person, since a touch beside it would open another or tick a box."""

from agent.codes import Cause, Reason
from agent.errors import Skip
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import Moves, hand_over
from agent.steps.view import View
from models.controls.links import sentence_with_link
from models.english.controls.links import is_called_link
from models.english.expectations import names_of
from models.grounder.query import query_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects


def sentence_around(view: View, thing: ScreenObject | None = None) -> str | None:
    """The sentence in which the step's target is a link: that object's, or any in view."""
    if query_of(view.step).noun in ("checkbox", "switch", "radio", "icon", "field", "tab", "image"):
        return None
    names, called_link = names_of(view.target, exact=view.step.exact), is_called_link(view.target)
    things = [thing] if thing else app_objects(view.screen)
    return next(filter(None, (sentence_with_link(one, names, called_link=called_link) for one in things)), None)


def hand_over_link(view: View, sentence: str) -> Moves[None]:
    message = (
        f"{quoted(view.target)} seems to be a link in the text {quoted(sentence, LONG_QUOTE)}, "
        "and the phone does not say where. Please tap it."
    )
    yield from hand_over("manual_step", message)
    raise Skip(Reason(Cause.DONE_BY_PERSON))
