from contextlib import ExitStack

import pytest

from emulator.action import Action
from emulator.android import AndroidDevice
from emulator.clock import SimulatedClock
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
