"""The text's word for a label in another language, to be said beside it."""

from agent.speech import quoted
from agent.steps.view import View
from models.wording import wording


def gloss(view: View, label: str, target: str) -> str:
    """Empty unless the phone has that target in other words than the text."""
    differs = target and view.translation.is_foreign(label) and wording(label).key not in wording(target).key
    return f" ({quoted(target)})" if differs else ""
