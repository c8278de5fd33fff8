"""Text for the terminal, on which screen text stays text."""

import re
import sys

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def say(text: str, *, to_stderr: bool = False) -> None:
    """Remarks go to standard error, which keeps the output fit for a pipe."""
    stream = sys.stderr if to_stderr else sys.stdout
    print(printable(text).encode(stream.encoding, "replace").decode(stream.encoding), file=stream, flush=True)
