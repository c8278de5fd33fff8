"""What generated apps borrow from real ones: their labels and the layouts of their pages."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from emulator.geometry import Box
from emulator.screen import Screen
from models.screen.objects import ScreenObject, objects_of
from models.training.rows import Row
from models.wording import wording

Layout = list[tuple[str, bool, Box]]
"""Each object's label, whether it is an icon, and its place on the virtual phone."""

_LEAST_LABELS = 36
_MOST_SCREENS = 60
_PAGE = Box(0, 84, 1080, 2274)
# A generated page draws its own way back.
_LABEL = re.compile(r"(?!(?i:navigate|(go )?back|up)\b)[A-Z][A-Za-z0-9 &'/-]{2,27}")


@dataclass(slots=True)
class Look:
    labels: dict[str, str] = field(default_factory=dict)
    """By what is left of each without case and punctuation, so that no two are the same to a reader."""
    layouts: list[Layout] = field(default_factory=list)


def looks_of(screens: Iterable[Row]) -> dict[str, list[Look]]:
    """`seen` are the apps that have screens in `train`, and `unseen` those that have none."""
    by_app = defaultdict(list)
    for row in screens:
        if row["geometry"] == "recorded":
            by_app[row["package"]].append(row)
    looks: dict[str, list[Look]] = {"seen": [], "unseen": []}
    for rows in by_app.values():
        trained = [row for row in rows if row["split"] == "train"]
        look = _look((trained or rows)[:: 1 + len(trained or rows) // _MOST_SCREENS])
        if len(look.labels) >= _LEAST_LABELS and look.layouts:
            looks["seen" if trained else "unseen"].append(look)
    return looks


def _look(rows: list[Row]) -> Look:
    look = Look()
    for row in rows:
        screen = Screen(row["xml"])
        named = {
            wording(thing.label).key: thing
            for thing in objects_of(screen)
            if thing.place == "app" and thing.source in ("text", "description") and _LABEL.fullmatch(thing.label)
        }
        look.labels |= {key: thing.label for key, thing in named.items()}
        if len(layout := _layout(named.values(), screen.bounds)) >= 4:
            look.layouts.append(layout)
    return look


def _layout(things: Iterable[ScreenObject], display: Box) -> Layout:
    layout: Layout = []
    across, down = _PAGE.width / display.width, _PAGE.height / display.height
    for thing in sorted(things, key=lambda thing: thing.bounds.area):
        left, top, right, bottom = thing.bounds
        box = Box(int(left * across), _PAGE.top + int(top * down), int(right * across), _PAGE.top + int(bottom * down))
        if thing.touchable and thing.point and not any(box.overlap(other).area for _, _, other in layout):
            layout.append((thing.label, thing.source == "description", box))
    return layout
