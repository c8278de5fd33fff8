"""What a screen is as a whole: whose it is, its title, and whether it is a dialog or still loading."""

import re

from emulator.screen import Node, Screen
from models.english.labels import LOADING, UP_BUTTON
from models.english.prompts import SYSTEM_TROUBLE
from models.languages.labels import may_say, says_loading
from models.screen.layers import app_windows
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import PANEL, SYSTEM_UI, once_per_screen, windows_of
from models.wording import fold

_LAUNCHER = re.compile(r"(?<!app)launcher|\.home$|trebuchet|lawnchair", re.I)
_LONGEST_HEADING = 6
"""In words."""
_HEADING_ID = re.compile(r"(toolbar|action_?bar|app_?bar|header)", re.I)


def front_window(screen: Screen) -> Node | None:
    """The topmost, but not what only floats beside it, as a bubble, a notice or the accessibility button does."""
    windows, halves = app_windows(screen), windows_of(screen).halves
    for window in windows[:-1]:
        if window in halves:
            return next((half for half in halves if any(node.focused for node in screen.subtree(half))), halves[0])
        least = 0.35 if window.package == SYSTEM_UI and not window.bounds.holds(screen.bounds.centre) else 0.08
        if window.bounds.area >= least * screen.bounds.area:
            return window
    return windows[-1] if windows else None


def front_package(screen: Screen) -> str:
    return window.package if (window := front_window(screen)) else ""


def shows_package(screen: Screen, package: str) -> bool:
    return any(window.package == package for window in app_windows(screen))


def is_launcher(screen: Screen) -> bool:
    package = front_package(screen)
    return package == screen.home if screen.home else _LAUNCHER.search(package) is not None


def dialog(screen: Screen) -> Node | None:
    """The dialog or sheet in front, if there is one."""
    if window := front_window(screen):
        panel = next((node for node in screen.subtree(window) if PANEL.search(node.resource_id)), None)
        floats = window.bounds.top > screen.bounds.height // 8 and window not in windows_of(screen).halves
        if floats or (panel and not panel.resource_id.endswith("sheet")):
            return window
        return panel
    return None


def system_alert(screen: Screen) -> Node | None:
    """The dialog in front, if Android itself has put it there: "Notes isn't responding", or "Battery low"."""
    if not (holder := dialog(screen)) or holder.package not in ("android", SYSTEM_UI):
        return None
    said, nodes = fold(" ".join(texts_in(screen, holder)[:3])), screen.subtree(holder)
    is_error = any(node.resource_id.startswith("android:id/aerr_") for node in nodes)
    # In any language: one that offers no choice only reports, and one with a percentage is about the battery.
    reports = [thing.role for thing in objects_in(screen, holder) if thing.touchable] == ["button"] or "%" in said
    return holder if is_error or reports or SYSTEM_TROUBLE.search(said) else None


def objects_in(screen: Screen, holder: Node) -> list[ScreenObject]:
    return [thing for thing in objects_of(screen) if holder.holds(thing.node)]


def app_objects(screen: Screen) -> list[ScreenObject]:
    """Those of the dialog in front, or else of the app, without the system's bars and the keyboard."""
    holder = dialog(screen)
    return [thing for window in ([holder] if holder else app_windows(screen)) for thing in objects_in(screen, window)]


@once_per_screen
def front_nodes(screen: Screen) -> list[Node]:
    """Those of the dialog in front, or else of the app."""
    holder = dialog(screen)
    windows = [holder] if holder else app_windows(screen)
    return [node for window in windows for node in screen.subtree(window) if node.bounds.area and node.visible]


def texts_in(screen: Screen, holder: Node) -> list[str]:
    return [text for node in screen.subtree(holder) if not node.editable and (text := node.text or node.description)]


def title(screen: Screen) -> str:
    """The page's heading, if it has a bar for one at its top."""
    if window := front_window(screen):
        for bar in screen.subtree(window):
            if bar.bounds.top < screen.bounds.height // 5 and (
                _HEADING_ID.search(bar.resource_id.partition("/")[2]) or bar.class_name.endswith("Toolbar")
            ):
                return next(filter(None, (_heading(node, bar) for node in screen.subtree(bar))), "")
    return ""


def _heading(node: Node, bar: Node) -> str:
    holder: Node | None = node
    while holder and bar.holds(holder):
        if holder.clickable or holder.editable:
            return ""
        holder = holder.parent
    return node.text or (node.description if "toolbar" in node.resource_id else "")


def has_up_button(screen: Screen) -> bool:
    return any(
        node.bounds.top < screen.bounds.height // 5 and may_say(UP_BUTTON, node.description)
        for window in app_windows(screen)
        for node in screen.subtree(window)
        if node.description
    )


def is_loading(screen: Screen) -> bool:
    """A long bar that has a value is as likely to show a level as progress."""
    return any(
        (node.class_name.endswith("ProgressBar") and (not node.text or node.bounds.width < 2 * node.bounds.height))
        or node.text.casefold().startswith(LOADING)
        or says_loading(node.text)
        for window in app_windows(screen)
        for node in screen.subtree(window)
    )


def focused_fields(screen: Screen) -> list[Node]:
    """A browser's address bar and a field of its page can both say that they have the focus."""
    return [node for window in screen.windows for node in screen.subtree(window) if node.focused and node.editable]


def focused_field(screen: Screen) -> Node | None:
    return next(iter(focused_fields(screen)), None)


def is_heading(thing: ScreenObject) -> bool:
    """A few words that stand alone. A note is a sentence, and a fact has its value under it."""
    label = thing.label
    is_short = 0 < len(label.split()) <= _LONGEST_HEADING and not label.endswith((".", "!"))
    return thing.role == "text" and not thing.touchable and is_short and not thing.details
