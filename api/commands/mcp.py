"""`tapwise mcp`."""

from typing import Annotated

from typer import Option

from api.commands import options
from api.commands.collecting import collect_as_usual


def mcp(
    device: options.Device = None,
    allow_unconfirmed: Annotated[
        bool, Option("--allow-unconfirmed", help="Let a caller turn confirmation off, or approve steps in advance.")
    ] = False,
    secrets: options.Secrets = None,
    env_file: options.EnvFile = None,
    call_limit: Annotated[
        float, Option(min=0.001, max=86_400, help="Seconds after which a call returns its run as running.")
    ] = 45,
    library: options.Library = None,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Offer the phone to an LLM agent, as an MCP server on standard input and output."""
    from api.commands.networks import Networks

    networks = Networks(models, provider)
    from api.mcp.server import create_server
    from api.mcp.tools import Tools
    from api.startup import open_service

    known = options.secret_values(secrets)
    options.refuse_indexes("--secret", known)
    values = options.env_values(env_file)
    with open_service([device] if device else [], data, networks.grounder) as service:
        if library:
            service.library.open(library)
        tools = Tools(networks.extractor, service, known, allow_unconfirmed, call_limit, values)
        server = create_server(tools)
        collect_as_usual()
        server.run("stdio")
