"""The picture of the screen on which a run failed."""

from contextlib import suppress

from agent.codes import Cause
from agent.steps.active import ActiveRun
from agent.steps.looks import agree
from emulator.errors import TapwiseError


def parting_picture(run: ActiveRun, failure: TapwiseError | None) -> bytes | None:
    """Only if pictures were asked for. A run that was told to stop is not kept waiting for one."""
    control, watcher = run.control, run.watcher
    is_failure = failure and failure.code != Cause.DECLINED.code and not control.stopping
    if not (is_failure and control.request.screenshots and watcher.looks):
        return None
    with suppress(TapwiseError):
        if control.recorder.may_photograph(watcher.screen) and (picture := control.phone.device.screenshot()):
            # Another page or a secret may have come up since the run last looked.
            before = watcher.looks
            watcher.glance()
            return picture if agree(before, watcher.looks) and control.recorder.may_photograph(watcher.screen) else None
    return None
