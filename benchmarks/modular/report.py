"""The experiment's tables and its picture."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.modular.curve import MEASURES, lead_of, scores_of, sizes_of
from benchmarks.modular.families import HELD_OUT, STANDARD
from benchmarks.modular.marks import ENDS, LEARNED, TOLD, Marks

Families = Mapping[str, Sequence[Marks]]


def tables(families: Families) -> str:
    groups = _groups(families)
    sizes, every = sizes_of(groups["seen"]), [chain for chains in groups.values() for chain in chains]
    curve = (
        [group, str(size), *(_cell(chains, measure, "modular", size) for measure in MEASURES)]
        for (group, chains), size in product(groups.items(), sizes)
    )
    told = (
        [group, measure, *(_lead(chains, measure, TOLD, size) for size in sizes)]
        for (group, chains), measure in product(groups.items(), MEASURES)
    )
    by_family = ([family, _cell(families[family], "whole tasks", "modular", sizes[-1])] for family in HELD_OUT)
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
    figure = Figure((9, 5), layout="constrained")
    columns = figure.subplots(2, len(MEASURES), sharex=True, sharey="row").T
    for measure, (levels, leads) in zip(MEASURES, columns, strict=True):
        for (group, chains), line, shift in zip(_groups(families).items(), ("--", "-"), (0.96, 1.04), strict=True):
            sizes = sizes_of(chains)
            for design, colour in zip(LEARNED, ("#1f77b4", "#e66100"), strict=True):
                means = [scores_of(chains, measure, design, size).mean() for size in sizes]
                levels.plot(sizes, means, line, marker=".", color=colour, label=f"{design}, {group}")
            found = [lead_of(chains, measure, "modular", size) for size in sizes]
            places, means = [shift * size for size in sizes], [one.mean for one in found]
            shade = "grey" if group == "seen" else "black"
            leads.errorbar(places, means, [one.margin for one in found], fmt=f".{line}", color=shade, label=group)
        levels.set_title(measure)
        leads.axhline(0, color="lightgrey", zorder=0)
        leads.set(xscale="log", xlabel="training tasks")
        leads.set_xticks(sizes, map(str, sizes))
        leads.minorticks_off()
    for axes, label in zip(columns[0], ("percent", "modular minus monolithic,\nwith 95% intervals"), strict=True):
        axes.set_ylabel(label)
    for axes in columns[-1]:
        axes.legend(fontsize=8)
    figure.savefig(path, dpi=90)


def _groups(families: Families) -> dict[str, Sequence[Marks]]:
    return {"seen": families[STANDARD], "held out": [chain for family in HELD_OUT for chain in families[family]]}


def _cell(chains: Sequence[Marks], measure: str, design: str, size: int) -> str:
    levels = (f"{scores_of(chains, measure, name, size).mean():.1f}" for name in ("monolithic", design))
    return f"{' / '.join(levels)}, {_lead(chains, measure, design, size)}"


def _lead(chains: Sequence[Marks], measure: str, design: str, size: int) -> str:
    lead = lead_of(chains, measure, design, size)
    text = f"{lead.mean:+.1f} ± {lead.margin:.1f}"
    return f"**{text}**" if abs(lead.mean) > lead.margin else text


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return f"{title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
