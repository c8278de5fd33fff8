"""`tapwise serve`."""

import signal
import socket
from typing import Annotated

from typer import BadParameter, Option

from api.commands import options
from api.commands.display import say


def serve(
    devices: Annotated[
        list[str] | None,
        Option(
            "--device",
            envvar="TAPWISE_DEVICE",
            help="demo, an adb serial or HOST:PORT. By default, all that adb lists.",
        ),
    ] = None,
    host: Annotated[str, Option(envvar="TAPWISE_HOST", help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="TAPWISE_PORT", min=0, max=65535)] = 8000,
    token: Annotated[str | None, Option(envvar="TAPWISE_TOKEN", help="What callers send as a bearer token.")] = None,
    question_timeout: Annotated[
        float, Option(envvar="TAPWISE_QUESTION_TIMEOUT", min=0.001, max=86_400, help="Seconds to wait for an answer.")
    ] = 300,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Serve the HTTP API."""
    from api.access import is_loopback
    from api.routes import Engine
    from api.server import Server
    from api.startup import open_service
    from models.extractor import Extractor
    from models.grounder import Grounder
    from models.runtime import SHIPPED_WEIGHTS

    if not token and not is_loopback(host):
        raise BadParameter(f"Anyone who reaches {host} could drive the phone. Set a token in TAPWISE_TOKEN.")
    weights = models or SHIPPED_WEIGHTS
    with open_service(devices or [], data, Grounder(weights, provider), question_timeout) as service:
        server = Server(Engine(Extractor(weights, provider), service), token)
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            raise BadParameter(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
        # Uvicorn raises a stop signal again once it has shut down, which would skip closing the phones.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"tapwise has its console at {address}, and describes its API at {address}/docs")
        server.run([listener])
