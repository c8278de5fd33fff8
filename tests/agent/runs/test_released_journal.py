"""A journal that tapwise 0.1.0 wrote opens whole, and gives what that version served from it."""

import gzip
import hashlib
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.conftest import SUCCEEDED, ending

# Both files were made by commit eeca482 on the virtual phone. Never make them again with newer code.
RELEASED = Path(__file__).with_name("released")
SERVED = json.loads(gzip.decompress((RELEASED / "served.json.gz").read_bytes()))


@pytest.fixture
def upgraded(tapwise, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/journal.sqlite").write_bytes(gzip.decompress((RELEASED / "journal.sqlite.gz").read_bytes()))
    return tapwise()


def assert_kept(new, old, where=""):
    """Fields may have been added, at any depth. Nothing else may differ."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), where
        for name in old:
            assert_kept(new[name], old[name], f"{where}.{name}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, (one, other) in enumerate(zip(new, old, strict=True)):
            assert_kept(one, other, f"{where}[{index}]")
    else:
        assert new == old, where


def test_its_runs(upgraded):
    runs = [upgraded.http.get(f"/runs/{run['id']}").json() for run in SERVED["runs"]]
    assert_kept(runs, SERVED["runs"])
    assert {ending(run) for run in runs} == {SUCCEEDED, ("failed", "not_found"), ("cancelled", "declined")}
    assert {step["status"] for run in runs for step in run["steps"]} == {"done", "skipped", "failed", "pending"}
    assert {departure["code"] for run in runs for departure in run["departures"]} >= {"popup", "expanded"}
    assert_kept(upgraded.http.get("/runs", params={"before": SERVED["waiting"]["id"]}).json(), SERVED["list"])


def test_its_events_with_their_questions(upgraded):
    told = {}
    for run_id in SERVED["events"]:
        lines = upgraded.http.get(f"/runs/{run_id}/events").text.splitlines()
        told[run_id] = [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]
    assert_kept(told, SERVED["events"])
    questions = [event["question"] for events in told.values() for event in events if event["question"]]
    assert {(question["kind"], question["secret"]) for question in questions} == {("text", True), ("approve", False)}


def test_its_screens_and_screenshots(upgraded):
    digests = {path: hashlib.sha256(upgraded.http.get(path).content).hexdigest() for path in SERVED["sha256"]}
    assert digests == SERVED["sha256"]
    assert {path.split("/")[1] for path in digests} == {"screens", "screenshots"}


def test_its_export(upgraded):
    command = [sys.executable, "-m", "api", "export", "--data", upgraded.data, *(run["id"] for run in SERVED["runs"])]
    assert_kept(list(map(json.loads, subprocess.check_output(command).splitlines())), SERVED["export"])


def test_a_run_that_it_left_waiting_ends_and_new_runs_follow(upgraded):
    run = upgraded.http.get(f"/runs/{SERVED['waiting']['id']}").json()
    assert ending(run) == ("interrupted", "interrupted")
    assert_kept(run["actions"], SERVED["waiting"]["actions"])
    assert ending(upgraded.do("Open Settings. Tap Battery.")) == SUCCEEDED
    assert len(upgraded.http.get("/runs").json()["runs"]) == len(SERVED["runs"]) + 2


def test_it_is_brought_to_the_present_format(upgraded):
    upgraded.service.journal.add_secret_places([("phone", "{}")])
    assert upgraded.service.journal.secret_places("phone") == ["{}"]
    with closing(sqlite3.connect(upgraded.data / "journal.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)


def test_its_runs_are_searched(upgraded):
    for run in SERVED["runs"]:
        asked = {"q": run["title"].rpartition(" ")[0], "device": run["device"], "status": run["status"]}
        assert run["id"] in [one["id"] for one in upgraded.http.get("/runs", params=asked).json()["runs"]]
