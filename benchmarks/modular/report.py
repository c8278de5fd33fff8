"""The experiment's tables and its picture."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.modular.curve import MEASURES, lead_of, scores_of, sizes_of
from benchmarks.modular.families import HELD_OUT, STANDARD
from benchmarks.modular.marks import ENDS, LEARNED, TOLD, Marks

Families = Mapping[str, Sequence[Marks]]

_COLOURS = {"monolithic": "#1f77b4", "modular": "#e66100", TOLD: "#5d3a9b"}
_LINES = {"seen": "--", "held out": "-"}


def tables(families: Families) -> str:
    groups = _groups(families)
    sizes, every = sizes_of(groups["seen"]), [chain for chains in groups.values() for chain in chains]
    curve = (
        [group, str(size), *(_cell(chains, measure, size) for measure in MEASURES)]
        for (group, chains), size in product(groups.items(), sizes)
    )
    told = (
        [group, measure, *(_lead(chains, measure, TOLD, size) for size in sizes)]
        for (group, chains), measure in product(groups.items(), MEASURES)
    )
    by_family = ([family, _cell(families[family], "whole tasks", sizes[-1])] for family in HELD_OUT)
    guarded = (
        [name, *(str(sum(end in chain.guarded[name] for chain in every)) for end in ENDS)] for name in every[0].guarded
    )
    return "\n".join(
        [
            _table("Guards off: monolithic / modular, and the lead", ["Compositions", "Tasks", *MEASURES], curve),
            _table(f"The lead of {TOLD}", ["Compositions", "Measure", *map(str, sizes)], told),
            _table(f"Each held-out family, after {sizes[-1]} tasks", ["Family", "whole tasks"], by_family),
            _table(f"Guards on: runs out of {len(every)}", ["Policy", *ENDS], guarded),
        ]
    )


def draw(families: Families, path: Path) -> None:
    figure, groups = Figure((9, 5.5), layout="constrained"), _groups(families)
    columns, sizes = figure.subplots(2, len(MEASURES), sharex=True, sharey="row").T, sizes_of(groups["seen"])
    for measure, (levels, leads) in zip(MEASURES, columns, strict=True):
        for number, (design, group) in enumerate(product(_COLOURS, groups)):
            style = {"color": _COLOURS[design], "linestyle": _LINES[group], "marker": ".", "linewidth": 1.2}
            means = [scores_of(groups[group], measure, design, size).mean() for size in sizes]
            levels.plot(sizes, means, label=f"{design}: {group}", **style)
            if design != "monolithic":
                found = [lead_of(groups[group], measure, design, size) for size in sizes]
                side_by_side = [size * 1.07 ** (number - 3.5) for size in sizes]
                leads.errorbar(side_by_side, [one.mean for one in found], [one.margin for one in found], **style)
        levels.set_title(measure)
        leads.axhline(0, color=_COLOURS["monolithic"], linewidth=0.8, zorder=0)
        leads.set(xscale="log", xlabel="training tasks")
        leads.set_xticks(sizes, map(str, sizes))
        leads.minorticks_off()
    for axes, label in zip(columns[0], ("percent", "lead over monolithic,\nwith 95% intervals"), strict=True):
        axes.set_ylabel(label)
    figure.legend(handles=levels.lines, loc="outside lower center", ncols=len(_COLOURS), fontsize=9, frameon=False)
    figure.savefig(path, dpi=90)


def _groups(families: Families) -> dict[str, Sequence[Marks]]:
    return {"seen": families[STANDARD], "held out": [chain for family in HELD_OUT for chain in families[family]]}


def _cell(chains: Sequence[Marks], measure: str, size: int) -> str:
    levels = (f"{scores_of(chains, measure, design, size).mean():.1f}" for design in LEARNED)
    return f"{' / '.join(levels)}, {_lead(chains, measure, 'modular', size)}"


def _lead(chains: Sequence[Marks], measure: str, design: str, size: int) -> str:
    lead = lead_of(chains, measure, design, size)
    text = f"{lead.mean:+.1f} ± {lead.margin:.1f}"
    return f"**{text}**" if abs(lead.mean) > lead.margin else text


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return f"{title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
