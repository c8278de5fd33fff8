"""Settings in two layouts over one state: as older articles describe it, and as newer Android has it."""

import re
from collections.abc import Iterator, Sequence

from emulator.virtual.apps.preferences import choice, confirm, entry, folding, section
from emulator.virtual.pages import (
    App,
    Back,
    Button,
    Effect,
    Field,
    Header,
    Icon,
    Item,
    Page,
    Row,
    Set,
    State,
    Switch,
    Text,
    When,
)
from emulator.virtual.translating import translated

_STATE = {"Device name": "Virtual phone", "Hotspot name": "AndroidAP", "Hotspot password": "", "erased": False}


def _join(network: str) -> Row:
    password = Field("Password", key=f"{network} password", password=True, id="password")
    return Row(network, tap=confirm(network, [password], "Connect", Set("network", network)))


def _app_info(name: str) -> When:
    gone = f"{name} uninstalled"
    uninstall = confirm(name, "Do you want to uninstall this app?", "OK", [Set(gone, True), Back()])
    stop = confirm("Force stop?", "If you force stop an app, it may misbehave.", "OK", Set(f"{name} stopped", True))
    wipe = confirm("Delete app data?", "All this app’s data will be deleted.", "OK", Set(f"{name} cleared", True))
    items = [
        Text(name),
        Button("Uninstall", tap=uninstall),
        Button("Force stop", tap=stop),
        section("Notifications", "", Switch(f"All {name} notifications", bar=True, on=True)),
        section("Permissions", "", *(Switch(what, key=f"{name} {what}") for what in ("Camera", "Microphone"))),
        section(
            "Storage & cache",
            "48 MB used in internal storage",
            Button("Clear storage", tap=wipe),
            Button("Clear cache", tap=Set(f"{name} cache cleared", True)),
        ),
    ]
    return When(gone, False, [Row(name, "48 MB", tap=Page("App info", items))])


def _flip_talkback(state: State) -> Effect:
    if state["TalkBack"]:
        return confirm("Stop TalkBack?", "Tapping Stop will stop TalkBack.", "Stop", Set("TalkBack", False))
    return confirm("Allow TalkBack to have full control of your device?", [], "Allow", Set("TalkBack", True))


_NETWORKS = When("Wi-Fi", True, [Header("Networks"), _join("Home network"), _join("Library guest")])
_WIFI_PREFERENCES = [Switch("Turn on Wi-Fi automatically"), Switch("Notify for public networks", on=True)]
_AIRPLANE = Switch("Airplane mode")
_MOBILE = [
    Switch("Mobile data", "Access data using mobile network", on=True),
    Switch("Roaming", "Connect to data services when roaming"),
    choice("Preferred network type", ["5G", "LTE", "3G"], "LTE"),
]
_HOTSPOT = section(
    "Hotspot & tethering",
    "{Wi-Fi hotspot}",
    section(
        "Wi-Fi hotspot",
        "Share your internet with other devices",
        Switch("Use Wi-Fi hotspot", key="Wi-Fi hotspot", bar=True),
        entry("Hotspot name"),
        entry("Hotspot password", password=True),
    ),
    Switch("USB tethering", "Share phone’s internet connection via USB", enabled=False),
    Switch("Bluetooth tethering", "Share phone’s internet connection via Bluetooth"),
)
_DATA_SAVER = section("Data Saver", "{Data Saver}", Switch("Use Data Saver", key="Data Saver", bar=True))
_DNS = choice("Private DNS", ["Off", "Automatic"], "Automatic")
_VPN = section("VPN", "None", Text("No VPNs added"))
_CONNECTED = section(
    "Connected devices",
    "Bluetooth, pairing",
    section("Pair new device", "", Text("Looking for devices")),
    section(
        "Connection preferences",
        "Bluetooth, NFC",
        section("Bluetooth", "{Bluetooth}", Switch("Use Bluetooth", key="Bluetooth", bar=True)),
        Switch("NFC", on=True),
    ),
)
_ALL_APPS = Row("See all apps", tap=Page("All apps", [*map(_app_info, ["Calculator", "Maps", "Podcasts", "Weather"])]))
_NOTIFICATIONS = [
    choice("Notifications on lock screen", ["Show all", "Hide silent notifications", "Show none"], "Show all"),
    Switch("Notification dot on app icon", on=True),
    Switch("Allow notification snoozing"),
]
_BATTERY = section(
    "Battery",
    "84%",
    section("Battery Saver", "{Battery Saver}", Switch("Use Battery Saver", key="Battery Saver", bar=True)),
    Switch("Adaptive Battery", "Limit battery for apps that you don’t use often", on=True),
    Switch("Battery percentage", "Show battery percentage in status bar"),
)
_TIMEOUTS = ["15 seconds", "30 seconds", "1 minute", "2 minutes", "5 minutes", "10 minutes", "30 minutes"]
_TIMEOUT = choice("Screen timeout", _TIMEOUTS, "30 seconds")
_FONT = choice("Font size", ["Small", "Default", "Large", "Largest"], "Default")
_ROTATE = Switch("Auto-rotate screen")
_LIGHT = [
    Switch("Adaptive brightness", on=True),
    Switch("Night Light", "Tints your screen amber", opens=Page("Night Light", [Switch("Sunset to sunrise")])),
    Switch("Dark theme"),
]
_SOUND = [
    section("Do Not Disturb", "{Do Not Disturb}", Switch("Use Do Not Disturb", key="Do Not Disturb", bar=True)),
    choice("Phone ringtone", ["None", "Chime", "Marimba", "Waves"], "Chime"),
    Switch("Vibrate for calls"),
]
_OTHER_SOUNDS = [Switch(name, on=True) for name in ("Dial pad tones", "Screen locking sound", "Touch sounds")]
_STORAGE = section("Storage", "34% used - 84 GB free", Text("44 GB used of 128 GB"), Switch("Storage manager"))
_PRIVACY = [Switch("Show passwords", "Display characters briefly as you type", on=True), Switch("Usage & diagnostics")]
_SECURITY = [choice("Screen lock", ["None", "Swipe"], "Swipe"), Switch("App pinning")]
_LOCATION = section(
    "Location",
    "{Location}",
    Switch("Use location", key="Location", bar=True, on=True),
    section("Location services", "", Switch("Wi-Fi scanning", on=True), Switch("Bluetooth scanning")),
)
_ACCOUNTS = [Switch("Automatically sync app data", "Let apps refresh data automatically", on=True)]
_ACCESSIBILITY = section(
    "Accessibility",
    "Display, interaction, audio",
    Header("Screen reader"),
    section("TalkBack", "{TalkBack}", Switch("Use TalkBack", key="TalkBack", bar=True, on=True, tap=_flip_talkback)),
    Header("Display"),
    Switch("High contrast text"),
    Switch("Color inversion"),
    Switch("Remove animations"),
    Header("Audio"),
    Switch("Mono audio", "Combine channels when playing audio"),
)
_WELLBEING = section("Digital Wellbeing & parental controls", "Screen time, app timers", Switch("Bedtime mode"))
_LANGUAGES = [choice("Language", ["English", "Deutsch", "Español"], "English"), Switch("Spell checker", on=True)]
_DATE = section("Date & time", "GMT+00:00", Switch("Set time automatically", on=True), Switch("Use 24-hour format"))
_ERASE = section(
    "Erase all data (factory reset)",
    "",
    Text("This will erase all data from your phone’s internal storage, including your accounts, apps and photos."),
    Button("Erase all data", tap=confirm("Erase all data?", "This can’t be undone.", "Erase", Set("erased", True))),
)
_RESET = section(
    "Reset options",
    "Network, apps, or device can be reset",
    *(
        Row(
            f"Reset {what}", tap=confirm(f"Reset {what}?", "This can’t be undone.", "Reset", Set(f"{what} reset", True))
        )
        for what in ("Wi-Fi, mobile & Bluetooth", "app preferences")
    ),
    _ERASE,
)
_DEVELOPER = section(
    "Developer options",
    "",
    Switch("Use developer options", key="Developer options", bar=True, on=True),
    Switch("Stay awake", "Screen will never sleep while charging"),
    Header("Debugging"),
    Switch("USB debugging", "Debug mode when USB is connected", on=True),
    Switch("Wireless debugging", "Debug mode when Wi-Fi is connected"),
    Switch("Show taps", "Show visual feedback for taps"),
)
_ABOUT = section(
    "About phone",
    "{Device name}",
    entry("Device name"),
    section("Legal information", "", Text("This phone exists only in software.")),
    Row("Model", "Virtual phone"),
    section("Android version", "14", Row("Android security update", "March 5")),
    Row("Build number", "VP1A.240305.001", tap=lambda state: Set("build taps", state.get("build taps", 0) + 1)),
)


def _searchable(items: Sequence[Item], page: Page | None = None, *path: str) -> Iterator[Row]:
    """As on a real phone, what one app is allowed is not among them."""
    for item in items:
        if isinstance(item, When):
            yield from _searchable(item.items, page, *path)
        elif isinstance(item, Row) and isinstance(item.tap, Page) and item.tap.kind == "page":
            yield Row(item.label, " > ".join(path), tap=item.tap)
            if item is not _ALL_APPS:
                yield from _searchable(item.tap.items, item.tap, *path, item.label)
        elif page and isinstance(item, Row | Switch) and item.label != "Advanced":
            yield Row(item.label, " > ".join(path), tap=[page, Set(f"{page.title} expanded", True)])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _settings(*rows: Row) -> App:
    index = list(_searchable(rows))

    def results(state: State) -> list[Item]:
        query, language = _words(state["Search settings"]), state.get("locale", "en")
        labels = {row: "".join(_words(translated(row.label, language))) for row in index if query}
        found: list[Item] = [row for row, label in labels.items() if all(word in label for word in query)]
        return found or [Text("No results")] * bool(query)

    box = Field("Search settings", focused=True, id="android:id/search_src_text")
    search = Page("", [box, results], name="Search", opening=Set(box.slot, ""))
    main = Page("Settings", rows, actions=[Icon("Search settings", tap=search, id="search_action_bar")])
    return App("com.android.settings", "Settings", main, _STATE)


SETTINGS = _settings(
    folding(
        "Network & internet",
        "Wi-Fi, mobile, data usage, hotspot",
        [
            section(
                "Wi-Fi",
                "{Wi-Fi}",
                Switch("Use Wi-Fi", key="Wi-Fi", bar=True),
                _NETWORKS,
                section("Wi-Fi preferences", "", *_WIFI_PREFERENCES),
            ),
            section("Mobile network", "", *_MOBILE),
            _AIRPLANE,
            _HOTSPOT,
            _DATA_SAVER,
        ],
        [_VPN, _DNS],
    ),
    _CONNECTED,
    section(
        "Apps & notifications", "Recent apps, default apps", _ALL_APPS, section("Notifications", "", *_NOTIFICATIONS)
    ),
    _BATTERY,
    folding("Display", "Wallpaper, sleep, font size", [*_LIGHT, _TIMEOUT], [_ROTATE, _FONT]),
    folding("Sound", "Volume, vibration, Do Not Disturb", _SOUND, _OTHER_SOUNDS),
    _STORAGE,
    section("Privacy", "Permissions, account activity, personal data", *_PRIVACY),
    _LOCATION,
    section("Security", "Screen lock, app pinning", *_SECURITY),
    section("Accounts", "No accounts added", *_ACCOUNTS),
    _ACCESSIBILITY,
    _WELLBEING,
    section(
        "System", "Languages, time, reset", section("Languages & input", "", *_LANGUAGES), _DATE, _RESET, _DEVELOPER
    ),
    _ABOUT,
)

NEWER_SETTINGS = _settings(
    section(
        "Network & internet",
        "Mobile, Wi‑Fi, hotspot",
        section(
            "Internet",
            "",
            Switch("Wi‑Fi", key="Wi-Fi"),
            _NETWORKS,
            section("Network preferences", "", *_WIFI_PREFERENCES),
        ),
        section("SIMs", "", *_MOBILE),
        _AIRPLANE,
        _HOTSPOT,
        _DATA_SAVER,
        _VPN,
        _DNS,
    ),
    _CONNECTED,
    section("Apps", "Recent apps, default apps", _ALL_APPS),
    section("Notifications", "Notification history, conversations", *_NOTIFICATIONS),
    _BATTERY,
    _STORAGE,
    section("Sound & vibration", "Volume, haptics, Do Not Disturb", *_SOUND, *_OTHER_SOUNDS),
    section(
        "Display & touch",
        "Dark theme, font size, touch",
        *_LIGHT,
        _TIMEOUT,
        section("Display size and text", "", _FONT, Switch("Bold text")),
        _ROTATE,
    ),
    _ACCESSIBILITY,
    section("Security & privacy", "App security, device lock, permissions", *_SECURITY, *_PRIVACY),
    _LOCATION,
    section("Passwords & accounts", "Saved passwords, autofill, synced accounts", *_ACCOUNTS),
    _WELLBEING,
    section("System", "Languages, time, backup", section("Languages", "", *_LANGUAGES), _DATE, _DEVELOPER, _RESET),
    _ABOUT,
)
