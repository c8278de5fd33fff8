"""Advances a skill to its next move, and serves whatever else it yields on the way there."""

from typing import assert_never

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.finding.apps import learn_app
from agent.runs.questions import Asking
from agent.steps.active import ActiveStep
from agent.steps.moves import (
    NOTHING,
    OVERTAKEN,
    DeferSwitch,
    Depart,
    Effect,
    KeepSecret,
    KeepValue,
    LearnApp,
    LearnMainPage,
    LearnWhereabouts,
    Move,
    Moves,
    Photograph,
    Result,
    Settle,
    SpendInput,
    Wake,
    Watch,
)
from agent.steps.waking import wake, watch_awake


def next_move(step: ActiveStep, moves: Moves[None], result: Result | None) -> Move | None:
    """`result` is that of the last move, or None at the start. Returns None once the skill has ended."""
    while True:
        effect = _advance(moves, result)
        if result is OVERTAKEN and not isinstance(effect, Wake):
            # Going on would count a move as made that never was.
            raise RuntimeError("A skill yielded a move or a question outside an attempt.")
        if effect is None or isinstance(effect, Move):
            return effect
        result = _serve(step, effect)


def _advance(moves: Moves[None], result: Result | None) -> Effect | None:
    try:
        return moves.send(result) if result else next(moves)
    except StopIteration:
        return None


def _serve(step: ActiveStep, effect: Effect) -> Result:
    control = step.run.control
    assert not isinstance(effect, Move)
    match effect:
        case Asking():
            answer = step.ask(effect)
            return Result(answer=answer) if answer else OVERTAKEN
        case Watch(deadline):
            return Result("changed") if watch_awake(step, deadline) else NOTHING
        case Settle():
            step.run.watcher.settle()
        case Wake():
            wake(step)
        case Depart(reason):
            control.recorder.depart(reason, step.run.watcher.screen)
        case SpendInput():
            step.spend_input()
        case KeepSecret(value):
            control.recorder.keep_secret(value)
        case LearnApp(name, package):
            learn_app(name, package, control.phone)
        case LearnMainPage(package, outline):
            control.phone.main_pages[package] = outline
        case LearnWhereabouts(sought, where):
            control.phone.whereabouts[sought] = where
        case DeferSwitch():
            step.switch_deferred = True
        case KeepValue(name, value):
            step.run.values.save(name, value)
            control.recorder.keep_output(name, value, step.run.watcher.screen)
        case Photograph(name):
            _photograph(step, name)
        case _:
            assert_never(effect)
    return NOTHING


def _photograph(step: ActiveStep, name: str) -> None:
    """The screen is read again afterwards, as a secret may have come up while the picture was taken."""
    control, watcher = step.run.control, step.run.watcher
    if not control.recorder.may_photograph(watcher.screen):
        raise Skip(Reason(Cause.WITHHELD))
    if not (picture := control.phone.device.screenshot()):
        raise StopError(Reason(Cause.NO_SCREENSHOT))
    watcher.glance()
    if not control.recorder.may_photograph(watcher.screen):
        raise Skip(Reason(Cause.WITHHELD))
    control.recorder.keep_screenshot(name, watcher.screen, picture)
