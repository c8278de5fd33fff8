"""The fleet's shared key, which encrypts and authenticates all that passes between its hosts."""

import hmac
import json
import os
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock
from platformdirs import user_config_path
from temporalio.api.common.v1 import Payload
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.converter import (
    ActivitySerializationContext,
    DataConverter,
    DefaultFailureConverterWithEncodedAttributes,
    PayloadCodec,
    SerializationContext,
    WithSerializationContext,
    WorkflowSerializationContext,
)

from agent.errors import FleetError

VARIABLE = "TAPWISE_FLEET_KEY"
NONCE = 12
_SHORTEST_KEY = 32


class WrongKeyError(FleetError):
    """It was not encrypted with this key, or was changed since."""


class Cipher:
    def __init__(self, key: str) -> None:
        self._aes = AESGCM(hmac.digest(key.encode(), b"cipher", "sha256"))
        self._naming = hmac.digest(key.encode(), b"names", "sha256")

    def encrypt(self, content: bytes, purpose: bytes) -> bytes:
        """It decrypts only for the same purpose, so that it can't be passed off as another run's or another call's."""
        nonce = secrets.token_bytes(NONCE)
        return nonce + self._aes.encrypt(nonce, zlib.compress(content, 1), purpose)

    def decrypt(self, encrypted: bytes, purpose: bytes) -> bytes:
        try:
            return zlib.decompress(self._aes.decrypt(encrypted[:NONCE], encrypted[NONCE:], purpose))
        except (InvalidTag, ValueError) as error:
            raise WrongKeyError(f"The hosts of a fleet must all have the same {VARIABLE}.") from error

    def name(self, *parts: object) -> str:
        """A name in Temporal that tells nothing of its parts, and that a fleet with another key never uses."""
        return "tapwise-" + hmac.digest(self._naming, json.dumps(parts, sort_keys=True).encode(), "sha256").hex()[:24]


@dataclass(frozen=True, slots=True)
class EncryptingCodec(PayloadCodec, WithSerializationContext):
    """Encrypts each payload for its own workflow. One that is not encrypted is refused, so only the key gives work."""

    cipher: Cipher
    purpose: bytes = b"workflow "

    def with_context(self, context: SerializationContext) -> Self:
        if isinstance(context, WorkflowSerializationContext | ActivitySerializationContext):
            return replace(self, purpose=f"workflow {context.workflow_id}".encode())
        return self

    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        contents = (self.cipher.encrypt(payload.SerializeToString(), self.purpose) for payload in payloads)
        return [Payload(metadata={"encoding": b"binary/encrypted"}, data=content) for content in contents]

    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return [Payload.FromString(self.cipher.decrypt(payload.data, self.purpose)) for payload in payloads]


def encrypting_converter(cipher: Cipher) -> DataConverter:
    """By default a failure's message and stack trace would pass the codec by."""
    return replace(
        pydantic_data_converter,
        payload_codec=EncryptingCodec(cipher),
        failure_converter_class=DefaultFailureConverterWithEncodedAttributes,
    )


def fleet_key(*, one_machine: bool) -> str:
    """That of the environment. A fleet on one machine may do without, and then shares one in a file."""
    key = os.environ.get(VARIABLE) or (_own_key() if one_machine else "")
    if len(key) < _SHORTEST_KEY:
        raise FleetError(
            f"Set {VARIABLE} to the same secret of at least {_SHORTEST_KEY} characters on every host of the fleet. "
            "`openssl rand -hex 32` makes one."
        )
    return key


def _own_key() -> str:
    path = user_config_path("tapwise") / "fleet.key"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            path.touch(mode=0o600)
            if not path.stat().st_size:
                path.write_text(secrets.token_hex(32))
            return path.read_text().strip()
    except OSError as error:
        raise FleetError(f"{path} can't be used: {error.strerror}. Set {VARIABLE} instead.") from error
