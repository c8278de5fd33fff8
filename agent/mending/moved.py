"""Whether the phone is still as a run left it. The steps that are left were written for that, and fit much else."""

from collections.abc import Iterator

from agent.errors import PhoneMovedError
from agent.runs.journal import Journal
from agent.runs.outline import Outline, stored_outline
from agent.runs.record import Run, RunSummary
from agent.runs.runner import Runner
from agent.safety.secrets import MASK
from agent.speech import quoted
from emulator.screen import Screen

_AT_A_TIME = 100


def check_unmoved(runner: Runner, run: Run, *, by_hand: bool) -> None:
    """`by_hand`: the person has done the step, which may have led to any page."""
    if any(has_acted(runner.run(other.id), runner.journal) for other in _runs_since(run, runner.journal)):
        doubt = "Another run has acted on the phone since this one stopped."
        raise PhoneMovedError(f"{doubt} {_shown(runner.look(run.device))}")
    if not by_hand and not _is_where_it_stopped(runner, run, now := runner.look(run.device)):
        raise PhoneMovedError(f"The phone may not be on the page where the run stopped. {_shown(now)}")


def has_acted(run: Run, journal: Journal) -> bool:
    """Directions count, as the person may have followed them."""
    sent = any(action.op != "SCREENSHOT" for action in run.actions)
    return sent or any(event.type == "guide" for event in journal.events(run.id))


def _runs_since(run: Run, journal: Journal) -> Iterator[RunSummary]:
    """One that was made before it may have waited for the phone in another process, so the times of ending decide."""
    assert run.ended_at
    before = None
    while page := journal.runs(_AT_A_TIME, before, device=run.device):
        yield from (one for one in page if one.id != run.id and (not one.ended_at or one.ended_at > run.ended_at))
        if page[-1].created_at < run.created_at:
            return
        before = page[-1].id


def _is_where_it_stopped(runner: Runner, run: Run, now: Outline) -> bool:
    """The pages of two items share a title, so none of its words may be gone. More may have loaded since."""
    if not (screen := run.screen or (run.error and run.error.screen) or (run.actions and run.actions[-1].after)):
        return False
    then = stored_outline(Screen(runner.journal.screen(screen)), runner.grounder)
    return (now.app, now.page, now.dialog) == (then.app, then.page, then.dialog) and _words(then) <= _words(now)


def _words(outline: Outline) -> set[str]:
    """An icon may be named by its picture, which the journal lacks. The journal also masks more than a look does."""
    said = (text for one in outline.objects if one.role != "icon" for text in (one.label, one.value, *one.details))
    return {text for text in said if text and MASK not in text}


def _shown(now: Outline) -> str:
    return f"It shows {quoted(now.page)}." if now.page else now.summary
