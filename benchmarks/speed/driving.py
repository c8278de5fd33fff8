"""Whole tasks through POST /execute, beside a selector script and beside the phone's own time."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import adbutils
import httpx
import uiautomator2

from benchmarks.serving import serving
from benchmarks.timing import Row, milliseconds
from emulator.virtual import DEMO_APPS, AdbServer, Delays, VirtualPhone
from emulator.virtual.system import System

REALISTIC = Delays(dump=0.15, tap=0.1, transition=0.3)
FLOOR = 1000 * (REALISTIC.tap + REALISTIC.transition + 2 * REALISTIC.dump)
SETTINGS = "com.android.settings"

Task = tuple[Sequence[str], str, str]
"""The rows to tap, the switch's name, and its label. None needs a scroll, which a plain script would not survive."""
TASKS: list[Task] = [
    (("Network & internet", "Wi-Fi"), "Wi-Fi", "Use Wi-Fi"),
    (("Network & internet", "Mobile network"), "Roaming", "Roaming"),
    (("Connected devices", "Connection preferences"), "NFC", "NFC"),
    (("Battery", "Battery Saver"), "Battery Saver", "Use Battery Saver"),
    (("Sound", "Do Not Disturb"), "Do Not Disturb", "Use Do Not Disturb"),
]
STEPS = 4


def rows() -> Iterator[Row]:
    instant, slow = VirtualPhone(), VirtualPhone(delays=REALISTIC)
    fleet = {f"phone{number}": VirtualPhone(delays=REALISTIC) for number in range(50)}
    scripted = {"script": VirtualPhone(), "slow-script": VirtualPhone(delays=REALISTIC)}
    with (
        tempfile.TemporaryDirectory() as folder,
        AdbServer({"instant": instant, "slow": slow, **fleet}) as phones,
        AdbServer(scripted) as others,
        serving(phones, Path(folder)) as (_, http),
    ):
        adb = adbutils.AdbClient(*others.address)
        ours, theirs, _ = _race(
            http, "instant", instant, uiautomator2.connect(adb.device("script")), scripted["script"], 40
        )
        yield Row("a step, on a phone that answers at once", ours, "a selector script", theirs, 5)
        script = uiautomator2.connect(adb.device("slow-script"))
        alone, theirs, failures = _race(http, "slow", slow, script, scripted["slow-script"], 10)
        yield Row("a step, with realistic delays", alone, "the floor for a settled screen", [FLOOR], 1.15, faster=False)
        yield Row("the same", alone, f"the script ({failures} of {len(theirs)} tasks failed)", theirs, None)

        def drive(name: str) -> list[float]:
            return [_execute(http, name, fleet[name], task) for task in TASKS][1:]

        with ThreadPoolExecutor(len(fleet)) as pool:
            together = [time for times in pool.map(drive, fleet) for time in times]
        yield Row("a step, on each of 50 such phones", together, "one phone", alone, 1.5, faster=False)


def _race(
    http: httpx.Client, name: str, phone: VirtualPhone, script: uiautomator2.Device, other: VirtualPhone, count: int
) -> tuple[list[float], list[float], int]:
    ours, theirs, failures = [], [], 0
    script.implicitly_wait(5)
    for number in range(count + 1):
        task = TASKS[number % len(TASKS)]
        ours.append(_execute(http, name, phone, task))
        _reset(other, task)
        theirs.append(milliseconds(_script, script, task) / STEPS)
        failures += number > 0 and other.state[task[1]] is not True
    return ours[1:], theirs[1:], failures


def _execute(http: httpx.Client, name: str, phone: VirtualPhone, task: Task) -> float:
    _reset(phone, task)
    text = f"Open Settings. Tap {task[0][0]}. Tap {task[0][1]}. Turn on {task[1]}."
    reply = http.post("/execute", json={"instruction": text, "device": name})
    if reply.json()["status"] != "succeeded" or phone.state[task[1]] is not True:
        raise RuntimeError(f"{text} failed: {reply.text}")
    return 1000 * reply.elapsed.total_seconds() / STEPS


def _script(device: uiautomator2.Device, task: Task) -> None:
    with suppress(uiautomator2.UiObjectNotFoundError):
        device.app_start(SETTINGS, ".MainActivity")
        for label in (*task[0], task[2]):
            device(text=label).click()


def _reset(phone: VirtualPhone, task: Task) -> None:
    phone.system = System(DEMO_APPS, phone.clock.monotonic())
    phone.state[task[1]] = False
