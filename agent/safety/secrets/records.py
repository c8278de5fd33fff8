"""The parts of a run's record without their secrets."""

from agent.runs.record import Departure, Question, RunAction
from agent.safety.secrets.masking import MASK
from agent.safety.secrets.run import RunSecrets

DEPARTURE_FIELDS = ("target", "label", "heading")


def mask_action(secrets: RunSecrets, action: RunAction) -> RunAction:
    if action.step in secrets.keys and action.op == "CLICK" and not action.aside:
        action.label, action.point, action.bounds, action.candidates = MASK, None, None, []
    action.label = action.label and secrets.mask_label(action.label)
    if action.text and action.op == "TEXT":
        action.text = secrets.mask_typed(action.text, action.step)
    elif action.text and action.op == "LINK":
        action.text = action.label
    for candidate in action.candidates:
        candidate.label = secrets.mask_label(candidate.label)
    return action


def mask_question(secrets: RunSecrets, question: Question) -> Question:
    question.message = secrets.mask(question.message)
    question.bounds = None if question.step in secrets.keys else question.bounds
    question.options = list(map(secrets.mask_label, question.options))
    return question


def mask_departure(secrets: RunSecrets, departure: Departure) -> Departure:
    texts = {name: getattr(departure, name) for name in ("message", *DEPARTURE_FIELDS)}
    return departure.model_copy(
        update={name: secrets.mask(secrets.mask_label(text)) for name, text in texts.items() if text}
    )
