"""Keeps Python's garbage collector off what start-up makes, which lives for good."""

import atexit
import gc

_USUAL = gc.get_threshold()
_YOUNG_OBJECTS = 50_000
"""How many new objects start a collection. With Python's 700, the imports alone start hundreds, and free nothing."""


def collect_seldom() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    # Whatever holds a file or a phone is closed by then, so the last collection would only delay the exit.
    atexit.register(gc.freeze)


def collect_as_usual() -> None:
    """For a server that has started, where a few objects in a cycle may hold a large request."""
    gc.freeze()
    gc.set_threshold(*_USUAL)
