"""What lies over what on a screen, and so what part of a view a finger can reach."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import or_
from typing import Literal

from emulator.geometry import Box, Point
from emulator.screen import Node, Screen
from models.screen.stacking import fills, takes_touches, top_first
from models.screen.windows import Windows, around, once_per_screen, windows_of

Obstacle = Literal["keyboard", "covered", "clipped", "offscreen"]

# Fractions of the display's shorter side.
_THINNEST = 0.012
_THINNEST_AT_AN_EDGE = 0.04
_MOST_COVERS = 24
_MOST_PARTS = 4
_BAR = re.compile(r"bar|banner|nav", re.I)
_BLOCKS = re.compile(r"scrim|overlay|mask|block|outside|shade|dim|backdrop|loading|progress", re.I)
_WIDEST_PADDING = 0.06
_BAR_BACKGROUNDS = ("android:id/statusBarBackground", "android:id/navigationBarBackground")
_WEB_DIALOGS = ("android.app.Dialog", "android.app.AlertDialog")
_LISTS = ("RecyclerView", "ListView", "GridView", "ScrollView")


def is_list(node: Node) -> bool:
    return node.scrollable or node.class_name.endswith(_LISTS)


@dataclass(frozen=True, slots=True)
class _Cover:
    box: Box
    node: Node
    keyboard: bool = False


class _Overlaps:
    """Finds the boxes that overlap a given one. Sets of boxes are bit masks, so a search is four look-ups."""

    def __init__(self, boxes: list[Box]) -> None:
        self._edges: list[list[int]] = []
        self._up_to: list[list[int]] = []
        for side in range(4):
            at: dict[int, int] = {}
            for index, box in enumerate(boxes):
                at[box[side]] = at.get(box[side], 0) | 1 << index
            self._edges.append(sorted(at))
            self._up_to.append(list(accumulate((at[edge] for edge in self._edges[-1]), or_, initial=0)))

    def among_first(self, count: int, box: Box) -> Iterator[int]:
        (lefts, tops, rights, bottoms), (left, top, right, bottom) = self._edges, self._up_to
        begun = left[bisect_left(lefts, box.right)] & top[bisect_left(tops, box.bottom)]
        ended = right[bisect_right(rights, box.left)] | bottom[bisect_right(bottoms, box.top)]
        found = (begun ^ (begun & ended)) & ((1 << count) - 1)
        while found:
            lowest = found & -found
            yield lowest.bit_length() - 1
            found ^= lowest


class Visibility:
    """Everything on a screen that hides or intercepts what is beneath it, topmost first."""

    def __init__(self, screen: Screen) -> None:
        windows = windows_of(screen)
        self._screen_nodes, self._display = screen.nodes, windows.display
        self._unit = min(windows.display.width, windows.display.height)
        self._covers: list[_Cover] = []
        self._above = [0] * len(screen.nodes)
        self._frame = [windows.display] * len(screen.nodes)
        self._list: list[Node | None] = [None] * len(screen.nodes)
        for window in (*windows.bars, *windows.overlays, *windows.keyboards, *windows.apps):
            self._add_window(screen.subtree(window), windows)
        self._overlaps = _Overlaps([cover.box for cover in self._covers])

    def list_around(self, node: Node) -> Node | None:
        return self._list[node.number]

    def free_area(self, node: Node) -> Box | None:
        """The largest part of the node that nothing covers. Its own descendants do not count."""
        parts, _ = self._uncovered(node, own_controls=False)
        return parts[0] if parts else None

    def reach(self, node: Node) -> Point | Obstacle:
        """Where a touch reaches this node, not another nor a control inside it; or why there is no such place."""
        box = node.bounds.overlap(self._frame[node.number])
        if not box.area or not node.visible:
            return "offscreen"
        parts, keyboard = self._uncovered(node, own_controls=True)
        if not parts:
            return "keyboard" if keyboard else "covered"
        part = parts[0]
        if self._is_sliver(node, box, part):
            return "keyboard" if keyboard else "clipped"
        return part.centre

    def _is_sliver(self, node: Node, box: Box, part: Box) -> bool:
        holder = self._list[node.number]
        edge = holder.bounds if holder else self._frame[node.number]
        thin = _THINNEST_AT_AN_EDGE * self._unit
        if holder or part != node.bounds:
            cut_across = part.height < node.bounds.height or box.top <= edge.top or box.bottom >= edge.bottom
            cut_along = part.width < node.bounds.width or box.left <= edge.left or box.right >= edge.right
            if cut_across and part.height < min(thin, part.width / 2) and (holder or 2 * part.height < box.height):
                return True
            if cut_along and part.width < min(thin, part.height / 2) and (holder or 2 * part.width < box.width):
                return True
        shorter, longer = sorted((part.width, part.height))
        return shorter < _THINNEST * self._unit and (4 * shorter < longer or part != box)

    def _uncovered(self, node: Node, own_controls: bool) -> tuple[list[Box], bool]:
        """The largest free rectangles, best first, and whether the keyboard took a share."""
        box = node.bounds.overlap(self._frame[node.number])
        if not box.area:
            return [], False
        parts, keyboard, met = [box], False, 0
        for index in self._overlaps.among_first(self._above[node.number], box):
            cover = self._covers[index]
            if node.holds(cover.node):
                if not own_controls:
                    # Its descendants are the last of those drawn after it.
                    break
                if not takes_touches(cover.node) or _is_face_of(node, cover.node):
                    continue
            elif self._is_backdrop(cover, node):
                continue
            met += 1
            keyboard = keyboard or cover.keyboard
            pieces = [piece for part in parts for piece in _without(part, cover.box)]
            if pieces != parts:
                parts = sorted(set(pieces), key=self._roominess, reverse=True)[:_MOST_PARTS]
            if not parts or met > _MOST_COVERS:
                return [], keyboard
        return parts, keyboard

    def _roominess(self, box: Box) -> tuple[float, int, Box]:
        width, height = box[2] - box[0], box[3] - box[1]
        return min(width, height, _THINNEST_AT_AN_EDGE * self._unit), width * height, box

    def _is_backdrop(self, cover: _Cover, node: Node) -> bool:
        """A card's own touch surface is often a bare sibling laid over its words: a touch there is meant for them."""
        other = cover.node
        if takes_touches(node) or other.parent is None or other.children or other.text or other.description:
            return False
        return other.parent.holds(node) and takes_touches(other) and other.bounds.area < self._display.area / 2

    def _add_window(self, nodes: list[Node], windows: Windows) -> None:
        window = nodes[0]
        frame = window.bounds if window.bounds.area else windows.display
        frame = frame.overlap(windows.display)
        for node in nodes:
            parent = node.parent
            self._frame[node.number] = frame
            self._list[node.number] = parent and (parent if is_list(parent) else self._list[parent.number])

        def add(node: Node, under_a_sibling: bool) -> Box:
            """Returns the box around what the node shows."""
            contents: list[Box] = []
            for child in top_first(node, self._screen_nodes, self._display):
                if (shown := add(child, bool(contents))).area:
                    contents.append(shown)
            content = contents[0] if len(contents) == 1 else around(contents)
            self._above[node.number] = len(self._covers)
            if not node.visible or not node.bounds.area:
                return content
            says = content.area or node.text or node.description or _BLOCKS.search(node.resource_id.rpartition("/")[2])
            if not (says or node.drawing_order or under_a_sibling or node.editable) and fills(node, self._display):
                # A scrim has a sheet on it. This is a gesture layer, and only the dump's order puts it on top.
                return content
            if takes_touches(node) or node.resource_id in _BAR_BACKGROUNDS:
                self._covers.append(_Cover(node.bounds, node))
            elif self._is_panel(node, content):
                self._covers.append(_Cover(self._filled(node, content), node))
            shows = node.text or node.description or node.clickable or node.class_name.endswith("ProgressBar")
            return node.bounds if shows else content

        add(window, False)
        if windows.hides[window].area:
            self._covers.append(_Cover(windows.hides[window], window, window in windows.keyboards))

    def _filled(self, panel: Node, content: Box) -> Box:
        """A bar's view may reach well past what it draws. A sheet is opaque all over."""
        box, padding = panel.bounds, _WIDEST_PADDING * self._unit
        if "sheet" in f"{panel.resource_id} {panel.class_name}".lower() or panel.parent is None or _floats(panel):
            return box
        if box.bottom < panel.parent.bounds.bottom and box.bottom - content.bottom > padding:
            return box._replace(bottom=content.bottom)
        if box.top > panel.parent.bounds.top and content.top - box.top > padding:
            return box._replace(top=content.top)
        return box

    def _is_panel(self, node: Node, content: Box) -> bool:
        """Whether it is a bar or sheet, which hides what is beneath even between its buttons."""
        box, display = node.bounds, self._display
        if content.area and _floats(node) and not fills(node, display):
            return True
        if not content.area or node.parent is None or box.width < 0.9 * display.width or self._list[node.number]:
            return False
        name = f"{node.resource_id} {node.class_name}"
        if "sheet" in name.lower():
            return content.top - box.top < 0.15 * display.height and not fills(node, display)
        docked = box.bottom >= node.parent.bounds.bottom or box.top <= node.parent.bounds.top
        if box.height < 0.1 * display.height:
            return docked or bool(_BAR.search(name))
        return docked and box.height < 0.6 * display.height and content.height > box.height / 2


def _floats(node: Node) -> bool:
    """A web page's dialog and a snackbar take every touch on them, and neither says that it is clickable."""
    if node.parent and node.class_name in _WEB_DIALOGS:
        return True
    return any(child.resource_id.endswith("/snackbar_text") for child in node.children[:2])


def _is_face_of(node: Node, inner: Node) -> bool:
    """Whether a control inside it is most of it and has no name of its own, as a card's picture. The rest is margin."""
    name = inner.text or inner.description
    if inner.editable or inner.checkable or inner.children or name not in ("", node.text, node.description):
        return False
    return inner.bounds.overlap(node.bounds).area > 0.6 * node.bounds.area


def _without(box: Box, cover: Box) -> list[Box]:
    """The largest rectangles that are left of the box."""
    (left, top, right, bottom), (west, north, east, south) = box, cover
    if west >= right or east <= left or north >= bottom or south <= top:
        return [box]
    pieces = []
    if west > left:
        pieces.append(Box(left, top, west, bottom))
    if east < right:
        pieces.append(Box(east, top, right, bottom))
    if north > top:
        pieces.append(Box(left, top, right, north))
    if south < bottom:
        pieces.append(Box(left, south, right, bottom))
    return pieces


@once_per_screen
def visibility_of(screen: Screen) -> Visibility:
    return Visibility(screen)


def free_area(screen: Screen, node: Node) -> Box | None:
    """The largest part of the node that nothing covers. Its own descendants do not count."""
    return visibility_of(screen).free_area(node)


def app_windows(screen: Screen) -> list[Node]:
    """Every window but the system bars, overlays and the keyboard, topmost first."""
    return list(windows_of(screen).apps)


def keyboard_box(screen: Screen) -> Box | None:
    windows = windows_of(screen)
    box = around(windows.hides[window] for window in windows.keyboards)
    return box if box.area else None
