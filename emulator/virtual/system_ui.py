"""The windows that Android itself draws: the bars, the keyboard, the shade and the lock screen."""

from functools import cache, lru_cache
from typing import Literal

from emulator.geometry import Box
from emulator.virtual.pages import Set
from emulator.virtual.views import DISPLAY, View, Window

Panel = Literal["notifications", "quick_settings"]

SYSTEM_UI = "com.android.systemui"
QUICK_SWITCHES = ("Flashlight", "Airplane mode", "Dark theme")
"""The tiles that only the quick settings have. Each flips the state of its name."""

_GBOARD = "com.google.android.inputmethod.latin"
_KEY_ROWS = (
    "qwertyuiop",
    "asdfghjkl",
    ("Shift", *"zxcvbnm", "Delete"),
    ("Symbol keyboard", ",", "Space", ".", "Enter"),
)
_KEY_NAMES = {"Delete": "delete", "Enter": "enter", "Space": " ", "Shift": "", "Symbol keyboard": ""}


def navigation_area(display: Box) -> Box:
    return display._replace(top=display.bottom - 126)


def keyboard_area(display: Box) -> Box:
    bottom = navigation_area(display).top
    return display._replace(top=bottom - (774 if display == DISPLAY else 387), bottom=bottom)


@lru_cache(maxsize=4)
def status_bar(minutes: int, height: int, display: Box) -> Window:
    hour, minute = divmod((9 * 60 + 30 + minutes) % (24 * 60), 60)
    time = f"{hour % 12 or 12}:{minute:02}"
    right = display.right
    views = [
        View("TextView", Box(42, 0, 150, 84), text=time, description=f"{time} {'AP'[hour // 12]}M", id="clock"),
        View("FrameLayout", Box(right - 160, 20, right - 105, 64), description="Phone signal full.", id="mobile_combo"),
        View("LinearLayout", Box(right - 90, 20, right - 42, 64), description="Battery 84 percent.", id="battery"),
    ]
    bar = display._replace(bottom=height)
    return Window(SYSTEM_UI, View("FrameLayout", bar, [View("FrameLayout", bar, views, id="status_bar")]))


@cache
def shade(display: Box) -> Window:
    x, y = display.centre.x, 1000 if display == DISPLAY else 700
    empty = View("TextView", Box(x - 180, y, x + 180, y + 60), text="No notifications", id="no_notifications")
    return _panel(display, [*_tiles(display), empty], "notification_panel")


@cache
def quick_settings(display: Box, switched_on: frozenset[str]) -> Window:
    views = _tiles(display)
    for place, name in enumerate(QUICK_SWITCHES, len(views)):
        on, box = name in switched_on, _tile_area(display, place)
        flip = Set(name, not on)
        views.append(View("Switch", box, text=name, id="tile_label", checked=on, label=f"shade {name}", tap=flip))
    return _panel(display, views, "quick_settings_panel")


def _tiles(display: Box) -> list[View]:
    return [
        View("Button", _tile_area(display, place), text=name, id="tile_label", label=f"shade {name}")
        for place, name in enumerate(["Internet", "Bluetooth", "Do Not Disturb"])
    ]


def _tile_area(display: Box, place: int) -> Box:
    row, column = divmod(place, display.width // 508)
    left, top = 42 + column * 508, 300 + row * 230
    return Box(left, top, left + 488, top + 210)


def _panel(display: Box, views: list[View], id: str) -> Window:
    return Window(SYSTEM_UI, View("FrameLayout", display, [View("FrameLayout", display, views, id=id)]))


@cache
def splash(package: str, display: Box) -> Window:
    x, y = display.centre
    logo = View("android.view.View", Box(x - 240, y - 240, x + 240, y + 240), id="android:id/splashscreen_icon_view")
    return Window(package, View("FrameLayout", display, [logo]))


@cache
def second_display() -> Window:
    """Its buttons have words that the phone's own pages have too."""
    buttons = [
        View("Button", Box(40 + 310 * place, 300, 330 + 310 * place, 460), text=name, label=name)
        for place, name in enumerate(["Display", "Battery", "Save", "Settings"])
    ]
    return Window("com.example.cast", View("FrameLayout", Box(0, 0, 1280, 720), buttons), display=2)


@cache
def navigation_bar(display: Box) -> Window:
    bar, middle = navigation_area(display), display.centre.x
    buttons = [
        View("ImageView", bar._replace(left=x, right=x + 210), description=name, id=id, label=name, key=key)
        for x, name, id, key in [
            (middle - 410, "Back", "back", "back"),
            (middle - 105, "Home", "home", "home"),
            (middle + 200, "Overview", "recent_apps", "recent"),
        ]
    ]
    frame = View("LinearLayout", bar, buttons, id="nav_buttons")
    return Window(SYSTEM_UI, View("FrameLayout", bar, [frame], id="navigation_bar_frame"))


@cache
def keyboard(display: Box) -> Window:
    keys, area = [], keyboard_area(display)
    height = area.height * 9 // 43
    for row, names in enumerate(_KEY_ROWS):
        width, top = area.width // len(names), area.bottom - (len(_KEY_ROWS) - row) * height
        for column, name in enumerate(names):
            box = Box(column * width, top, (column + 1) * width, top + height)
            id, key = f"key_pos_{row}_{column}", _KEY_NAMES.get(name, name)
            keys.append(View("FrameLayout", box, description=name, id=id, label=f"keyboard {name}", key=key))
    return Window(_GBOARD, View("FrameLayout", area, [View("FrameLayout", area, keys, id="android:id/inputArea")]))


@cache
def lock_screen(pin: bool) -> Window:
    if pin:
        views = [
            View("TextView", Box(300, 700, 780, 780), text="Enter your PIN", id="keyguard_message_area"),
            View("android.view.View", Box(300, 840, 780, 960), description="PIN area", id="pinEntry"),
        ]
        for place, name in enumerate([*"123456789", "Delete", "0", "Enter"]):
            left, top = 135 + place % 3 * 270, 1050 + place // 3 * 250
            box = Box(left, top, left + 270, top + 250)
            views.append(View("android.view.ViewGroup", box, description=name, id=f"key{name.lower()}", label=name))
    else:
        views = [
            View("FrameLayout", Box(460, 1850, 620, 2010), description="Unlock", id="lock_icon_view"),
            View("TextView", Box(300, 2100, 780, 2160), text="Swipe up to open", id="keyguard_indication_text"),
        ]
    panel = View("FrameLayout", DISPLAY, views, id="keyguard_pin_view" if pin else "keyguard_bottom_area")
    return Window(SYSTEM_UI, View("FrameLayout", DISPLAY, [panel]))
