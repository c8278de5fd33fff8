"""What makes two dumps the same screen."""

import re

from emulator.geometry import Box
from emulator.screen import Screen
from models.risk.prices import has_price
from models.screen.layers import app_windows, keyboard_box

_TIME = re.compile(r"(?<!\d)\d+(?:(?:[:.]\d\d)+| ?%)")
_NUMBER = re.compile(r"\d+")

Looks = list[tuple[str, str, str, Box | None, tuple[bool, ...]]]


def _timeless(words: str) -> str:
    """A price is written like a time, and an approval must not outlast a change of it."""
    return words if (bare := _TIME.sub("#", words)) == words or has_price(words) else bare


def looks(screen: Screen) -> Looks:
    """Clocks, progress bars and the system's own bars don't count."""
    seen: Looks = [
        (
            node.class_name,
            node.resource_id,
            text := _timeless(words) if (words := node.text + node.description) and not node.editable else words,
            # A running clock changes width with its digits.
            node.bounds if text == words else None,
            (node.checked, node.enabled, node.focused, node.selected, node.editable),
        )
        for window in app_windows(screen)
        for node in screen.subtree(window)
        if not node.class_name.endswith("ProgressBar")
    ]
    return [*seen, ("keyboard", "", "", keyboard_box(screen), (False,))] if seen else []


def agree(first: Looks, second: Looks) -> bool:
    """Whether they differ at most in numbers outside fields, which a running counter changes with no action."""
    return len(first) == len(second) and all(
        a == b or (a[:2] + a[3:] == b[:2] + b[3:] and not a[4][-1] and _NUMBER.sub("", a[2]) == _NUMBER.sub("", b[2]))
        for a, b in zip(first, second, strict=True)
    )
