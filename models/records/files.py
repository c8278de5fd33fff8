"""Opens files of records, gzipped or not."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from models.records.errors import at
from models.records.subtokens import SubtokenVocabulary
from models.records.tfrecord import HEADER, is_header


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """What goes wrong with reading inside names the file."""
    with at(path), path.open("rb") as stream:
        start = stream.peek(HEADER)
        # A TFRecord starts with a length, which may look like gzip's mark by chance.
        zipped = start.startswith(b"\x1f\x8b") and not is_header(start)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if zipped else stream


def read_vocabulary(path: Path) -> SubtokenVocabulary:
    with opened(path) as stream:
        return SubtokenVocabulary(stream)
