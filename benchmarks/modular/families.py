"""The families of chains: the standard one that training draws from, and the compositions that it never holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from models.policy.policy import MODULES
from models.step import SWITCH_KINDS, Kind

Rule = Callable[[Sequence[Kind]], bool]

STANDARD = "standard"
_SEEK = ("find", "swipe")


@dataclass(frozen=True, slots=True)
class Composition:
    occurs_in: Rule
    endings: tuple[str, ...]
    """The last scenes of its chains. A scene is a sort of page and the steps on it."""


def _anywhere(first: Sequence[Kind], second: Sequence[Kind]) -> Rule:
    return lambda kinds: any(
        kind in first and other in second for at, kind in enumerate(kinds) for other in (*kinds[:at], *kinds[at + 1 :])
    )


def _in_a_row(first: Sequence[Kind], second: Sequence[Kind]) -> Rule:
    return lambda kinds: any(kind in first and following in second for kind, following in pairwise(kinds))


HELD_OUT = {
    "two switches": Composition(
        _anywhere(SWITCH_KINDS, SWITCH_KINDS), ("list on off", "list off on", "list on on key", "list off toggle tap")
    ),
    "field and switch": Composition(
        _anywhere(["type"], SWITCH_KINDS), ("form type on tap", "form off type tap", "form type toggle type")
    ),
    "seek then switch": Composition(
        _in_a_row(_SEEK, SWITCH_KINDS), ("list find on", "list find off tap", "list swipe off", "list swipe toggle")
    ),
    "seek then hold": Composition(_in_a_row(_SEEK, ["hold"]), ("list find hold", "list swipe hold")),
    "seek then type": Composition(_in_a_row(_SEEK, ["type"]), ("form find type", "form swipe type tap")),
    "switch then seek": Composition(
        _in_a_row(SWITCH_KINDS, _SEEK), ("list on find", "list off find tap", "list on swipe tap", "list toggle swipe")
    ),
    "edit then hold": Composition(
        _in_a_row([*SWITCH_KINDS, "type"], ["hold"]), ("list on hold", "list off hold", "form type hold")
    ),
    "back then more": Composition(
        _in_a_row(["key"], [*SWITCH_KINDS, *_SEEK, "hold"]),
        ("list key, list on", "list key, list off", "list key, list find tap", "list key, list hold"),
    ),
}
ENDINGS = {
    STANDARD: (
        *("list on", "list off", "list toggle", "list on tap", "list off tap", "list on key", "list off key"),
        *("form type", "form type tap", "form type type tap", "dialog type tap", "list find", "list key"),
    )
} | {family: composition.endings for family, composition in HELD_OUT.items()}


def held_out_in(kinds: Iterable[Kind]) -> set[str]:
    """The held-out families that these steps hold. A step that no policy is shown does not part its neighbours."""
    shown = [kind for kind in kinds if kind in MODULES]
    return {family for family, composition in HELD_OUT.items() if composition.occurs_in(shown)}
