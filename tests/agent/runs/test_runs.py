"""Queues, cancelling, events, idempotency and the journal."""

import json
import sqlite3
import stat
import threading
import time
from contextlib import closing

import pytest

from agent.errors import JournalError
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.queues import MAX_QUEUE
from agent.runs.request import Request
from agent.runs.service import Service
from api.schemas import EXAMPLE
from emulator.android import AndroidDevice
from emulator.clock import REAL_TIME
from emulator.virtual.pages import (
    Page,
    Row,
    Switch,
)
from models.step import Span, Step
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

OPTIONS = Page("Options", [Switch("Sync"), Switch("Roaming")])
PAUSE = [step("manual", verb="Breathe")]


def events(t, run, **headers):
    lines = t.http.get(f"/runs/{run['id']}/events", headers=headers).text.splitlines()
    return [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]


def read(t, run):
    return t.http.get(f"/runs/{run['id']}").json()


def test_runs_queue_for_a_device_while_another_device_works(tapwise):
    t = tapwise(OPTIONS, names=["a", "b"])
    holding = t.do(PAUSE, device="a")
    queued = t.do([step("on", "Sync")], device="a", wait=False)
    assert ending(t.do([step("on", "Roaming")], device="b")) == SUCCEEDED
    assert read(t, queued)["status"] == "queued"
    assert {"id": "a", "run": holding["id"], "queued": 1} in t.http.get("/devices").json()["devices"]
    t.answer(holding, "done")
    assert events(t, queued)[-1]["status"] == "succeeded"
    assert (t.phones["a"].record.taps, t.phones["b"].record.taps) == (["Sync"], ["Roaming"])


def test_a_full_queue_refuses(tapwise):
    t = tapwise(OPTIONS)
    t.do(PAUSE)
    for _ in range(MAX_QUEUE):
        t.do(PAUSE, wait=False)
    reply = t.http.post("/execute", json={"steps": PAUSE})
    assert (reply.status_code, reply.json()["code"]) == (429, "queue_full")


def test_cancel_ends_a_queued_a_waiting_and_a_running_run_before_the_next_action(tapwise):
    t = tapwise(OPTIONS, clock=REAL_TIME)
    waiting = t.do([*PAUSE, step("on", "Sync")])
    queued = t.do([step("on", "Sync")], wait=False)
    running = t.do([step("wait", None, "10 minutes"), step("on", "Sync")], wait=False)
    for run in (queued, waiting):
        assert t.http.post(f"/runs/{run['id']}/cancel").json()["status"] == "cancelled"
    assert any(event.type == "step" for event in t.service.follow(running["id"]))
    assert t.http.post(f"/runs/{running['id']}/cancel").json()["status"] == "cancelled"
    assert t.phone.record.inputs == []


def test_a_timeout_ends_a_running_and_a_queued_run(tapwise):
    t = tapwise(OPTIONS, clock=REAL_TIME)
    assert ending(t.do([step("wait", None, "10 minutes"), step("on", "Sync")], timeout=0.1)) == ("failed", "timeout")
    t.do(PAUSE)
    assert ending(t.do([step("on", "Sync")], timeout=0.05)) == ("failed", "timeout")
    assert t.phone.record.inputs == []


def test_a_slow_look_during_a_question_blocks_no_caller_and_holds_the_run_back(tapwise, monkeypatch):
    t = tapwise(OPTIONS)
    run = t.do([*PAUSE, step("on", "Sync")])
    observe, looking, go_on = AndroidDevice.observe, threading.Event(), threading.Event()

    def slowly(device):
        if threading.current_thread() is looker:
            looking.set()
            go_on.wait(10)
        return observe(device)

    looker = threading.Thread(target=t.service.look)
    monkeypatch.setattr(AndroidDevice, "observe", slowly)
    looker.start()
    assert looking.wait(10)
    t.service.answer(run["id"], run["question"]["id"], "done")
    time.sleep(0.2)
    assert (read(t, run)["status"], t.taps, looker.is_alive()) == ("running", [], True)
    go_on.set()
    assert (events(t, run)[-1]["status"], t.taps) == ("succeeded", ["Sync"])


def test_events_are_numbered_spoken_and_resumable(tapwise):
    t = tapwise()
    run = t.do(EXAMPLE, wait=False)
    whole = events(t, run)
    assert [event["id"] for event in whole] == list(range(1, len(whole) + 1))
    assert 'Tapped "Wi-Fi".' in [event["message"] for event in whole]
    assert whole[-1]["status"] == "succeeded"
    assert events(t, run, **{"Last-Event-ID": "4"}) == whole[4:]


def test_an_idempotency_key_returns_the_first_run(tapwise):
    t = tapwise(OPTIONS)

    def post(target):
        return t.http.post("/execute", json={"steps": [step("toggle", target)]}, headers={"Idempotency-Key": "k"})

    assert post("Sync").json() == post("Sync").json()
    assert post("Roaming").status_code == 422
    assert t.taps == ["Sync"]


def test_the_steps_of_a_failed_run_can_be_corrected_and_resumed(tapwise):
    t = tapwise(OPTIONS)
    steps = t.do("Turn on Sync. Turn on Quantum teleporter.")["steps"][1:]
    steps[0]["target"]["text"] = "Roaming"
    assert ending(t.do(steps)) == SUCCEEDED
    assert t.taps == ["Sync", "Roaming"]


def test_two_services_never_drive_one_phone_at_once(tapwise, shipped_models, tmp_path):
    t = tapwise(OPTIONS)
    holding = t.do(PAUSE)
    device = t.service.queues()["virtual"].phone.device
    twin = Phone(AndroidDevice("virtual", adb=device._address, name="other name", clock=t.phone.clock), t.phone.clock)
    with closing(Service(shipped_models[1], Journal(tmp_path / "other"), [twin].copy)) as other:
        request = Request([Step("on", target=Span("Sync"))], timeout=0.4)
        assert [event.status for event in other.follow(other.submit(request))] == ["failed"]
        assert t.taps == []
        t.answer(holding, "done")
        assert [event.status for event in other.follow(other.submit(Request(request.steps)))][-1] == "succeeded"


def test_shutting_down_interrupts_runs_and_a_second_process_does_not(tapwise):
    t = tapwise(OPTIONS)
    run = t.do(PAUSE)
    with closing(Journal(t.data)) as second:
        assert second.run(run["id"]).status == "waiting"
        t.service.interrupt()
        assert events(t, run)[-1]["status"] == second.run(run["id"]).status == "interrupted"
    assert t.http.post("/execute", json={"steps": PAUSE}).status_code == 503


def test_with_a_full_disk_it_acts_no_further(tapwise):
    t = tapwise()
    run = t.do([step("open", "Settings"), *PAUSE, *[step("tap", "Battery"), step("key", "back")] * 30])
    db = t.service.journal._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 2}")
    assert ending(t.answer(run, "done")) == ("failed", "journal_unavailable")
    assert 0 < len(t.phone.record.inputs) == len(t.service.journal.run(run["id"]).actions) < 60


def test_the_journal_is_the_owners_alone(tapwise):
    t = tapwise()
    t.do(EXAMPLE)
    assert {stat.S_IMODE(path.stat().st_mode) for path in t.data.iterdir()} == {0o600}
    assert stat.S_IMODE(t.data.stat().st_mode) == 0o700


def test_deleting_a_run_deletes_the_screens_that_only_it_saw(tapwise):
    t = tapwise()
    first, second = t.do("Open Settings. Tap Battery."), t.do("Go back.")
    own, shared = first["actions"][0]["screen"], second["actions"][0]["screen"]
    assert [run["id"] for run in t.http.get("/runs").json()["runs"]] == [second["id"], first["id"]]
    assert [run["id"] for run in t.http.get(f"/runs?before={second['id']}").json()["runs"]] == [first["id"]]
    assert t.http.delete(f"/runs/{first['id']}").status_code == 204
    paths = (f"/runs/{first['id']}", f"/screens/{own}", f"/screens/{shared}")
    assert [t.http.get(path).status_code for path in paths] == [404, 404, 200]
    live = t.do(PAUSE)
    assert t.http.delete(f"/runs/{live['id']}").status_code == 409
    assert t.http.delete("/runs", params={"older_than": "2999-01-01T00:00:00Z"}).json() == {"deleted": 1}
    assert b"Tap Battery" not in b"".join(path.read_bytes() for path in t.data.iterdir())


def test_a_journal_of_a_newer_version_or_a_damaged_one_is_left_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(JournalError, match="newer tapwise"):
        Journal(tmp_path)
    (tmp_path / "journal.sqlite").write_text("not a database, but long enough to be read as one" * 9)
    with pytest.raises(JournalError, match="not a database"):
        Journal(tmp_path)


def test_the_queue_outlives_an_unforeseen_error(tapwise, monkeypatch):
    t = tapwise(Page("Page", [Row("Help", tap=NEXT)]))
    with monkeypatch.context() as patch:
        patch.setattr(AndroidDevice, "identity", lambda self: 1 / 0)
        t.do([step("tap", "Help")], timeout=1)
    assert ending(t.do([step("tap", "Help")], timeout=3)) == SUCCEEDED


def test_a_screenshot_is_not_a_screen(tapwise):
    t = tapwise(Page("Page", [Row("Help", tap=NEXT)]))
    picture = t.do([step("tap", "Help")], screenshots=True)["actions"][0]["screenshot"]
    assert t.http.get(f"/screens/{picture}.jpg.jpg").status_code == 404
