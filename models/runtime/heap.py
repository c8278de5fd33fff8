"""Keeps glibc from hoarding the memory that the networks have freed. With another C library it does nothing."""

import ctypes
import os
import sys

from cachetools.func import ttl_cache

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """By default each thread gets a heap of its own, which stays as large as its largest inference."""
    if (mallopt := getattr(_LIBC, "mallopt", None)) and "MALLOC_ARENA_MAX" not in os.environ:
        mallopt(_M_ARENA_MAX, 1)


def release_freed() -> None:
    if malloc_trim := getattr(_LIBC, "malloc_trim", None):
        malloc_trim(0)


@ttl_cache(ttl=1)
def release_now_and_then() -> None:
    """At most once a second, as it may take 10 ms. Small things that live on keep the heap from shrinking by itself."""
    release_freed()
