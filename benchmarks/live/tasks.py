"""The tasks. None touches a radio, a lock, an account, an alarm or anyone's data."""

from dataclasses import dataclass

from benchmarks.live.goals import Changed, Goal, InFront, Scrolled, Titled, Typed
from benchmarks.live.values import TABS, ClockRow, ClockTab, NightMode, Setting


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    text: str
    """`{row}` is the last label of the route that the phone has, `{taps}` the way to it, and `{path}` both."""
    goal: Goal
    routes: tuple[str, ...] = ()
    """Where versions of Android keep the row. A phone that has none of them can't be given the task."""
    app: str = "Settings"

    def worded(self, labels: list[str]) -> str:
        taps = " ".join(f"Tap {label}." for label in labels[:-1])
        return self.text.format(taps=taps, row="".join(labels[-1:]), path=" > ".join(labels))


def _switch(name: str, verb: str, table: str, key: str, *routes: str, text: str = "") -> Task:
    change = Changed(Setting(table, key), *("01" if verb == "on" else "10"))
    return Task(name, text or f"Open Settings. {{taps}} Turn {verb} {{row}}.", change, routes)


_DISPLAY = "Display|Display & touch"
_SOUND = "Sound|Sound & vibration"
_ABOUT = "About phone|About emulated device|About tablet"
_SEARCH = ("Search settings",)
_DARK = (f"{_DISPLAY} > Dark theme",)
_MONO = ("Accessibility > Audio adjustment > Mono audio", "Accessibility > Mono audio")
_DOT = tuple(f"{above}Notifications > Notification dot on app icon" for above in ("", "Apps & notifications > "))
_SECONDS = ClockRow("Display time with seconds")
_WEEK = ClockRow("Start week on", ("Friday", "Saturday", "Sunday", "Monday"))

TASKS = (
    Task("open-settings", "Open Settings.", InFront("Settings")),
    Task("open-page", "Open your device's Settings app. Tap {row}.", Titled(_DISPLAY), (_DISPLAY,)),
    Task("open-path", "Go to Settings > {path}.", Titled("Date & time"), ("System > Date & time",)),
    Task("go-back", "Open Settings. Tap Battery. Go back. Tap {row}.", Titled(_SOUND), (_SOUND,)),
    Task("scroll-to-end", "Open Settings. Scroll to the bottom.", Scrolled("Network & internet", _ABOUT), (_ABOUT,)),
    Task(
        "scroll-to-row", "Open Settings. {taps} Tap {row}.", Titled("Android version"), (f"{_ABOUT} > Android version",)
    ),
    Task("dark-theme-on", "Open Settings. {taps} Turn on {row}.", Changed(NightMode(), "no", "yes"), _DARK),
    Task("dark-theme-goal", "Turn off dark mode", Changed(NightMode(), "yes", "no"), _DARK),
    _switch("battery-percentage", "on", "system", "status_bar_show_battery_percent", "Battery > Battery percentage"),
    _switch("dial-pad-tones", "off", "system", "dtmf_tone", f"{_SOUND} > Dial pad tones"),
    _switch("touch-sounds", "on", "system", "sound_effects_enabled", f"{_SOUND} > Touch sounds|Tap & click sounds"),
    _switch("notification-dot", "off", "secure", "notification_badging", *_DOT),
    _switch("locking-sound", "off", "system", "lockscreen_sounds_enabled", f"{_SOUND} > Screen locking sound"),
    Task("type", 'Open Settings. Tap {row}. Type "quiet harbour 42".', Typed("quiet harbour 42"), _SEARCH),
    Task("type-unicode", 'Open Settings. Tap {row}. Type "Größe 設定".', Typed("Größe 設定"), _SEARCH),
    Task("search", 'Open Settings. Search for "dark them".', Typed("dark them", "Dark theme"), _SEARCH),
    _switch("search-and-switch", "on", "system", "master_mono", *_MONO, text="Open Settings. Turn on {row}."),
    Task("open-clock", "Open the Clock app.", InFront("Clock"), app="Clock"),
    Task("clock-tab", "Open Clock. Tap {row}.", Changed(ClockTab(), TABS[1], "Stopwatch"), ("Stopwatch",), "Clock"),
    Task(
        "clock-switch", "Open Clock. {taps} Turn on {row}.", Changed(_SECONDS, "off", "on"), (_SECONDS.route,), "Clock"
    ),
    Task(
        "clock-choice",
        "Open Clock. {taps} Tap {row}. Select Monday.",
        Changed(_WEEK, "Sunday", "Monday"),
        (_WEEK.route,),
        "Clock",
    ),
)

_CHANGED = dict.fromkeys(task.goal.value for task in TASKS if isinstance(task.goal, Changed))
WATCHED = tuple(value for value in _CHANGED if isinstance(value, Setting | NightMode))
"""Cheap to read, so they are read around every task, in case a touch lands on the wrong switch."""
