"""Which window of a screen is which, and which lies on top."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from itertools import combinations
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
PANEL = re.compile(r":id/(parentPanel|alertTitle|buttonPanel|grant_dialog|design_bottom_sheet)$")
_NOTIFICATION_ID = re.compile(r"notification_stack|NotificationRow|heads_up_(?!status)|status_bar_latest_event")
_VIDEO = re.compile(r"SurfaceView|TextureView|VideoView|(?<![a-z])pip(?![a-z])|player", re.I)
# Shares of the display.
_LARGEST_NOTICE = 0.35
_LARGEST_BUBBLE = 0.08
_FILLS = 0.8
_NOWHERE = Box(0, 0, 0, 0)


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
    overlays: tuple[Node, ...]
    """What floats over the app and is no part of it: a heads-up notification, picture-in-picture, a bubble."""
    bars: tuple[Node, ...]
    keyboards: tuple[Node, ...]
    hides: dict[Node, Box]
    """For each window, the part of the display that it takes from those beneath."""
    halves: tuple[Node, ...]
    """The two apps of a split screen. They are among `apps`."""


@once_per_screen
def windows_of(screen: Screen) -> Windows:
    everything = (node.bounds for window in screen.windows for node in screen.subtree(window))
    display = screen.bounds if screen.bounds.area > 1 else around(everything)
    packages = {window.package for window in screen.windows} - {SYSTEM_UI}
    apps, bars, keyboards, hides, shown = [], [], [], {}, {}
    for window in screen.windows:
        nodes = screen.subtree(window)
        drawn = around(node.bounds for node in nodes if node.clickable or node.text or node.description)
        shown[window], hides[window] = drawn, window.bounds if drawn.area else drawn
        if _is_keyboard(window, nodes, beside_another_app=len(packages) > 1):
            keyboards.append(window)
            hides[window] = _keys(window.bounds, drawn, display)
        elif _is_bar(window, nodes, display):
            bars.append(window)
            hides[window] = window.bounds
        else:
            apps.append(window)

    overlays = [window for window in apps if _floats_over(screen, window, apps, shown, display)]
    apps = [window for window in apps if window not in overlays]
    hides |= {window: window.bounds for window in overlays if _plays(screen.subtree(window))}
    hides |= {window: shown[window] for window in overlays if window.bounds.area > _FILLS * display.area}

    def depth(window: Node) -> tuple[object, ...]:
        # A dump names no layers. What floats is smaller than what it floats on, and the shade is over everything.
        contents = [(node.text, node.description, node.bounds) for node in screen.subtree(window)]
        asks = "permission" in window.package
        return window.package != SYSTEM_UI, window.bounds.area or display.area, not asks, len(contents), contents

    def ordered(group: list[Node]) -> tuple[Node, ...]:
        return tuple(sorted(group, key=depth) if len(group) > 1 else group)

    halves = _halves(apps, display)
    return Windows(display, ordered(apps), ordered(overlays), ordered(bars), ordered(keyboards), hides, halves)


def around(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all those with an area."""
    real = [box for box in boxes if box.right > box.left and box.bottom > box.top]
    if not real:
        return _NOWHERE
    lefts, tops, rights, bottoms = zip(*real, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _floats_over(screen: Screen, window: Node, apps: list[Node], shown: dict[Node, Box], display: Box) -> bool:
    """Whether it is only laid over another app. A dialog, whoever shows it, is not: it wants an answer."""
    box, others = window.bounds, [other for other in apps if other is not window]
    beneath = [
        other
        for other in others
        if other.package not in (window.package, SYSTEM_UI)
        and other.bounds.overlap(box).area
        and (other.bounds.area, shown[other].area) > (box.area, shown[window].area)
    ]
    is_popup = any(other.package == window.package != SYSTEM_UI and other.bounds.area > box.area for other in others)
    nodes = screen.subtree(window)
    if not beneath or is_popup or "permission" in window.package or any(PANEL.search(n.resource_id) for n in nodes):
        return False
    if box.area > _FILLS * display.area:
        # A screen filter, or a chat head in a window as large as the display.
        return window.package != SYSTEM_UI and shown[window].area < _LARGEST_BUBBLE / 2 * display.area
    centred = abs(box.centre.x - display.centre.x) < display.width / 50
    plays = _plays(nodes)
    if window.package == SYSTEM_UI:
        at_top = box.top < display.height / 10 and box.width > display.width / 3
        return box.area < _LARGEST_NOTICE * display.area and (at_top or plays)
    if window.package == "android" or box.area > display.area / 2:
        return False
    says = any(node.text for node in nodes)
    return plays or not says or not (centred or any(node.editable for node in nodes))


def _plays(nodes: list[Node]) -> bool:
    return any(_VIDEO.search(f"{node.class_name} {node.resource_id.rpartition('/')[2]}") for node in nodes)


def _halves(apps: list[Node], display: Box) -> tuple[Node, ...]:
    panes = [
        window
        for window in apps
        if window.package != SYSTEM_UI
        and _LARGEST_BUBBLE * display.area < window.bounds.area < _FILLS * display.area
        and (window.bounds.width > 0.9 * display.width or window.bounds.height > _FILLS * display.height)
    ]
    for one, other in combinations(sorted(panes, key=lambda pane: (-pane.bounds.area, pane.bounds))[:4], 2):
        together = one.bounds.area + other.bounds.area
        if not one.bounds.overlap(other.bounds).area and together > _FILLS * display.area:
            return one, other
    return ()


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
    if box.top <= display.top and box.height < box.width / 3 and _is_status_bar(nodes):
        return True
    if box.height <= thickest:
        return box.top <= display.top or box.bottom >= display.bottom
    return box.width <= thickest and (box.left <= display.left or box.right >= display.right)


def _is_status_bar(nodes: list[Node]) -> bool:
    """A camera's cut-out makes it taller. Before Android 11 its window also grows to hold a notification."""
    notifies = any(_NOTIFICATION_ID.search(node.resource_id) or node.class_name.endswith("Button") for node in nodes)
    return not notifies and any(node.resource_id.endswith("/status_bar") for node in nodes[:4])
