"""Gives a result the screen where its procedure went wrong, and its screenshots."""

from base64 import b64encode
from contextlib import suppress

from agent.articles.results import Checked, Screenshot
from agent.errors import JournalError, UnknownScreenError
from agent.runs.outline import stored_outline
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.service import Service
from agent.runs.unattended import Unattended
from agent.safety.secrets import MASK
from agent.safety.secrets.planned import Planned
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.screen.pages import app_objects
from models.step import Span, Step

_STOP = "Where it stopped"


def add_stop_screen(result: Checked, run: Run, service: Service) -> None:
    """From the journal, where its secrets are masked."""
    with suppress(JournalError, UnknownScreenError):
        if screen_id := _stop(result, run):
            screen = Screen(service.journal.screen(screen_id))
            result.screen = [thing.label for thing in app_objects(screen) if thing.label]
            result.stop_screen = stored_outline(screen, service.grounder)


def add_pictures(result: Checked, run: Run, request: Request, runs: Unattended) -> None:
    """A picture that can't be had changes no result."""

    def add(name: str, picture_id: str, *, of_stop: bool) -> None:
        picture = b64encode(runs.service.journal.screenshot(picture_id)).decode()
        result.screenshots.append(Screenshot(name=name, of_stop=of_stop, picture=picture))

    with suppress(TapwiseError):
        for name, picture_id in run.named_screenshots:
            add(name, picture_id, of_stop=False)
        if result.result != "not checked" and (last := _photograph(result, run, request, runs)):
            add(_STOP, last, of_stop=True)


def _stop(result: Checked, run: Run) -> str | None:
    """The id of the screen. A dead button stops no run, so there it is the screen that the tap left unchanged."""
    if stop := run.question or run.error:
        return stop.screen
    dead = {finding.step for finding in result.findings if finding.result == "broken"}
    return next((one.after for one in run.actions if one.step in dead and one.outcome == "unchanged"), None)


def _photograph(result: Checked, stopped: Run, request: Request, runs: Unattended) -> str | None:
    """By a run of its own, which takes none of a screen that may show a secret.

    It counts only if the phone still shows the same objects, on a screen where the first run found nothing to mask.
    """
    journal = runs.service.journal
    if not (screen_id := _stop(result, stopped)) or MASK in journal.screen(screen_id):
        return None
    known = (spelling for value in Planned(request).secrets() if value.sure for spelling in value.spellings)
    secrets = {f"secret {number}": spelling for number, spelling in enumerate(known)}
    run = runs.carry_out(Request([Step("screenshot", argument=Span(_STOP))], secrets=secrets))
    taken = next((one for one in run.actions if one.op == "SCREENSHOT"), None)
    if taken and stored_outline(Screen(journal.screen(taken.screen)), runs.service.grounder) == result.stop_screen:
        return taken.screenshot
    return None
