"""Prints the table of docs/interfaces-speed.md: `python -m benchmarks.interfaces`."""

import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.interfaces.features import FEATURES, HOW_TOS, NODES, Feature
from benchmarks.interfaces.material import GARDEN, catalogue, goal, switching, write_articles
from benchmarks.interfaces.ways import SERIAL, WAYS, CommandLine, Site, Way
from benchmarks.timing import milliseconds
from emulator.virtual import AdbServer, VirtualPhone

_ENOUGH = 2.0
"""Seconds. A way that has spent so long on a row does not repeat it."""

Times = dict[str, list[float]]
"""Milliseconds, by way."""


def main(
    words: Annotated[list[str] | None, typer.Argument(help="Only the features whose names have one of these.")] = None,
    repeats: Annotated[int, typer.Option(min=1, max=4)] = 3,
) -> None:
    features = [one for one in FEATURES if not words or any(word in one.name for word in words)]
    with tempfile.TemporaryDirectory() as scratch:
        _keep_bytecode(Path(scratch, "bytecode"))
        small, large = (list(_rows(Path(scratch, str(size)), size, features, repeats)) for size in (0, 1))
    print(f"| Milliseconds to | Size | {' | '.join(WAYS)} |\n|{' --- |' * (2 + len(WAYS))}")
    print(*(row for pair in zip(small, large, strict=True) for row in pair), sep="\n")


def _keep_bytecode(folder: Path) -> None:
    """An installed tapwise has its bytecode. Without it, each start would also compile all that it imports."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(folder))


def _rows(folder: Path, size: int, features: Sequence[Feature], repeats: int) -> Iterator[str]:
    """`size` is 0 for small and 1 for large."""
    folder.mkdir()
    how_tos = {goal(number): switching(3, number) for number in range(HOW_TOS[size])}
    library = write_articles(folder / "library", how_tos)
    with ExitStack() as phones, ExitStack() as servers:
        sites = {name: phones.enter_context(_site(folder / name, library, NODES[size])) for name in WAYS}
        ways = {name: servers.enter_context(WAYS[name](site)) for name, site in sites.items()}
        for way in ways.values():
            _first_run(way)
        for feature in features:
            trials = {
                name: partial(_trial, feature, size, way) for name, way in ways.items() if hasattr(way, feature.method)
            }
            yield _row(feature.name, f"{feature.unit}: {feature.sizes[size]:,}", _in_turns(trials, repeats))
        servers.close()
        # By now the bytecode and the library's index are on disk.
        trials = {name: partial(_start, name, site) for name, site in sites.items()}
        yield _row("start, and run one step", f"how-tos: {HOW_TOS[size]}", _in_turns(trials, repeats))


def _in_turns(trials: Mapping[str, Callable[[int], float]], repeats: int) -> Times:
    """The ways take turns, so that a busy moment slows them all. Each trial takes a salt."""
    times, spent = defaultdict(list), Counter()
    for salt, (name, trial) in product(range(1, repeats + 1), trials.items()):
        if spent[name] < _ENOUGH:
            started = time.perf_counter()
            times[name].append(trial(salt))
            spent[name] += time.perf_counter() - started
    return times


def _trial(feature: Feature, size: int, way: Way, salt: int) -> float:
    way.site.phone.reset()
    return milliseconds(feature.prepare(way, feature.sizes[size], salt))


@contextmanager
def _site(folder: Path, library: Path, nodes: int) -> Iterator[Site]:
    folder.mkdir()
    phone = VirtualPhone([GARDEN, catalogue(nodes)])
    with AdbServer({SERIAL: phone}) as adb:
        yield Site(phone, adb, folder, library)


def _start(name: str, site: Site, salt: int) -> float:
    started = time.perf_counter()
    with WAYS[name](site) as way:
        _first_run(way)
        return 1000 * (time.perf_counter() - started)


def _first_run(way: Way) -> None:
    """An answer for a goal makes the command line open the library, as the servers have."""
    way.site.phone.reset()
    way.run("Press Home.", {"goal": "yes"} if isinstance(way, CommandLine) else None)


def _row(what: str, size: str, times: Times) -> str:
    """Each way's median, and how far that is behind the cheapest."""
    medians = {name: round(median(taken)) for name, taken in times.items()}
    least = min(medians.values())
    cells = {name: f"{ms:,} (+{ms - least:,})" if ms > least else f"**{ms:,}**" for name, ms in medians.items()}
    row = f"| {what} | {size} | {' | '.join(cells.get(name, '') for name in WAYS)} |"
    print(row, file=sys.stderr)
    return row


typer.run(main)
