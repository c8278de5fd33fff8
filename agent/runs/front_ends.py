"""The front ends that have offered themselves as devices."""

from collections.abc import Callable, Collection

from agent.errors import DeviceNameError
from agent.runs.phone import Phone
from emulator.remote import Message, RemoteDevice

MAX_FRONT_ENDS = 500


class FrontEnds:
    def __init__(self) -> None:
        self._devices: dict[str, RemoteDevice] = {}

    def connect(self, name: str, send: Callable[[Message], object], taken: Collection[str]) -> RemoteDevice:
        """`taken` are the names of the devices that the service has."""
        known = self._devices.get(name)
        if known.connected if known else name in taken:
            raise DeviceNameError("Another device has that name. Connect under another.")
        if not known and len(self._devices) >= MAX_FRONT_ENDS:
            raise DeviceNameError(f"Front ends may use at most {MAX_FRONT_ENDS} names. Use one of them again.")
        device = self._devices.setdefault(name, RemoteDevice(name))
        device.connect(send)
        return device

    def phones(self) -> list[Phone]:
        return [Phone(device, wireless=True) for device in list(self._devices.values()) if device.connected]
