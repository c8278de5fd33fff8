"""The TFRecord container: payloads back to back, each with its length and two checksums."""

from collections.abc import Iterator
from itertools import count
from typing import IO

import google_crc32c

from models.records.errors import BadRecordError

HEADER = 12
MAX_RECORD = 16 * 2**20
"""A PixelHelp task of 18 steps, the most that the paper's reader takes, has under 2 MiB."""

_AGAIN = "Copy or download the file again."


def framed(payload: bytes) -> bytes:
    length = len(payload).to_bytes(8, "little")
    return length + _checksum(length) + payload + _checksum(payload)


def is_header(start: bytes) -> bool:
    return start[8:HEADER] == _checksum(start[:8])


def payloads(stream: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Each with its place in the file, in words."""
    offset = 0
    for number in count(1):
        header, place = stream.read(HEADER), f"record {number} at byte {offset}"
        if not header:
            if not offset:
                raise BadRecordError(f"The file is empty. {_AGAIN}")
            return
        if len(header) < HEADER:
            raise BadRecordError(f"{place}: The file is truncated inside the record's header. {_AGAIN}")
        if not is_header(header):
            raise BadRecordError(f"{place}: Its length fails the checksum: damaged, or not a TFRecord. {_AGAIN}")
        length = int.from_bytes(header[:8], "little")
        if length > MAX_RECORD:
            raise BadRecordError(f"{place}: It claims {length:,} bytes, and the limit is {MAX_RECORD:,}. {_AGAIN}")
        payload, checksum = stream.read(length), stream.read(4)
        if len(checksum) < 4:
            raise BadRecordError(f"{place}: The file is truncated inside this record of {length:,} bytes. {_AGAIN}")
        if checksum != _checksum(payload):
            raise BadRecordError(f"{place}: Its content fails the checksum, so the file is damaged. {_AGAIN}")
        yield place, payload
        offset += HEADER + length + 4


def _checksum(content: bytes) -> bytes:
    crc: int = google_crc32c.value(content)
    return (((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32).to_bytes(4, "little")
