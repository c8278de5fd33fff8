"""Takes a request's body in, and refuses one that would be costly to parse, or that never ends."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine
from contextlib import suppress
from json import JSONDecodeError
from typing import Any

from fastapi import Request
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent.runs.request import MAX_STEPS
from api.refusals import refusal
from models.runtime.heap import release_freed

MAX_BODY = 8 * 1024 * 1024
MAX_VALUES = 32 * MAX_STEPS
STALL = 30.0
"""Seconds for which nothing of a body may come."""
TOO_MANY_VALUES = f"JSON must be UTF-8, and may hold at most {MAX_VALUES:,} values."
_SLICE = 64 * 1024
_LARGE = MAX_BODY // 2
_RECHECK = 0.5


class JsonMeter:
    """Counts values without building them. Parsed, `[],` takes twenty times its size, and holds every thread up."""

    def __init__(self) -> None:
        self._values = self._strings = self._bare = 0
        self._in_string, self._escape = False, b""

    def admits(self, more: bytes) -> bool:
        """Whether all that it has been given so far is within the limits."""
        return all(self._admits(more[start : start + _SLICE]) for start in range(0, len(more), _SLICE))

    def _admits(self, piece: bytes) -> bool:
        piece = (self._escape + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escape = b"\\" if piece.endswith(b"\\") else b""
        parts = piece.split(b'"')
        bare = b"".join(parts[self._in_string :: 2]).translate(None, b" \t\r\n")
        self._in_string ^= len(parts) % 2 == 0
        self._values += sum(map(bare.count, b",[{"))
        self._strings += len(parts) // 2
        self._bare += len(bare)
        # A zero byte is a sign of UTF-16, in which this would lose track of the strings.
        few = self._values <= MAX_VALUES and self._strings <= 2 * MAX_VALUES and self._bare <= 10 * MAX_VALUES
        return few and b"\0" not in piece


class _LeanRequest(Request):
    async def json(self) -> Any:
        """Python's parser first decodes the whole body, and one emoji makes that copy four times its size."""
        try:
            return from_json((await self.body()).removeprefix(BOM_UTF8), cache_strings=False)
        except ValueError as error:
            raise JSONDecodeError(str(error), "", 0) from None


class LeanRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_lean(request: Request) -> Response:
            return await handle(_LeanRequest(request.scope, request.receive))

        return handle_lean


class Bodies:
    """`closing` is set when the server stops, which a caller who is still sending must not hold up."""

    def __init__(self, app: ASGIApp, closing: asyncio.Event) -> None:
        self._app, self._closing = app, closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        taken = await self._take(receive, int(dict(scope["headers"]).get(b"content-length", 0)))
        if isinstance(taken, Response):
            return await taken(scope, receive, send)

        async def again() -> Message:
            return taken.pop(0) if taken else await receive()

        if len(taken[0].get("body", b"")) > _LARGE:
            # Or the body's pieces, and what earlier bodies have left in the heap, would add to the peak of parsing it.
            release_freed()
        return await self._app(scope, again, send)

    async def _take(self, receive: Receive, announced: int) -> list[Message] | Response:
        pieces, size, meter = list[bytes](), 0, JsonMeter()
        too_large = refusal(413, "body_too_large", f"A request may have at most {MAX_BODY // 2**20} MiB.")
        while announced <= MAX_BODY:
            if not (message := await self._next(receive)):
                return self._given_up()
            if message["type"] != "http.request":
                return [message]
            pieces.append(message.get("body", b""))
            if (size := size + len(pieces[-1])) > MAX_BODY:
                break
            if not meter.admits(pieces[-1]):
                return refusal(422, "invalid_request", TOO_MANY_VALUES)
            if not message.get("more_body"):
                return [{"type": "http.request", "body": b"".join(pieces)}]
            if self._closing.is_set():
                return self._given_up()
        return too_large

    async def _next(self, receive: Receive) -> Message | None:
        for _ in range(round(STALL / _RECHECK)):
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECHECK):
                    return await receive()
            if self._closing.is_set():
                break
        return None

    def _given_up(self) -> Response:
        close = {"Connection": "close"}
        if self._closing.is_set():
            return refusal(503, "shutting_down", "tapwise is shutting down. Send the request once it is back.", close)
        return refusal(408, "body_stalled", f"Nothing of the request's body came for {STALL:g} seconds.", close)
