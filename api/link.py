"""A worker's end of its link: one route, which takes sealed calls and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agent.fleet.encryption import Seal, SealError
from agent.fleet.link import reply_to
from agent.fleet.outbox import Outbox
from api.refusals import refusal

_MOST_BYTES = 1_000_000


class LinkServer(uvicorn.Server):
    def __init__(self, outbox: Outbox, seal: Seal) -> None:
        async def call(request: Request) -> Response:
            if int(request.headers.get("content-length", _MOST_BYTES + 1)) > _MOST_BYTES:
                return refusal(413, "body_too_large", "A call needs a Content-Length of at most 1 MB.")
            try:
                return Response(await run_in_threadpool(reply_to, await request.body(), seal, outbox.calls))
            except SealError as error:
                return refusal(401, "fleet_key_needed", str(error))

        app = Starlette(routes=[Route("/", call, methods=["POST"])])
        super().__init__(uvicorn.Config(app, log_level="warning", timeout_keep_alive=75))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """It must outlast a stop signal, so that the front service can still fetch how the last runs ended."""
        yield
