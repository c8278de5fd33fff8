"""Steps that are settled before a run starts, and the fallbacks that go with them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NoStepsError
from agent.runs.request import Request, Settled
from agent.speech import describe_reason
from models.extractor.branches import order_of_doing, refers_back
from models.step import Step


def settled_by(cause: Cause, target: str = "") -> Settled:
    return Settled(cause.code, describe_reason(Reason(cause, target=target)))


def leaving_out(request: Request, indexes: Collection[int]) -> Request:
    """Those steps stay in the plan, so that a secret in their words is masked as before."""
    if any(index >= len(request.steps) for index in indexes):
        raise NoStepsError(f"The text has {len(request.steps)} steps, and a later one is to be left out.")
    settled = dict.fromkeys(indexes, settled_by(Cause.LEFT_OUT)) | needless_fallbacks(request.steps, indexes)
    if len(settled) == len(request.steps):
        raise NoStepsError("Every step is left out, so there is nothing to do.")
    return replace(request, settled=settled)


def referents(steps: Sequence[Step]) -> dict[int, int]:
    """For the Y of "Tap X. If you don't see it, tap Y", the index of X."""
    found, last = {}, None
    for index in order_of_doing(steps):
        if not (unless := steps[index].unless):
            last = index
        elif last is not None and refers_back(unless.text, steps[last]):
            found[index] = last
    return found


def needless_fallbacks(steps: Sequence[Step], dealt_with: Collection[int]) -> dict[int, Settled]:
    return {
        index: settled_by(Cause.FALLBACK_NOT_NEEDED, target.text)
        for index, earlier in referents(steps).items()
        if earlier in dealt_with and index not in dealt_with and (target := steps[earlier].target)
    }
