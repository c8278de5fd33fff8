"""Stands between every skill and the phone: nothing risky is sent without approval."""

from agent.codes import QuestionCode
from agent.finding.popups import gist
from agent.runs.questions import Asking
from agent.safety.risk import risk_of
from agent.safety.surroundings import terms
from agent.speech import CONSEQUENCES, LONG_QUOTE, describe_step, quoted
from agent.steps.active import ActiveStep
from agent.steps.glosses import gloss
from agent.steps.moves import Move, heeded
from models.screen.pages import dialog
from models.step import words


def approve(step: ActiveStep, move: Move) -> bool:
    """Whether the move may be sent now. After the person's yes it may not: it must be aimed again on the new screen."""
    if not (asking := _question(step, move)):
        return True
    answer = step.ask(asking)
    return answer is not None and heeded(answer).reply == "yes"


def _question(step: ActiveStep, move: Move) -> Asking | None:
    """An approval holds for that object among the same words, and no other."""
    control, view = step.run.control, step.view
    confirm, screen = control.request.confirm, view.screen
    if move.allowed or confirm == "none":
        return None
    target, quote = (words(move.does.target), view.quote) if move.does else ("", "")
    risk = risk_of(step.run.grounder.risk, target, quote, move, screen, wireless=control.phone.wireless)
    repeats = step.last_move and step.last_move.does and words(step.last_move.does.target) == target
    if not risk and (confirm == "risky" or move.on_the_way or repeats):
        return None
    meant = move.does or view.step
    aimed = meant.aimed_at(move.label) if move.object and move.label and meant.kind != "drag" else meant
    proposal = describe_step(aimed)
    proposal += gloss(view, move.label, target) if move.object and move.label else ""
    holder = dialog(screen)
    said = f"The dialog says {quoted(gist(screen, holder), LONG_QUOTE)}. " if holder else ""
    warning = f" That {CONSEQUENCES[risk]}." if risk else ""
    about = (move.action.op, move.label, move.object and move.object.details, terms(screen))
    message, bounds = f"{said}Shall I {proposal}?{warning}", move.object.bounds if move.object else None
    code: QuestionCode = "risky" if risk else "confirm"
    return Asking("approve", code, message, bounds=bounds, about=about, lasting=True, foreseen=not move.on_the_way)
