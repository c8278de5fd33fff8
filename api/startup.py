"""Puts tapwise together: phones by name, the models and the journal."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.questions import QUESTION_TIMEOUT
from agent.runs.service import Service
from emulator.android import AndroidDevice, attach, list_devices
from emulator.errors import NoDeviceError
from models.grounder.grounder import Grounder
from models.policy.policy import Policy

DEMOS = ("demo", "demo-newer", "demo-de", "demo-ja")


@contextmanager
def open_service(
    devices: Sequence[str],
    data: Path | None,
    grounder: Grounder,
    question_timeout: float = QUESTION_TIMEOUT,
    policy: Policy | None = None,
) -> Iterator[Service]:
    """With no devices named it drives those that adb lists at the time, and never a demo phone."""
    with ExitStack() as stack:
        phones = [Phone(open_device(name, stack)) for name in dict.fromkeys(devices)]
        discover: Callable[[], list[Phone]] = phones.copy if phones else _listed_phones
        yield stack.enter_context(closing(Service(grounder, Journal(data), discover, question_timeout, policy)))


def open_device(name: str, stack: ExitStack) -> AndroidDevice:
    if name not in DEMOS:
        return attach(name)
    from emulator.virtual import DEMO_APPS, DEMO_DELAYS, NEWER_APPS, AdbServer, Traits, VirtualPhone

    serial = f"{name}-{uuid.uuid4().hex[:8]}"
    traits = Traits(language="de" if name == "demo-de" else "ja" if name == "demo-ja" else "en")
    phone = VirtualPhone(NEWER_APPS if name == "demo-newer" else DEMO_APPS, delays=DEMO_DELAYS, traits=traits)
    return AndroidDevice(serial, adb=stack.enter_context(AdbServer({serial: phone})).address, name=name)


def _listed_phones() -> list[Phone]:
    try:
        return [Phone(AndroidDevice(serial)) for serial, state in list_devices().items() if state == "device"]
    except NoDeviceError:
        return []
