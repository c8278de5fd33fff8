"""`tapwise doctor`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

from api.commands import options
from api.commands.display import say
from emulator.errors import TapwiseError

if TYPE_CHECKING:
    from emulator.android import AndroidDevice

Finding = tuple[bool, str, str]


def doctor(
    device: options.Device = None,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Check adb, the devices, their screens and locks, the provider and the journal, and name the fix for each."""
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
                yield _screen(phone)
                locked = phone.is_locked()
        except TapwiseError as error:
            yield False, f"device {name}", str(error)
        else:
            fix = "locked. Unlock it: tapwise dismisses a swipe lock, but never enters a PIN."
            yield not locked, f"lock screen of {name}", fix if locked else "not showing."


def _screen(phone: "AndroidDevice") -> Finding:
    """Makes the calls that a run starts with, and touches nothing."""
    from agent.errors import StopError
    from agent.steps.settle import Watcher
    from emulator.clock import REAL_TIME

    subject, watcher = f"screen of {phone.name}", Watcher(phone, REAL_TIME)
    try:
        if not phone.is_awake():
            phone.observe()
            return False, subject, "the automation server starts, but the screen is off. Turn it on, and try again."
        watcher.settle()
    except StopError:
        return False, subject, "the automation server starts, but its dumps are empty. Restart the phone."
    except TapwiseError as error:
        return False, subject, str(error)
    finally:
        phone.release()
    views = len(watcher.screen.nodes)
    return True, subject, f"the automation server starts on Android {phone.android_version()}, and reads {views} views."


def _models(folder: Path | None, provider: options.Provider) -> Iterator[Finding]:
    from models.extractor import Extractor
    from models.grounder.grounder import Grounder
    from models.policy.policy import Policy
    from models.runtime.sessions import CPU, SHIPPED_WEIGHTS

    try:
        Grounder(folder or SHIPPED_WEIGHTS, provider)
        Policy("modular", folder or SHIPPED_WEIGHTS, provider)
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
