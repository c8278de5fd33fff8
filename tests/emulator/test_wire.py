import socket
from concurrent.futures import ThreadPoolExecutor

import adbutils
import pytest
import uiautomator2

from emulator.action import Action
from emulator.android import AndroidDevice, attach
from emulator.errors import OutcomeUnknownError, UnknownDeviceError
from emulator.virtual import Adbd, AdbServer, Delays, Faults, VirtualPhone
from emulator.virtual.pages import Field, Page
from tests.emulator.conftest import SETTINGS, Rig


@pytest.fixture
def stock():
    clients = []

    def connect(r):
        clients.append(uiautomator2.connect(adbutils.AdbClient(*r.server.address).device("virtual")))
        return clients[-1]

    yield connect
    for client in clients:
        client.stop_uiautomator(wait=False)


def test_a_selector_script_runs_on_the_stock_client(rig, stock):
    r = rig(delays=Delays(dump=0.25))
    d = stock(r)
    d.app_start(SETTINGS)
    d(text="Network & internet").click()
    d(textStartsWith="Wi-Fi", instance=0).click()
    assert not d(className="android.widget.Switch").info["checked"]
    d(resourceId="com.android.settings:id/switch_bar").click()
    assert r.phone.state["Wi-Fi"] is True
    assert r.phone.record.taps == ["Network & internet", "Wi-Fi", "Use Wi-Fi"]
    assert r.clock.monotonic() == 0.25 * r.phone.record.dumps
    d.press("back")
    d.press("back")
    assert not d(text="About phone").exists
    assert d(scrollable=True).scroll.to(text="About phone")
    assert (d.window_size(), d.info["currentPackageName"]) == ((1080, 2400), SETTINGS)
    assert d.shell("frobnicate").exit_code == 127


def test_the_stock_client_taps_twice_after_an_error(rig, stock):
    r = rig()
    r.phone.fail_next("http_500")
    stock(r).click(500, 900)
    assert len(r.phone.record.taps) == 2


def test_set_text_without_an_instance_taps_first_and_hides_a_refusal(rig, stock):
    r = rig(Page("Form", [Field("Locked", read_only=True)]))
    assert stock(r)(className="android.widget.EditText").set_text("x") is True
    assert (r.phone.record.taps, r.phone.state["Locked"]) == (["Locked"], "")


def test_a_real_adb_server_reaches_the_phone(real_adb, closed_port):
    address, adb = real_adb
    phone = VirtualPhone()
    with Adbd(phone) as adbd:
        serial = "{}:{}".format(*adbd.address)
        r = Rig(phone, attach(serial, address))
        assert adb("-s", serial, "shell", "wm", "size") == "Physical size: 1080x2400\n"
        r.launch(SETTINGS)
        r.tap("Network & internet", "Wi-Fi")
        switch = r.node("Use Wi-Fi").bounds.centre
        phone.faults = Faults(disconnect_seconds=0.3)
        phone.fail_next("disconnect")
        with pytest.raises(OutcomeUnknownError):
            r.device.perform(Action("CLICK", switch))
        assert "Home network" in r.labels()
        assert phone.record.taps == ["Network & internet", "Wi-Fi", "Use Wi-Fi"]
        r.device.release()
    with pytest.raises(UnknownDeviceError, match="can't be reached"):
        attach(f"127.0.0.1:{closed_port}", address)


def test_fifty_phones_are_driven_at_once():
    phones = {f"phone-{number}": VirtualPhone() for number in range(50)}

    def drive(serial):
        r = Rig(phones[serial], AndroidDevice(serial, adb=server.address, timeout=60))
        r.tap("Settings", "Battery", "Battery percentage")
        r.device.release()

    with AdbServer(phones) as server, ThreadPoolExecutor(50) as pool:
        list(pool.map(drive, phones))
    assert all(phone.state["Battery percentage"] and len(phone.record.inputs) == 3 for phone in phones.values())


def test_a_client_that_speaks_something_else_only_loses_its_connection(rig):
    r = rig()
    with socket.create_connection(r.server.address) as client:
        client.sendall(b"GET ")
        assert client.recv(10) == b""
    assert "Settings" in r.labels()


def test_a_selector_obeys_its_mask_and_an_instance_keeps_to_the_active_window(rig, stock):
    d = stock(rig(Page("Form", [Field("Name")])))
    assert d.jsonrpc.exist({"mask": 0x10, "className": "android.widget.EditText", "text": "Not there"})
    assert d(description="Overview").exists
    assert not d(description="Overview", instance=0).exists
