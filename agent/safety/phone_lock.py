"""The lock file by which only one tapwise process on a host drives a phone at a time."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from agent.codes import Cause, Reason
from agent.errors import StopError

_WAIT = 0.1


class PhoneLock:
    """Its file exists only while it is held, or after its holder was killed."""

    def __init__(self, identity: str) -> None:
        self.name = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self._path = Path(tempfile.gettempdir()) / f"tapwise-phone-{self.name}.lock"
        self._lock = FileLock(self._path, mode=0o666)

    def take(self) -> bool:
        """Waits a moment for another process to let go."""
        try:
            self._lock.acquire(timeout=_WAIT)
        except Timeout:
            return False
        except OSError as error:
            raise StopError(Reason(Cause.CLAIM_FAILED, detail=str(error))) from error
        return True

    def release(self) -> None:
        """The file is removed while still locked, so one who has it open finds it gone, and filelock starts afresh.

        Windows removes no file that anyone has open, so there it is safe, and only possible, once it is unlocked.
        """
        if os.name == "posix":
            self._remove()
        self._lock.release()
        if os.name != "posix":
            self._remove()

    def _remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
