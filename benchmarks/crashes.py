"""Kills the service in the middle of a run, again and again, and holds its journal to the phone's own record."""

import json
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import typer

from benchmarks.serving import serving
from emulator.virtual import AdbServer, Delays, VirtualPhone

TEXT = "Open Settings. " + "Tap Display. Turn Dark theme on or off. Go back. " * 10


def crash(kills: int, seed: int = 0) -> Counter[str]:
    chance, tally = random.Random(seed), Counter[str]()
    killed: tuple[str, VirtualPhone, int] | None = None
    with tempfile.TemporaryDirectory() as folder, AdbServer({}) as server:
        for number in range(kills + 1):
            # The phone of the last run stays connected, so that anything replayed would reach it.
            phone, name = VirtualPhone(delays=Delays(tap=0.02)), f"phone{number}"
            server.phones = dict([*server.phones.items()][-1:]) | {name: phone}
            with serving(server, Path(folder)) as (process, http):
                if killed:
                    run = http.get(f"/runs/{killed[0]}").json()
                    received = [(one.op, one.point if one.op == "CLICK" else None) for one in killed[1].record.inputs]
                    written = [
                        (one["op"], tuple(one["point"]) if one["op"] == "CLICK" else None) for one in run["actions"]
                    ]
                    tally.update(kills=1, interrupted=run["status"] == "interrupted", actions=len(received))
                    tally.update(missing_from_journal=written[: len(received)] != received)
                if number < kills:
                    run_id = http.post("/execute", json={"instruction": TEXT, "device": name, "wait": False}).json()[
                        "id"
                    ]
                    _await_inputs(phone, chance.randrange(1, 8))
                    time.sleep(chance.uniform(0, 0.05))
                    process.kill()
                    process.wait()
                if killed:
                    tally.update(replayed=len(killed[1].record.inputs) - killed[2])
            # An action that was on the wire as the process died may still be arriving.
            time.sleep(0.05)
            killed = (run_id, phone, len(phone.record.inputs))
    return tally


def _await_inputs(phone: VirtualPhone, count: int) -> None:
    deadline = time.monotonic() + 30
    while len(phone.record.inputs) < count:
        if time.monotonic() > deadline:
            raise TimeoutError("The run did not get under way.")
        time.sleep(0.001)


def is_sound(tally: Counter[str]) -> bool:
    return tally["interrupted"] == tally["kills"] > 0 and not tally["missing_from_journal"] and not tally["replayed"]


def main(kills: int = 100, seed: int = 0) -> None:
    tally = crash(kills, seed)
    print(json.dumps(tally, indent=1))
    raise typer.Exit(not is_sound(tally))


if __name__ == "__main__":
    typer.run(main)
