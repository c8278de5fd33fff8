"""The steps that touch nothing but a list: find, wait and check, and those that are the person's."""

import re

from agent.errors import StopError
from agent.finding.choosing import choose_target
from agent.finding.popups import decline_popups
from agent.finding.search import NotFoundError, locate
from agent.skills.amounts import seconds
from agent.steps.context import Turn
from agent.steps.move import Moves
from agent.steps.speech import quoted
from models.screen.pages import is_loading
from models.step import Step, words
from models.wording import fold

WAIT_TIME = 30.0

_ON = re.compile(r"(turned |switched |set to )?(on|enabled|checked|ticked|active|activated|selected)")
_OFF = re.compile(r"(turned |switched |set to )?(off|disabled|unchecked|unticked|inactive|deactivated|unselected)")
_SHOWN = re.compile(r"|shown|showing|visible|displayed|present|listed|there|appears?|(on|in) the (screen|list|page)")
_GONE = re.compile(r"\b(gone|hidden|absent|disappears?|go(es)? away|vanish(es)?)\b")
_NEGATION = re.compile(r"\b(not|no longer|no|isn'?t|aren'?t|doesn'?t|don'?t|can'?t)\b")
_REASON = re.compile(
    r"[,;(]|\b(?:so|because|before|otherwise|or else|in order|if|since|as|to (?:avoid|keep|prevent))\b"
)


def find(turn: Turn) -> Moves[None]:
    if turn.step.needs_input or not turn.step.target:
        choose_target(turn)
    yield from locate(turn)


def manual(turn: Turn) -> Moves[None]:
    turn.hand_over("manual_step", f"This step is yours: {quoted(turn.run.request.quote(turn.index), 600)}.")
    yield from ()


def wait(turn: Turn) -> Moves[None]:
    step = turn.step
    duration = seconds(words(step.argument))
    deadline = turn.now + (duration or WAIT_TIME)
    if not step.target:
        if duration is None and not is_loading(turn.screen):
            return (yield from manual(turn))
        while (duration is not None or is_loading(turn.screen)) and turn.now < deadline:
            turn.await_change(deadline)
        if duration is None and is_loading(turn.screen):
            raise StopError("wait_expired", "I waited, but the phone is still loading.")
        return
    name = re.sub(r" to (disappear|go away|vanish|appear)$", "", step.target.text)
    claim = _claim(turn, name)
    leaving = bool(_GONE.search(claim)) != bool(_NEGATION.search(claim))
    while turn.sees(Step("find").aimed_at(name)) == leaving:
        if not (yield from decline_popups(turn)) and not turn.await_change(deadline):
            raise StopError(
                "wait_expired", f"I waited, but {quoted(name)} did not {'go away' if leaving else 'appear'}."
            )


def _claim(turn: Turn, target: str) -> str:
    """What the step says of its target, up to any reason that it gives. A "not" may lie outside the argument."""
    said = (
        fold(turn.run.request.quote(turn.index))
        .replace(fold(target), "", 1)
        .replace(fold(words(turn.step.context)), "", 1)
    )
    return _REASON.split(said)[0]


def check(turn: Turn) -> Moves[None]:
    step = turn.step
    if step.needs_input or not step.target:
        return (yield from manual(turn))
    name, state = quoted(step.target.text), fold(words(step.argument))
    claim = _claim(turn, step.target.text)
    negated = bool(_NEGATION.search(claim) or _NEGATION.search(state))
    state = re.sub(r"^(is |are )?(set to )?", "", _NEGATION.sub("", state).strip())
    if _GONE.search(claim):
        state, negated = "", not negated
    if negated and _SHOWN.fullmatch(state):
        try:
            found = yield from locate(turn)
        except NotFoundError:
            return
        if found.literal:
            raise StopError("check_failed", f"{name} is on the screen, and should not be.")
        return
    found = yield from locate(turn)
    thing = found.object
    said = [fold(text) for text in (thing.label, *thing.details, thing.node.content)]
    if _SHOWN.fullmatch(state):
        holds = True
    elif (on := bool(_ON.fullmatch(state))) or _OFF.fullmatch(state):
        if thing.switch:
            holds = thing.switch.checked == on
        elif state in ("enabled", "disabled") and thing.role == "button":
            holds = thing.enabled == on
        elif any(_ON.fullmatch(text) or _OFF.fullmatch(text) for text in said):
            holds = any(map(_ON.fullmatch, said)) == on
        elif state == "selected":
            holds = thing.node.selected
        else:
            return (yield from manual(turn))
    else:
        holds = any(re.search(rf"(?<!\w)(?<!not ){re.escape(state)}(?!\w)", text) for text in said)
    if holds == negated:
        shows = f" It shows {quoted(thing.details[0])}." if thing.details and not thing.switch else ""
        raise StopError("check_failed", f"{name} is {'' if negated else 'not '}{state}.{shows}")
