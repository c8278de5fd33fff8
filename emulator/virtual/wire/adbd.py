"""Stands in for a phone's adb daemon, so that a real `adb connect` reaches a virtual phone."""

import itertools
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass, field

from emulator.virtual.phone import VirtualPhone
from emulator.virtual.wire.listener import Listener, in_background, receive
from emulator.virtual.wire.services import Service, hang_up, open_service, until_disconnect

_HEADER = struct.Struct("<4s5I")
_VERSION = 0x01000001
_MAX_PAYLOAD = 256 * 1024
_BANNER = b"device::ro.product.name=virtual;ro.product.model=Virtual_phone;ro.product.device=virtual;features=cmd"


class Adbd(Listener):
    def __init__(self, phone: VirtualPhone, port: int = 0) -> None:
        self.phone = phone
        super().__init__(port)

    def _serve(self, connection: socket.socket) -> None:
        if self.phone.online:
            with until_disconnect(self.phone, connection):
                _Transport(self.phone, connection).run()


@dataclass(frozen=True, slots=True)
class _Stream:
    own_id: int
    host_id: int
    socket: socket.socket
    """The near end of a pair, whose far end the service holds."""
    acknowledged: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))

    def close(self) -> None:
        hang_up(self.socket)
        self.acknowledged.release()


class _Transport:
    """One adb server's connection, and the streams that share it."""

    def __init__(self, phone: VirtualPhone, connection: socket.socket) -> None:
        self._phone = phone
        self._connection = connection
        self._streams: dict[int, _Stream] = {}
        self._ids = itertools.count(1)
        self._writing = threading.Lock()
        self._payload = _MAX_PAYLOAD

    def run(self) -> None:
        try:
            while True:
                command, first, second, length, _, _ = _HEADER.unpack(receive(self._connection, _HEADER.size))
                if length > _MAX_PAYLOAD:
                    return
                self._handle(command, first, second, receive(self._connection, length))
        finally:
            while self._streams:
                self._streams.popitem()[1].close()

    def _handle(self, command: bytes, first: int, second: int, payload: bytes) -> None:
        if command == b"CNXN":
            self._payload = min(second, _MAX_PAYLOAD)
            self._send(b"CNXN", _VERSION, _MAX_PAYLOAD, _BANNER)
        elif command == b"OPEN":
            self._open(first, payload.rstrip(b"\0").decode())
        elif stream := self._streams.get(second):
            if command == b"WRTE":
                with suppress(OSError):
                    stream.socket.sendall(payload)
                self._send(b"OKAY", stream.own_id, stream.host_id)
            elif command == b"OKAY":
                stream.acknowledged.release()
            elif command == b"CLSE":
                self._streams.pop(second, None)
                stream.close()

    def _open(self, host_id: int, name: str) -> None:
        if not (service := open_service(self._phone, name)):
            self._send(b"CLSE", 0, host_id)
            return
        near, far = socket.socketpair()
        stream = _Stream(next(self._ids), host_id, near)
        self._streams[stream.own_id] = stream
        in_background(_serve, service, far)
        self._send(b"OKAY", stream.own_id, host_id)
        in_background(self._relay, stream)

    def _relay(self, stream: _Stream) -> None:
        with stream.socket, suppress(OSError):
            while stream.own_id in self._streams and (data := stream.socket.recv(self._payload)):
                self._send(b"WRTE", stream.own_id, stream.host_id, data)
                stream.acknowledged.acquire()
        if self._streams.pop(stream.own_id, None):
            with suppress(OSError):
                self._send(b"CLSE", stream.own_id, stream.host_id)

    def _send(self, command: bytes, first: int, second: int, payload: bytes = b"") -> None:
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._writing:
            self._connection.sendall(_HEADER.pack(command, first, second, len(payload), sum(payload), magic) + payload)


def _serve(service: Service, stream: socket.socket) -> None:
    with stream, suppress(OSError, ValueError):
        service(stream)
