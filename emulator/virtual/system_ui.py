"""The windows that Android itself draws: the bars, the keyboard, the shade and the lock screen."""

from functools import cache, lru_cache

from emulator.geometry import Box
from emulator.virtual.views import DISPLAY, View, Window

SYSTEM_UI = "com.android.systemui"
NAVIGATION_BAR = Box(0, 2274, 1080, 2400)
KEYBOARD = Box(0, 1500, 1080, NAVIGATION_BAR.top)

_GBOARD = "com.google.android.inputmethod.latin"
_KEY_ROWS = (
    "qwertyuiop",
    "asdfghjkl",
    ("Shift", *"zxcvbnm", "Delete"),
    ("Symbol keyboard", ",", "Space", ".", "Enter"),
)
_KEY_NAMES = {"Delete": "delete", "Enter": "enter", "Space": " ", "Shift": "", "Symbol keyboard": ""}


@lru_cache(maxsize=4)
def status_bar(minutes: int, height: int) -> Window:
    hour, minute = divmod((9 * 60 + 30 + minutes) % (24 * 60), 60)
    time = f"{hour % 12 or 12}:{minute:02}"
    views = [
        View("TextView", Box(42, 0, 150, 84), text=time, description=f"{time} {'AP'[hour // 12]}M", id="clock"),
        View("FrameLayout", Box(920, 20, 975, 64), description="Phone signal full.", id="mobile_combo"),
        View("LinearLayout", Box(990, 20, 1038, 64), description="Battery 84 percent.", id="battery"),
    ]
    bar = DISPLAY._replace(bottom=height)
    return Window(SYSTEM_UI, View("FrameLayout", bar, [View("FrameLayout", bar, views, id="status_bar")]))


@cache
def shade() -> Window:
    views = []
    for place, name in enumerate(["Internet", "Bluetooth", "Do Not Disturb", "Flashlight"]):
        left, top = 42 + place % 2 * 508, 300 + place // 2 * 230
        box = Box(left, top, left + 488, top + 210)
        views.append(View("Button", box, text=name, id="tile_label", label=f"shade {name}"))
    views.append(View("TextView", Box(360, 1000, 720, 1060), text="No notifications", id="no_notifications"))
    return Window(
        SYSTEM_UI, View("FrameLayout", DISPLAY, [View("FrameLayout", DISPLAY, views, id="notification_panel")])
    )


@cache
def splash(package: str) -> Window:
    logo = View("android.view.View", Box(300, 960, 780, 1440), id="android:id/splashscreen_icon_view")
    return Window(package, View("FrameLayout", DISPLAY, [logo]))


@cache
def second_display() -> Window:
    """Its buttons have words that the phone's own pages have too."""
    buttons = [
        View("Button", Box(40 + 310 * place, 300, 330 + 310 * place, 460), text=name, label=name)
        for place, name in enumerate(["Display", "Battery", "Save", "Settings"])
    ]
    return Window("com.example.cast", View("FrameLayout", Box(0, 0, 1280, 720), buttons), display=2)


@cache
def navigation_bar() -> Window:
    buttons = [
        View("ImageView", NAVIGATION_BAR._replace(left=x, right=x + 210), description=name, id=id, label=name, key=key)
        for x, name, id, key in [
            (130, "Back", "back", "back"),
            (435, "Home", "home", "home"),
            (740, "Overview", "recent_apps", "recent"),
        ]
    ]
    frame = View("LinearLayout", NAVIGATION_BAR, buttons, id="nav_buttons")
    return Window(SYSTEM_UI, View("FrameLayout", NAVIGATION_BAR, [frame], id="navigation_bar_frame"))


@cache
def keyboard() -> Window:
    keys = []
    for row, names in enumerate(_KEY_ROWS):
        width, top = KEYBOARD.width // len(names), KEYBOARD.top + 126 + row * 162
        for column, name in enumerate(names):
            box = Box(column * width, top, (column + 1) * width, top + 162)
            id, key = f"key_pos_{row}_{column}", _KEY_NAMES.get(name, name)
            keys.append(View("FrameLayout", box, description=name, id=id, label=f"keyboard {name}", key=key))
    area = View("FrameLayout", KEYBOARD, keys, id="android:id/inputArea")
    return Window(_GBOARD, View("FrameLayout", KEYBOARD, [area]))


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
