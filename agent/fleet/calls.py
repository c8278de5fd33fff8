"""Calls to a worker over HTTP. Both ways are encrypted, so that only a holder of the fleet's key can call or reply."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import httpx
from cachetools import TTLCache
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from agent.errors import FleetError, RelayedError, unforeseen
from agent.fleet.encryption import NONCE, Cipher
from emulator.errors import TapwiseError

T = TypeVar("T")
Ticket = tuple[str, float]
"""A worker's process and the time on its own clock. Each reply has one, and the next call must bring it back."""

NOTHING: TypeAdapter[None] = TypeAdapter(None)
_PATIENCE = 10.0
_TICKET_LIFE = 30.0
_CALL = b"call with ticket"
_STALE = "stale_call"


class WorkerClient:
    def __init__(self, cipher: Cipher) -> None:
        self._cipher = cipher
        self._http = httpx.AsyncClient(timeout=_PATIENCE, trust_env=False, limits=httpx.Limits(max_connections=None))
        self._tickets: dict[str, Ticket] = {}

    async def call(self, worker: str, name: str, returns: TypeAdapter[T], *arguments: object) -> T:
        """Raises what the worker raised, or FleetError if it can't be reached."""
        code, result = await self._send(worker, name, arguments)
        if code == _STALE:
            # It was not carried out, and the refusal has brought a good ticket.
            code, result = await self._send(worker, name, arguments)
        if code:
            message = from_json(result)
            raise FleetError(message) if code in (FleetError.code, _STALE) else RelayedError(code, message)
        try:
            return returns.validate_json(result)
        except ValidationError:
            raise FleetError(f"The worker at {worker} has another version of tapwise. Give all the same.") from None

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _send(self, worker: str, name: str, arguments: object) -> tuple[str | None, bytes]:
        request = self._cipher.encrypt(to_json([self._tickets.get(worker, ("", 0)), name, arguments]), _CALL)
        try:
            reply = (await self._http.post(worker, content=request)).raise_for_status()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FleetError(f"The worker at {worker} does not answer. Try again when it is back.") from error
        head, _, result = self._cipher.decrypt(reply.content, request[:NONCE]).partition(b"\n")
        self._tickets[worker], code = from_json(head)
        return code, result


class CallTaker:
    """The worker's side. A recorded call is of no use again: not here, not after a restart, nor on another worker."""

    def __init__(self, cipher: Cipher, calls: Mapping[str, Callable[..., Any]]) -> None:
        self._cipher, self._calls, self._process = cipher, calls, secrets.token_hex(16)
        self._taken: TTLCache[bytes, bool] = TTLCache(math.inf, 2 * _TICKET_LIFE)
        self._lock = threading.Lock()

    def reply_to(self, request: bytes) -> bytes:
        """Raises WrongKeyError for a caller without the key."""
        ticket, name, arguments = from_json(self._cipher.decrypt(request, _CALL))
        code = None
        try:
            self._admit(request[:NONCE], *ticket)
            result = to_json(self._calls[name](*arguments))
        except TapwiseError as error:
            code, result = error.code, to_json(str(error))
        except Exception as error:
            unforeseen(error)
            code, result = FleetError.code, to_json("The worker went wrong, and its log says where. Try again.")
        head = to_json([(self._process, time.monotonic()), code])
        return self._cipher.encrypt(head + b"\n" + result, request[:NONCE])

    def _admit(self, nonce: bytes, process: str, issued: float) -> None:
        with self._lock:
            # Not called stale, or whoever copied a call could have its caller send it a second time.
            if nonce in self._taken:
                raise FleetError("The worker has had this call already.")
            if process != self._process or time.monotonic() - issued > _TICKET_LIFE:
                raise RelayedError(_STALE, "The call came too late, or to another worker. Try again.")
            self._taken[nonce] = True
