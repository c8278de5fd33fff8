"""Starts the run that goes on from another's stop."""

from dataclasses import replace

from agent.errors import NotMendableError, PhoneMovedError
from agent.mending.rest import Rest
from agent.mending.stop import Stop
from agent.mending.switches import owed_checks
from agent.runs.outline import outline_of
from agent.runs.record import Run
from agent.runs.request import Mend, Request, Resumed, Way
from agent.runs.runner import Runner
from agent.safety.secrets import MASK
from agent.speech import quoted
from emulator.screen import Screen
from models.icons.sights import Glimpse
from models.step import VALUE, PassedOver, Span
from models.wording import fold


def start_mend(runner: Runner, run_id: str, way: Way, label: str | None, settings: Request, *, anywhere: bool) -> str:
    """The id of the new run. A run is gone on from only once, so a repeat of the request returns the same."""
    # No header holds a line break, so no caller's key can be this one.
    key, run = f"mend\n{run_id}", runner.run(run_id)
    if (earlier := runner.journal.run_with_key(key)) and _is_repeat(runner.run(earlier), way, label):
        return earlier
    request = _request(run.model_copy(update={"mended_by": earlier or run.mended_by}), runner, way, label, settings)
    if way != "done" and not anywhere:
        _check_page(runner, run)
    run.mended_by = runner.submit(request, run.device, key)
    with runner.journal.writing(run) as entry:
        entry.whole()
    return run.mended_by


def _is_repeat(mend: Run, way: Way, label: str | None) -> bool:
    assert mend.mends
    target = mend.steps[mend.mends.step].target
    return mend.mends.way == way and (not label or (target is not None and target.text == label))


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
    outputs = {name: value for name, value in run.outputs.items() if MASK not in value}
    # A saved value came before an input of its name in the first run, and must still.
    saved = set(map(str.casefold, outputs))
    inputs, secrets = (
        {key: value for key, value in given.items() if key.casefold() not in saved}
        for given in (settings.inputs, settings.secrets)
    )
    return replace(
        settings,
        inputs=inputs,
        secrets=secrets,
        steps=steps,
        instruction=run.instruction,
        passed_over=[PassedOver(Span(one.text, one.start, one.end), one.role) for one in run.passed_over],
        settled=rest.settled,
        resumed=Resumed(Mend(run.id, stop.step, way), run.given, run.outputs),
        values=outputs,
        screenshots=run.screenshots,
        guide=stop.guided,
        at_once=True,
    )


def _check_page(runner: Runner, run: Run) -> None:
    """The steps that are left were written for the page where the run stopped. "Tap Save" fits many another."""
    stopped_on = run.screen or (run.error and run.error.screen) or (run.actions and run.actions[-1].after)
    now = runner.look(run.device)
    if stopped_on:
        then = outline_of(Glimpse(Screen(runner.journal.screen(stopped_on)), lambda: None), runner.grounder)
        if (now.app, now.page, now.dialog) == (then.app, then.page, then.dialog):
            return
    shown = f"It shows {quoted(now.page)}." if now.page else "It shows a page with no title."
    raise PhoneMovedError(f"The phone may not be on the page where the run stopped. {shown}")
