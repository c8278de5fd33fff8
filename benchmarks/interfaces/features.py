"""Each feature's work, written once for all ways. A function prepares it, untimed, and returns what is to be timed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.interfaces.material import MARKUPS, OPEN, filling, goal, plant, screen, switching
from benchmarks.interfaces.ways import ended

HOW_TOS, NODES = (5, 500), (40, 2000)
"""In the small and the large library, and on the small and the large screen."""
_MISSING = "Make sure Compost is shown."

Work = Callable[[], object]


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    method: str
    """What a way must have."""
    unit: str
    sizes: tuple[int, int]
    prepare: Callable[[Any, int, int], Work]
    """Takes the way, the size and a salt."""


def _plan(markup: str, way: Any, steps: int, salt: int) -> Work:
    suffix, write = MARKUPS[markup]
    text = write([OPEN, *(f"Tap {plant(number, salt)}." for number in range(steps - 1))])

    def work() -> None:
        assert way.plan(text, suffix) >= 0.9 * steps

    return work


def _ground(way: Any, nodes: int, salt: int) -> Work:
    return partial(way.ground, plant(3, salt), screen(nodes, salt))


def _running(way: Any, steps: list[str], inputs: dict[str, str] | None = None, *, secret: bool = False) -> Work:
    return lambda: ended(way.run("\n".join(steps), inputs, secret=secret))


def _run(way: Any, steps: int, salt: int) -> Work:
    return _running(way, switching(steps, salt))


def _flow(way: Any, steps: int, salt: int) -> Work:
    return _running(way, filling(steps, "Note"), {"NOTE": plant(0, salt)})


def _secret(way: Any, steps: int, salt: int) -> Work:
    return _running(way, filling(steps, "Password"), secret=True)


def _find(way: Any, how_tos: int, salt: int) -> Work:
    return partial(way.find, f"care for my {plant(salt)}")


def _follow(way: Any, how_tos: int, salt: int) -> Work:
    return _running(way, [goal(salt)], {"goal": "yes"})


def _undo(way: Any, switches: int, salt: int) -> Work:
    run = _run(way, 3 * switches, salt)()
    return lambda: ended(way.undo(run))


def _mend(way: Any, steps: int, salt: int) -> Work:
    run = ended(way.run("\n".join([*switching(steps - 2, salt), "Tap Compost.", "Press Home."])), "failed")
    return lambda: ended(way.mend(run))


def _read_screen(way: Any, nodes: int, salt: int) -> Work:
    ended(way.run("Open Catalogue."))
    return way.read_screen


def _check(way: Any, procedures: int, salt: int) -> Work:
    return partial(way.check, [switching(3, salt + number) for number in range(procedures)])


def _check_shared(way: Any, procedures: int, salt: int) -> Work:
    return partial(way.check, [["Press Back."]] * procedures, switching(6, salt))


def _check_broken(way: Any, procedures: int, salt: int) -> Work:
    return partial(way.check, [[*switching(2, salt + number), _MISSING] for number in range(procedures)], broken=True)


def _export(way: Any, steps: int, salt: int) -> Work:
    return partial(way.export, [_run(way, steps, salt)()])


FEATURES = [
    *(Feature(f"plan {markup}", "plan", "steps", (3, 200), partial(_plan, markup)) for markup in MARKUPS),
    Feature("ground", "ground", "nodes", NODES, _ground),
    Feature("read the screen", "read_screen", "nodes", NODES, _read_screen),
    Feature("run", "run", "steps", (3, 40), _run),
    Feature("flow with an input and outputs", "run", "steps", (3, 40), _flow),
    Feature("flow with a secret", "run", "steps", (3, 40), _secret),
    Feature("find a goal", "find", "how-tos", HOW_TOS, _find),
    Feature("follow a goal", "run", "how-tos", HOW_TOS, _follow),
    Feature("undo", "undo", "switches", (1, 10), _undo),
    Feature("mend the end of a run", "mend", "steps", (3, 40), _mend),
    Feature("check", "check", "procedures", (1, 20), _check),
    Feature("check with a shared file", "check", "procedures", (1, 8), _check_shared),
    Feature("check what is broken", "check", "procedures", (1, 2), _check_broken),
    Feature("export a run", "export", "steps", (3, 40), _export),
]
