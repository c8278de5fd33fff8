"""Steps, actions and reasons as short sentences to speak."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent.codes import Cause, Reason
from models.step import Kind, Step, words

if TYPE_CHECKING:
    from agent.runs.record import RunAction

LONG_QUOTE = 600
"""The most characters that are spoken of a dialog, or of a step that is the person's."""

CONSEQUENCES = {
    "erase": "may erase or remove something",
    "pay": "may spend money",
    "send": "may send or publish something",
    "call": "may place a call",
    "grant": "may grant a permission or accept terms",
    "leave": "may sign you out or stop something",
    "reader": "may switch off the screen reader",
    "link": "may cut the link to this phone",
    "network": "may take this phone offline and cut the link to it",
    "commit": "may commit you to something that is hard to undo",
    "unknown": "may be risky: I can't tell what it does",
}
_MOST_NAMED = 3
_MOST_LASTING = 10
_LOOK_FIRST = "Nothing was repeated. Look at the phone before you go on."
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
    "save": "read",
    "clear": "clear",
    "stop": "stop",
    "clear_data": "clear the data of",
    "hide_keyboard": "hide the keyboard",
}
_SENTENCES: dict[Kind, str] = {
    "drag": "drag {target} onto {context}",
    "link": "open the link {argument}",
    "grant": "grant {target} the permission {argument}",
    "revoke": "revoke the permission {argument} from {target}",
    "rotate": "rotate the screen",
    "panel": "{verb} {target}",
    "screenshot": "take the screenshot {argument}",
    "run": "run {argument}",
}


def describe_step(step: Step) -> str:
    """It leaves out the text to type, which may yet turn out to be a secret."""
    if step.kind == "swipe":
        return f"{words(step.verb).lower() or 'swipe'} {words(step.argument)}".strip()
    if sentence := _SENTENCES.get(step.kind):
        spans = {name: quoted(words(getattr(step, name)), LONG_QUOTE) for name in ("target", "argument", "context")}
        return sentence.format(verb=words(step.verb).lower() or "open", **spans)
    fallback = {"type": "the field", "clear": "the field", "wait": words(step.argument) or "the phone"}.get(
        step.kind, ""
    )
    return f"{_VERBS[step.kind]} {quoted(step.target.text) if step.target else fallback}".strip()


def shall_i(steps: Sequence[Step], *, sets: bool = False) -> str:
    """The question whether to do these steps. `sets`: the first sets a control, which its kind does not tell."""
    named = ["hand you a step" if step.kind == "manual" else describe_step(step) for step in steps[:_MOST_NAMED]]
    named = ["set that", *named[1:]] if sets else named
    rest = f", and go on with the {len(steps) - _MOST_NAMED} more" * (len(steps) > _MOST_NAMED)
    return f"Shall I {', then '.join(named)}{rest}? Say yes, or no to go on without."


def describe_lasting(things: Sequence[str]) -> str:
    """What an undo can't put back, as a sentence to follow another."""
    rest = [f"and {len(things) - _MOST_LASTING} more"] * (len(things) > _MOST_LASTING)
    return f" I can't undo {'; '.join([*things[:_MOST_LASTING], *rest])}." if things else ""


def describe_action(action: "RunAction") -> str:
    name = quoted(action.label) if action.label else "the screen"
    if action.op == "SCREENSHOT":
        return f"Took the screenshot {name}."
    unseen = {
        "STOP": f"Stopped {name}.",
        "CLEAR_DATA": f"Cleared the data of {name}.",
        "GRANT": f"Granted it to {name}.",
        "REVOKE": f"Revoked it from {name}.",
    }
    if action.op in unseen and action.outcome != "unknown":
        return unseen[action.op]
    did = {
        "CLICK": f"Tapped {name}",
        "LONG_CLICK": f"Held {name}",
        "TEXT": f"Typed in {name}",
        "SWIPE": "Scrolled" if action.aside else f"Swiped on {name}",
        "KEY": f"Pressed {name}",
        "DRAG": f"Dragged {name}",
        "ROTATE": f"Rotated to {name}",
        **dict.fromkeys(("LAUNCH", "LINK", "PANEL"), f"Opened {name}"),
    }.get(action.op, f"Sent the command for {name}")
    return (
        did + {"changed": ".", "unchanged": ". Nothing changed.", "unknown": ". Its effect is unknown."}[action.outcome]
    )


def describe_reason(reason: Reason) -> str:
    target, label, state = quoted(reason.target), quoted(reason.label), reason.state
    nearest = f" The nearest are {listed(reason.nearest)}." if reason.nearest else ""
    shows = f" It shows {quoted(reason.detail)}." if reason.detail else ""
    field, dialog_says = label if reason.label else "the field", quoted(reason.heading, LONG_QUOTE)
    match reason.cause:
        case Cause.NOT_FOUND:
            return f"I can't find {target if reason.target else 'a field to type in'} on this page.{nearest}"
        case Cause.APP_NOT_FOUND:
            return f"I can't find an app named {target}.{nearest}"
        case Cause.NOT_IN_SETTINGS:
            return f"I can't find {target} on this page, nor by the search in Settings.{nearest}"
        case Cause.DISABLED:
            return f"{label} is disabled, so I did not touch it."
        case Cause.ONLY_A_LABEL:
            return f"{label} is only a label here: tapping it did nothing."
        case Cause.SWITCH_UNCHANGED:
            return f"I tapped {target}, but it is still {state}."
        case Cause.VALUE_NOT_SET:
            return f"I could not set {label} as the text says.{shows}"
        case Cause.NOT_A_FIELD:
            return f"{field} is not something to type in."
        case Cause.TEXT_MISMATCH:
            name = label if reason.label else "The field"
            return f"{name} does not hold what I typed. It may limit or change its text."
        case Cause.PASSWORD_UNREADABLE:
            return "I can't read what a password field holds, so I can't add to it."
        case Cause.SHOULD_BE_SHOWN:
            return f"I expected {target}, and it is not there.{nearest}"
        case Cause.SHOULD_BE_ABSENT:
            return f"{target} is on the screen, and should not be.{shows}"
        case Cause.SHOULD_BE_IN_STATE:
            return f"{target} is not {state}.{shows}"
        case Cause.SHOULD_NOT_BE_IN_STATE:
            return f"{target} is {state}.{shows}"
        case Cause.STILL_LOADING:
            return "I waited, but the phone is still loading."
        case Cause.DID_NOT_APPEAR:
            return f"I waited, but {target} did not appear."
        case Cause.DID_NOT_BECOME:
            return f"I waited, but {target} is still {state}.{shows}"
        case Cause.DID_NOT_GO_AWAY:
            return f"I waited, but {target} did not go away."
        case Cause.DID_NOT_COMPARE:
            return f"I waited in vain. {reason.detail}"
        case Cause.SHOULD_COMPARE:
            return f"{target} should {state}.{shows or ' It is empty.'}"
        case Cause.SHOULD_COUNT:
            return f"I expected {target} {state}, and counted {reason.detail}."
        case Cause.NEVER_CAME_TRUE:
            return f"The text says {target}. I did it {reason.detail} times, and that did not end it."
        case Cause.TOO_MANY_ROUNDS:
            return "The repetitions came to more steps than a run may have."
        case Cause.NO_PACKAGE:
            return f"I can't tell which app {target} is. Name it by its package, as in com.example.app."
        case Cause.NO_PLACE_TO_DROP:
            return f"{target} is not in view together with {label}, so I dragged nothing."
        case Cause.NOT_ROTATED:
            return f"This page does not turn to {state}."
        case Cause.STAYS_OPEN:
            return f"I pressed Back, but {target} is still open."
        case Cause.HOLDS_NOTHING:
            return f"{target} is there, but I can't read one value from it. Name the view by its resource id."
        case Cause.SEVERAL:
            return f"Several things here are called {target}, and I can't tell which is meant."
        case Cause.NOT_SAVED:
            return f"Nothing has been saved as {target}: that step was skipped."
        case Cause.EMPTY_NAME:
            return f"{target} is empty, so it names nothing."
        case Cause.BAD_VALUE:
            return f"{target} is not {reason.detail}."
        case Cause.VALUES_TOO_LONG:
            return "The values of this step are too long."
        case Cause.NO_SCREENSHOT:
            return "This device gave no screenshot."
        case Cause.COVERED:
            return f"{label} is there, but something covers it, so I did not touch it."
        case Cause.UNSTEADY:
            return f"{label} keeps moving, so I did not touch it."
        case Cause.CLOSED_BY_SCROLL:
            return "The sheet closed while I was scrolling it, so I have not seen all of it."
        case Cause.ENDLESS_LIST:
            return f"This list seems to have no {state}."
        case Cause.SWITCH_HIDDEN:
            return f"I tapped {target}, but I can no longer see whether it is {state}."
        case Cause.NO_FOCUS:
            return f"I tapped {field}, but it did not take the focus, so I typed nothing."
        case Cause.NO_DIRECTION:
            return "That is no direction, so I did not swipe."
        case Cause.NOTHING_DONE:
            return "Every step is optional, and none was asked for. Name one in inputs."
        case Cause.NO_ALTERNATIVE:
            return "None of the alternatives was chosen, so the task is not done."
        case Cause.NOT_UNDONE:
            things = listed(reason.nearest) if reason.nearest else target
            return f"I found no safe way to {things}, so that is not put back."
        case Cause.DECLINED:
            return "You said no, so the run has stopped."
        case Cause.APP_NOT_OPENED:
            return f"{target} did not come to the front."
        case Cause.NO_MAIN_PAGE:
            return f"I could not get back to the main page of {target}."
        case Cause.ASKS_TO_SAVE:
            return f"{target} asks {dialog_says}. Save or discard that yourself, then run this again."
        case Cause.POLICY_REFUSED:
            return f"The learned policy found no sure way to {reason.detail}. Try the policy skills."
        case Cause.OUTCOME_UNKNOWN:
            return "The link broke as I acted, and the screen does not show whether it worked. I did not try again."
        case Cause.LOCKED:
            return "The phone is locked. Unlock it, then run this again."
        case Cause.NO_SCREEN:
            return "The phone shows nothing that can be read. Check that it is on."
        case Cause.DEVICE_BUSY:
            return "Another tapwise process is driving this phone. Try again later."
        case Cause.CLAIM_FAILED:
            return f"The lock on this phone can't be taken: {reason.detail}."
        case Cause.TIMEOUT:
            return f"The run took longer than its limit of {reason.seconds:g} seconds."
        case Cause.QUESTION_EXPIRED:
            return f"Nobody answered in time. The question was: {reason.detail}"
        case Cause.GUIDE_EXPIRED:
            return "I waited, but I did not see that step being done."
        case Cause.CANCELLED:
            return "The run was cancelled."
        case Cause.INTERRUPTED:
            return f"tapwise stopped during this run. {_LOOK_FIRST}"
        case Cause.WORKER_CUT_OFF:
            return f"The worker lost touch with Temporal, and stopped. {_LOOK_FIRST}"
        case Cause.WORKER_LOST:
            return f"Its worker was lost. {_LOOK_FIRST}"
        case Cause.INTERNAL_ERROR:
            return "tapwise itself went wrong, and has stopped. Its log says where."
        case Cause.ALREADY_SET:
            return f"{label} is {state} already."
        case Cause.NO_KEYBOARD:
            return "No keyboard is shown."
        case Cause.SO_ALREADY:
            return f"The text says {target}, and there is nothing to repeat."
        case Cause.NO_ROUNDS:
            return "It is to be done 0 times."
        case Cause.WITHHELD:
            return "The screen may show a secret, so no picture of it is kept."
        case Cause.NOT_ASKED_FOR:
            return "It is optional, and was not asked for."
        case Cause.OTHER_ALTERNATIVE:
            return "It belongs to an alternative that was not chosen."
        case Cause.ANNOUNCES_ALTERNATIVES:
            return "It only announces the alternatives."
        case Cause.FALLBACK_NOT_NEEDED:
            return f"It is only for when {target} is missing."
        case Cause.FALLBACK_STOOD_IN:
            return f"{target} is missing, and the next step stood in for it."
        case Cause.CONDITION_NOT_MET:
            return f"The text says {quoted(reason.detail)}, so it does not apply."
        case Cause.OTHER_BRANCH:
            return "It belongs to the branch that was not taken."
        case Cause.UNSURE_AND_ABSENT:
            return f"The text may not ask for it. This page has no {target}, and has what the next step needs."
        case Cause.UNSURE_AND_FAILED:
            return f"The text may not ask for it, and it could not be done. {reason.detail}"
        case Cause.BYPASSED:
            return "It is not on this phone's way, and the search in Settings led past it."
        case Cause.LEFT_OUT:
            return "You left it out."
        case Cause.DONE_EARLIER:
            return "An earlier run did it."
        case Cause.SKIPPED_BY_PERSON:
            return "You chose to skip it."
        case Cause.DONE_BY_PERSON:
            return "You did it yourself."
        case Cause.RENAMED:
            return f"The text says {target}, and the screen says {label}."
        case Cause.REREAD:
            return f"From what the screen shows, I take this step to be: {reason.detail}."
        case Cause.ON_THE_PAGE:
            return f"The phone is on the page {quoted(reason.heading)} already."
        case Cause.MISSING_ROW:
            return f"This page has no {target} row, so I looked for the next step without it."
        case Cause.EXPANDED:
            return f"{target} is under {label}."
        case Cause.MOVED:
            return f"The switch for {label} is on a page of its own."
        case Cause.SEARCHED:
            under = f" under {quoted(reason.heading)}" if reason.heading else ""
            return f"I searched Settings for {target}, and found {label if label != target else 'it'}{under}."
        case Cause.POPUP_DECLINED:
            return f"A pop-up that the text does not mention said {dialog_says}. I tapped {label}."
        case Cause.DIALOG_IN_THE_WAY:
            return f"A dialog that the text does not mention said {dialog_says}."
        case Cause.NOTHING_CHANGED:
            return f"Nothing on the screen changed after I tapped {label}."
        case Cause.NO_VISIBLE_EFFECT:
            return "Nothing on the screen changed."


def quoted(text: str, longest: int = 200) -> str:
    """Too long a text is left out rather than cut, since half of a secret would escape its mask."""
    return f'"{" ".join(text.splitlines())}"' if len(text) <= longest else "a long text"


def listed(labels: Sequence[str], last: str = "and") -> str:
    *first, final = map(quoted, labels)
    return f"{', '.join(first)} {last} {final}" if first else final


NO_HOW_TO = "No how-to in the library fits."


def describe_offer(title: str, steps: int, android: str | None, rivals: Sequence[str], *, sure: bool) -> str:
    lead = "I would follow the how-to" if sure else "I am not sure what you mean. The nearest how-to is"
    written = f" and is written for Android {android}" if android else ""
    others = f" If you mean {listed(rivals, 'or')}, say no and ask for that." if rivals else ""
    return f"{lead} {quoted(title, LONG_QUOTE)}, which has {steps} step{'s' * (steps > 1)}{written}.{others} Shall I?"
