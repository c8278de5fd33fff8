"""The record that a run starts with."""

import uuid

from agent.runs.inputs import answers_in, bind
from agent.runs.record import Run, RunStep
from agent.runs.request import Request
from agent.safety.secrets import PhoneSecrets
from agent.safety.secrets.run import RunSecrets
from models.english.instructions import reply_in


def queued(request: Request, device: str, phone: PhoneSecrets | None = None) -> tuple[Run, RunSecrets]:
    """With the run's own secrets. They are masked in it, as are the phone's."""
    secrets = RunSecrets(request, PhoneSecrets() if phone is None else phone)
    steps, inputs = [RunStep.of(step) for step in request.steps], list(answers_in(request))
    record = Run(id=uuid.uuid4().hex[:16], device=device, instruction=None, steps=steps, unused_inputs=inputs)
    record.screenshots, record.guide, record.given = request.screenshots, request.guide, _given(request)
    for index, settled in request.settled.items():
        step = steps[index]
        step.status, step.reason_code, step.reason = "skipped", settled.code, secrets.mask(settled.reason)
    if request.resumed:
        record.mends, record.outputs = request.resumed.mend, dict(request.resumed.outputs)
    if request.undo:
        record.undoes, record.not_undone = request.undo.run, list(request.undo.lasting)
    secrets.write_plan(record)
    return record, secrets


def _given(request: Request) -> dict[int, str]:
    """The sort of answer that each step had, and never a value."""
    bound = bind(answers_in(request), request.steps)
    own = {
        index: (key not in request.secrets and reply_in(request.inputs[key])) or "value" for index, key in bound.items()
    }
    return {**(request.resumed.given if request.resumed else {}), **own}
