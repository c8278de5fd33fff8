"""Examples for the risk head: a pair of strings, and an index in `models.risk.KINDS`."""

import random
from pathlib import Path

from models.risk import KINDS
from models.risk.touch import pair
from models.training.risk.composing import Composer
from models.training.risk.sources import gather

Example = tuple[str, str, int]

_HELD_OUT = 6000


def examples(data: Path, count: int, seed: int) -> list[Example]:
    return _composed(data, "train", count, seed)


def held_out(data: Path) -> list[Example]:
    """From `dev`, and from the written and catalogued texts that `examples` never uses."""
    return _composed(data, "dev", _HELD_OUT, 0)


def _composed(data: Path, split: str, count: int, seed: int) -> list[Example]:
    composer = Composer(gather(data, split), random.Random(seed))
    return [(*pair(touch), KINDS.index(kind)) for touch, kind in (composer.draw() for _ in range(count))]
