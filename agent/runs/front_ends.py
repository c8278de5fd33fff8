"""The front ends that have offered themselves as devices."""

from collections.abc import Callable, Collection

from agent.errors import DeviceNameError
from agent.runs.phone import Phone
from emulator.remote import Message, RemoteDevice

MAX_FRONT_ENDS = 500
MAX_REMEMBERED = 500
"""Disconnected ones that are kept, so that one which comes back finds its runs, and its secrets still masked."""


class FrontEnds:
    """Used under the service's lock."""

    def __init__(self) -> None:
        self._devices: dict[str, RemoteDevice] = {}
        """In the order in which they last connected."""

    def connect(self, name: str, send: Callable[[Message], object], taken: Collection[str]) -> RemoteDevice:
        """`taken` are the names of the devices that the service has."""
        known = self._devices.get(name)
        if known.connected if known else name in taken:
            raise DeviceNameError("Another device has that name. Connect under another.")
        if sum(device.connected for device in self._devices.values()) >= MAX_FRONT_ENDS:
            raise DeviceNameError(f"At most {MAX_FRONT_ENDS} front ends may be connected at once. Disconnect one.")
        device = self._devices[name] = self._devices.pop(name) if known else RemoteDevice(name)
        device.connect(send)
        return device

    def phones(self) -> list[Phone]:
        return [Phone(device, wireless=True) for device in self._devices.values() if device.connected]

    def long_gone(self) -> list[str]:
        """The oldest of the disconnected, beyond those that are kept."""
        return [name for name, device in self._devices.items() if not device.connected][:-MAX_REMEMBERED]

    def forget(self, name: str) -> None:
        del self._devices[name]
