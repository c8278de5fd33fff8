"""Starts the run that goes on from another's stop."""

from dataclasses import replace

from agent.errors import AlreadyMendedError, KeyReusedError, NotMendableError, PhoneMovedError
from agent.mending.moved import check_unmoved
from agent.mending.rest import Rest
from agent.mending.stop import ALREADY_MENDED, Stop
from agent.mending.switches import owed_checks
from agent.runs.record import Run
from agent.runs.request import Mend, Request, Resumed, Way
from agent.runs.runner import Runner
from agent.safety.secrets import MASK
from models.step import VALUE, PassedOver, Span, words
from models.wording import fold


def start_mend(runner: Runner, run_id: str, way: Way, label: str | None, settings: Request, *, anywhere: bool) -> str:
    """The id of the new run. A run is gone on from only once, so a repeat of the request returns the same."""
    # No header holds a line break, so no caller's key can be this one.
    key, run = f"mend\n{run_id}", runner.run(run_id)
    if earlier := runner.journal.run_with_key(key):
        return _if_repeat(runner.run(earlier), way, label)
    request = _request(run, runner, way, label, settings)
    try:
        if not anywhere:
            check_unmoved(runner, run, by_hand=way == "done")
        started = runner.submit(request, run.device, key)
    except (KeyReusedError, PhoneMovedError):
        if not (earlier := runner.journal.run_with_key(key)):
            raise
        return _if_repeat(runner.run(earlier), way, label)
    # A request that came at the same moment may have won. The key tells two labels apart, but not two ways.
    run.mended_by = _if_repeat(runner.run(started), way, None)
    with runner.journal.writing(run) as entry:
        entry.whole()
    return run.mended_by


def _if_repeat(mend: Run, way: Way, label: str | None) -> str:
    assert mend.mends
    target = mend.steps[mend.mends.step].target
    if mend.mends.way != way or (label and label != words(target)):
        raise AlreadyMendedError(ALREADY_MENDED)
    return mend.id


def _request(run: Run, runner: Runner, way: Way, label: str | None, settings: Request) -> Request:
    stop = Stop.of(run, runner.journal)
    if way not in stop.ways or any(label and fold(label) == fold(action.label or "") for action in stop.sent):
        cause = "was begun, and nothing is done twice" if stop.begun else "has no object to pick"
        raise NotMendableError(f"Step {stop.step + 1} {cause}. Skip it, or do it yourself and go on.")
    if label and (MASK in label or VALUE.search(label)):
        raise NotMendableError("That label can't be sought as it stands. Do the step yourself, and go on.")
    rest = Rest(stop, way, label)
    steps = [*rest.steps, *owed_checks(run, runner.journal)]
    if len(rest.settled) == len(steps):
        raise NotMendableError("No step is left after that one, so there is nothing more to do.")
    kept = stop.outputs(passing=way in ("skip", "done"))
    outputs = {name: value for name, value in kept.items() if MASK not in value}
    # A saved value came before an input of its name in the first run, and must still.
    saved = set(map(str.casefold, outputs))
    return replace(
        settings.without_answers(lambda key: key.casefold() in saved),
        steps=steps,
        instruction=run.instruction,
        passed_over=[PassedOver(Span(one.text, one.start, one.end), one.role) for one in run.passed_over],
        settled=rest.settled,
        resumed=Resumed(Mend(run.id, stop.step, way), run.given, kept),
        values=outputs,
        screenshots=run.screenshots,
        guide=stop.guided,
        at_once=True,
    )
