"""The home screen, with the first four apps; the app drawer, with all of them; and the recent apps."""

from collections.abc import Sequence

from emulator.geometry import Box
from emulator.virtual.pages import App, Back, Grid, Launch, Page, Pager, Row, Text, Tile

RECENT_APPS = "Recent apps"


def launcher(apps: Sequence[App], *, paged: bool = False) -> App:
    icons = [Tile(app.label, tap=Launch(app.package)) for app in apps]
    by_name = sorted(icons, key=lambda icon: icon.label)
    tiles = Pager("", by_name, id="apps_content") if paged else Grid("", by_name, id="apps_list_view")
    drawer = Page("All apps", [tiles], kind="bare", pull_down=Back())
    dock = Grid("", icons[:4], id="hotseat", bounds=Box(0, 1900, 1080, 2200))
    home = Page("Home", [Text("Mon, Mar 3", id="date"), dock], kind="bare", swipe_up=drawer)
    return App("com.google.android.apps.nexuslauncher", "Launcher", home, turns=False)


def recent_apps(apps: Sequence[App], behind: str) -> Page:
    """Back returns to the package `behind`."""
    cards = [Row(app.label, id="task", tap=[Back(), Launch(app.package)]) for app in apps]
    return Page(RECENT_APPS, cards or [Text("No recent items")], back=[Back(), Launch(behind)])
