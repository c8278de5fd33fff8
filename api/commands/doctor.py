"""`tapwise doctor`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from typer import Exit

from api.commands import options
from api.commands.display import say
from emulator.errors import TapwiseError

Finding = tuple[bool, str, str]


def doctor(
    device: options.Device = None,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Check adb, the devices, their lock screens, the provider and the journal, and name the fix for each."""
    healthy = True
    for findings in (_phones(device), _models(models, provider), _journal(data)):
        for good, subject, text in findings:
            healthy &= good
            say(f"{'ok ' if good else 'FIX'}  {subject}: {text}")
    raise Exit(0 if healthy else 2)


def _phones(device: str | None) -> Iterator[Finding]:
    from agent.runs.service import NO_DEVICE
    from api.startup import DEMOS, open_device
    from emulator.android import list_devices

    names = [device] if device else []
    if device not in DEMOS:
        try:
            listed = list_devices()
        except TapwiseError as error:
            yield False, "adb", str(error)
            return
        yield True, "adb", "its server answers."
        names = names or list(listed)
    if not names:
        yield False, "devices", NO_DEVICE.partition(" `tapwise")[0]
    for name in names:
        try:
            with ExitStack() as stack:
                phone = open_device(name, stack)
                yield True, f"device {name}", "connected and authorised."
                locked = phone.is_locked()
        except TapwiseError as error:
            yield False, f"device {name}", str(error)
        else:
            fix = "locked. Unlock it: tapwise dismisses a swipe lock, but never enters a PIN."
            yield not locked, f"lock screen of {name}", fix if locked else "not showing."


def _models(folder: Path | None, provider: options.Provider) -> Iterator[Finding]:
    from models.extractor import Extractor
    from models.grounder.grounder import Grounder
    from models.runtime.sessions import CPU, SHIPPED_WEIGHTS

    try:
        Grounder(folder or SHIPPED_WEIGHTS, provider)
        running = Extractor(folder or SHIPPED_WEIGHTS, provider).provider
    except TapwiseError as error:
        yield False, "provider", str(error)
    else:
        advice = " For an NVIDIA GPU, install the extra 'cuda'." if running == CPU and provider == "auto" else ""
        yield True, "provider", f"the models run on {running}.{advice}"


def _journal(data: Path | None) -> Iterator[Finding]:
    from agent.runs.journal import Journal

    try:
        journal = Journal(data)
    except TapwiseError as error:
        yield False, "journal", str(error)
    else:
        journal.close()
        yield True, "journal", f"in {journal.folder}."
