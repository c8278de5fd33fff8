"""Times `serve --library` and `POST /goals` with many how-tos: `python -m benchmarks.library`."""

import itertools
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import typer

from agent.library.index import INDEX_FILE
from benchmarks.serving import serving
from benchmarks.timing import milliseconds
from emulator.virtual import AdbServer
from models.english.goals import topics

_GOAL_MS = 50
_VERBS = ("Turn on", "Turn off", "Change", "Check")
_APPS = ("Mail", "Maps", "Photos", "Music", "Files", "Wallet", "News", "Books", "Fit", "Home", "Drive", "Meet")


def main(how_tos: int = 10_000) -> None:
    goals = random.Random(0).sample([saying for topic in topics() for saying in topic.sayings], 300)
    with tempfile.TemporaryDirectory() as name, AdbServer({}) as phones:
        library, data, stored = Path(name, "library"), Path(name, "data"), []
        _write(library, how_tos)
        for start in ("first start", "restart"):
            begun = time.perf_counter()
            with serving(phones, data, "--library", str(library)) as (process, http):
                server = psutil.Process(process.pid)
                seconds, cpu = time.perf_counter() - begun, sum(server.cpu_times()[:2])

                def ask(goal: str) -> None:
                    http.post("/goals", json={"goal": goal}).raise_for_status()

                median, slow = np.percentile([milliseconds(ask, goal) for goal in goals], [50, 95])
                memory = server.memory_info().rss / 2**20
            stored.append(_last_stored(data))
            print(
                f"{start}: {seconds:.0f} s ({cpu:.0f} s of CPU), {memory:.0f} MiB; "
                f"/goals {median:.0f} ms, 95th {slow:.0f} ms"
            )
    print(f"made anew at the restart: {stored[1] - stored[0]}")
    raise typer.Exit(int(slow > _GOAL_MS or stored[1] != stored[0]))


def _write(folder: Path, count: int) -> None:
    folder.mkdir()
    names = [topic.name.partition(",")[0] for topic in topics()]
    subjects = itertools.cycle(itertools.product(_APPS, _VERBS, names))
    for number, (app, verb, name) in enumerate(itertools.islice(subjects, count)):
        steps = f"1. Open {app}.\n2. Tap Menu > Settings.\n3. Tap Page {number}.\n4. {verb} {name.capitalize()}.\n"
        (folder / f"{number}.md").write_text(f"# {verb} {name} in {app}\n\n{steps}")


def _last_stored(data: Path) -> int:
    with closing(sqlite3.connect(data / INDEX_FILE)) as db:
        return int(db.execute("SELECT max(rowid) FROM made").fetchone()[0])


if __name__ == "__main__":
    typer.run(main)
