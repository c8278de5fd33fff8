"""What the data converter lets Temporal see, and what it accepts from there."""

import asyncio

import pytest
from temporalio.api.failure.v1 import Failure
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.converter import WorkflowSerializationContext

from agent.fleet.encryption import Cipher, WrongKeyError, encrypting_converter


def converter(key="one", run="run 1"):
    return encrypting_converter(Cipher(key)).with_context(WorkflowSerializationContext("default", run))


def test_a_payload_is_read_only_with_its_key_and_for_its_run():
    encrypted, plain = (asyncio.run(one.encode(["Tr0ub4dor"])) for one in (converter(), pydantic_data_converter))
    assert b"Tr0ub4dor" not in encrypted[0].SerializeToString()
    assert asyncio.run(converter().decode(encrypted)) == ["Tr0ub4dor"]
    for reader, payloads in [(converter("two"), encrypted), (converter(run="run 2"), encrypted), (converter(), plain)]:
        with pytest.raises(WrongKeyError):
            asyncio.run(reader.decode(payloads))


def test_a_failure_tells_temporal_nothing():
    failure = Failure()
    asyncio.run(converter().encode_failure(ValueError("Tr0ub4dor"), failure))
    assert b"Tr0ub4dor" not in failure.SerializeToString()
    assert "Tr0ub4dor" in str(asyncio.run(converter().decode_failure(failure)))
