"""A loopback TCP server that gives each connection a thread, and stops at once."""

import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from emulator.virtual.wire.services import hang_up


def in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def receive(connection: socket.socket, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (chunk := connection.recv(size - len(data))):
            raise ConnectionResetError
        data += chunk
    return bytes(data)


class Listener(ABC):
    """It listens from when it is made until it is closed."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.address: tuple[str, int] = self._socket.getsockname()
        self._connections: set[socket.socket] = set()
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._closing:
            return
        self._closing = True
        # Closing a socket does not wake a thread that is accepting on it; a connection does.
        with suppress(OSError):
            socket.create_connection(self.address).close()
        self._acceptor.join()
        for connection in list(self._connections):
            hang_up(connection)

    @abstractmethod
    def _serve(self, connection: socket.socket) -> None: ...

    def _accept(self) -> None:
        with self._socket:
            while not self._closing:
                with suppress(ConnectionError):
                    connection, _ = self._socket.accept()
                    self._connections.add(connection)
                    in_background(self._run, connection)

    def _run(self, connection: socket.socket) -> None:
        # A client that leaves, or that speaks something else, only loses its connection.
        with connection, suppress(OSError, ValueError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._serve(connection)
        self._connections.discard(connection)
