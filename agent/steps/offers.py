"""The run's side of a goal: it asks before it follows a how-to, and turns to one when the text's own step fails."""

from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.runs.control import RunControl
from agent.runs.questions import Answer, Asking, understand
from agent.runs.request import OFFER_INPUT, Request
from agent.speech import NO_HOW_TO
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves

_AT_A_LOSS = ("manual_step", "unsure")
_NOT_HERE = (Cause.NOT_FOUND.code, Cause.NO_FOCUS.code)


class TurnTo(Exception):
    """Ends the text's own steps, of which none has been done."""

    def __init__(self, request: Request) -> None:
        self.request = request


def agree(control: RunControl) -> None:
    """Only a sure match can be agreed to in advance. `confirm` has no say, as it is about steps that were asked for."""
    request = control.request
    if not (offer := request.offer):
        return
    asking = Asking("approve", "how_to", offer.message)
    answer: Answer | None = None
    if offer.sure and request.inputs_approve and (answer := understand(asking, request.inputs.get(OFFER_INPUT, ""))):
        control.recorder.use_input(OFFER_INPUT)
    if (answer or control.ask(asking, None)).reply != "yes":
        raise StopError(Reason(Cause.DECLINED))


def or_the_library(step: ActiveStep, moves: Moves[None]) -> Moves[None]:
    """The moves of a run's first step, until they show that it is no step for this screen."""
    control = step.run.control
    instead = control.request.instead

    def is_untouched() -> bool:
        return all(action.aside for action in control.recorder.record.actions)

    def is_at_a_loss(asking: Asking) -> bool:
        is_open = asking.code == "needs_input" and step.view.step.needs_input
        return (is_open or asking.code in _AT_A_LOSS) and not step.input and is_untouched()

    try:
        effect = next(moves)
        while True:
            if isinstance(effect, Asking) and is_at_a_loss(effect):
                if instead:
                    raise TurnTo(instead)
                if step.view.step.kind == "manual":
                    effect = replace(effect, message=f"{NO_HOW_TO} {effect.message}")
            effect = moves.send((yield effect))
    except StopIteration:
        return
    except StopError as stop:
        if instead and instead.offer and instead.offer.sure and stop.code in _NOT_HERE and is_untouched():
            raise TurnTo(instead) from None
        raise
