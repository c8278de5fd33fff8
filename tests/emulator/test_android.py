import logging
import subprocess
import sys
import threading
import traceback

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emulator.action import Action
from emulator.android import PATIENCE, TIMEOUT, AndroidDevice, attach, list_devices
from emulator.clock import SimulatedClock
from emulator.errors import (
    ActionRefusedError,
    DeviceUnavailableError,
    NoDeviceError,
    OutcomeUnknownError,
    UnknownDeviceError,
)
from emulator.geometry import Point
from emulator.virtual import AdbServer, Delays, Traits, VirtualPhone
from emulator.virtual.pages import App, Field, Frame, Page, Scripted
from emulator.virtual.wire import shell, uiautomator
from tests.agent.dumps import A, B, dump, view
from tests.emulator.conftest import SETTINGS

LOST_REPLIES = ["drop", "http_500", "dead_object", "disconnect"]
ACTIONS = [
    Action("CLICK", Point(500, 1000)),
    Action("LONG_CLICK", Point(500, 1000)),
    Action("SWIPE", Point(500, 1400), Point(500, 600)),
    Action("SWIPE", Point(500, 1400), Point(500, 600), fling=True),
    Action("TEXT", text="hello"),
    Action("TEXT", text=""),
    Action("KEY", text="back"),
    Action("LAUNCH", text="test.app"),
]
FORM = Page("Form", [Field("Message", focused=True, value="old"), Field("Locked", read_only=True)])


class StuckClock(SimulatedClock):
    """Whoever sleeps on it hangs until the test lets go."""

    def __init__(self):
        super().__init__()
        self.let_go = threading.Event()

    def sleep(self, seconds):
        self.let_go.wait(60)


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.op)
@pytest.mark.parametrize("fault", LOST_REPLIES)
def test_an_action_whose_reply_is_lost_arrives_once(rig, fault, action):
    r = rig(FORM)
    r.phone.fail_next(fault)
    with pytest.raises(OutcomeUnknownError):
        r.device.perform(action)
    assert "Form" in r.labels()
    assert [entry.op for entry in r.phone.record.inputs] == [action.op]


@pytest.mark.parametrize("fault", LOST_REPLIES)
def test_a_read_is_repeated(rig, fault):
    r = rig(FORM)
    r.phone.fail_next(fault, fault, on="dump")
    assert "Form" in r.labels()
    assert r.phone.record.dumps == 3


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.op)
def test_an_outage_is_ridden_out_by_reads_and_never_by_actions(rig, action):
    r = rig(FORM)
    r.device.observe()
    r.phone.disconnect(5)
    with pytest.raises(DeviceUnavailableError, match="offline"):
        r.device.perform(action)
    assert r.clock.monotonic() == 0
    assert "Form" in r.labels()
    assert r.phone.record.inputs == []


def test_a_phone_that_stays_away_is_given_up(rig):
    r = rig()
    r.phone.disconnect(3600)
    with pytest.raises(DeviceUnavailableError, match="Check its cable"):
        r.device.observe()
    assert PATIENCE < r.clock.monotonic() < PATIENCE + 1


def test_an_action_is_certainly_unsent_when_the_server_has_died(rig):
    r = rig(FORM)
    r.device.observe()
    r.phone.disconnect(0)
    with pytest.raises(DeviceUnavailableError):
        r.device.perform(ACTIONS[0])
    assert r.phone.record.inputs == []


def test_calls_that_hang_time_out(rig):
    r = rig(FORM, clock=StuckClock())
    device = AndroidDevice("virtual", adb=r.server.address, clock=SimulatedClock(), timeout=0.5)
    r.device.observe()
    r.phone.fail_next("delay")
    r.phone.fail_next("delay", "delay", on="dump")
    with pytest.raises(OutcomeUnknownError):
        device.perform(ACTIONS[0])
    with pytest.raises(DeviceUnavailableError, match="Timeout"):
        device.observe()
    r.clock.let_go.set()
    assert len(r.phone.record.inputs) == 1


def test_the_timeout_spares_the_idle_server(rig):
    r = rig(timeout=0.5)
    r.device.observe()
    assert r.device._automator._process._conn.conn.gettimeout() is None


def test_a_server_that_is_slow_to_start_is_waited_for(rig, monkeypatch):
    r = rig(FORM)
    monkeypatch.setattr(VirtualPhone, "automated", property(lambda phone: phone.clock.monotonic() > 1))
    assert "Form" in r.labels()
    assert r.clock.monotonic() < 1.1
    assert len(r.phone.servers) == 1


def test_another_automation_tool_is_named(rig):
    r = rig()
    r.phone.held_by_another = True
    with pytest.raises(DeviceUnavailableError, match="Another automation tool"):
        r.device.observe()


@pytest.mark.parametrize("xml", ["", '<hierarchy rotation="0" />', '<hierarchy rotation="0"><node text="cu', None])
def test_an_empty_or_cut_dump_is_an_empty_screen_after_one_call(rig, monkeypatch, xml):
    r = rig([App("raw", "Raw", Scripted("raw", [Frame(xml or "")]))], start="raw")
    if xml is None:
        real = r.phone.dump
        monkeypatch.setattr(r.phone, "dump", lambda: real() or None)
    assert r.device.observe().nodes == []
    assert r.phone.record.dumps == 1


def test_any_text_is_typed_exactly_and_never_through_the_shell(rig):
    r = rig(FORM)
    r.device.observe()
    commands = list(r.phone.record.shell)

    @settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(["שלום!", "Grüße 你好 😀", 'a$a #1 it\'s "ok" & 5%s; echo x']) | st.text(min_size=1))
    def check(text):
        r.type(text)
        assert r.phone.state["Message"] == r.device.focused_text() == text
        assert r.device.observe().nodes

    check()
    r.type("")
    assert r.phone.state["Message"] == ""
    assert r.phone.record.shell == commands
    assert r.phone.record.taps == []


def test_typing_is_refused_without_a_willing_field(rig):
    r = rig(FORM)
    r.tap("Locked")
    with pytest.raises(ActionRefusedError, match="did not accept"):
        r.type("x")
    r.press("home")
    with pytest.raises(ActionRefusedError, match="No field has the focus"):
        r.type("x")
    assert r.device.focused_text() is None
    assert r.clock.monotonic() == 0


@pytest.mark.parametrize("failure", ["java.lang.IllegalStateException", "uiautomator.UiObjectNotFoundException"])
def test_typed_text_reaches_no_error_and_no_log(rig, monkeypatch, caplog, failure):
    r = rig(FORM)
    secret = "hunter" + "2"

    def fail(view, text):
        raise uiautomator.RpcError(f"{failure}: {text}")

    monkeypatch.setattr(r.phone, "set_text", fail)
    caplog.set_level(logging.DEBUG)
    with pytest.raises((OutcomeUnknownError, ActionRefusedError)) as caught:
        r.type(secret)
    assert caught.value.__context__ is None
    assert secret not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_launching_resumes_a_running_app_and_refuses_a_missing_one(rig):
    r = rig()
    assert SETTINGS in r.device.apps()
    assert r.launch(SETTINGS) == "done"
    r.tap("Battery")
    r.press("home")
    assert r.launch(SETTINGS) == "resumed"
    assert r.phone.page == "Battery"
    with pytest.raises(ActionRefusedError, match="no app"):
        r.launch("missing; echo x")
    assert not any(word in command for command in r.phone.record.shell for word in ("monkey", "force-stop"))


@pytest.mark.parametrize("output", ["", None])
def test_missing_shell_commands_are_no_error(rig, monkeypatch, output):
    r = rig()
    monkeypatch.setattr(shell, "_output", lambda phone, words: output)
    assert (r.device.identity(), r.device.is_locked(), r.device.apps()) == ("virtual", False, [])
    with pytest.raises(ActionRefusedError):
        r.launch(SETTINGS)


def test_keys_and_coordinates(rig):
    r = rig()
    assert r.press("back") == "done"
    with pytest.raises(ActionRefusedError, match="no such key"):
        r.press("warp")
    r.device.perform(Action("CLICK", Point(0, -5)))
    assert [(entry.text, entry.point) for entry in r.phone.record.inputs] == [("back", None), (None, (1, 1))]


def test_the_phone_is_held_only_between_a_call_and_release(rig):
    r = rig()
    r.device.identity()
    r.device.release()
    for _ in range(20):
        assert not r.phone.automated
        r.press("home")
        assert r.phone.automated
        r.device.release()
        assert eventually(lambda: not r.phone.automated)


def eventually(holds):
    return any(holds() or threading.Event().wait(0.005) for _ in range(1000))


def test_identity_follows_the_phone_and_not_the_serial():
    one, other = VirtualPhone(), VirtualPhone()
    with AdbServer({"usb": one, "phone.test:5555": one, "other": other}) as server:
        usb, wifi, third = (attach(serial, server.address).identity() for serial in server.phones)
    assert usb == wifi != third


def test_attach_names_the_cause(monkeypatch):
    phones = {"good": VirtualPhone(), "new": VirtualPhone(), "away": VirtualPhone()}
    phones["new"].authorized = False
    phones["away"].disconnect(3600)
    with AdbServer(phones) as server:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(server.address[1]))
        assert list_devices() == {"good": "device", "new": "unauthorized", "away": "offline"}
        assert attach("good").name == "good"
        causes = {"new": "accept the USB", "away": "offline", "typo": "lists good", "phone.test:5555": "refused"}
        for serial, cause in causes.items():
            with pytest.raises(UnknownDeviceError, match=cause):
                attach(serial)


def test_a_named_adb_server_is_never_started(monkeypatch, closed_port):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("adb was started"))
    for address in (None, ("127.0.0.1", closed_port)):
        with pytest.raises(NoDeviceError, match="adb start-server"):
            list_devices(address)


def test_screens_and_the_virtual_phone_load_without_uiautomator2():
    code = "import sys, emulator.screen, emulator.virtual; sys.exit('uiautomator2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_text_goes_to_the_focused_field_that_was_meant(rig):
    fields = [view("", box, kind="EditText", hint=hint, focused="true") for hint, box in (("Address", A), ("Name", B))]
    page = Scripted("web", [Frame(dump(view("", (0, 0, 1080, 2400), *fields, kind="FrameLayout", focused="true")))])
    r = rig([App("test.app", "Test", page)], start="test.app")
    r.device.observe()
    r.device.perform(Action("TEXT", B.centre, text="Ada"))
    assert r.phone.state == {"Name": "Ada"}


def test_android_17_is_asked_nothing_that_it_fails_at(rig):
    r = rig(FORM, traits=Traits(android=17))
    assert (r.device.is_awake(), r.device.android_version()) == (True, "17")
    with pytest.raises(DeviceUnavailableError, match="failed with IllegalStateException"):
        r.device._read(lambda: r.device._rpc().deviceInfo())


@pytest.mark.parametrize("can_be_silenced", [True, False])
def test_typed_text_is_not_left_in_the_phones_log(rig, monkeypatch, can_be_silenced):
    r, output = rig(FORM), shell._output
    if not can_be_silenced:
        monkeypatch.setattr(shell, "_output", lambda phone, words: "" if "setprop" in words else output(phone, words))
    r.type("hello")
    assert r.phone.record.log == ([] if can_be_silenced else ["hello"])
    r.device.release()
    assert r.phone.record.log == []
    assert ("logcat -c" in r.phone.record.shell) != can_be_silenced


def test_a_drag_fits_a_slow_phone(rig):
    r = rig(delays=Delays(frame=0.25))
    r.drag(1900, 900)
    assert 0 < r.clock.monotonic() < TIMEOUT
