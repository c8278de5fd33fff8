"""Stands in for the adb server, with virtual phones attached, so that no adb binary is needed."""

import socket
from collections.abc import Mapping

from emulator.virtual.phone import VirtualPhone
from emulator.virtual.wire.listener import Listener, receive
from emulator.virtual.wire.services import open_service


class AdbServer(Listener):
    def __init__(self, phones: Mapping[str, VirtualPhone], port: int = 0) -> None:
        self.phones = dict(phones)
        """By serial. They may be swapped while it runs."""
        super().__init__(port)

    def _serve(self, connection: socket.socket) -> None:
        request = _request(connection)
        if not request.startswith(("host:tport:serial:", "host:transport:")):
            connection.sendall(self._answer(request))
            return
        serial = request.removeprefix("host:tport:serial:").removeprefix("host:transport:")
        if (state := self._state(serial)) != "device":
            connection.sendall(_block("FAIL", f"device {state}" if state else f"device '{serial}' not found"))
            return
        connection.sendall(b"OKAY" + bytes(8 * request.startswith("host:tport:")))
        if service := open_service(self.phones[serial], _request(connection)):
            try:
                connection.sendall(b"OKAY")
            finally:
                # A service tidies up after itself, so it runs even if the client has gone.
                service(connection)
        else:
            connection.sendall(_block("FAIL", "closed"))

    def _answer(self, request: str) -> bytes:
        match request.split(":", 2):
            case ["host", "version"]:
                return _block("OKAY", "0029")
            case ["host", "devices" | "devices-l"]:
                return _block("OKAY", "".join(f"{serial}\t{self._state(serial)}\n" for serial in list(self.phones)))
            case ["host", "connect", address] if address in self.phones:
                return _block("OKAY", f"already connected to {address}")
            case ["host", "connect", address]:
                return _block("OKAY", f"failed to connect to '{address}': Connection refused")
            case ["host", "disconnect", address]:
                return _block("OKAY", f"disconnected {address}")
            case ["host-serial", *_]:
                serial, _, question = request.removeprefix("host-serial:").rpartition(":")
                if (state := self._state(serial)) and question in ("get-state", "features"):
                    return _block("OKAY", state if question == "get-state" else "cmd")
                if state == "device" and question == "wait-for-any-device":
                    return b"OKAYOKAY"
                return _block("FAIL", f"device '{serial}' not found")
        return _block("FAIL", "unknown host service")

    def _state(self, serial: str) -> str | None:
        if not (phone := self.phones.get(serial)):
            return None
        return "offline" if not phone.online else "device" if phone.authorized else "unauthorized"


def _request(connection: socket.socket) -> str:
    return receive(connection, int(receive(connection, 4), 16)).decode()


def _block(status: str, text: str) -> bytes:
    return f"{status}{len(text.encode()):04x}{text}".encode()
