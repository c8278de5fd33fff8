"""`tapwise serve`."""

import signal
from typing import Annotated

from typer import BadParameter, Option

from api.commands import options
from api.commands.collecting import collect_as_usual
from api.commands.display import say


def serve(
    devices: options.Devices = None,
    temporal: options.Temporal = None,
    host: Annotated[str, Option(envvar="TAPWISE_HOST", help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="TAPWISE_PORT", min=0, max=65535)] = 8000,
    token: Annotated[str | None, Option(envvar="TAPWISE_TOKEN", help="What callers send as a bearer token.")] = None,
    question_timeout: options.QuestionTimeout = 300,
    library: options.Library = None,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
    policy: options.Policy = "skills",
) -> None:
    """Serve the HTTP API."""
    from api.commands.networks import Networks

    networks = Networks(models, provider)
    from api.access.callers import is_loopback
    from api.fleet import open_front
    from api.listening import listen, url
    from api.routes import Engine
    from api.server import Server
    from api.startup import open_service
    from models.policy.policy import load_policy

    if not token and not is_loopback(host):
        raise BadParameter(f"Anyone who reaches {host} could drive the phone. Set a token in TAPWISE_TOKEN.")
    if temporal and (devices or policy != "skills"):
        raise BadParameter("A fleet's phones belong to its workers. Give --device and --policy to `tapwise worker`.")
    grounder, learned = networks.grounder, load_policy(policy, networks.folder, provider)
    with (
        open_front(temporal, data, grounder)
        if temporal
        else open_service(devices or [], data, grounder, question_timeout, learned)
    ) as service:
        if library:
            say(f"Reading the library in {library}.", to_stderr=True)
            say(f"It has {service.library.open(library):,} how-tos.", to_stderr=True)
        server = Server(Engine(networks.extractor, service), token)
        listener = listen(host, port)
        # Uvicorn raises a stop signal again once it has shut down, which would skip closing the phones.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        address = url(host, listener)
        say(f"tapwise has its console at {address}, and describes its API at {address}/docs")
        collect_as_usual()
        server.run([listener])
