"""The socket that a command serves on, its address, and the server's settings."""

import socket

import uvicorn
from starlette.types import ASGIApp
from typer import BadParameter

_KEEP_ALIVE = 75
"""Longer than clients keep an idle connection, so that a POST is never sent into one that is closing."""
_LAST_REPLIES = 15
"""Seconds that a stopping server gives an action to settle, and a caller who has stopped reading to take its reply."""


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadParameter(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from error


def url(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def server_config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app, log_level="warning", timeout_keep_alive=_KEEP_ALIVE, timeout_graceful_shutdown=_LAST_REPLIES
    )
