"""A worker's end of the calls to it: one route, which takes encrypted calls and nothing else."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from agent.fleet.calls import CallTaker
from agent.fleet.encryption import Cipher, WrongKeyError
from agent.fleet.outbox import Outbox
from api.listening import server_config
from api.refusals import refusal

_MOST_BYTES = 1_000_000
_PATIENCE = 5.0


class LinkServer(uvicorn.Server):
    def __init__(self, outbox: Outbox, cipher: Cipher) -> None:
        taker = CallTaker(cipher, outbox.calls)

        async def call(request: Request) -> Response:
            if int(request.headers.get("content-length", _MOST_BYTES + 1)) > _MOST_BYTES:
                return refusal(413, "body_too_large", "A call needs a Content-Length of at most 1 MB.")
            try:
                async with asyncio.timeout(_PATIENCE):
                    body = await request.body()
                return Response(await run_in_threadpool(taker.reply_to, body))
            except (TimeoutError, ClientDisconnect):
                return refusal(408, "body_stalled", "The call did not arrive in full.", {"Connection": "close"})
            except WrongKeyError as error:
                return refusal(401, "fleet_key_needed", str(error))

        app = Starlette(routes=[Route("/", call, methods=["POST"])])
        super().__init__(server_config(app))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """It must outlast a stop signal, so that the front service can still fetch how the last runs ended."""
        yield
