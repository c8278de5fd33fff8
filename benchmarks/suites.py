"""A suite of flows through the `tapwise check` command, on one virtual phone and then on several."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import typer

from benchmarks.errands import errand
from benchmarks.speed.driving import REALISTIC
from emulator.virtual import AdbServer, VirtualPhone

GOAL = 1.2
"""The most time that the phones may take, as a multiple of their share of one phone's time."""
_LEAVE_TRACES = ("Add to favorites", "Clear cache", "Shopping list")
"""Nothing resets the phones, and after a flow that ends on one of these, a later flow would fail."""


def write_suite(folder: Path, flows: int, seed: int) -> None:
    chance = random.Random(seed)
    errands = (one for one in iter(lambda: errand(chance), None) if one.taps[-1] not in _LEAVE_TRACES)
    for number, one in enumerate(islice(errands, flows)):
        (folder / f"flow-{number:04}.txt").write_text(one.text, encoding="utf-8")


def timed_check(suite: Path, phones: int) -> tuple[float, bool]:
    """The command's whole time, with its start and its reports, and whether every flow passed."""
    names = [f"phone{number}" for number in range(phones)]
    with (
        tempfile.TemporaryDirectory() as folder,
        AdbServer({name: VirtualPhone(delays=REALISTIC) for name in names}) as adb,
    ):
        host, port = adb.address
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TAPWISE_")}
        environment |= {"ANDROID_ADB_SERVER_HOST": host, "ANDROID_ADB_SERVER_PORT": str(port)}
        command = [sys.executable, "-m", "api", "check", str(suite), *(f"--device={name}" for name in names)]
        command += ["--allow-risky", "--json", f"--data={folder}", f"--junit={folder}/j.xml", f"--html={folder}/r.html"]
        started = time.monotonic()
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        seconds = time.monotonic() - started
    if not done.stdout:
        raise RuntimeError(done.stderr)
    flows = json.loads(done.stdout)["procedures"]
    results, devices = (Counter(flow[key] for flow in flows) for key in ("result", "device"))
    steps = sum(len(flow["steps"]) for flow in flows)
    print(json.dumps({"phones": phones, "seconds": round(seconds, 1), "steps": steps} | results | devices), flush=True)
    return seconds, results["passed"] == len(flows)


def main(flows: int = 200, phones: int = 4, seed: int = 0) -> None:
    """Exits 1 if the goal is missed, or if a flow does not pass, which would make the times unlike."""
    print(json.dumps({"cores": os.cpu_count(), "load_average_before": round(os.getloadavg()[0], 1)}), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        write_suite(Path(folder), flows, seed)
        (alone, passed_alone), (together, passed) = (timed_check(Path(folder), count) for count in (1, phones))
    ratio = together / (alone / phones)
    print(f"{flows} flows on {phones} phones took {ratio:.2f} times 1/{phones} of their time on one. Goal: {GOAL}.")
    raise typer.Exit(not (ratio <= GOAL and passed_alone and passed))


if __name__ == "__main__":
    typer.run(main)
