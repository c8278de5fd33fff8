"""The icons that the network knows, as models/english/icons.txt lists them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

TABLE_FILE = Path(__file__).parents[1] / "english" / "icons.txt"


@dataclass(frozen=True, slots=True)
class Icon:
    number: int
    """Its place among the network's outputs. "Some other icon" and "no icon" follow the last."""
    looks: tuple[str, ...]
    purposes: tuple[str, ...]
    possible_purposes: tuple[str, ...]
    """What it does in some apps only."""
    glyphs: tuple[str, ...]
    handed: bool
    """Whether its mirror image is something else."""

    @property
    def name(self) -> str:
        return f"{self.looks[0]} icon"

    def is_like(self, other: "Icon") -> bool:
        """Whether the two are mostly used for one thing, as upright and level dots are."""
        return self is other or (bool(self.purposes) and self.purposes[0] in other.purposes[:1])


@cache
def icons() -> tuple[Icon, ...]:
    lines = [line for line in TABLE_FILE.read_text(encoding="utf-8").splitlines() if line.strip() and line[0] != "#"]
    return tuple(_icon(number, *map(str.strip, line.split("|"))) for number, line in enumerate(lines))


def usual_purposes(name: str) -> list[str]:
    """What the icon that is spoken of so mostly does: "delete", for "trash icon"."""
    return [purpose for icon in icons() if icon.name == name for purpose in icon.purposes[:1] if purpose]


def _icon(number: int, looks: str, purposes: str, glyphs: str) -> Icon:
    uses = purposes.split(", ")
    return Icon(
        number,
        tuple(looks.split(", ")),
        tuple(use for use in uses if not use.startswith("?")),
        tuple(use[1:] for use in uses if use.startswith("?")),
        tuple(glyphs.removeprefix("!").split()),
        handed=glyphs.startswith("!"),
    )
