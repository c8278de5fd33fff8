"""The HTTP API and `tapwise check`, over two workers and a real Temporal server."""

import asyncio
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from temporalio.client import Client

from agent.errors import FleetError
from agent.fleet.calls import NOTHING, WorkerClient
from agent.fleet.encryption import Cipher, WrongKeyError, fleet_key
from agent.fleet.temporal import Temporal
from agent.runs.journal import Journal
from benchmarks.errands import errand
from benchmarks.lab import faults, until
from tests.agent.fleet.conftest import ERASE, do, events, once, refusal, under_way
from tests.conftest import SUCCEEDED, ending

BATTERY = "Open Settings. Tap Battery."
HOTSPOT = "Open Settings. Tap Network & internet > Hotspot & tethering > Wi-Fi hotspot > Hotspot password. "


def tapwise(lab, *arguments, **variables):
    command = [sys.executable, "-m", "api", *map(str, arguments)]
    return subprocess.run(command, env=lab.environment | variables, capture_output=True, text=True, timeout=90)


def test_twenty_runs_go_to_phones_that_fit_and_take_turns_there(lab):
    chance = random.Random(0)
    wishes = [{}, {"labels": {"site": "north"}}, {"labels": {"android": 14, "site": "north"}}, {"device": "b1"}] * 5
    accepted = [do(lab, errand(chance).text, confirm="none", wait=False, **wish) for wish in wishes]
    runs = [once(lab, run) for run in accepted]
    assert [ending(run) for run in runs] == [SUCCEEDED] * 20
    assert {run["device"] for run in runs} == set(lab.phones)
    assert {run["device"] for run in runs[2::4]} <= {"a1", "a2"}
    assert {run["device"] for run in runs[3::4]} == {"b1"}
    assert not list(faults(runs, lab.phones))
    assert list(faults(runs[1:], lab.phones)), "the judge must notice actions that no run owns"
    listed = lab.http.get("/runs", params={"limit": 5, "before": runs[-1]["id"]}).json()["runs"]
    assert [run["id"] for run in listed] == [run["id"] for run in runs[-2:-7:-1]]


def test_a_request_that_no_phone_fits_is_refused(lab):
    devices = {one["id"]: one["labels"] for one in lab.http.get("/devices").json()["devices"]}
    assert devices["b2"] == {"android": "13", "site": "north"}
    for wish, words in [
        ({"device": "c1"}, "is named 'c1'"),
        ({"labels": {"android": "9"}}, "has android=9"),
        ({"device": "a1", "labels": {"android": "13"}}, "is named 'a1' and has android=13"),
    ]:
        reply = lab.http.post("/execute", json={"instruction": BATTERY} | wish)
        assert refusal(reply) == (404, "unknown_device")
        assert words in reply.json()["detail"]
    bulk = {str(number): random.Random(number).randbytes(25_000).hex() for number in range(50)}
    assert refusal(lab.http.post("/execute", json={"instruction": BATTERY, "inputs": bulk})) == (413, "body_too_large")


def test_an_undo_goes_to_the_phone_of_its_run(lab):
    run = do(lab, "Open Settings. Tap Display. Turn on Dark theme.")
    undone = lab.http.post(f"/runs/{run['id']}/undo").json()
    assert (undone["status"], undone["device"], undone["undoes"]) == ("succeeded", run["device"], run["id"])
    assert not lab.phones[run["device"]].state["Dark theme"]


def test_a_goal_is_followed_after_a_yes(lab):
    run = do(lab, "make the text bigger")
    assert ending(run) == ("waiting", "how_to")
    answer = {"question": run["question"]["id"], "answer": "yes please"}
    assert ending(lab.http.post(f"/runs/{run['id']}/answer", json=answer).json()) == SUCCEEDED
    assert "Font size" in lab.phones[run["device"]].record.taps


def test_an_idempotency_key_makes_one_run(lab):
    def post(text):
        return lab.http.post("/execute", json={"instruction": text}, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor() as pool:
        assert len({reply.json()["id"] for reply in pool.map(post, [BATTERY] * 4)}) == 1
    assert [tap for phone in lab.phones.values() for tap in phone.record.taps] == ["Battery"]
    assert refusal(post("Open Clock.")) == (422, "idempotency_key_reused")


def test_questions_events_screens_and_deletion(lab):
    run = do(lab, ERASE, device="b2", screenshots=True)
    assert ending(run) == ("waiting", "risky")
    path, question = f"/runs/{run['id']}", run["question"]
    assert "Erase all data" in lab.http.get(f"/screens/{question['screen']}").text
    assert refusal(lab.http.delete(path)) == (409, "run_active")
    assert lab.http.get("/devices/b2/screen").json()["page"] == "Reset options"
    for answer, expected in [
        (("other", "yes"), (409, "stale_question")),
        ((question["id"], "eh"), (422, "bad_answer")),
    ]:
        assert refusal(lab.http.post(f"{path}/answer", json={"question": answer[0], "answer": answer[1]})) == expected
    run = lab.http.post(f"{path}/answer", json={"question": question["id"], "answer": "no"}).json()
    assert (ending(run), lab.phones["b2"].record.taps[-1]) == (("cancelled", "declined"), "Reset options")
    told = events(lab, run)
    assert [event["id"] for event in told] == list(range(1, len(told) + 1))
    assert [event["action"] for event in told if event["action"]] == run["actions"]
    assert (told[-1]["status"], events(lab, run, 3)) == ("cancelled", told[3:])
    picture = f"/screenshots/{run['actions'][-1]['screenshot']}"
    assert lab.http.get(picture).content.startswith(b"\xff\xd8")
    assert lab.http.delete(path).status_code == 204
    assert (lab.http.get(path).status_code, lab.http.get(picture).status_code) == (404, 404)
    workers_journal = Journal(lab.folder / "b")
    until(lambda: not workers_journal.runs(1))
    workers_journal.close()


def test_cancel_and_timeout_end_runs_in_the_queue_and_on_a_phone(lab):
    first = under_way(lab, "a1")
    second, third = (do(lab, BATTERY, device="a1", wait=False, timeout=timeout) for timeout in (None, 0.5))
    assert ending(lab.http.post(f"/runs/{second['id']}/cancel").json()) == ("cancelled", "cancelled")
    assert ending(once(lab, third)) == ("failed", "timeout")
    assert lab.runs([first["id"]])[0]["actions"]
    first = lab.http.post(f"/runs/{first['id']}/cancel").json()
    assert ending(first) == ("cancelled", "cancelled")
    last = do(lab, ERASE, device="a1", timeout=2)
    assert ending(last := once(lab, last)) == ("failed", "timeout")
    assert len(lab.phones["a1"].record.inputs) == len(first["actions"]) + len(last["actions"])
    assert "Battery" not in lab.phones["a1"].record.taps


def test_a_check_is_spread_over_the_phones(lab, tmp_path):
    rows = ["Battery", "Display", "Storage", "Quantum teleporter"]
    sections = [f"## See {row}\n1. Open Settings.\n2. Tap {row}.\n" for row in rows]
    (tmp_path / "help.md").write_text("\n".join(sections))
    outline = 'Scenario Outline: See\n When I open Settings\n And I tap "<row>"\n Examples:\n | row |\n | Sound |'
    (tmp_path / "rows.feature").write_text(outline)
    options = ("--label", "site=north", "--json", "--retries=1", "--screenshots", tmp_path)
    done = tapwise(lab, "check", tmp_path, "--temporal", lab.temporal, *options)
    assert done.returncode == 1, done.stderr
    results = json.loads(done.stdout)["procedures"]
    expected = [(f"See {row}", "broken" if "Quantum" in row else "passed") for row in rows]
    expected.append(("Scenario Outline: See (row 1: row=Sound)", "passed"))
    assert [(result["title"], result["result"]) for result in results] == expected
    assert results[3]["screen"] and results[3]["other_attempts"][0]["device"]
    assert (tmp_path / "help-14-Where-it-stopped.jpg").stat().st_size
    resets = (lab.folder / "resets").read_text().split()
    assert (len(resets), {name[0] for name in resets}) == (6, {"a", "b"})


def test_temporal_learns_no_text_and_nothing_stores_a_secret(lab):
    given = do(lab, HOTSPOT + "Enter your password. Tap OK.", device="a2", secrets={"password": "Tr0ub4dor"})
    written = do(lab, HOTSPOT + 'Type "Xyl0phone9" in the password field. Tap OK.', device="a2")
    asked = do(lab, HOTSPOT + "Enter your password. Tap OK.", device="a2")
    answer = {"question": asked["question"]["id"], "answer": "Qu0kka77"}
    asked = lab.http.post(f"/runs/{asked['id']}/answer", json=answer).json()
    assert [ending(run) for run in (given, written, asked)] == [SUCCEEDED] * 3
    secrets = [one.text for one in lab.phones["a2"].record.inputs if one.op == "TEXT"]
    assert secrets == ["Tr0ub4dor", "Xyl0phone9", "Qu0kka77"]

    async def histories():
        client, found = await Client.connect(lab.temporal), {}
        async for one in client.list_workflows():
            history = await client.get_workflow_handle(one.id, run_id=one.run_id).fetch_history()
            found[one.id] = b"".join(part.SerializeToString() for part in (one.raw_info, *history.events))
        return found

    known = asyncio.run(histories())
    assert given["id"] in known
    files = {file: file.read_bytes() for file in lab.folder.rglob("*") if file.is_file()}
    in_temporal = b"".join([*known.values(), *(files[file] for file in files if file.name.startswith("temporal"))])
    assert given["id"].encode() in files[lab.folder / "temporal.db"] + files.get(lab.folder / "temporal.db-wal", b"")
    for word in ("Hotspot", "tethering", "Battery", "teleporter", "<hierarchy", "android=", lab.key):
        assert word.encode() not in in_temporal
    screens = [lab.http.get(f"/screens/{one['after']}").text for run in (given, asked) for one in run["actions"]]
    everywhere = b"".join([in_temporal, *files.values(), json.dumps([given, written, asked, screens]).encode()])
    assert [secret for secret in secrets if secret.encode() in everywhere] == []


def test_a_secret_that_only_the_screen_gives_away_is_masked_in_the_copy_too(lab):
    steps = lab.http.post("/plan", json={"instruction": HOTSPOT}).json()["steps"]
    # What is searched for is not held back.
    steps += [{"kind": "manual"}, {"kind": "type", "verb": {"text": "Search for"}, "argument": {"text": "Marm0set55"}}]
    run = lab.http.post("/execute", json={"steps": [*steps, {"kind": "tap", "target": {"text": "OK"}}]}).json()
    assert "Marm0set55" in json.dumps(run)
    run = lab.http.post(f"/runs/{run['id']}/answer", json={"question": run["question"]["id"], "answer": "done"}).json()
    assert ending(run) == SUCCEEDED
    assert "Marm0set55" not in json.dumps([run, events(lab, run)])
    assert not any(b"Marm0set55" in file.read_bytes() for file in lab.folder.glob("front/front/journal*"))


def test_a_worker_answers_only_those_who_have_the_key(lab):
    run = do(lab, ERASE, device="a1")

    async def cancel(key):
        client = WorkerClient(Cipher(key))
        temporal = await Temporal.connect(lab.temporal, Cipher(lab.key))
        for worker in await temporal.workers():
            assert refusal(httpx.post(worker, json=["cancel", [run["id"]]], trust_env=False)) == (
                401,
                "fleet_key_needed",
            )
            with pytest.raises(FleetError):
                await client.call(worker, "cancel", NOTHING, run["id"])
        await client.aclose()
        return worker

    assert asyncio.run(cancel("another key"))
    assert lab.runs([run["id"]])[0]["status"] == "waiting"
    lab.http.post(f"/runs/{run['id']}/cancel")


def test_what_is_encrypted_opens_only_with_its_key_and_purpose():
    encrypted = Cipher("one").encrypt(b"words", b"run 1")
    assert Cipher("one").decrypt(encrypted, b"run 1") == b"words"
    for key, content, purpose in [("two", encrypted, b"run 1"), ("one", encrypted, b"run 2"), ("one", b"", b"run 1")]:
        with pytest.raises(WrongKeyError):
            Cipher(key).decrypt(content, purpose)


def test_only_a_fleet_on_one_machine_makes_its_own_key(monkeypatch, tmp_path):
    monkeypatch.delenv("TAPWISE_FLEET_KEY", raising=False)
    monkeypatch.setattr("agent.fleet.encryption.user_config_path", lambda name: tmp_path / name)
    assert fleet_key(one_machine=True) == fleet_key(one_machine=True)
    assert (tmp_path / "tapwise/fleet.key").stat().st_mode & 0o777 == 0o600
    with pytest.raises(FleetError, match="TAPWISE_FLEET_KEY"):
        fleet_key(one_machine=False)


def test_the_api_key_reaches_the_sdk(lab, monkeypatch):
    for name, value in (lab.relay.variables | {"TEMPORAL_API_KEY": "ours"}).items():
        monkeypatch.setenv(name, value)
    assert asyncio.run(Temporal.connect(lab.relay.address, Cipher(lab.key))).client.api_key == "ours"


def test_a_worker_without_temporal_says_so(lab, closed_port, tmp_path):
    done = tapwise(lab, "worker", "--temporal", f"127.0.0.1:{closed_port}", "--device", "demo", "--data", tmp_path)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "Temporal can't be reached" in done.stderr


def test_a_run_is_mended_and_a_key_is_pressed_on_its_worker(lab):
    first = do(lab, "Open Clock. Tap Quantum teleporter. Tap Stopwatch.", device="a1", screenshots=True)
    assert lab.http.get(f"/screenshots/{first['error']['screenshot']}").status_code == 200
    second = lab.http.post(f"/runs/{first['id']}/mend", json={"way": "skip"}).json()
    assert (ending(second), second["mends"]["run"]) == (SUCCEEDED, first["id"])
    assert lab.http.get(f"/screens/{second['screen']}").status_code == 200
    assert lab.phones["a1"].record.taps == ["Stopwatch"]
    assert ending(lab.http.post("/devices/a1/press", json={"key": "home"}).json()) == SUCCEEDED
    assert "Clock" in [app["name"] for app in lab.http.get("/devices/a1/apps").json()["apps"]]
    found = lab.http.get("/runs", params={"q": "teleporter", "device": "a1"}).json()["runs"]
    assert [run["id"] for run in found[:2]] == [second["id"], first["id"]]
