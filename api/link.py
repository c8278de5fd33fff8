"""A worker's end of the calls to it: one route, which takes encrypted calls and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agent.fleet.calls import CallTaker
from agent.fleet.encryption import Cipher, WrongKeyError
from agent.fleet.outbox import Outbox
from api.refusals import refusal

_MOST_BYTES = 1_000_000


class LinkServer(uvicorn.Server):
    def __init__(self, outbox: Outbox, cipher: Cipher) -> None:
        taker = CallTaker(cipher, outbox.calls)

        async def call(request: Request) -> Response:
            if int(request.headers.get("content-length", _MOST_BYTES + 1)) > _MOST_BYTES:
                return refusal(413, "body_too_large", "A call needs a Content-Length of at most 1 MB.")
            try:
                return Response(await run_in_threadpool(taker.reply_to, await request.body()))
            except WrongKeyError as error:
                return refusal(401, "fleet_key_needed", str(error))

        app = Starlette(routes=[Route("/", call, methods=["POST"])])
        super().__init__(uvicorn.Config(app, log_level="warning", timeout_keep_alive=75))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """It must outlast a stop signal, so that the front service can still fetch how the last runs ended."""
        yield
