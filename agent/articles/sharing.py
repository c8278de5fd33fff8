"""Shares the procedures of a check among the phones of this host, which take them from one queue."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from agent.articles.checking import Checker, unchecked
from agent.articles.procedures import Procedure
from agent.articles.results import Checked
from agent.articles.terms import Terms
from emulator.errors import TapwiseError


@dataclass(eq=False, slots=True)
class _Entry:
    procedure: Procedure
    result: Future[Checked] = field(default_factory=Future)
    attempts: list[Checked] = field(default_factory=list)
    unfit: set[Checker] = field(default_factory=set)
    """The phones that have another Android version than it is for."""


class SharedChecker:
    """`on_dropout` is told the name of a phone that takes no more procedures, and why."""

    def __init__(self, checkers: Sequence[Checker], terms: Terms, on_dropout: Callable[[str, str], object]) -> None:
        self._checkers, self._terms, self._on_dropout = checkers, terms, on_dropout
        self._changed = threading.Condition()
        self._queue: list[_Entry] = []
        self._dropouts: dict[Checker, TapwiseError] = {}
        self._over = False
        self._crash: Future[Checked] = Future()

    @property
    def unused_inputs(self) -> set[str]:
        return set.intersection(*(checker.unused_inputs for checker in self._checkers))

    def check(self, procedures: Sequence[Procedure]) -> Generator[Checked, None, None]:
        """In the order of the procedures. Closing it early stops every phone before its next action."""
        entries = list(map(_Entry, procedures))
        self._queue = entries.copy()
        with ThreadPoolExecutor(len(self._checkers), "checking") as threads:
            try:
                for checker in self._checkers:
                    threads.submit(self._work, checker).add_done_callback(self._pass_on_crash)
                for entry in entries:
                    yield next(as_completed([entry.result, self._crash])).result()
            finally:
                with self._changed:
                    self._over = True
                    self._changed.notify_all()
                for checker in self._checkers:
                    checker.interrupt()

    def _work(self, checker: Checker) -> None:
        """A phone that can't be prepared hands its procedure back, and has as many more tries as a procedure has."""
        failures = 0
        while entry := self._take(checker):
            try:
                result = checker.check(entry.procedure)
            except TapwiseError as error:
                failures += 1
                if failures > self._terms.retries.count:
                    self._drop(checker, error)
                self._hand_back(entry)
            else:
                failures = 0
                self._conclude(entry, checker, result)

    def _pass_on_crash(self, work: Future[None]) -> None:
        with self._changed:
            if (error := work.exception()) and not self._crash.done():
                self._crash.set_exception(error)

    def _take(self, checker: Checker) -> _Entry | None:
        """A phone with nothing to take waits, as another may yet hand a procedure back."""
        with self._changed:
            while not self._over and checker not in self._dropouts:
                if entry := next((one for one in self._queue if checker not in one.unfit), None):
                    self._queue.remove(entry)
                    return entry
                self._changed.wait()
        return None

    def _conclude(self, entry: _Entry, checker: Checker, result: Checked) -> None:
        if result.result == "skipped":
            entry.unfit.add(checker)
            if len(entry.unfit) < len(self._checkers):
                return self._hand_back(entry)
        entry.attempts.append(result)
        if self._terms.retries.allow(entry.attempts):
            return self._hand_back(entry)
        return entry.result.set_result(self._terms.retries.outcome(entry.attempts))

    def _drop(self, checker: Checker, error: TapwiseError) -> None:
        with self._changed:
            self._dropouts[checker] = error
            if not self._over and len(self._checkers) > 1:
                self._on_dropout(checker.device, str(error))

    def _hand_back(self, entry: _Entry) -> None:
        """It goes to the front. Whatever no phone is left for ends here, without each being tried."""
        with self._changed:
            self._queue.insert(0, entry)
            left = set(self._checkers) - self._dropouts.keys()
            for orphan in [one for one in self._queue if left <= one.unfit and not self._over]:
                error = [error for checker, error in self._dropouts.items() if checker not in orphan.unfit][-1]
                attempts = orphan.attempts or [unchecked(orphan.procedure, self._terms.settings, error)]
                hindrance = f"no phone was left for it. {error}" if orphan.attempts else ""
                self._queue.remove(orphan)
                orphan.result.set_result(self._terms.retries.outcome(attempts, hindrance))
            self._changed.notify_all()
