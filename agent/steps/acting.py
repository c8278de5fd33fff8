"""One move: its intent is written, it is sent at most once, and its outcome is read off the screen."""

from typing import get_args

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.popups import decline_button
from agent.runs.record import Outcome
from agent.steps.active import ActiveStep
from agent.steps.guiding import guide
from agent.steps.looks import agree
from agent.steps.moves import NOTHING, OVERTAKEN, PATIENCE, Move, Result
from agent.steps.view import View
from emulator.action import FlowOp
from emulator.device import Receipt
from emulator.errors import ActionRefusedError, DeviceUnavailableError, OutcomeUnknownError
from models.english.labels import UP_BUTTON
from models.icons.sights import unpictured
from models.languages.labels import may_say
from models.screen.objects import objects_of
from models.wording import fold

_ONLY_AIMING = ("open", "tap", "hold")
_DOUBLE_TAP_GAP = 0.06
"""Android takes two taps for a double one if they are 40 to 300 ms apart."""
_SLOWEST_HALF = 0.6
"""A tap whose call takes longer than this may have been too far from the other one."""


def act(step: ActiveStep, move: Move) -> Result:
    watcher = step.run.watcher
    before = watcher.looks
    result = guide(step, move) if step.run.control.request.guide else _send(step, move)
    goes_back = move.action.op == "KEY" or may_say(UP_BUTTON, move.label or "")
    if ((move.action.op == "SWIPE" or goes_back) and result.changed) or result.receipt == "resumed":
        step.run.bearings.may_be_scrolled(watcher.screen)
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
    if move.patience is None:
        step.doubles = True
        return NOTHING
    if watcher.outdated and move.object and move.action.op != "SWIPE" and not _is_still_aimed(step, move):
        return OVERTAKEN
    picture = None
    if control.request.screenshots and recorder.may_photograph(watcher.screen) and not step.outdated_by_picture:
        picture = device.screenshot()
    step.outdated_by_picture = picture is not None and not _is_still_aimed(step, move)
    if step.outdated_by_picture:
        return OVERTAKEN
    picture = picture if recorder.may_photograph(watcher.screen) else None
    if move.action.op in ("TEXT", "LAUNCH"):
        step.run.stay_awake()
    control.check()
    # Both halves are written before either is sent, as a slow disk would part them.
    twice = step.doubles and not move.on_the_way
    if twice:
        recorder.intend(move, watcher.screen, picture)
        recorder.conclude("unchanged", watcher.screen, 0.0)
    recorder.intend(move, watcher.screen, picture)
    started, before, answered = view.now, watcher.looks, True
    try:
        receipt = _perform(step, move, twice=twice)
    except OutcomeUnknownError:
        receipt, answered = "resumed", False
    except ActionRefusedError:
        if move.action.op != "LAUNCH":
            recorder.conclude("unchanged", watcher.screen, view.now - started)
            raise
        recorder.retract()
        return Result(receipt="refused")
    except DeviceUnavailableError:
        for _ in range(1 + twice):
            recorder.retract()
        if not step.rides_out_outage():
            raise
        return OVERTAKEN
    step.doubles &= not twice
    coming = next(iter(() if move.on_the_way or move.checked else view.later_steps), move.does or view.step)
    # A button that a whole wait has shown to be a counter's need not be waited for so long again.
    counts = answered and step.run.counter == (move.action, move.label)
    may_recall = answered and _leads_to_touch(view, move)
    watcher.forestall()
    changed = watcher.settle(
        move.patience,
        lambda: coming.target and view.ground(coming),
        counts=counts,
        at_rest=lambda: move.at_rest() or (may_recall and watcher.recalls(before, move.action)),
    )
    if changed:
        watcher.remember(before, move.action)
    is_counter = watcher.counted_once and move.action.op == "CLICK" and move.patience >= PATIENCE
    step.run.counter = (move.action, move.label) if is_counter else None
    outcome: Outcome = "changed" if changed else "unchanged"
    # A counter or a pop-up would have changed the screen whether or not the action arrived.
    if not answered and (twice or agree(before, watcher.looks) or decline_button(watcher.screen)):
        outcome = "unknown"
    recorder.conclude(outcome, watcher.screen, view.now - started)
    return Result(outcome, receipt)


def _leads_to_touch(view: View, move: Move) -> bool:
    """Whether the screen after the move is only aimed at. No verdict may rest on what an earlier run saw."""
    steps = (view.step, *(() if move.on_the_way else view.later_steps[:1]))
    is_last = not (move.on_the_way or view.later_steps)
    return not is_last and all(one.kind in _ONLY_AIMING and one.is_unconditional for one in steps)


def _is_still_aimed(step: ActiveStep, move: Move) -> bool:
    """A screenshot takes long enough for the screen to change, so the touch follows a dump and not the picture."""
    watcher, point = step.run.watcher, move.action.point
    if move.action.op == "LAUNCH":
        return True
    if move.action.op in get_args(FlowOp):
        before = watcher.looks
        watcher.glance()
        return move.action.op != "DRAG" or agree(before, watcher.looks)
    before = watcher.looks
    label = unpictured(move.object, watcher.screen).label if move.object else move.label
    watcher.glance()
    return agree(before, watcher.looks) or any(
        point and point in (thing.point, thing.switch_point) and thing.label == label
        for thing in objects_of(watcher.screen)
    )


def _perform(step: ActiveStep, move: Move, *, twice: bool) -> Receipt:
    phone = step.run.control.phone
    if not twice:
        return phone.device.perform(move.action)

    def tap() -> Receipt:
        started = phone.clock.monotonic()
        receipt = phone.device.perform(move.action)
        if phone.clock.monotonic() - started > _SLOWEST_HALF:
            raise OutcomeUnknownError("The phone was too slow for a double tap.")
        return receipt

    tap()
    phone.clock.sleep(_DOUBLE_TAP_GAP)
    try:
        return tap()
    except DeviceUnavailableError as error:
        raise OutcomeUnknownError("Only the first half of a double tap was sent.") from error
