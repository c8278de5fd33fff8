"""A virtual Android phone that answers adb and uiautomator2 at the wire. Its apps are written with `pages`."""

from emulator.virtual.apps import DEMO_APPS, NEWER_APPS
from emulator.virtual.faults import DEMO_DELAYS, PERMISSION, RATE_APP, Delays, Fault, Faults
from emulator.virtual.phone import VirtualPhone
from emulator.virtual.record import Input, Record
from emulator.virtual.traits import Traits
from emulator.virtual.wire.adb_server import AdbServer
from emulator.virtual.wire.adbd import Adbd

__all__ = [
    "DEMO_APPS",
    "DEMO_DELAYS",
    "NEWER_APPS",
    "PERMISSION",
    "RATE_APP",
    "AdbServer",
    "Adbd",
    "Delays",
    "Fault",
    "Faults",
    "Input",
    "Record",
    "Traits",
    "VirtualPhone",
]
