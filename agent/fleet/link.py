"""Calls to a worker over HTTP. Both ways are sealed, so that only a holder of the fleet's key can call or reply."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from agent.errors import FleetError, StopError
from agent.fleet.encryption import NONCE, Seal
from emulator.errors import TapwiseError

T = TypeVar("T")

NOTHING: TypeAdapter[None] = TypeAdapter(None)
_PATIENCE = 10.0
_CALL = b"call"


class Link:
    def __init__(self, seal: Seal) -> None:
        self._seal = seal
        self._http = httpx.AsyncClient(timeout=_PATIENCE, trust_env=False, limits=httpx.Limits(max_connections=None))

    async def call(self, worker: str, name: str, returns: TypeAdapter[T], *arguments: object) -> T:
        """Raises what the worker raised, or FleetError if it can't be reached."""
        request = self._seal.close(to_json([name, arguments]), _CALL)
        try:
            reply = (await self._http.post(worker, content=request)).raise_for_status()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FleetError(f"The worker at {worker} does not answer. Try again when it is back.") from error
        refusal, _, result = self._seal.open(reply.content, request[:NONCE]).partition(b"\n")
        if refusal:
            raise StopError(*from_json(refusal))
        try:
            return returns.validate_json(result)
        except ValidationError:
            raise FleetError(f"The worker at {worker} has another version of tapwise. Give all the same.") from None

    async def aclose(self) -> None:
        await self._http.aclose()


def reply_to(request: bytes, seal: Seal, calls: Mapping[str, Callable[..., Any]]) -> bytes:
    """The worker's side. Raises SealError for a caller without the key."""
    name, arguments = from_json(seal.open(request, _CALL))
    try:
        reply = b"\n" + to_json(calls[name](*arguments))
    except TapwiseError as error:
        reply = to_json([error.code, str(error)])
    return seal.close(reply, request[:NONCE])
