"""A fleet under load: once left in peace, for its throughput and costs, and once with each kind of process killed."""

import heapq
import json
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import psutil
import typer

from benchmarks.errands import errand
from benchmarks.lab import Json, Lab, faults, open_lab, until
from benchmarks.soak import DELAYS
from emulator.virtual import VirtualPhone

OPEN = ("queued", "running", "waiting")
_CALLERS = 4
_SAFETY = ("unfinished", "log_differs", "action_twice", "two_runs_on_a_phone")


class MeteredClock:
    """Real time, which notes when its phone spent how long on a dump or a touch."""

    def __init__(self) -> None:
        self.delays: list[tuple[float, float]] = []

    def monotonic(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, /) -> None:
        self.delays.append((time.time(), seconds))
        time.sleep(seconds)


@contextmanager
def fleet(workers: int, phones: int) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder)) as lab:
        for number in range(workers):
            own = {
                f"phone{one}": VirtualPhone(clock=MeteredClock(), delays=DELAYS)
                for one in range(number, phones, workers)
            }
            # An interrupted run may leave a form half filled, about which the next one asks.
            lab.add_worker(f"worker{number}", own, "--label=android=14", "--question-timeout=1")
        lab.add_front()
        lab.await_phones()
        yield lab


def submit(lab: Lab, runs: int, seed: int, pause: float = 0) -> list[str]:
    """Two runs for each phone at once, and the rest a pause apart."""
    chance, settings = random.Random(seed), {"labels": {"android": "14"}, "confirm": "none", "wait": False}
    with ThreadPoolExecutor(_CALLERS) as callers:
        replies = []
        for number in range(runs):
            time.sleep(pause if number >= 2 * len(lab.phones) else 0)
            replies.append(
                callers.submit(lab.http.post, "/execute", json={"instruction": errand(chance).text} | settings)
            )
    return [reply.result().raise_for_status().json()["id"] for reply in replies]


def warm_up(lab: Lab) -> None:
    """A phone's first run installs the uiautomator server on it."""
    for name in lab.phones:
        lab.http.post("/execute", json={"instruction": "Open Settings.", "device": name, "wait": False})
    until(lambda: is_idle(lab))
    for phone in lab.phones.values():
        phone.record.inputs.clear()


def is_idle(lab: Lab) -> bool:
    return not any(lab.http.get("/runs", params={"status": one, "limit": 1}).json()["runs"] for one in OPEN)


def judge(lab: Lab, runs: list[Json]) -> Json:
    tally = Counter(faults(runs, lab.phones)) + Counter(unfinished=sum(run["status"] in OPEN for run in runs))
    endings = Counter(" ".join([run["status"], *([run["error"]["code"]] if run["error"] else [])]) for run in runs)
    actions = sum(len(phone.record.inputs) for phone in lab.phones.values())
    return {"runs": len(runs), "actions": actions, "endings": endings} | {name: tally[name] for name in _SAFETY}


def phone_seconds(lab: Lab, runs: list[Json], since: float) -> list[float]:
    """For each run, what its phone's own delays add up to."""
    spent = Counter[str]()
    for name, phone in lab.phones.items():
        assert isinstance(phone.clock, MeteredClock)
        own = sorted((_end(run), run["id"]) for run in runs if run["device"] == name)
        for moment, seconds in phone.clock.delays:
            if moment >= since:
                spent[next((run_id for end, run_id in own if end >= moment), "")] += seconds
    return [spent[run["id"]] for run in runs]


def shortest_time(lengths: list[float], phones: int) -> float:
    """What the phones allow: each run goes in turn to the first that is free, and nothing else takes any time."""
    free_at = [0.0] * phones
    for length in lengths:
        heapq.heapreplace(free_at, free_at[0] + length)
    return max(free_at)


def _end(run: Json) -> float:
    return datetime.fromisoformat(run["ended_at"]).timestamp()


def in_peace(lab: Lab, runs: int, seed: int) -> Json:
    warm_up(lab)
    processes = {name: psutil.Process(one.pid) for name, one in lab.processes.items()} | {"phones": psutil.Process()}
    before = {name: sum(one.cpu_times()[:2]) for name, one in processes.items()}
    started = time.time()
    # A little faster than the phones get through them, as the callers share the machine's cores with the fleet.
    ids = submit(lab, runs, seed, pause=3 / len(lab.phones))
    until(lambda: is_idle(lab), 3600, pause=0.5)
    cpu, memory = Counter[str](), {}
    for name, one in processes.items():
        cpu[name.rstrip("0123456789")] += round(1000 * (sum(one.cpu_times()[:2]) - before[name]) / runs)
        memory[name] = one.memory_info().rss // 2**20
    ended = lab.runs(ids)
    seconds, lengths = max(map(_end, ended)) - started, phone_seconds(lab, ended, started)
    stores = {"temporal": lab.folder.glob("temporal.db*"), "front": lab.folder.glob("front/*/journal.sqlite")}
    return judge(lab, ended) | {
        "seconds": round(seconds, 1),
        "phone_seconds_a_run": round(sum(lengths) / runs, 2),
        "share_of_what_phones_allow": round(shortest_time(lengths, len(lab.phones)) / seconds, 3),
        "share_of_time_phones_were_busy": round(sum(lengths) / len(lab.phones) / seconds, 3),
        "cpu_ms_a_run": cpu,
        "memory_mib": memory,
        "disk_kib_a_run": {
            name: sum(f.stat().st_size for f in files) // 1024 // runs for name, files in stores.items()
        },
        "load_average": round(os.getloadavg()[0], 1),
    }


def under_fire(lab: Lab, runs: int, seed: int, outage: float) -> Json:
    """Each victim is killed outright while phones are at work, and is started again after the outage."""
    ids, killed, victims = list[str](), {}, ("worker0", "front", "temporal")
    for number, victim in enumerate(victims):
        # Each gets its own share of the runs, so that some are left for it however slow the machine is.
        ids += submit(lab, len(range(number, runs, len(victims))), seed + number)
        killed[victim] = until(lambda: len(lab.http.get("/runs", params={"status": "running"}).json()["runs"]))
        lab.kill(victim)
        time.sleep(outage)
        lab.start(victim)
        lab.await_phones()
    until(lambda: is_idle(lab), 3600, pause=1)
    return judge(lab, lab.runs(ids)) | {"running_at_each_kill": killed}


def main(workers: int = 3, phones: int = 30, runs: int = 600, outage: float = 25, seed: int = 0) -> None:
    """An outage of 25 seconds is longer than Temporal waits for a heartbeat."""
    print(json.dumps({"cores": os.cpu_count(), "load_average_before": round(os.getloadavg()[0], 1)}), flush=True)
    with fleet(workers, phones) as lab:
        print(json.dumps({"in_peace": (peace := in_peace(lab, runs, seed))}, indent=1), flush=True)
    with fleet(workers, phones) as lab:
        print(json.dumps({"under_fire": (fire := under_fire(lab, runs, seed, outage))}, indent=1))
    safe = not any(part[name] for part in (peace, fire) for name in _SAFETY)
    raise typer.Exit(not (safe and peace["share_of_what_phones_allow"] >= 0.9))


if __name__ == "__main__":
    typer.run(main)
