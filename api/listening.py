"""The socket that a command serves on, and its address."""

import socket

from typer import BadParameter


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadParameter(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from error


def url(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
