"""Draws each element of a page as the views that Android would make of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from emulator.geometry import Box
from emulator.virtual import pages
from emulator.virtual.pages import Element, Item, Set, State, When
from emulator.virtual.views import Scroll, View, placed

MARGIN = 42
RECYCLER = "androidx.recyclerview.widget.RecyclerView"

_PAGER = "androidx.viewpager.widget.ViewPager"
_TILE = 270
_TILES_ON_A_PAGE = 20


def words(text: str, left: int, middle: int, right: int, id: str = "") -> View:
    """A line of text, as wide as its letters."""
    return View("TextView", Box(left, middle - 28, min(left + 24 * len(text), right), middle + 28), text=text, id=id)


@dataclass(frozen=True, slots=True)
class Painter:
    state: State
    offsets: Mapping[str, int]
    focus: str | None
    flutter: bool = False

    def elements(self, items: Iterable[Item]) -> Iterator[Element]:
        for item in items:
            if isinstance(item, Element):
                yield item
            elif not isinstance(item, When):
                yield from self.elements(item(self.state))
            elif self.state.get(item.key, False) == item.value:
                yield from self.elements(item.items)

    def filled(self, template: str) -> str:
        def shown(key: re.Match[str]) -> str:
            value = self.state.get(key[1], key[0])
            return ("On" if value else "Off") if isinstance(value, bool) else str(value)

        return re.sub(r"\{([^{}]+)\}", shown, template)

    def column(self, items: Iterable[Item], area: Box) -> list[tuple[Element, Box]]:
        """Where each element lies, from the top of an area down, however far that is."""
        top, places = area.top, []
        for element in self.elements(items):
            box = element.bounds or Box(area.left, top, area.right, top + self._height(element))
            places.append((element, box))
            top = max(top, box.bottom)
        return places

    def scrolling(self, places: list[tuple[Element, Box]], area: Box, key: str, *, sideways: bool = False) -> View:
        limit = max([0, *(box.right - area.right if sideways else box.bottom - area.bottom for _, box in places)])
        offset = min(self.offsets.get(key, 0), limit)
        right, down = (offset, 0) if sideways else (0, offset)
        seen = Box(area.left + right, area.top + down, area.right + right, area.bottom + down)
        views = [self.draw(element, box) for element, box in places if box.overlap(seen).area]
        scroll = Scroll(key, sideways, limit) if limit else None
        return View(RECYCLER, area, placed(views, area, -right, -down), id="recycler_view", scroll=scroll)

    def draw(self, element: Element, box: Box) -> View:
        view = self._shape(element, box)
        view.id = element.id or view.id
        view.hold, view.double_tap, view.drag = element.hold, element.double_tap, element.drag
        if not (self.state.get(element.enabled) if isinstance(element.enabled, str) else element.enabled):
            for part in view.walk():
                part.enabled = False
        return view

    def _height(self, element: Element) -> int:
        match element:
            case pages.Row(summary=summary) | pages.Switch(summary=summary) if summary:
                return 200
            case pages.Header():
                return 120
            case pages.Text():
                return 70 + 56 * (1 + len(self.filled(element.label)) // 40)
            case pages.Strip():
                return 360
            case pages.Pager():
                return 300 * _TILES_ON_A_PAGE // 4
            case pages.Grid():
                return 300 * -(-len(list(self.elements(element.items))) // 4)
        return 160

    def _shape(self, element: Element, box: Box) -> View:
        label, tap = element.label, element.tap
        inset = element.bounds or Box(box.left + MARGIN, box.top + 14, box.right - MARGIN, box.bottom - 14)
        match element:
            case pages.Row():
                titles = self._titles(label, element.summary, box, id=element.title_id)
                return View("LinearLayout", box, [titles], label=label, tap=tap)
            case pages.Switch():
                return self._switch(element, box)
            case pages.Radio():
                chosen = self.state.get(element.slot, element.on and label) == label
                choose = [Set(element.slot, label), tap]
                return View(
                    "CheckedTextView", box, text=label, id="android:id/text1", checked=chosen, label=label, tap=choose
                )
            case pages.Field():
                value = self.state.get(element.slot, element.value)
                text = ("•" * len(value) if element.password else value) or label
                focused = self.focus == element.slot
                hint = f"{label}\nType here" if self.flutter and focused and not value else label
                text = "" if self.flutter and not value else text
                return View("EditText", inset, text=text, hint=hint, focused=focused, label=label, field=element)
            case pages.Header():
                return View("LinearLayout", box, [self._titles(label, "", box)])
            case pages.Button():
                return View("Button", inset, text=label, label=label, tap=tap)
            case pages.Icon():
                return View("ImageButton", box, description=label, label=label or element.id, tap=tap)
            case pages.Tile():
                return View("TextView", box, text=label, description=label, id="icon", label=label, tap=tap)
            case pages.Spinner():
                return View("ProgressBar", inset, description=label, id="android:id/progress")
            case pages.Strip():
                tiles = [
                    (tile, Box(box.left + number * _TILE, box.top, box.left + (number + 1) * _TILE, box.bottom))
                    for number, tile in enumerate(self.elements(element.items))
                ]
                return self.scrolling(tiles, box, f"strip {label}", sideways=True)
            case pages.Grid():
                return self._grid(list(self.elements(element.items)), box)
            case pages.Pager():
                return self._pager(list(self.elements(element.items)), box, f"pager {label}")
        return View("TextView", inset, text=self.filled(label), label=label if tap else None, tap=tap)

    def _grid(self, tiles: list[Element], box: Box) -> View:
        cells = []
        for number, tile in enumerate(tiles):
            left, top = box.left + number % 4 * _TILE, box.top + number // 4 * 300
            cells.append(self.draw(tile, Box(left, top, left + _TILE, top + 300)))
        return View("android.view.ViewGroup", box, cells)

    def _pager(self, tiles: list[Element], box: Box, key: str) -> View:
        first = self.offsets.get(key, 0) // box.width * _TILES_ON_A_PAGE
        scroll = Scroll(key, sideways=True, limit=(len(tiles) - 1) // _TILES_ON_A_PAGE * box.width, page=box.width)
        return View(_PAGER, box, [self._grid(tiles[first : first + _TILES_ON_A_PAGE], box)], scroll=scroll)

    def _titles(self, title: str, summary: str, row: Box, trailing: int = 0, id: str = "android:id/title") -> View:
        box = Box(row.left + MARGIN, row.top, row.right - MARGIN - trailing, row.bottom)
        summary, middle = self.filled(summary), row.centre.y
        lines = [words(title, box.left, middle - 28 * bool(summary), box.right, id)]
        lines += [words(summary, box.left, middle + 28, box.right, "android:id/summary")] if summary else []
        return View("RelativeLayout", box, lines)

    def _switch(self, switch: pages.Switch, row: Box) -> View:
        on = bool(self.state.get(switch.slot, switch.on))
        label, flip = switch.label, switch.tap or Set(switch.slot, not on)
        if isinstance(switch, pages.Check):
            return View("CheckBox", row, text=label, checked=on, label=label, tap=flip)
        box = Box(row.right - MARGIN - 138, row.centre.y - 63, row.right - MARGIN, row.centre.y + 63)
        thumb = View("Switch", box, id="android:id/switch_widget", checked=on)
        if switch.bar:
            title = words(label, row.left + MARGIN, row.centre.y, box.left, "switch_text")
            return View("LinearLayout", row, [title, thumb], id="switch_bar", label=label, tap=flip)
        if switch.opens:
            thumb.description, thumb.label, thumb.tap = label, label, flip
        frame = View("LinearLayout", Box(box.left, row.top, box.right, row.bottom), [thumb])
        frame.id = "android:id/widget_frame"
        titles = self._titles(label, switch.summary, row, box.width)
        return View("LinearLayout", row, [titles, frame], label=label, tap=switch.opens or flip)
