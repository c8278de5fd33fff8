"""The JSON-RPC methods of the uiautomator2 server on a virtual phone."""

import base64
import re
from collections.abc import Iterator, Sequence
from typing import Any

from emulator.geometry import Point
from emulator.virtual.phone import VirtualPhone
from emulator.virtual.screenshot import screenshot
from emulator.virtual.system_ui import SYSTEM_UI
from emulator.virtual.traits import API_LEVELS
from emulator.virtual.views import View, Window

Selector = dict[str, Any]

_LONG_PRESS_MS = 400
_POLL = 0.05
_DENSITY = 2.625
_KEY_CODES = {3: "home", 4: "back", 26: "power", 66: "enter", 67: "delete", 224: "wakeup"}
_ROTATIONS = {"natural": 0, "left": 1, "right": 3}
_NOT_FOUND = "androidx.test.uiautomator.UiObjectNotFoundException"
_MASKED = (
    "text", "textContains", "textMatches", "textStartsWith", "className", "classNameMatches", "description",
    "descriptionContains", "descriptionMatches", "descriptionStartsWith", "checkable", "checked", "clickable",
    "longClickable", "scrollable", "enabled", "focusable", "focused", "selected", "packageName", "packageNameMatches",
    "resourceId", "resourceIdMatches", "index", "instance",
)  # fmt: skip
"""The fields of a selector, by their bit in its mask."""


class RpcError(Exception):
    def __init__(self, message: str, code: int = -32001, trace: str = "") -> None:
        self.reply = {"code": code, "message": message, "data": f"{message}: {trace}" if trace else message}


def call(phone: VirtualPhone, method: str, params: Sequence[Any]) -> object:
    match method, params:
        case "dumpWindowHierarchy", _:
            return phone.dump()
        case "takeScreenshot", [int(scale) | float(scale), int(quality)] if 0 < scale <= 1:
            picture = screenshot(phone.windows(), phone.system.display, scale, quality)
            if phone.delays.screenshot:
                phone.clock.sleep(phone.delays.screenshot)
            return base64.b64encode(picture).decode()
        case "isScreenOn", _:
            return phone.awake
        case "deviceInfo", _:
            return _device_info(phone)
        case "click", [int(x) | float(x), int(y) | float(y), *hold]:
            phone.touch(Point(int(x), int(y)), long=bool(hold) and hold[0] >= _LONG_PRESS_MS)
        case "swipe", [x, y, end_x, end_y, int(steps)]:
            phone.swipe(Point(int(x), int(y)), Point(int(end_x), int(end_y)), fling=True, events=steps + 1)
        case "swipePoints", [[*path], int(steps)]:
            points = [Point(int(x), int(y)) for x, y in zip(path[::2], path[1::2], strict=True)]
            events = (len(points) - 1) * (steps - 1) + 2
            phone.swipe(points[0], points[-1], fling=points[-1] != points[-2], events=events)
        case "drag", [x, y, end_x, end_y, int(steps)]:
            phone.drag(Point(int(x), int(y)), Point(int(end_x), int(end_y)), events=steps + 1)
        case "setOrientation", [str(direction)] if direction in _ROTATIONS:
            phone.rotate(_ROTATIONS[direction])
            return None
        case "openNotification", _:
            phone.open_panel("notifications")
        case "openQuickSettings", _:
            phone.open_panel("quick_settings")
        case "pressKey", [str(key)]:
            return phone.press(key) or key not in ("back", "home")
        case "pressKeyCode", [0, *_]:
            phone.keep_awake()
        case "pressKeyCode", [int(code), *_]:
            phone.press(_KEY_CODES.get(code, f"keycode {code}"))
        case "wakeUp", _:
            phone.press("wakeup")
            return None
        case "waitForIdle", _:
            return None
        case _, [dict(selector), *rest]:
            return _call_on_object(phone, method, _masked(selector), rest)
        case _:
            raise RpcError("method not found", -32601)
    return True


def _call_on_object(phone: VirtualPhone, method: str, selector: Selector, params: list[Any]) -> object:
    match method, params:
        case "exist", []:
            return bool(_find(phone.look().windows, selector))
        case "count", []:
            return len(_find(phone.look().windows, selector))
        case "waitForExists" | "waitUntilGone", [milliseconds]:
            deadline = phone.clock.monotonic() + milliseconds / 1000
            while bool(_find(phone.look().windows, selector)) != (method == "waitForExists"):
                if phone.clock.monotonic() >= deadline:
                    return False
                phone.clock.sleep(_POLL)
            return True
        case "objInfo", []:
            return _facts(*_first(phone.look().windows, selector))
        case "getText", []:
            return _first(phone.look().windows, selector)[1].text
        case "setText", [text]:
            return _set_text(phone, selector, text or "")
        case "clearTextField", []:
            _set_text(phone, selector, "")
            return None
        case "scrollForward" | "scrollBackward", [vertical, _]:
            return _scroll(phone, selector, vertical, 1 if method == "scrollForward" else -1)
        case "scrollTo", [dict(wanted), vertical]:
            return _scroll_into_view(phone, selector, _masked(wanted), vertical)
    raise RpcError("method not found", -32601)


def _masked(selector: Selector) -> Selector:
    """The server reads only the fields that the mask names."""
    if selector.get("childOrSibling"):
        raise RpcError("java.lang.UnsupportedOperationException: child and sibling selectors")
    named = [name for bit, name in enumerate(_MASKED) if selector.get("mask", 0) >> bit & 1]
    if not selector.keys() >= set(named):
        raise RpcError("java.lang.NullPointerException")
    return {name: selector[name] for name in named}


def _set_text(phone: VirtualPhone, selector: Selector, text: str) -> bool:
    if any(phone.properties.get(f"log.tag.{tag}") != "S" for tag in ("UIAutomatorStub", "UiObject")):
        phone.record.log.append(text)
    _, view = _first(phone.windows(), selector)
    if selector.keys() & {"instance", "index"}:
        return phone.set_text(view, text)
    # Like the real server, which then taps the field first and answers true whatever happens.
    phone.touch(view.bounds.centre)
    phone.set_text(view, text)
    return True


def _scroll_into_view(phone: VirtualPhone, selector: Selector, wanted: Selector, vertical: bool) -> bool:
    """As UiScrollable does it: one look, back to the beginning, and then a look after each page."""
    if _find(phone.look().windows, wanted):
        return True
    while _scroll(phone, selector, vertical, -1):
        pass
    moved = True
    while not (found := bool(_find(phone.look().windows, wanted))) and moved:
        moved = _scroll(phone, selector, vertical, 1)
    return found


def _scroll(phone: VirtualPhone, selector: Selector, vertical: bool, direction: int) -> bool:
    before = list(phone.windows())
    box = _first(before, selector)[1].bounds
    x, y = box.centre
    across, down = (0, direction * box.height * 2 // 5) if vertical else (direction * box.width * 2 // 5, 0)
    phone.swipe(Point(x + across, y + down), Point(x - across, y - down))
    phone.clock.sleep(phone.delays.transition)
    return before[0] is not phone.windows()[0]


def _first(windows: Sequence[Window], selector: Selector) -> tuple[Window, View]:
    if found := _find(windows, selector):
        return found[0]
    raise RpcError(_NOT_FOUND)


def _find(windows: Sequence[Window], selector: Selector) -> list[tuple[Window, View]]:
    if selector.keys() & {"instance", "index"}:
        windows = _active(windows)
    found = [(window, view) for window, view, index in _views(windows) if _matches(window, view, index, selector)]
    return found[selector["instance"] :][:1] if "instance" in selector else found


def _active(windows: Sequence[Window]) -> Sequence[Window]:
    """The window that has the focus, else the top one of an app, else the shade or the lock screen."""
    focused = [window for window in windows if any(view.focused for view in window.root.walk())]
    apps = [window for window in windows if window.package != SYSTEM_UI and "inputmethod" not in window.package]
    return (focused or apps)[-1:] or windows[:1]


def _views(windows: Sequence[Window]) -> Iterator[tuple[Window, View, int]]:
    for window in windows:
        places = {child: index for view in window.root.walk() for index, child in enumerate(view.children)}
        yield from ((window, view, places.get(view, 0)) for view in window.root.walk())


def _matches(window: Window, view: View, index: int, selector: Selector) -> bool:
    facts = _facts(window, view) | {"description": view.description, "resourceId": window.resource_id(view)}
    facts["index"] = index
    for name, wanted in selector.items():
        if name.endswith("Contains"):
            holds = wanted in facts[name.removesuffix("Contains")]
        elif name.endswith("StartsWith"):
            holds = facts[name.removesuffix("StartsWith")].startswith(wanted)
        elif name.endswith("Matches"):
            holds = re.fullmatch(wanted, facts[name.removesuffix("Matches")]) is not None
        else:
            holds = facts.get(name, wanted) == wanted
        if not holds:
            return False
    return True


def _facts(window: Window, view: View) -> dict[str, Any]:
    bounds = view.bounds._asdict()
    return {
        "bounds": bounds,
        "visibleBounds": bounds,
        "childCount": len(view.children),
        "className": view.class_name,
        "contentDescription": view.description,
        "packageName": window.package,
        "resourceName": window.resource_id(view),
        "text": view.text,
        "checkable": view.checked is not None,
        "checked": bool(view.checked),
        "clickable": view.label is not None,
        "focusable": view.label is not None,
        "enabled": view.enabled,
        "focused": view.focused,
        "longClickable": bool(view.hold or view.field),
        "scrollable": view.scroll is not None,
        "selected": view.selected,
    }


def _device_info(phone: VirtualPhone) -> dict[str, object]:
    if phone.traits.android >= 17:
        raise RpcError("java.lang.IllegalStateException", trace="ApplicationSharedMemory not initialized")
    display, rotation = phone.system.display, phone.system.rotation
    return {
        "currentPackageName": next((window.package for window in phone.windows()), None),
        "displayWidth": display.width,
        "displayHeight": display.height,
        "displayRotation": rotation,
        "displaySizeDpX": round(display.width / _DENSITY),
        "displaySizeDpY": round(display.height / _DENSITY),
        "productName": "virtual",
        "naturalOrientation": rotation == 0,
        "screenOn": phone.awake,
        "sdkInt": API_LEVELS[phone.traits.android],
    }
