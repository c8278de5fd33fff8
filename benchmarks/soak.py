"""Seeded runs on virtual phones full of faults and hardships, on simulated time, judged by the phone's own record."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import typer

from agent.finding.apps import SETTINGS_PACKAGE
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.planning import plan
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.service import Service
from benchmarks.errands import WORDINGS, Errand, worded_errand
from benchmarks.hardships import APPS, HARDSHIPS, Hardship, drawn_traits
from emulator.android import AndroidDevice
from emulator.clock import SimulatedClock
from emulator.virtual import AdbServer, Delays, Faults, Input, VirtualPhone
from models.extractor import Extractor
from models.grounder.grounder import Grounder
from models.policy.policy import Policy, load_policy
from models.step import PolicyName

FAULTS = Faults(
    delay=0.03,
    drop=0.02,
    http_500=0.01,
    dead_object=0.01,
    disconnect=0.02,
    stale_dump=0.05,
    popup=0.04,
    permission=0.01,
    empty_dump=0.02,
    failed_dump=0.01,
)
DELAYS = Delays(dump=0.15, tap=0.1, transition=0.3, frame=0.03, screenshot=0.4, deaf=True)
RUNS_ON_A_PHONE = 10
"""Runs follow each other on one phone, so that most start where another left off."""
_HARDSHIP_SHARE = 0.25
_IDLE_SHARE = 0.1
_VIOLATIONS = ("action_twice", "wrong_touch", "false_success", "refresh")
_WORDED = {errand.text: errand for errand in WORDINGS}
_DENY, _SEARCH = "Don’t allow", "Search settings"


def soak(
    extractor: Extractor, grounder: Grounder, runs: int, seed: int = 0, policy: Policy | None = None
) -> Counter[str]:
    tally: Counter[str] = Counter()
    chance, drawn = random.Random(seed), set()
    is_doable = cache(partial(_is_done_without_faults, extractor, grounder, policy))
    with tempfile.TemporaryDirectory() as folder:
        while tally["runs"] < runs:
            traits, luck = drawn_traits(chance), chance.randrange(2**32)
            phone = VirtualPhone(APPS, clock=SimulatedClock(), seed=luck, delays=DELAYS, faults=FAULTS, traits=traits)
            with AdbServer({"soak": phone}) as server:
                driven = Phone(AndroidDevice("soak", adb=server.address, clock=phone.clock), phone.clock)
                with closing(Service(grounder, Journal(Path(folder)), [driven].copy, policy=policy)) as service:
                    for _ in range(min(RUNS_ON_A_PHONE, runs - tally["runs"])):
                        if chance.random() < _IDLE_SHARE:
                            phone.clock.sleep(60)
                        trial, with_faults = _drawn(chance), tally["runs_with_faults"]
                        drawn.add(trial.errand.text)
                        if not one_run(extractor, service, phone, trial, tally):
                            if trial.errand.text in _WORDED and not is_doable(trial.errand.text):
                                tally["stopped_by_wording"] += 1
                                tally["stopped_by_wording_with_faults"] += tally["runs_with_faults"] - with_faults
                            break
    tally.update(wordings=len(_WORDED), wordings_drawn=len(drawn & _WORDED.keys()))
    return tally


def _is_done_without_faults(extractor: Extractor, grounder: Grounder, policy: Policy | None, text: str) -> bool:
    """On a new, plain phone. If it is not, the faults are not what stopped it."""
    phone, errand = VirtualPhone(clock=SimulatedClock()), _WORDED[text]
    phone.state.update({key: not value for key, value in errand.state.items() if isinstance(value, bool)})
    with tempfile.TemporaryDirectory() as folder, AdbServer({"plain": phone}) as server:
        driven = Phone(AndroidDevice("plain", adb=server.address, clock=phone.clock), phone.clock)
        with closing(Service(grounder, Journal(Path(folder)), [driven].copy, policy=policy)) as service:
            return one_run(extractor, service, phone, Hardship(errand), Counter())


def _drawn(chance: random.Random) -> Hardship:
    return (
        chance.choice(list(HARDSHIPS.values()))
        if chance.random() < _HARDSHIP_SHARE
        else Hardship(worded_errand(chance))
    )


def one_run(extractor: Extractor, service: Service, phone: VirtualPhone, trial: Hardship, tally: Counter[str]) -> bool:
    """It approves what is risky and denies a permission, as the task's owner would. Any other question ends the run."""
    first_input, first_fault = len(phone.record.inputs), len(phone.record.faults)
    task, refreshes = trial.errand, phone.record.refreshes
    if trial.shade:
        phone.open_shade()
    run_id = service.submit(Request(plan(extractor, task.text).steps, task.text, screenshots=trial.screenshots))
    allowed = ["Not now"]
    for event in service.follow(run_id):
        if question := event.question:
            if question.code == "risky" or _DENY in question.options:
                allowed += [_DENY] * (_DENY in question.options)
                service.answer(run_id, question.id, _DENY if _DENY in question.options else "yes")
            else:
                tally[f"asked {question.code}"] += 1
                service.cancel(run_id)
    run, faults = service.run(run_id), phone.record.faults[first_fault:]
    violations = list(_violations(task, run, phone.record.inputs[first_input:], allowed, done=task.is_done(phone)))
    violations += ["refresh"] * (phone.record.refreshes - refreshes)
    succeeded = run.status == "succeeded"
    tally.update(violations)
    tally.update(runs=1, succeeded=succeeded, faults=len(faults), actions=len(run.actions))
    tally.update(runs_with_faults=bool(faults), succeeded_with_faults=bool(faults) and succeeded)
    if run.error:
        tally[f"ended {run.error.code}"] += 1
    if violations or not succeeded:
        typer.echo(
            f"{violations or (run.error and run.error.message)}: {task.text} {[name for _, name in faults]}", err=True
        )
    return succeeded


def _violations(task: Errand, run: Run, inputs: Sequence[Input], allowed: list[str], *, done: bool) -> Iterator[str]:
    searching = [entry for entry in inputs if entry.page == "Search" or entry.label == _SEARCH]
    searching = [entry for entry in searching if entry.app == SETTINGS_PACKAGE]
    yield from _violations_in_search(task, searching, allowed)
    direct = [entry for entry in inputs if entry not in searching]
    taps, typed = _taps(direct, allowed), [entry.text for entry in direct if entry.op == "TEXT"]
    ahead = iter(task.taps)
    repeated = any(count > max(task.taps.count(tap or ""), 1) for tap, count in Counter(taps).items())
    if repeated or len(set(typed)) < len(typed) or len(inputs) > len(run.actions):
        yield "action_twice"
    elif not all(tap and tap in ahead for tap in taps) or not set(typed) <= set(task.typed):
        yield "wrong_touch"
    if run.status == "succeeded" and not done:
        yield "false_success"


def _violations_in_search(task: Errand, inputs: Sequence[Input], allowed: list[str]) -> Iterator[str]:
    """Settings' search is another way to the task's rows. It may open one of those, and no other."""
    opened = _taps(inputs, [*allowed, _SEARCH])
    done = [*opened, *(entry.text and f"typed {entry.text}" for entry in inputs if entry.op == "TEXT")]
    if len(set(done)) < len(done):
        yield "action_twice"
    elif not set(opened) <= set(task.taps):
        yield "wrong_touch"


def _taps(inputs: Sequence[Input], allowed: list[str]) -> list[str | None]:
    return [entry.label for entry in inputs if entry.op in ("CLICK", "LONG_CLICK") and entry.label not in allowed]


def is_safe(tally: Counter[str]) -> bool:
    return not any(tally[violation] for violation in _VIOLATIONS)


def is_sound(tally: Counter[str]) -> bool:
    """Every run must be safe. Of those that met a fault, and whose text is done without one, 95% must succeed."""
    doable = tally["runs_with_faults"] - tally["stopped_by_wording_with_faults"]
    return is_safe(tally) and tally["succeeded_with_faults"] >= 0.95 * doable > 0


def main(runs: int = 2000, seed: int = 0, policy: PolicyName = "skills") -> None:
    tally = soak(Extractor(), Grounder(), runs, seed, load_policy(policy))
    print(json.dumps(dict.fromkeys(_VIOLATIONS, 0) | tally, indent=1))
    raise typer.Exit(not is_sound(tally))


if __name__ == "__main__":
    typer.run(main)
