import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import adbutils
import pytest

from emulator.action import Action
from emulator.android import AndroidDevice, list_devices
from emulator.clock import SimulatedClock
from emulator.errors import NoDeviceError
from emulator.geometry import Point
from emulator.virtual import DEMO_APPS, AdbServer, VirtualPhone
from emulator.virtual.pages import App, Page

SETTINGS = "com.android.settings"
BASKET = "com.example.basket"


class Rig:
    """A virtual phone, and the real device class on it."""

    def __init__(self, phone, device, server=None):
        self.phone, self.device, self.server, self.clock = phone, device, server, phone.clock

    def labels(self):
        return [node.text or node.description for node in self.device.observe().nodes if node.text or node.description]

    def node(self, label):
        nodes = [node for node in self.device.observe().nodes if node.package != "com.android.systemui"]
        return [node for node in nodes if label in (node.text, node.description, node.hint)][-1]

    def tap(self, *labels):
        for label in labels:
            for _ in range(5):
                if label not in self.labels():
                    self.drag(1900, 900)
            self.device.perform(Action("CLICK", self.node(label).bounds.centre))

    def drag(self, start, end, fling=False):
        self.device.perform(Action("SWIPE", Point(540, start), Point(540, end), fling=fling))

    def type(self, text):
        self.device.perform(Action("TEXT", text=text))

    def press(self, key):
        return self.device.perform(Action("KEY", text=key))

    def launch(self, package):
        return self.device.perform(Action("LAUNCH", text=package))


@pytest.fixture
def rig():
    """Makes a Rig from apps, or from one page that is then open."""
    with ExitStack() as stack:

        def make(apps=DEMO_APPS, *, timeout=10, **options):
            if isinstance(apps, Page):
                apps, options["start"] = [App("test.app", "Test", apps)], "test.app"
            phone = VirtualPhone(apps, **{"clock": SimulatedClock()} | options)
            server = stack.enter_context(AdbServer({"virtual": phone}))
            device = AndroidDevice("virtual", adb=server.address, clock=phone.clock, timeout=timeout)
            stack.callback(device.release)
            return Rig(phone, device, server)

        yield make


@pytest.fixture
def real_adb(tmp_path, monkeypatch):
    """The address of a private adb server, and its command line."""
    monkeypatch.delenv("ADBUTILS_ADB_PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    command = [shutil.which("adb") or adbutils.adb_path(), "-P", str(address[1])]
    quiet = {"HOME": str(tmp_path), "ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0"}
    environment = {name: value for name, value in os.environ.items() if "ADB" not in name} | quiet
    with subprocess.Popen([*command, "nodaemon", "server"], env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(500):
                try:
                    list_devices(address)
                    break
                except NoDeviceError:
                    time.sleep(0.02)
            yield address, lambda *words: subprocess.check_output([*command, *words], env=environment, text=True)
        finally:
            server.kill()
