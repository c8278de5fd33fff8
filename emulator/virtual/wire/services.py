"""The adb services of a virtual phone (shell, sync and the uiautomator port), each on a socket of its own."""

import hashlib
import json
import re
import socket
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from emulator.virtual.phone import LostReplyError, VirtualPhone
from emulator.virtual.wire import shell, uiautomator

Service = Callable[[socket.socket], None]


def open_service(phone: VirtualPhone, name: str) -> Service | None:
    """What serves the stream, or None if the phone refuses it."""
    kind, _, argument = name.partition(":")
    if kind == "shell":
        phone.record.shell.append(argument)
        if not re.match(r"CLASSPATH=\S+ app_process ", argument):
            return partial(_shell, phone, argument)
        if phone.held_by_another:
            return lambda stream: stream.sendall(b"IllegalStateException: UiAutomationService already registered!\n")
        # The server is up before the stream is accepted, which spares the stock client a half-second poll.
        phone.servers.add(server := object())
        return partial(_keep_server, phone, server)
    if kind == "sync":
        return partial(_sync, phone)
    return partial(_http, phone) if name == "tcp:9008" and phone.automated else None


def hang_up(stream: socket.socket) -> None:
    with suppress(OSError):
        stream.shutdown(socket.SHUT_RDWR)


@contextmanager
def until_disconnect(phone: VirtualPhone, stream: socket.socket) -> Iterator[None]:
    phone.hang_ups.add(end := partial(hang_up, stream))
    try:
        yield
    finally:
        phone.hang_ups.discard(end)


def _shell(phone: VirtualPhone, command: str, stream: socket.socket) -> None:
    with suppress(LostReplyError):
        stream.sendall(shell.run(phone, command).encode())


def _keep_server(phone: VirtualPhone, server: object, stream: socket.socket) -> None:
    try:
        with until_disconnect(phone, stream):
            stream.sendall(b"[server] INFO: [UiAutomator2Server] Starting Server\n")
            while stream.recv(1024):
                pass
    finally:
        phone.servers.discard(server)


def _sync(phone: VirtualPhone, stream: socket.socket) -> None:
    path, size, digest = "", 0, hashlib.md5()
    with stream.makefile("rb") as reader:
        while len(header := reader.read(8)) == 8:
            match struct.unpack("<4sI", header):
                case b"STAT", length:
                    file = phone.files.get(reader.read(length).decode())
                    stream.sendall(b"STAT" + struct.pack("<3I", *((0o100644, file[0], 1) if file else (0, 0, 0))))
                case b"SEND", length:
                    path, size, digest = reader.read(length).decode().rpartition(",")[0], 0, hashlib.md5()
                case b"DATA", length:
                    digest.update(reader.read(length))
                    size += length
                case b"DONE", _:
                    phone.files[path] = size, digest.hexdigest()
                    stream.sendall(b"OKAY" + bytes(4))
                case _:
                    return


def _http(phone: VirtualPhone, stream: socket.socket) -> None:
    with stream.makefile("rb") as reader:
        request, length = reader.readline(), 0
        while line := reader.readline().strip():
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        body = reader.read(length)
    if request.startswith(b"GET /ping"):
        reply: tuple[str, str] | None = "200 OK", "pong"
    else:
        reply = _rpc(phone, body) if request.startswith(b"POST /jsonrpc/0") else ("404 Not Found", "")
    if reply:
        status, text = reply
        stream.sendall(f"HTTP/1.1 {status}\r\nContent-Length: {len(text)}\r\nConnection: close\r\n\r\n{text}".encode())


def _rpc(phone: VirtualPhone, body: bytes) -> tuple[str, str] | None:
    answer: dict[str, object]
    try:
        request = json.loads(body)
        answer = {"result": uiautomator.call(phone, request["method"], request.get("params") or [])}
    except uiautomator.RpcError as error:
        answer = {"error": error.reply}
    except LostReplyError as lost:
        if lost.fault != "dead_object":
            return ("500 Internal Server Error", "") if lost.fault == "http_500" else None
        answer = {"error": uiautomator.RpcError("android.os.DeadObjectException").reply}
    return "200 OK", json.dumps({"jsonrpc": "2.0", "id": 1} | answer)
