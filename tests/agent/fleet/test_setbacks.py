"""A worker's journal fails, a reply is lost or a call is recorded: nothing is done twice, and no result is lost."""

import asyncio
import sqlite3
from contextlib import aclosing, closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from temporalio.testing import ActivityEnvironment

from agent.articles.reading import read_article
from agent.articles.terms import Terms
from agent.errors import FleetError, JournalError, QueueFullError
from agent.fleet.calls import NOTHING, CallTaker, WorkerClient
from agent.fleet.encryption import Cipher
from agent.fleet.front import open_front
from agent.fleet.messages import Assignment, Trial
from agent.fleet.procedures import FleetChecker
from agent.fleet.worker import FleetWorker
from agent.fleet.workers import carrying_on
from agent.runs.record import RunSummary
from agent.runs.request import Request
from benchmarks.lab import until
from models.step import Span, Step
from tests.agent.fleet.conftest import do, events, once, under_way
from tests.conftest import SUCCEEDED, ending


def tapping(*labels):
    return Request([Step("open", target=Span("Settings")), *(Step("tap", target=Span(one)) for one in labels)])


def procedure(shipped_models, tmp_path, label):
    text = f"# See it\n1. Open Settings.\n2. Tap {label}.\n"
    return read_article(text, tmp_path / "help.md", shipped_models[0]).procedures[0]


def take(t, monkeypatch, *assignments):
    """Gives each to one worker, with Temporal's consent taken for granted. Returns whether each was kept."""

    async def may_begin(*_):
        return True

    async def in_turn():
        temporal = SimpleNamespace(client=SimpleNamespace(get_async_activity_handle=dict))
        worker = FleetWorker(temporal, t.service, {}, lambda _: 14, None)
        dispatches = [SimpleNamespace(assignment=one.model_dump_json()) for one in assignments]
        return [await ActivityEnvironment().run(worker._take, one) for one in dispatches]

    monkeypatch.setattr(FleetWorker, "_may_begin", may_begin)
    monkeypatch.setattr("agent.fleet.worker.PATIENCE", 0)
    monkeypatch.setattr("agent.fleet.lease.BEAT", 60)
    return asyncio.run(in_turn())


def assigned(request, trial=None):
    return Assignment(accepted=RunSummary(id="run", device="virtual"), request=request, trial=trial)


def unreadable(*_):
    raise JournalError("The journal can't be read.")


@pytest.mark.parametrize("read", ["run", "events", "screen"])
def test_what_the_phone_has_acted_on_never_goes_back_to_the_queue(tapwise, shipped_models, tmp_path, monkeypatch, read):
    t = tapwise()
    submit = t.service.submit

    def submit_and_see_it_end(*arguments, **options):
        t.service.await_end(run_id := submit(*arguments, **options))
        return run_id

    monkeypatch.setattr(t.service, "submit", submit_and_see_it_end)
    monkeypatch.setattr(t.service.journal, read, unreadable)
    trial = Trial(check="one", procedure=procedure(shipped_models, tmp_path, '"Teleporter"'), setup=None)
    assert take(t, monkeypatch, assigned(tapping("Battery")), assigned(Request(()), trial)) == [True, True]
    assert t.taps.count("Battery") == 1


def test_a_run_that_the_journal_would_not_take_goes_back_untouched(tapwise, monkeypatch):
    t = tapwise()
    monkeypatch.setattr(t.service.journal, "add", unreadable)
    assert (take(t, monkeypatch, assigned(tapping("Battery"))), t.phone.record.inputs) == ([False], [])


def test_interleaved_checks_are_each_set_up_once_even_if_that_fails(tapwise, shipped_models, tmp_path, monkeypatch):
    t, storage = tapwise(), procedure(shipped_models, tmp_path, "Storage")
    setups = {"one": tapping("Battery"), "two": tapping("Display"), "bad": tapping("Location", "Teleporter")}
    trials = [Trial(check=check, procedure=storage, setup=setup) for check, setup in setups.items()]
    take(t, monkeypatch, *(assigned(Request(()), trial) for trial in trials * 2))
    assert [t.taps.count(label) for label in ("Battery", "Display", "Location", "Storage")] == [1, 1, 1, 4]


@contextmanager
def refusing_writes(folder):
    with closing(sqlite3.connect(folder / "journal.sqlite", timeout=10, isolation_level=None)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON parts BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
        try:
            yield
        finally:
            db.execute("DROP TRIGGER full")


def test_a_run_whose_workers_journal_fails_ends_at_the_front_too(lab):
    run = under_way(lab, "a1")
    with refusing_writes(lab.folder / "a"):
        run = once(lab, run)
    assert ending(run) == ("failed", "journal_unavailable")
    assert events(lab, run)[-1]["status"] == "failed"
    assert len(run["actions"]) == len(lab.phones["a1"].record.inputs)
    with closing(sqlite3.connect(lab.folder / "a/journal.sqlite")) as db:
        until(lambda: not db.execute("SELECT 1 FROM runs WHERE id = ?", (run["id"],)).fetchall())
    assert ending(do(lab, "Open Clock.", device="a1")) == SUCCEEDED


def test_a_verdict_outlives_a_lost_reply(lab, shipped_models, tmp_path, monkeypatch):
    call, lost = WorkerClient.call, []

    async def losing_the_first_verdict(client, worker, name, *arguments):
        result = await call(client, worker, name, *arguments)
        if name == "verdict" and not lost:
            lost.append(result)
            raise FleetError("The reply was lost.")
        return result

    monkeypatch.setattr(WorkerClient, "call", losing_the_first_verdict)
    checker = FleetChecker(lab.temporal, Cipher(lab.key), "a2", Terms(Request(())))
    (result,) = checker.check([procedure(shipped_models, tmp_path, "Storage")])
    (lab.folder / "resets").unlink()
    assert (result.result, len(lost), lab.phones["a2"].record.taps.count("Storage")) == ("passed", 1, 1)


def test_a_backlog_for_one_label_leaves_room_for_another(lab, shipped_models, tmp_path, monkeypatch):
    monkeypatch.setattr("agent.fleet.front.MAX_QUEUE", 1)
    pause = Request([Step("manual")], labels={"android": "14"})
    with open_front(lab.temporal, Cipher(lab.key), tmp_path, shipped_models[1]) as front:
        backlog = [front.submit(pause) for _ in range(4)]
        with pytest.raises(QueueFullError):
            front.submit(pause)
        other = front.submit(replace(tapping("Battery"), labels={"android": "13"}))
        until(lambda: front.run(other).status == "succeeded")
        for run in reversed(backlog):
            front.cancel(run)
        until(lambda: not front.journal.open)


def test_a_recorded_call_is_carried_out_nowhere_again(monkeypatch):
    cancelled, recorded = [], []
    cipher, calls = Cipher("key"), {"cancel": cancelled.append}
    taker = CallTaker(cipher, calls)

    async def worker(_, request):
        recorded.append(request.content)
        return httpx.Response(200, content=taker.reply_to(request.content))

    async def cancel(*runs):
        async with aclosing(WorkerClient(cipher)) as client:
            for run in runs:
                await client.call("http://127.0.0.1", "cancel", NOTHING, run)

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", worker)
    asyncio.run(cancel("run 1", "run 2"))
    for request in recorded:
        taker.reply_to(request)
        CallTaker(cipher, calls).reply_to(request)
    # So much later that the worker no longer remembers them.
    taker._taken.clear()
    monkeypatch.setattr("agent.fleet.calls._TICKET_LIFE", 0)
    for request in recorded:
        taker.reply_to(request)
    assert cancelled == ["run 1", "run 2"]


def test_an_error_that_is_waited_out_is_logged_once(caplog):
    for _ in range(3):
        with carrying_on():
            raise FleetError("The worker at http://lab-9 does not answer.")
    assert caplog.messages == ["fleet_unavailable: The worker at http://lab-9 does not answer."]
