"""Steps and actions as short sentences to speak."""

from collections.abc import Sequence

from agent.runs.record import RunAction
from models.step import Kind, Step, words

_VERBS: dict[Kind, str] = {
    "open": "open",
    "tap": "tap",
    "hold": "touch and hold",
    "type": "type in",
    "on": "turn on",
    "off": "turn off",
    "toggle": "switch",
    "swipe": "swipe",
    "find": "find",
    "key": "press",
    "wait": "wait for",
    "check": "check",
    "manual": "a step for you",
}


def describe_step(step: Step) -> str:
    """It leaves out the text to type, which may yet turn out to be a secret."""
    if step.kind == "swipe":
        return f"{words(step.verb).lower() or 'swipe'} {words(step.argument)}".strip()
    fallback = {"type": "the field", "wait": words(step.argument) or "the phone"}.get(step.kind, "")
    return f"{_VERBS[step.kind]} {quoted(step.target.text) if step.target else fallback}".strip()


def describe_action(action: RunAction) -> str:
    name = quoted(action.label) if action.label else "the screen"
    did = {
        "CLICK": f"Tapped {name}",
        "LONG_CLICK": f"Held {name}",
        "TEXT": f"Typed in {name}",
        "SWIPE": "Scrolled" if action.aside else f"Swiped on {name}",
        "KEY": f"Pressed {name}",
        "LAUNCH": f"Opened {name}",
    }[action.op]
    return (
        did + {"changed": ".", "unchanged": ". Nothing changed.", "unknown": ". Its effect is unknown."}[action.outcome]
    )


def quoted(text: str, longest: int = 200) -> str:
    """Too long a text is left out rather than cut, since half of a secret would escape its mask."""
    return f'"{" ".join(text.splitlines())}"' if len(text) <= longest else "a long text"


def listed(labels: Sequence[str], last: str = "and") -> str:
    *first, final = map(quoted, labels)
    return f"{', '.join(first)} {last} {final}" if first else final
