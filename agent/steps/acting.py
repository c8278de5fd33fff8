"""One move: its intent is written, it is sent at most once, and its outcome is read off the screen."""

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.popups import decline_button
from agent.runs.record import Outcome
from agent.steps.active import ActiveStep
from agent.steps.guiding import guide
from agent.steps.moves import OVERTAKEN, Move, Result
from agent.steps.settle import agree
from emulator.errors import ActionRefusedError, DeviceUnavailableError, OutcomeUnknownError
from models.wording import fold


def act(step: ActiveStep, move: Move) -> Result:
    watcher = step.run.watcher
    before = watcher.looks
    result = guide(step, move) if step.run.control.request.guide else _send(step, move)
    if result.overtaken:
        watcher.stale = True
    elif move.declines_popup:
        step.count_decline(closed=not agree(before, watcher.looks))
    elif not move.on_the_way and result.receipt != "refused":
        step.last_move = move
        step.run.touched.add(fold(move.label or ""))
    if result.outcome == "unknown" and not move.checked:
        raise StopError(Reason(Cause.OUTCOME_UNKNOWN))
    return result


def _send(step: ActiveStep, move: Move) -> Result:
    control, watcher, view = step.run.control, step.run.watcher, step.view
    recorder, device = control.recorder, control.phone.device
    picture = device.screenshot() if control.request.screenshots and recorder.may_photograph(watcher.screen) else None
    control.check()
    recorder.intend(move, watcher.screen, picture)
    started, before, answered = view.now, watcher.looks, True
    try:
        receipt = device.perform(move.action)
    except OutcomeUnknownError:
        receipt, answered = "resumed", False
    except ActionRefusedError:
        if move.action.op != "LAUNCH":
            recorder.conclude("unchanged", watcher.screen, view.now - started)
            raise
        recorder.retract()
        return Result(receipt="refused")
    except DeviceUnavailableError:
        recorder.retract()
        if not step.rides_out_outage():
            raise
        return OVERTAKEN
    coming = next(iter(() if move.on_the_way or move.checked else view.later_steps), move.does or view.step)
    changed = move.patience is not None and watcher.settle(move.patience, lambda: coming.target and view.ground(coming))
    outcome: Outcome = "changed" if changed else "unchanged"
    # A counter or a pop-up would have changed the screen whether or not the action arrived.
    if not answered and (agree(before, watcher.looks) or decline_button(watcher.screen)):
        outcome = "unknown"
    recorder.conclude(outcome, watcher.screen, view.now - started)
    return Result(outcome, receipt)
