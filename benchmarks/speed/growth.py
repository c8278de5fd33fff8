"""How time and memory grow with the job."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from agent.runs.journal import Journal
from agent.runs.record import Run, RunStep
from benchmarks.serving import serving
from benchmarks.timing import Row, milliseconds, side_by_side
from emulator.screen import Screen
from emulator.virtual import AdbServer, VirtualPhone
from models.extractor import Extractor
from models.grounder.grounder import Grounder
from models.step import Step

RUNS = 10_000
PHONES = 8
_NAMES = ("Display", "Battery", "Storage", "Privacy", "Sound", "Location", "Security")


def rows() -> Iterator[Row]:
    extractor, grounder = Extractor(provider="cpu"), Grounder(provider="cpu")

    def ground(nodes: int, salt: int) -> None:
        grounder.ground(Step("tap").aimed_at(f"Battery {salt} 1"), Screen(_list_of(nodes, salt)))

    def extract(steps: int, salt: int) -> None:
        extractor.extract(" ".join(f"Tap {_NAMES[(salt + number) % len(_NAMES)]}." for number in range(steps)))

    yield from _tenfold(ground, 200, "grounding on {:,} nodes", 12)
    yield from _tenfold(extract, 200, "an article of {:,} steps", 11)
    yield from _journals()
    yield from _long_service()


def _tenfold(work: Callable[[int, int], None], size: int, what: str, goal: int) -> Iterator[Row]:
    large, small = side_by_side(
        lambda salt: work(10 * size, 2 * salt), lambda salt: work(size, 2 * salt + 1), range(21)
    )
    yield Row(what.format(10 * size), large, what.format(size), small, goal, faster=False)
    peaks = []
    for one in (10 * size, size):
        tracemalloc.start()
        work(one, 99 + one)
        peaks.append([tracemalloc.get_traced_memory()[1] / 1024])
        tracemalloc.stop()
    yield Row("its peak Python and NumPy memory", peaks[0], what.format(size), peaks[1], 12, faster=False, unit="KiB")


def _list_of(nodes: int, salt: int) -> str:
    def view(kind: str, top: int, bottom: int, extra: str, inside: str = "") -> str:
        return f'<node class="android.widget.{kind}" bounds="[0,{top}][1080,{bottom}]" {extra}>{inside}</node>'

    lines = [
        view("LinearLayout", top, top + 100, 'clickable="true"', view("TextView", top, top + 100, f'text="{name}"'))
        for number in range(nodes // 2)
        for top, name in [(100 * number, f"{_NAMES[number % len(_NAMES)]} {salt} {number}")]
    ]
    return f"<hierarchy>{view('FrameLayout', 0, 50 * nodes, '', ''.join(lines))}</hierarchy>"


def _journals() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        with closing(Journal(Path(folder, "large"))) as large, closing(Journal(Path(folder, "small"))) as small:
            for journal, count in ((large, 10 * RUNS), (small, RUNS)):
                for number in range(count):
                    run = Run(id=f"{number:016x}", device="phone", instruction="Tap OK.", steps=[RunStep(kind="tap")])
                    run.end("succeeded", None)
                    journal.add(run, None)
            ours, theirs = side_by_side(lambda _: large.runs(50), lambda _: small.runs(50), range(500))
        sizes = [
            [sum(path.stat().st_size for path in Path(folder, name).iterdir()) / 2**20] for name in ("large", "small")
        ]
    yield Row("listing 50 of 100,000 runs", ours, "of 10,000", theirs, 1.1, faster=False)
    yield Row("their journal on disk", sizes[0], "of 10,000", sizes[1], 12, faster=False, unit="MiB")


def _long_service() -> Iterator[Row]:
    phones = {f"phone{number}": VirtualPhone() for number in range(PHONES)}
    with (
        tempfile.TemporaryDirectory() as folder,
        AdbServer(phones) as server,
        serving(server, Path(folder)) as (process, http),
        ThreadPoolExecutor(PHONES) as pool,
    ):

        def execute(name: str, text: str) -> None:
            run = http.post("/execute", json={"instruction": text, "device": name}).json()
            if run["status"] != "succeeded":
                raise RuntimeError(run["error"] or run["question"])

        def drive(name: str) -> None:
            for _ in range(RUNS // PHONES // 10):
                execute(name, "Turn Dark theme on or off.")

        for name in phones:
            execute(name, "Open Settings. Tap Display.")
        idle = [milliseconds(http.get, "/health") for _ in range(50)]
        sizes, busy, cancels = [], [], []
        for _ in range(10):
            work = [pool.submit(drive, name) for name in phones]
            busy += [milliseconds(http.get, "/health") for _ in range(20)]
            asked = {"steps": [{"kind": "wait", "argument": {"text": "1 hour"}}], "device": "phone0", "wait": False}
            cancels.append(milliseconds(http.post, f"/runs/{http.post('/execute', json=asked).json()['id']}/cancel"))
            for one in work:
                one.result()
            sizes.append(psutil.Process(process.pid).memory_info().rss / 1e6)
    yield Row("memory of the service after 10,000 runs", sizes[-1:], "the limit", [500], 1, faster=False, unit="MB")
    yield Row("the same", sizes[-1:], "after 1,000 runs", sizes[:1], 1.05, faster=False, unit="MB")
    yield Row("`/health` while 8 instant phones keep it busy", busy, "idle", idle, None, faster=False)
    yield Row("cancel, under that load", cancels, "`/health`, idle", idle, None, faster=False)
