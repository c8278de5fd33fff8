"""The step loop: for each step, its skill proposes a move, the guard approves it, and it is journalled and sent."""

from agent.errors import Skip, unforeseen
from agent.runs.control import RunControl
from agent.safety import guard
from agent.skills import coded_skill
from agent.steps.acting import act
from agent.steps.active import ActiveRun, ActiveStep
from agent.steps.branches import Branches
from agent.steps.effects import next_move
from agent.steps.learned import LearnedSkill
from agent.steps.moves import OVERTAKEN, Moves
from agent.steps.offers import TurnTo, agree, or_the_library
from agent.steps.parting import parting_picture
from agent.steps.repeating import Look
from agent.steps.switches import SwitchChecks
from agent.steps.view import Skill
from agent.steps.waking import wake
from agent.undo.restoring import undo_steps
from emulator.errors import TapwiseError
from models.grounder.grounder import Grounder
from models.policy.policy import Policy


def carry_out(control: RunControl, grounder: Grounder, policy: Policy | None = None) -> None:
    """Take the run to its end, whatever happens."""
    run, failure = ActiveRun(control, grounder), None
    try:
        control.start()
        try:
            _take_steps(run, policy)
        except TurnTo as turn:
            control.turn_to(turn.request)
            _take_steps(run := ActiveRun(control, grounder), policy)
    except TapwiseError as error:
        failure = error
    except Exception as error:
        failure = unforeseen(error)
    screen = run.watcher.screen if run.watcher.looks else None
    control.finish(failure, screen, parting_picture(run, failure))


def _take_steps(run: ActiveRun, policy: Policy | None) -> None:
    agree(run.control)
    request = run.control.request
    skill: Skill = LearnedSkill(policy, request) if policy else coded_skill
    recorder, switches = run.control.recorder, SwitchChecks()
    for turn in undo_steps(run, request.undo) if request.undo else Branches(run, skill).steps():
        if isinstance(turn, Look):
            _play(turn.step, turn.moves)
            continue
        step, moves = turn
        recorder.begin_step(step.index, step.view.written)
        if _play(step, or_the_library(step, moves) if request.may_be_goal and not step.place else moves):
            recorder.complete_step(step.index)
        for check in switches.due_after(step):
            _play(*check)
    for check in switches.due_at_end():
        _play(*check)


def _play(step: ActiveStep, moves: Moves[None]) -> bool:
    """False if the step was skipped."""
    try:
        wake(step)
        result = None
        while move := next_move(step, moves, result):
            result = act(step, move) if guard.approve(step, move) else OVERTAKEN
    except Skip as skip:
        watcher = step.run.watcher
        step.run.control.recorder.skip_step(step.index, skip.reason, watcher.screen if watcher.looks else None)
        return False
    return True
