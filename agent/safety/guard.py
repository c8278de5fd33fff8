"""Stands between every skill and the phone: nothing risky is sent without approval."""

import re

from agent.finding.popups import gist
from agent.runs.questions import Asking
from agent.safety.risk import CONSEQUENCES, risk_of
from agent.steps.context import Turn
from agent.steps.move import Move
from agent.steps.speech import describe_step
from models.screen.pages import dialog
from models.step import words

_COUNTDOWN = re.compile(r"\b\d+ ?s(ec(ond)?s?)?\b")


def approve(turn: Turn, move: Move) -> None:
    """Returns only if the move may be sent. An approval holds for that object among the same words, and no other."""
    confirm, screen = turn.run.request.confirm, turn.screen
    if move.allowed or confirm == "none":
        return
    target, quote = ("", "") if move.aside else (words(turn.step.target), turn.run.request.quote(turn.index))
    risk = risk_of(target, quote, move, screen, wireless=turn.run.phone.wireless)
    if not risk and (confirm == "risky" or move.aside or turn.sent):
        return
    deed = describe_step(turn.step.aimed_at(move.label) if move.object and move.label else turn.step)
    holder = dialog(screen)
    said = f"The dialog says {gist(screen, holder)}. " if holder else ""
    warning = f" That {CONSEQUENCES[risk]}." if risk else ""
    surroundings = tuple((_COUNTDOWN.sub("", text), state[0]) for _, _, text, _, state in turn.watcher.looks if text)
    about = (move.action.op, move.label, move.object and move.object.details, surroundings)
    message, bounds = f"{said}Shall I {deed}?{warning}", move.object.bounds if move.object else None
    asking = Asking("approve", "risky" if risk else "confirm", message, bounds=bounds, about=about)
    turn.kept[asking] = turn.kept.get(asking) or turn.ask(asking)
