"""Lays a page out as a window: toolbar, list, tabs and floating button, or a dialog, or a menu."""

from dataclasses import replace

from emulator.geometry import Box
from emulator.virtual.pages import Back, Button, Element, Page, Set
from emulator.virtual.system_ui import keyboard_area, navigation_area
from emulator.virtual.traits import Traits
from emulator.virtual.views import View
from emulator.virtual.widgets import MARGIN, Painter, words

_BAR = 168
_ICON = 132


def lay_out(page: Page, painter: Painter, traits: Traits, display: Box, *, inner: bool, keyboard: bool) -> View:
    content = Box(0, traits.status_bar, display.right, navigation_area(display).top)
    if page.kind == "dialog":
        box, views = _dialog(page, painter, content, keyboard_area(display).top if keyboard else content.bottom)
    elif page.kind == "menu":
        box, views = _menu(page, painter, content)
    else:
        box, views = display, _whole_page(page, painter, content, inner)
    views += [painter.draw(element, place) for element, place in painter.column(page.fixed, content)]
    focused = traits.focused_container and painter.focus is not None
    holder = View("FrameLayout", box, views, id="android:id/content", focused=focused)
    return View("FrameLayout", box, [View("LinearLayout", box, [holder])])


def _whole_page(page: Page, painter: Painter, content: Box, inner: bool) -> list[View]:
    views = [] if page.kind == "bare" else [_toolbar(page, painter, content, inner)]
    bottom = content.bottom - _BAR * bool(page.tabs)
    area = page.viewport or content._replace(top=content.top + _BAR * len(views), bottom=bottom)
    key = f"list {painter.state.get(page.tab_key, '')}"
    views.append(painter.scrolling(painter.column(page.items, area), area, key))
    if page.tabs:
        views.append(_tabs(page, painter, content._replace(top=bottom)))
    if page.fab:
        corner = Box(content.right - 189, bottom - 189, content.right - MARGIN, bottom - MARGIN)
        views.append(painter.draw(page.fab, page.fab.bounds or corner))
    return views


def _toolbar(page: Page, painter: Painter, content: Box, inner: bool) -> View:
    bar = content._replace(bottom=content.top + _BAR)
    views, right = [], bar.right
    if page.menu:
        rows = [replace(row, tap=[Back(), row.tap]) for row in painter.elements(page.menu)]
        menu = Page("More options", rows, kind="menu")
        right -= _ICON
        views.append(View("ImageView", bar._replace(left=right), description=menu.title, label=menu.title, tap=menu))
    views[:0] = _from_right(list(painter.elements(page.actions)), painter, bar._replace(right=right))
    right = views[0].bounds.left if views else right
    if page.title:
        views.insert(0, words(painter.filled(page.title), 189 if inner else MARGIN, bar.centre.y, right))
    if inner:
        up = View("ImageButton", bar._replace(right=147), description="Navigate up", label="Navigate up", tap=page.back)
        views.insert(0, up)
    return View("android.view.ViewGroup", bar, views, id="action_bar")


def _from_right(elements: list[Element], painter: Painter, bar: Box) -> list[View]:
    views: list[View] = []
    right = bar.right
    for element in reversed(elements):
        width = 3 * MARGIN + 22 * len(element.label) if isinstance(element, Button) else _ICON
        views.insert(0, painter.draw(element, element.bounds or bar._replace(left=right - width, right=right)))
        right -= width
    return views


def _tabs(page: Page, painter: Painter, bar: Box) -> View:
    width, views = bar.width // len(page.tabs), []
    for number, name in enumerate(page.tabs):
        box = bar._replace(left=number * width, right=(number + 1) * width)
        caption = words(name, box.left + 20, box.centre.y + 30, box.right, "navigation_bar_item_label_view")
        caption.selected = chosen = painter.state.get(page.tab_key) == name
        choose = Set(page.tab_key, name)
        views.append(View("FrameLayout", box, [caption], description=name, selected=chosen, label=name, tap=choose))
    return View("FrameLayout", bar, views, id="bottom_navigation")


def _dialog(page: Page, painter: Painter, content: Box, floor: int) -> tuple[Box, list[View]]:
    left, right = 70, content.right - 70
    wanted = max([0, *(box.bottom for _, box in painter.column(page.items, Box(left, 0, right, 0)))])
    height = min(wanted + 2 * _BAR, floor - content.top - 2 * MARGIN)
    top = (content.top + floor - height) // 2
    box = Box(left, top, right, top + height)
    area = Box(left, box.top + _BAR, right, box.bottom - _BAR)
    bar = box._replace(top=area.bottom)
    buttons = _from_right(list(painter.elements(page.actions)), painter, bar)
    for number, button in enumerate(reversed(buttons), 1):
        button.id = button.id or f"android:id/button{number}"
    return box, [
        words(painter.filled(page.title), left + MARGIN, top + _BAR // 2, right, "android:id/alertTitle"),
        *([painter.scrolling(painter.column(page.items, area), area, "list")] if wanted else []),
        View("LinearLayout", bar, buttons, id="android:id/buttonPanel"),
    ]


def _menu(page: Page, painter: Painter, content: Box) -> tuple[Box, list[View]]:
    area = content._replace(left=content.right - 540, top=content.top + 12, right=content.right - 12)
    places = painter.column(page.items, area)
    area = area._replace(bottom=min(places[-1][1].bottom, area.bottom))
    return area, [replace(painter.scrolling(places, area, "list"), kind="ListView", id="")]
