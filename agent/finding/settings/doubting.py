"""Stops a step that is about to settle for another label, or to ask about one, so that the search is tried first."""

from agent.codes import Cause
from agent.finding.settings.names import Likeness, Names
from agent.finding.settings.ways import way_from
from agent.runs.questions import Asking
from agent.skills.open import holds_typed_text
from agent.steps.moves import Depart, Effect, Move, Moves
from agent.steps.view import View
from models.screen.pages import dialog
from models.step import SWITCH_KINDS


def until_in_doubt(view: View, moves: Moves[None], *, strictly: bool) -> Moves[bool]:
    """False if the moves were played to their end, as they are once they have done more than scroll.

    Unless `strictly`, a page that has anything like the name keeps the step.
    """
    only_looked = True
    try:
        effect = next(moves)
        while not (only_looked and _is_doubt(view, effect, strictly=strictly) and may_leave(view)):
            only_looked = only_looked and not (isinstance(effect, Move) and effect.action.op != "SWIPE")
            effect = moves.send((yield effect))
    except StopIteration:
        return False
    return True


def may_leave(view: View) -> bool:
    return not dialog(view.screen) and not holds_typed_text(view.screen)


def _is_doubt(view: View, effect: Effect, *, strictly: bool) -> bool:
    """In another language, a label that is unlike the name may well be its translation."""
    if not isinstance(effect, Depart | Asking) or view.input or view.translation.needed:
        return False
    names, least = Names.of(view.step), Likeness.OTHER_NAME if strictly else Likeness.PARTLY

    def is_like(option: str) -> bool:
        return names.likeness(option.partition(" (")[0], view.translation) >= least

    if isinstance(effect, Depart):
        is_loose = effect.reason.cause is Cause.RENAMED and not is_like(effect.reason.label)
        return is_loose and strictly and view.step.kind in SWITCH_KINDS
    if effect.code == "unclear":
        return effect.kind == "approve" and len(way_from(view)) > 1
    if effect.code not in ("ambiguous", "no_switch", "manual_step", "needs_input") or view.sees(view.step):
        return False
    if strictly:
        return sum(map(is_like, effect.options)) < 2
    return not any(map(is_like, [*effect.options, *(one.object.label for one in view.ground().candidates[:1])]))
