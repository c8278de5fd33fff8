"""Joins the requests of several threads into one call, which is what makes a GPU pay."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Batcher(Generic[T]):
    """Whoever finds it free works for all who are waiting, so a lone request is never held back."""

    def __init__(self, work: Callable[[list[str]], Sequence[T]]) -> None:
        self._work = work
        self._busy = threading.Lock()
        self._waiting: deque[tuple[list[str], Future[list[T]]]] = deque()

    def __call__(self, texts: list[str]) -> list[T]:
        mine: Future[list[T]] = Future()
        self._waiting.append((texts, mine))
        with self._busy:
            if not mine.done():
                self._serve([self._waiting.popleft() for _ in range(len(self._waiting))])
        return mine.result()

    def _serve(self, requests: list[tuple[list[str], Future[list[T]]]]) -> None:
        distinct = list(dict.fromkeys(text for texts, _ in requests for text in texts))
        try:
            results = dict(zip(distinct, self._work(distinct), strict=True))
        except Exception as error:
            for _, reply in requests:
                reply.set_exception(error)
        else:
            for texts, reply in requests:
                reply.set_result([results[text] for text in texts])
