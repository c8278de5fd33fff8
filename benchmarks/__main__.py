"""`make bench`: prints the table of docs/performance.md, and draws its plot."""

import enum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.timing import HEADER, Row


class Part(enum.StrEnum):
    driving = enum.auto()
    inference = enum.auto()
    growth = enum.auto()
    gpu = enum.auto()


def main(
    parts: Annotated[list[Part] | None, typer.Argument(help="By default, all but gpu.")] = None,
    data: Annotated[Path | None, typer.Option(help="The data folder, for real texts and screens.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Where to draw the ratios.")] = None,
) -> None:
    from benchmarks.speed import driving, gpu, growth, inference

    sources = {
        Part.driving: driving.rows(data),
        Part.inference: inference.rows(data),
        Part.growth: growth.rows(),
        Part.gpu: gpu.rows(data),
    }
    print(HEADER)
    rows = []
    for part in parts or [Part.driving, Part.inference, Part.growth]:
        for row in sources[part]:
            print(row, flush=True)
            rows.append(row)
    if plot:
        _draw([row for row in rows if row.faster and row.goal], plot)


def _draw(rows: list[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 0.5 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    names = [f"{row.what}\nbeside {row.beside}".replace("`", "") for row in rows]
    axes.bar_label(axes.barh(names, [row.ratio for row in rows], color="#9cc3e6"), fmt="%.1f×", label_type="center")
    axes.scatter([row.goal or 0 for row in rows], names, marker="|", s=400, color="black", label="goal", zorder=3)
    axes.invert_yaxis()
    axes.set_xlabel("times faster, by the medians")
    axes.tick_params(labelsize=8)
    axes.legend(markerscale=0.5)
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    typer.run(main)
