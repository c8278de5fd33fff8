"""Each kind of process dies, or is cut off, while phones are at work."""

from agent.runs.journal import Journal
from benchmarks.lab import until
from tests.agent.fleet.conftest import ERASE, do, events, once, under_way
from tests.conftest import SUCCEEDED, ending

STORAGE = "Open Settings. Tap Storage."


def storage_taps(lab):
    return {name: count for name, phone in lab.phones.items() if (count := phone.record.taps.count("Storage"))}


def test_runs_outlive_the_front_service_and_temporal(lab):
    asking = do(lab, ERASE, device="a1")
    queued = do(lab, STORAGE, device="a1", wait=False)
    unwatched = do(lab, "Open Settings. Wait 1 second. Tap Storage.", device="b1", wait=False)
    lab.kill("front")
    until(lambda: storage_taps(lab))
    Journal(lab.folder / "front/front").close()  # As `tapwise export` would, which must not take the runs for dead.
    lab.kill("temporal")
    lab.start("temporal")
    lab.start("front")
    assert ending(once(lab, unwatched)) == SUCCEEDED
    answer = {"question": asking["question"]["id"], "answer": "skip"}
    assert ending(lab.http.post(f"/runs/{asking['id']}/answer", json=answer).json()) == SUCCEEDED
    assert ending(once(lab, queued)) == SUCCEEDED
    assert storage_taps(lab) == {"a1": 1, "b1": 1}
    assert [event["action"]["label"] for event in events(lab, unwatched) if event["action"]][-1] == "Storage"


def test_one_worker_is_killed_and_the_other_is_cut_off(lab):
    """Both at once, as each takes the twenty seconds in which Temporal gives a worker up."""
    killed, other, cut_off = (under_way(lab, name) for name in ("a1", "a2", "b1"))
    lab.relay.open = False
    # Whichever worker Temporal hands it to can't begin it: one has no free phone, and the other does not hear.
    moved = do(lab, STORAGE, labels={"site": "north"}, wait=False)
    lab.kill("a")
    cut_off = once(lab, cut_off)
    assert ending(cut_off) == ("interrupted", "interrupted")
    lab.relay.open = True
    assert [ending(once(lab, run)) for run in (killed, other)] == [("interrupted", "worker_lost")] * 2
    assert events(lab, killed)[-1]["status"] == "interrupted"
    moved = once(lab, moved)
    assert (ending(moved), storage_taps(lab)) == (SUCCEEDED, {moved["device"]: 1})
    assert moved["device"] in ("b1", "b2")

    lab.start("a")
    lab.await_phones()
    after = do(lab, "Open Clock.", device="a1")
    assert ending(after) == SUCCEEDED
    killed = once(lab, killed)
    assert ending(killed) == ("interrupted", "worker_lost")
    unsent = len(killed["actions"]) + len(after["actions"]) - len(lab.phones["a1"].record.inputs)
    assert unsent == 0 or (unsent, killed["actions"][-1]["outcome"]) == (1, "unknown")
    moved_here = moved["actions"] if moved["device"] == "b1" else []
    assert len(lab.phones["b1"].record.inputs) == len(cut_off["actions"]) + len(moved_here)


def test_an_unplugged_phone_gets_no_runs_and_a_stopped_worker_ends_its_own(lab):
    running = under_way(lab, "b1")
    lab.processes["b"].terminate()
    assert lab.processes["b"].wait(60) == 0
    assert ending(once(lab, running)) == ("interrupted", "interrupted")
    lab.phones["a1"].authorized = False
    runs = [do(lab, STORAGE, wait=False) for _ in range(2)]
    assert [ending(once(lab, run)) for run in runs] == [SUCCEEDED] * 2
    assert storage_taps(lab) == {"a2": 2}

    lab.phones["a1"].authorized = True
    lab.start("b")
    lab.await_phones()
    assert [ending(do(lab, "Open Clock.", device=name)) for name in ("a1", "b1")] == [SUCCEEDED] * 2
