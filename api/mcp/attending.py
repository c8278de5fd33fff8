"""Follows a run for as long as one call of a tool may last, and finds the screen that it has come to."""

from contextlib import suppress
from typing import Any

from anyio import CancelScope, get_cancelled_exc_class, move_on_after, to_thread
from mcp.server.mcpserver import Context

from agent.runs.outline import stored_outline
from agent.runs.record import Run
from agent.runs.service import Service
from api.mcp.screens import worded
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.icons.sights import wordless_places

_LOOK_LIMIT = 8.0
"""Seconds. A phone that has gone must not hold the result back."""
_RECENT_RUNS = 50


async def attend(service: Service, run_id: str, seen: int, context: Context[Any, Any], deadline: float) -> Run:
    """The run once it has ended or asks, or else at the deadline. The events after `seen` are told as progress."""
    events = service.follow(run_id, seen)
    try:
        with CancelScope(deadline=deadline):
            while event := await to_thread.run_sync(next, events, None, abandon_on_cancel=True):
                if event.question:
                    break
                await context.report_progress(event.id, message=event.message)
    except get_cancelled_exc_class():
        # A caller that has given up must not leave the phone acting.
        service.cancel(run_id)
        raise
    return service.run(run_id)


async def last_screen(service: Service, run: Run, *, has_just_acted: bool) -> str | None:
    """From the phone, whose picture names the icons. From the journal if it is gone, or a later run has had it.

    A look lets go of the phone, and taking hold again is slow. So there is none if it could tell nothing new.
    """
    stored = await to_thread.run_sync(_last_stored, service, run)
    is_all_known = has_just_acted and run.status != "running" and stored and not wordless_places(stored)
    if run.status != "queued" and not is_all_known:
        with move_on_after(_LOOK_LIMIT):
            if shown := await to_thread.run_sync(_shown_now, service, run, abandon_on_cancel=True):
                return shown
    return worded(await to_thread.run_sync(stored_outline, stored, service.grounder)) if stored else None


def _shown_now(service: Service, run: Run) -> str | None:
    with suppress(TapwiseError):
        begun = (one for one in service.journal.runs(_RECENT_RUNS) if one.status != "queued")
        if next((one.id for one in begun if one.device == run.device), None) == run.id:
            outline = service.look(run.device)
            return worded(outline) if outline.run in (None, run.id) else None
    return None


def _last_stored(service: Service, run: Run) -> Screen | None:
    stop = run.error or run.question
    screens = [stop.screen if stop else run.screen, *(action.after for action in reversed(run.actions))]
    with suppress(TapwiseError):
        if screen_id := next(filter(None, screens), None):
            return Screen(service.journal.screen(screen_id))
    return None
