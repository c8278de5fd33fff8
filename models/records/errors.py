"""The error of a recording that can't be read, and how it learns its place."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from emulator.errors import BadScreenError, TapwiseError


class BadRecordError(TapwiseError):
    code = "bad_record"


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts a file, record or line in front of whatever goes wrong with reading inside."""
    try:
        yield
    except (BadRecordError, BadScreenError) as error:
        raise BadRecordError(f"{place}: {error}") from error
    except (EOFError, zlib.error) as error:
        raise BadRecordError(f"{place}: The gzip data is damaged or cut short. Copy the file again.") from error
    except OSError as error:
        raise BadRecordError(f"{place}: {error.strerror or error}. Check the path, or copy the file again.") from error
