"""Starts the run that undoes another, from what the journal has of that one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count, groupby, zip_longest

from agent.errors import NothingToUndoError, RunActiveError
from agent.finding.apps import is_settings
from agent.finding.settings.results import hits_on, search_field
from agent.runs.record import Event, Run, RunAction
from agent.runs.request import Request
from agent.runs.runner import Runner
from agent.safety.risk import risk_of
from agent.speech import describe_lasting
from agent.steps.looks import agree, looks
from agent.steps.moves import ON_THE_WAY, Move
from agent.undo.changes import Lasting, Undo
from agent.undo.history import History
from agent.undo.trail import Touch, Trail
from emulator.action import Action
from emulator.geometry import Point
from emulator.screen import Screen
from models.screen.objects import ScreenObject
from models.step import SWITCH_KINDS, Span, Step

_RUNS_BACK = 50
"""How many of the latest runs are searched for those that led to the page where this one began."""


def start_undo(runner: Runner, run_id: str, settings: Request) -> str:
    """The id of the undo. One that is under way or has succeeded is not made again."""
    run = runner.run(run_id)
    if not run.ended_at:
        raise RunActiveError("That run has not ended. Cancel it first.")
    for key in undo_keys(run.id):
        if not (earlier := runner.journal.run_with_key(key)):
            break
        if runner.run(earlier).status not in ("failed", "cancelled", "interrupted"):
            return earlier
    undo = _undo_of(runner, run)
    if not undo.changes:
        lasting = describe_lasting([one.message for one in undo.lasting])
        raise NothingToUndoError(f"That run changed no switch or choice that I can put back.{lasting}")
    steps = [Step(change.kind, target=Span(change.spot.label)) for change in undo.changes]
    guide = settings.guide or not run.actions
    return runner.submit(replace(settings, steps=steps, undo=undo, guide=guide), run.device, key)


def undo_keys(run_id: str) -> Iterator[str]:
    """One for each try, in order. No header holds a line break, so no caller's key can be one of these."""
    return (f"undo\n{run_id}\n{number}" for number in count())


def _undo_of(runner: Runner, run: Run) -> Undo:
    trail = Trail()
    for one in [*reversed(list(_leading_to(runner, run))), run]:
        history = History(trail)
        for touch, risky in _touches(runner, one):
            history.take(touch, risky=risky)
    by_hand = [
        Lasting(index, "", f"what you did yourself at step {index + 1}")
        for index, step in enumerate(run.steps)
        if step.reason_code == "done_by_person" or (step.kind, step.status) == ("manual", "done")
    ]
    return Undo(run.id, tuple(history.changes()), tuple(sorted(history.lasting + by_hand, key=lambda one: one.step)))


def _leading_to(runner: Runner, run: Run) -> Iterator[Run]:
    """The runs before it, the latest first, for as long as each ended on the very screen where the next began."""
    for summary in runner.journal.runs(_RUNS_BACK, before=run.id):
        if not run.actions or run.actions[0].op == "LAUNCH":
            return
        if summary.device == run.device and (earlier := runner.journal.run(summary.id)).actions:
            ids = (earlier.actions[-1].after or earlier.actions[-1].screen, run.actions[0].screen)
            if not agree(*(looks(Screen(runner.journal.screen(one))) for one in ids)):
                return
            yield (run := earlier)


def _touches(runner: Runner, run: Run) -> Iterator[tuple[Touch, bool]]:
    """Each with whether it is risky, by the guard now or by a question then."""
    events = runner.journal.events(run.id)
    asked = {(one.step, one.question.bounds) for one in events if one.question and one.question.code == "risky"}
    read = lru_cache(4)(lambda screen_id: Screen(runner.journal.screen(screen_id)))
    for action in run.actions or _guided(events):
        if action.op == "SCREENSHOT":
            continue
        touch = Touch(action, read(action.screen), read(action.after or action.screen))
        step = run.steps[action.step].to_step()
        start, end = (point and Point(*point) for point in (action.point, action.end))
        sent = Action(action.op, start, end, action.text)
        move = Move(sent, touch.label, touch.thing, does=ON_THE_WAY if action.aside else step)
        # The search's result for a switch such as "Remove animations" only showed its page.
        is_result = action.aside and step.kind in SWITCH_KINDS and touch.thing in _results(touch)
        risk = not is_result and risk_of(runner.grounder.risk, "", "", move, touch.before, wireless=False)
        yield touch, bool(risk) or (action.step, action.bounds) in asked


def _results(touch: Touch) -> list[ScreenObject]:
    is_search = is_settings(touch.page.package) and search_field(touch.before)
    return [thing for hit, thing in hits_on(touch.before).items() if hit.place] if is_search else []


def _guided(events: list[Event]) -> list[RunAction]:
    """What the person was told to do, each with the screen of the next directions as its effect."""
    told = (event.action for event in events if event.type == "guide" and event.action)
    actions = [next(same) for _, same in groupby(told, lambda one: (one.step, one.op, one.label))]
    return [
        one.model_copy(update={"after": later and later.screen}) for one, later in zip_longest(actions, actions[1:])
    ]
