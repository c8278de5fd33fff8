"""Calls to a worker over HTTP. Both ways are encrypted, so that only a holder of the fleet's key can call or reply."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from agent.errors import FleetError, RelayedError, unforeseen
from agent.fleet.encryption import NONCE, Cipher
from emulator.errors import TapwiseError

T = TypeVar("T")

NOTHING: TypeAdapter[None] = TypeAdapter(None)
_PATIENCE = 10.0
_CALL = b"call"


class WorkerClient:
    def __init__(self, cipher: Cipher) -> None:
        self._cipher = cipher
        self._http = httpx.AsyncClient(timeout=_PATIENCE, trust_env=False, limits=httpx.Limits(max_connections=None))

    async def call(self, worker: str, name: str, returns: TypeAdapter[T], *arguments: object) -> T:
        """Raises what the worker raised, or FleetError if it can't be reached."""
        request = self._cipher.encrypt(to_json([name, arguments]), _CALL)
        try:
            reply = (await self._http.post(worker, content=request)).raise_for_status()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FleetError(f"The worker at {worker} does not answer. Try again when it is back.") from error
        refusal, _, result = self._cipher.decrypt(reply.content, request[:NONCE]).partition(b"\n")
        if refusal:
            code, message = from_json(refusal)
            raise FleetError(message) if code == FleetError.code else RelayedError(code, message)
        try:
            return returns.validate_json(result)
        except ValidationError:
            raise FleetError(f"The worker at {worker} has another version of tapwise. Give all the same.") from None

    async def aclose(self) -> None:
        await self._http.aclose()


def reply_to(request: bytes, cipher: Cipher, calls: Mapping[str, Callable[..., Any]]) -> bytes:
    """The worker's side. Raises WrongKeyError for a caller without the key."""
    name, arguments = from_json(cipher.decrypt(request, _CALL))
    try:
        reply = b"\n" + to_json(calls[name](*arguments))
    except TapwiseError as error:
        reply = to_json([error.code, str(error)])
    except Exception as error:
        unforeseen(error)
        reply = to_json([FleetError.code, "The worker went wrong, and its log says where. Try again."])
    return cipher.encrypt(reply, request[:NONCE])
