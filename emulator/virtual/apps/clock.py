"""Clock: tabs, alarms with switches, and an overflow menu."""

from emulator.geometry import Box
from emulator.virtual.apps.preferences import choice, confirm
from emulator.virtual.pages import (
    App,
    Button,
    Effect,
    Field,
    Header,
    Icon,
    Item,
    Page,
    Radio,
    Row,
    Set,
    State,
    Switch,
    Text,
    When,
)


def _alarms(state: State) -> list[Item]:
    def alarm(time: str) -> Switch:
        delete = Set("alarms", tuple(other for other in state["alarms"] if other != time))
        return Switch(time, "Every day", hold=confirm("Delete this alarm?", time, "Delete", delete))

    return [alarm(time) for time in state["alarms"]]


def _add_alarm(state: State) -> Effect:
    time = f"{state['Hour'] or '12'}:{state['Minute']:0>2} {state.get('half', 'AM')}"
    return [Set("alarms", tuple(dict.fromkeys([*state["alarms"], time]))), Set(time, True)]


def _start_or_pause(key: str) -> list[Item]:
    return [
        When(key, False, [Button("Start", tap=Set(key, True))]),
        When(key, True, [Button("Pause", tap=Set(key, False))]),
    ]


_HALVES = [Radio(half, key="half", on=half == "AM") for half in ("AM", "PM")]
_TIME = [Field("Hour", max_length=2), Field("Minute", max_length=2), *_HALVES]
_NEW_ALARM = confirm("Select time", _TIME, "OK", _add_alarm)
_SETTINGS = Page(
    "Settings",
    [
        Header("Clock"),
        choice("Style", ["Analog", "Digital"], "Digital"),
        Switch("Display time with seconds"),
        Header("Alarms"),
        choice("Silence after", ["1 minute", "5 minutes", "10 minutes", "15 minutes", "Never"], "10 minutes"),
        choice("Snooze length", ["5 minutes", "10 minutes", "15 minutes", "20 minutes"], "10 minutes"),
        choice("Start week on", ["Saturday", "Sunday", "Monday"], "Sunday"),
        Header("Timers"),
        Switch("Timer vibrate"),
    ],
    name="Clock settings",
)
_TABS: dict[str, list[Item]] = {
    "Alarm": [_alarms],
    "Clock": [Text("9:30 AM", id="digital_clock"), Text("Mon, Mar 3", id="date")],
    "Timer": [Field("Minutes", max_length=3), *_start_or_pause("timer running")],
    "Stopwatch": [Text("00:00", id="stopwatch_time_text"), *_start_or_pause("stopwatch running")],
}

CLOCK = App(
    "com.google.android.deskclock",
    "Clock",
    Page(
        "Clock",
        [When("Clock tab", tab, items) for tab, items in _TABS.items()],
        tabs=list(_TABS),
        menu=[
            Row("Settings", tap=_SETTINGS),
            Row("Help", tap=Page("Help", [Text("Touch and hold an alarm to delete it.")])),
        ],
        fixed=[
            When("Clock tab", "Alarm", [Icon("Add alarm", id="fab", bounds=Box(456, 1896, 624, 2064), tap=_NEW_ALARM)])
        ],
    ),
    {"alarms": ("7:00 AM", "8:30 AM", "9:00 AM"), "7:00 AM": True, "8:30 AM": False, "9:00 AM": False},
    turns=False,
)
