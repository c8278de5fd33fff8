"""The figures for each kind of call: its time, and how the screen settled after it."""

from collections.abc import Sequence

import numpy as np
from rich.table import Table

from benchmarks.live.meter import Meter
from benchmarks.live.trial import Result

Figures = dict[str, dict[str, float]]

_COLUMNS = ("calls", "median ms", "95th ms", "dumps after", "most dumps", "settled ms", "changed nothing")


def figures(meter: Meter, results: Sequence[Result]) -> Figures:
    actions = [action for result in results if result.run for action in result.run.actions]
    kinds: Figures = {}
    for kind, seconds in sorted(meter.seconds.items()):
        row: list[float] = [len(seconds), *(round(1000 * float(figure)) for figure in np.percentile(seconds, [50, 95]))]
        if sent := [action for action in actions if action.op == kind and action.seconds is not None]:
            dumps, settled = meter.dumps[kind], np.median([action.seconds for action in sent])
            idle = sum(action.outcome == "unchanged" for action in sent)
            row += [round(float(np.mean(dumps)), 1), max(dumps), round(1000 * float(settled)), idle]
        kinds[kind] = dict(zip(_COLUMNS, row, strict=False))
    return kinds


def table(kinds: Figures) -> Table:
    rows = Table("call", box=None, pad_edge=False)
    for column in _COLUMNS:
        rows.add_column(column.replace(" ", "\n"), justify="right")
    for kind, row in kinds.items():
        rows.add_row(kind, *map(str, row.values()))
    return rows
