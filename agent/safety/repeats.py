"""Tells the repeat of a request from another request under the same idempotency key."""

import hashlib
import hmac
import json
import secrets
import threading
from collections.abc import Iterator

from cachetools import LRUCache

from agent.errors import KeyReusedError
from agent.runs.inputs import bind
from agent.runs.record import PlannedStep, Run
from agent.runs.request import Request
from agent.safety.secrets import MASK
from models.english.instructions import reply_in
from models.step import Step, words

_REMEMBERED = 10_000


class Repeats:
    """Any input may prove to be a secret, and a hash of a PIN gives the PIN away.

    So only the process that took a request can compare all of it. A later one has what the run's record shows.
    """

    def __init__(self) -> None:
        self._salt, self._lock = secrets.token_bytes(32), threading.Lock()
        self._digests: LRUCache[str, bytes] = LRUCache(_REMEMBERED)

    def remember(self, record: Run, request: Request) -> None:
        record.fingerprint, digest = _fingerprint(request), self._digest(request)
        with self._lock:
            self._digests[record.id] = digest

    def check(self, first: Run, request: Request, device: str | None) -> None:
        """Refuses a request that is not the one for which the key was first used."""
        with self._lock:
            known = self._digests.get(first.id)
        same = known == self._digest(request) if known else _fits_the_record(first, request)
        if not same or device not in (None, first.device):
            raise KeyReusedError(
                f"That Idempotency-Key belongs to the run {first.id}, which has other steps, inputs or settings. "
                "Use a new key for each run."
            )

    def _digest(self, request: Request) -> bytes:
        whole = [_fingerprint(request), list(map(_said, request.steps)), dict(request.inputs), dict(request.secrets)]
        return hmac.digest(self._salt, json.dumps(whole, sort_keys=True).encode(), "sha256")


def _fingerprint(request: Request) -> str:
    """Of all that is surely no secret: the settings, the keys, and the inputs that are a yes or a no."""
    replies = {key: reply_in(value) for key, value in request.inputs.items()}
    settings = [request.confirm, request.timeout, request.screenshots, request.guide, dict(request.labels)]
    written = json.dumps([settings, replies, sorted(request.secrets), *sorted(request.settled)], sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:24]


def _said(step: Step | PlannedStep) -> str:
    spans = map(
        words, (step.target, step.argument, step.context, step.option, step.unless, step.condition, *step.repeats)
    )
    return "\n".join(
        [step.kind, step.when, *spans, *map(str, (step.needs_input, step.expect, step.exact, step.unsure))]
    )


def _fits_the_record(first: Run, request: Request) -> bool:
    if len(first.steps) != len(request.steps):
        return False
    pairs = zip(first.steps, request.steps, strict=True)
    if not first.fingerprint:
        # An earlier version took it, whose reader set other flags.
        return all(old.kind == new.kind and _alike(_core(old), _core(new)) for old, new in pairs)
    same_steps = all(_alike(_said(old), _said(new)) for old, new in pairs)
    return first.fingerprint == _fingerprint(request) and same_steps and all(_values_fit(first, request))


def _core(step: Step | PlannedStep) -> str:
    return f"{words(step.target)}\n{words(step.argument)}"


def _values_fit(first: Run, request: Request) -> Iterator[bool]:
    """For each input that was typed, whether it has the value that the record shows."""
    given = {**request.inputs, **request.secrets}
    bound = bind(given, request.steps)
    for action in first.actions:
        key, step = bound.get(action.step), request.steps[action.step]
        if key and key not in first.unused_inputs and step.needs_input and action.op == "TEXT" and action.text:
            yield bool(reply_in(given[key])) or _alike(action.text, given[key])


def _alike(stored: str, asked: str) -> bool:
    return len(stored) == len(asked) and all(old in (new, MASK) for old, new in zip(stored, asked, strict=True))
