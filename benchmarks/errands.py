"""How-tos for the demo phone, each with the touches that are right and the state that it must leave.

The files in `wordings/` hold the texts, which a model wrote one by one in the ways that people write. A line that
begins with `# ` names a task. Each line below it is a whole text, with `\\n` for a line break, the plainest first.
"""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from emulator.virtual import VirtualPhone


@dataclass(frozen=True, slots=True)
class Errand:
    text: str
    taps: tuple[str, ...]
    """In order. A switch that is right already, or a field that has the focus, needs none."""
    state: Mapping[str, object] = field(default_factory=dict)
    page: str | None = None
    typed: tuple[str, ...] = ()

    def is_done(self, phone: VirtualPhone) -> bool:
        return self.page in (None, phone.page_under_popups) and all(
            phone.state.get(key) == value for key, value in self.state.items()
        )


def _task(path: str, state: Mapping[str, object] | None = None, page: str | None = None, *typed: str) -> Errand:
    """The path begins with the app, whose icon a text may ask to tap."""
    return Errand("", tuple(path.split(" > ")), state or {}, page, typed)


def _switch(path: str, *, on: bool, key: str = "") -> Errand:
    return _task(path, {key or path.rpartition(" > ")[2]: on})


def _choice(path: str) -> Errand:
    *_, setting, option = path.split(" > ")
    return _task(path, {setting: option})


def _page(path: str) -> Errand:
    return _task(path, page=path.rpartition(" > ")[2])


def _entry(path: str, text: str) -> Errand:
    return _task(f"{path} > OK", {path.rpartition(" > ")[2]: text}, None, text)


def _contact(name: str, detail: str, value: str) -> Errand:
    return _task(f"Contacts > Create contact > First name > {detail} > Save", {detail: value}, name, name, value)


_NETWORK = "Settings > Network & internet"
_HOTSPOT = f"{_NETWORK} > Hotspot & tethering > Wi-Fi hotspot"
_CONNECTIONS = "Settings > Connected devices > Connection preferences"
_APPS = "Settings > Apps & notifications"
_CLOCK = "Clock > More options > Settings"
_TASKS = {
    "Wi-Fi on": _switch(f"{_NETWORK} > Wi-Fi > Use Wi-Fi", on=True, key="Wi-Fi"),
    "Wi-Fi off": _switch(f"{_NETWORK} > Wi-Fi > Use Wi-Fi", on=False, key="Wi-Fi"),
    "Roaming on": _switch(f"{_NETWORK} > Mobile network > Roaming", on=True),
    "Roaming off": _switch(f"{_NETWORK} > Mobile network > Roaming", on=False),
    "Data Saver on": _switch(f"{_NETWORK} > Data Saver > Use Data Saver", on=True, key="Data Saver"),
    "Bluetooth on": _switch(f"{_CONNECTIONS} > Bluetooth > Use Bluetooth", on=True, key="Bluetooth"),
    "NFC off": _switch(f"{_CONNECTIONS} > NFC", on=False),
    "NFC on": _switch(f"{_CONNECTIONS} > NFC", on=True),
    "Battery percentage on": _switch("Settings > Battery > Battery percentage", on=True),
    "Battery Saver on": _switch("Settings > Battery > Battery Saver > Use Battery Saver", on=True, key="Battery Saver"),
    "Adaptive Battery off": _switch("Settings > Battery > Adaptive Battery", on=False),
    "Dark theme on": _switch("Settings > Display > Dark theme", on=True),
    "Dark theme off": _switch("Settings > Display > Dark theme", on=False),
    "Night Light on": _switch("Settings > Display > Night Light", on=True),
    "Auto-rotate on": _switch("Settings > Display > Advanced > Auto-rotate screen", on=True),
    "Do Not Disturb on": _switch(
        "Settings > Sound > Do Not Disturb > Use Do Not Disturb", on=True, key="Do Not Disturb"
    ),
    "Touch sounds off": _switch("Settings > Sound > Advanced > Touch sounds", on=False),
    "Vibrate for calls on": _switch("Settings > Sound > Vibrate for calls", on=True),
    "Location off": _switch("Settings > Location > Use location", on=False, key="Location"),
    "Wi-Fi scanning off": _switch("Settings > Location > Location services > Wi-Fi scanning", on=False),
    "Mono audio on": _switch("Settings > Accessibility > Mono audio", on=True),
    "High contrast text on": _switch("Settings > Accessibility > High contrast text", on=True),
    "24-hour format on": _switch("Settings > System > Date & time > Use 24-hour format", on=True),
    "Spell checker off": _switch("Settings > System > Languages & input > Spell checker", on=False),
    "Stay awake on": _switch("Settings > System > Developer options > Stay awake", on=True),
    "Seconds on the clock": _switch(f"{_CLOCK} > Display time with seconds", on=True),
    "Timeout 5 minutes": _choice("Settings > Display > Screen timeout > 5 minutes"),
    "Timeout 30 minutes": _choice("Settings > Display > Screen timeout > 30 minutes"),
    "Font size Large": _choice("Settings > Display > Advanced > Font size > Large"),
    "Ringtone Marimba": _choice("Settings > Sound > Phone ringtone > Marimba"),
    "Network type 3G": _choice(f"{_NETWORK} > Mobile network > Preferred network type > 3G"),
    "Private DNS off": _choice(f"{_NETWORK} > Advanced > Private DNS > Off"),
    "Lock screen notifications": _choice(f"{_APPS} > Notifications > Notifications on lock screen > Show none"),
    "Snooze 5 minutes": _choice(f"{_CLOCK} > Snooze length > 5 minutes"),
    "Week starts Monday": _choice(f"{_CLOCK} > Start week on > Monday"),
    "Analog clock": _choice(f"{_CLOCK} > Style > Analog"),
    "Sort by last name": _choice("Contacts > More options > Settings > Sort by > Last name"),
    "Reset app preferences": _task(
        "Settings > System > Reset options > Reset app preferences > Reset", {"app preferences reset": True}
    ),
    "Clear the cache of Maps": _task(
        f"{_APPS} > See all apps > Maps > Storage & cache > Clear cache", {"Maps cache cleared": True}
    ),
    "Legal information": _page("Settings > About phone > Legal information"),
    "Android version": _page("Settings > About phone > Android version"),
    "Storage": _page("Settings > Storage"),
    "Pair new device": _page("Settings > Connected devices > Pair new device"),
    "Permissions of Weather": _page(f"{_APPS} > See all apps > Weather > Permissions"),
    "The label Work": _page("Notes > Work"),
    "The label Garden": _page("Notes > Garden"),
    "The shopping list": _task("Notes > Shopping list", {"Title": "Shopping list"}, "Edit note"),
    "The dentist": _page("Contacts > Dentist"),
    "Favourite the plumber": _task("Contacts > Plumber > Add to favorites", {"favorite": "Plumber"}),
    "The stopwatch": _task("Clock > Stopwatch", {"Clock tab": "Stopwatch"}),
    "The clock's help": _page("Clock > More options > Help"),
    "A contact with a number": _contact("Florist", "Phone", "555-0142"),
    "A contact with an email": _contact("Helpdesk", "Email", "help@example.com"),
    "Rename the phone": _entry("Settings > About phone > Device name", "Kitchen phone"),
    "Rename the hotspot": _entry(f"{_HOTSPOT} > Hotspot name", "Campervan"),
    "The hotspot's password": _entry(f"{_HOTSPOT} > Hotspot password", "tulip-4-bulb"),
    "Search the contacts": _task("Contacts > Search contacts > Taxi", None, "Taxi", "Tax"),
}


def _by_task() -> Iterator[list[Errand]]:
    for file in sorted(Path(__file__).with_name("wordings").glob("*.txt")):
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            heading, *texts = block.splitlines()
            yield [replace(_TASKS[heading.removeprefix("# ")], text=text.replace("\\n", "\n")) for text in texts]


_BY_TASK = list(_by_task())
WORDINGS = tuple(one for errands in _BY_TASK for one in errands)


def errand(chance: random.Random) -> Errand:
    """One in its plainest wording, for measuring something other than reading."""
    return chance.choice(_BY_TASK)[0]


def worded_errand(chance: random.Random) -> Errand:
    return chance.choice(WORDINGS)
