"""One move: its intent is written, it is sent at most once, and its outcome is read off the screen."""

from agent.errors import LookAgain, StopError
from agent.finding.popups import decline_button
from agent.runs.record import Outcome
from agent.steps.context import Turn
from agent.steps.guiding import guide
from agent.steps.move import Move
from agent.steps.settle import agree
from emulator.errors import ActionRefusedError, DeviceUnavailableError, OutcomeUnknownError

_MOST_OUTAGES = 5


def act(turn: Turn, move: Move) -> None:
    if not turn.run.request.guide:
        if not (outcome := _send(turn, move)):
            return
        turn.outcome = outcome
    elif move.patience is not None:
        turn.outcome = "changed" if guide(turn, move) else "unchanged"
    if not move.aside:
        turn.sent, turn.touched = turn.sent + 1, move.action.point
    if turn.outcome == "unknown" and not move.checked:
        raise StopError(
            "outcome_unknown",
            "The link broke as I acted, and the screen does not show whether it worked. I did not try again.",
        )


def _send(turn: Turn, move: Move) -> Outcome | None:
    """None for an app that can't be launched over adb, which leaves the launcher to try."""
    run, watcher = turn.run, turn.watcher
    picture = run.photograph(watcher.screen)
    run.check()
    run.intend(move, watcher.screen, picture)
    started, before, answered = turn.now, watcher.looks, True
    try:
        turn.receipt = run.phone.device.perform(move.action)
    except OutcomeUnknownError:
        turn.receipt, answered = "resumed", False
    except ActionRefusedError:
        if move.action.op != "LAUNCH":
            run.conclude("unchanged", watcher.screen, turn.now - started)
            raise
        run.retract()
        turn.receipt = "refused"
        return None
    except DeviceUnavailableError:
        run.retract()
        turn.outages += 1
        if turn.outages > _MOST_OUTAGES:
            raise
        raise LookAgain from None
    coming = next(iter([] if move.aside or move.checked else turn.later_steps), turn.step)
    changed = move.patience is not None and watcher.settle(move.patience, lambda: coming.target and turn.ground(coming))
    outcome: Outcome = "changed" if changed else "unchanged"
    # A counter or a pop-up would have changed the screen whether or not the action arrived.
    if not answered and (agree(before, watcher.looks) or decline_button(watcher.screen)):
        outcome = "unknown"
    run.conclude(outcome, watcher.screen, turn.now - started)
    return outcome
