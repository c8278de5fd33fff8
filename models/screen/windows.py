"""Which window of a screen is which, and which lies on top."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from emulator.geometry import Box
from emulator.screen import Node, Screen

T = TypeVar("T")

SYSTEM_UI = "com.android.systemui"
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.iqqi|fleksy|\.latin\b", re.I)
_BAR_ID = re.compile(r"/(status_bar|navigation_bar_frame|taskbar_container)$")
_THICKEST_BAR = 0.16
"""Of the display's shorter side."""


def once_per_screen(compute: Callable[[Screen], T]) -> Callable[[Screen], T]:
    """Remember the result for as long as the screen lives. The result must not refer to the screen itself."""
    results: WeakKeyDictionary[Screen, T] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(screen: Screen) -> T:
        if screen not in results:
            results[screen] = compute(screen)
        return results[screen]

    return remembered


@dataclass(frozen=True, slots=True)
class Windows:
    display: Box
    apps: tuple[Node, ...]
    """Topmost first."""
    bars: tuple[Node, ...]
    keyboards: tuple[Node, ...]
    hides: dict[Node, Box]
    """For each window, the part of the display that it takes from those beneath."""


@once_per_screen
def windows_of(screen: Screen) -> Windows:
    display = screen.bounds if screen.bounds.area > 1 else around(node.bounds for node in screen.nodes)
    packages = {window.package for window in screen.windows} - {SYSTEM_UI}
    apps, bars, keyboards, hides = [], [], [], {}
    for window in screen.windows:
        nodes = screen.subtree(window)
        drawn = around(node.bounds for node in nodes if node.clickable or node.text or node.description)
        hides[window] = window.bounds if drawn.area else drawn
        if _is_keyboard(window, nodes, beside_another_app=len(packages) > 1):
            keyboards.append(window)
            hides[window] = _keys(window.bounds, drawn, display)
        elif _is_bar(window, nodes, display):
            bars.append(window)
            hides[window] = window.bounds
        else:
            apps.append(window)

    def depth(window: Node) -> tuple[object, ...]:
        # A dump names no layers. What floats is smaller than what it floats on, and the shade is over everything.
        contents = [(node.text, node.description, node.bounds) for node in screen.subtree(window)]
        asks = "permission" in window.package
        return window.package != SYSTEM_UI, window.bounds.area or display.area, not asks, len(contents), contents

    ordered = (tuple(sorted(group, key=depth) if len(group) > 1 else group) for group in (apps, bars, keyboards))
    return Windows(display, next(ordered), next(ordered), next(ordered), hides)


def around(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all those with an area."""
    real = [box for box in boxes if box.right > box.left and box.bottom > box.top]
    if not real:
        return Box(0, 0, 0, 0)
    lefts, tops, rights, bottoms = zip(*real, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _is_keyboard(window: Node, nodes: list[Node], beside_another_app: bool) -> bool:
    # The package alone won't do: a keyboard's own settings pages have it too.
    if any(node.resource_id == "android:id/inputArea" for node in nodes[:12]):
        return True
    return beside_another_app and bool(_KEYBOARD_PACKAGE.search(window.package))


def _keys(root: Box, drawn: Box, display: Box) -> Box:
    """A keyboard's root may be far larger than its keys."""
    if root.height <= 0.6 * display.height:
        return root
    docked = drawn.width > 0.7 * root.width or root.bottom - drawn.bottom < 0.15 * display.height
    return Box(root.left, drawn.top, root.right, root.bottom) if docked and drawn.area else drawn


def _is_bar(window: Node, nodes: list[Node], display: Box) -> bool:
    if window.package != SYSTEM_UI and not any(_BAR_ID.search(node.resource_id) for node in nodes[:4]):
        return False
    box, thickest = window.bounds, _THICKEST_BAR * min(display.width, display.height)
    if box.height <= thickest:
        return box.top <= display.top or box.bottom >= display.bottom
    return box.width <= thickest and (box.left <= display.left or box.right >= display.right)
