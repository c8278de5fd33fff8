"""`make test-live`, on virtual phones that do as they are told and on ones that don't."""

import json
import signal
import threading
from contextlib import ExitStack

import pytest

from benchmarks.live.__main__ import main
from benchmarks.live.goals import Titled, Typed
from benchmarks.live.inspector import Inspector
from benchmarks.live.suite import run_suite
from benchmarks.live.tasks import TASKS, Task
from emulator.android import AndroidDevice
from emulator.clock import SimulatedClock
from emulator.virtual import DEMO_APPS, Adbd, AdbServer, Delays, VirtualPhone
from emulator.virtual.apps import stored_settings
from emulator.virtual.apps.settings import SETTINGS

NAMED = {task.name: task for task in TASKS}
PERCENTAGE = "Battery percentage"


@pytest.fixture
def phone():
    return virtual()


def virtual(apps=DEMO_APPS):
    return VirtualPhone(apps, clock=SimulatedClock(), delays=Delays(dump=0.25))


@pytest.fixture
def live(shipped_models, tmp_path):
    """Gives the exit status and the bundle."""
    with ExitStack() as stack:

        def run(phone, *tasks, serial="serial-1234", adb=None):
            adb = adb or stack.enter_context(AdbServer({serial: phone})).address
            inspector = Inspector(AndroidDevice(serial, adb=adb, clock=phone.clock), adb, phone.clock)
            path = tmp_path / "bundle.json"
            status = run_suite(inspector, [NAMED.get(task, task) for task in tasks], *shipped_models, path)
            return status, json.loads(path.read_text())

        yield run


def verdicts(bundle):
    return [task["verdict"] for task in bundle["tasks"]]


def after_tap(phone, label, effect):
    touch = phone.touch

    def touched(point, **options):
        touch(point, **options)
        if phone.record.taps[-1:] == [label]:
            effect()

    phone.touch = touched


def test_tasks_pass_through_a_real_adb_and_leave_the_phone_as_it_was(live, phone, real_adb, capsys):
    address, adb = real_adb
    phone.state.update({PERCENTAGE: True, "Start week on": "Saturday"})
    with Adbd(phone) as daemon:
        serial = "{}:{}".format(*daemon.address)
        adb("connect", serial)
        status, bundle = live(phone, "battery-percentage", "search", "clock-choice", serial=serial, adb=address)
    assert (status, verdicts(bundle)) == (0, ["pass"] * 3)
    assert PERCENTAGE in phone.record.taps, "it was on already, so it had to be turned off first"
    assert (phone.state[PERCENTAGE], phone.state["Start week on"]) == (True, "Saturday")
    assert bundle["calls"]["dump"]["median ms"] == 250
    assert bundle["calls"]["CLICK"]["dumps after"] >= 1
    assert "Android 14 (API 34)" in capsys.readouterr().out
    assert not [words for words in phone.record.commands if "force-stop" in words]


def test_a_switch_that_only_looks_on_is_a_false_success(live, phone, monkeypatch):
    monkeypatch.setitem(stored_settings.SWITCHES, ("system", "status_bar_show_battery_percent"), "Storage manager")
    status, bundle = live(phone, "battery-percentage")
    assert (status, verdicts(bundle)) == (1, ["FALSE SUCCESS"])
    assert stored_settings.get(phone.state, "Storage manager") == "null"


def test_a_switch_that_springs_back_fails(live, phone):
    after_tap(phone, PERCENTAGE, lambda: phone.state.update({PERCENTAGE: False}))
    status, bundle = live(phone, "battery-percentage")
    assert (status, verdicts(bundle)) == (1, ["fail"])


def test_a_change_to_another_switch_fails_and_is_put_back(live, phone):
    after_tap(phone, PERCENTAGE, lambda: phone.state.update({"Dark theme": True}))
    status, bundle = live(phone, "battery-percentage")
    assert (status, bundle["tasks"][0]["why"], phone.state["Dark theme"]) == (1, "cmd uimode night changed", False)


def test_a_page_that_was_not_opened_is_not_taken_for_its_row(live, phone):
    status, bundle = live(phone, Task("idle", "Open Settings.", Titled("Battery")))
    assert (status, verdicts(bundle)) == (1, ["FALSE SUCCESS"])


def test_what_the_phone_lacks_is_no_failure_unless_it_is_most(live):
    status, bundle = live(virtual([SETTINGS]), "open-settings", "open-clock")
    assert (status, verdicts(bundle)) == (0, ["pass", "not on this phone"])
    assert live(virtual([SETTINGS]), "open-clock")[0] == 1


def test_ctrl_c_puts_the_value_back(live, phone):
    after_tap(phone, PERCENTAGE, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        status, bundle = live(phone, "battery-percentage", "open-clock")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (status, bundle["stopped"], verdicts(bundle)) == (130, "interrupted", [])
    assert stored_settings.get(phone.state, PERCENTAGE) == "null"


def test_a_value_that_will_not_go_back_stops_the_test_and_is_named(live, phone, monkeypatch, capsys):
    monkeypatch.setattr(stored_settings, "delete", lambda state, switch: None)
    status, bundle = live(phone, "battery-percentage", "open-clock")
    assert (status, bundle["stopped"]) == (2, "not_put_back")
    assert "status_bar_show_battery_percent was null" in capsys.readouterr().err


def test_the_bundle_holds_a_failed_screen_without_private_words(live, phone):
    phone.state["Device name"] = "Ada's phone"
    about = Task("about", "Open Settings. Tap About phone.", Titled("Battery"))
    typing = Task("typing", 'Open Settings. Tap Search settings. Type "Stopwatch".', Typed("other"))
    _, bundle = live(phone, about, typing)
    text = json.dumps(bundle)
    assert verdicts(bundle) == ["FALSE SUCCESS"] * 2
    assert "Android version" in text
    assert not [word for word in ("Ada", "Stopwatch", "serial-1234", "VIRTUAL", phone.android_id) if word in text]


def test_it_refuses_without_a_device_or_with_an_unknown_one(phone, monkeypatch, capsys):
    with AdbServer({"known": phone}) as server:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(server.address[1]))
        assert (main(["--device", ""]), main(["--device", "other"])) == (2, 2)
    missing, unknown = capsys.readouterr().err.splitlines()
    assert "DEVICE=serial" in missing
    assert "other is unknown to adb. It lists known." in unknown
