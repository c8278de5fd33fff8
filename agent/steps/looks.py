"""What makes two dumps the same screen."""

import re

from emulator.geometry import Box
from emulator.screen import Screen
from models.risk.prices import has_price
from models.screen.layers import app_windows, keyboard_box

_TIME = re.compile(r"(?<!\d)\d+(?:(?:[:.]\d\d)+| ?%)")
_NUMBER = re.compile(r"\d+")

Look = tuple[str, str, str, Box | None, tuple[bool, ...]]
Looks = list[Look]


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


def has_slid_in(earlier: Looks, later: Looks, display: Box) -> bool:
    """Whether a page that was on its way in from a side now fills the display's width, and is otherwise as it was."""
    moved = next(((old[3], new[3]) for old, new in zip(earlier, later, strict=False) if old != new), None)
    if not moved or not moved[0] or not moved[1] or (moved[1].left, moved[1].right) != (display.left, display.right):
        return False
    if not (shift := moved[0].left - display.left or moved[0].right - display.right):
        return False
    matched = 0
    for look in later:
        if matched < len(earlier) and _level(look) == _level(earlier[matched]):
            matched += 1
        elif not (box := look[3]) or (box.left + shift < display.right and box.right + shift > display.left):
            return False
    return matched == len(earlier)


def _level(look: Look) -> object:
    """All but its place across. A dump takes time, so it shows each view at another point of the way."""
    return look[:3], look[3] and (look[3].top, look[3].bottom), look[4]
