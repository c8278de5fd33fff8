"""Puts tapwise together: phones by name, the models and the journal."""

import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.questions import QUESTION_TIMEOUT
from agent.runs.service import Service
from emulator.android import AndroidDevice, attach, list_devices
from emulator.demo import DemoDevice
from emulator.errors import DeviceUnavailableError, NoDeviceError
from models.grounder.grounder import Grounder
from models.policy.policy import Policy

DEMOS = ("demo", "demo-newer", "demo-de", "demo-ja")
_NUMBER = re.compile(r"-\d+$")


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
    if (kind := _NUMBER.sub("", name)) not in DEMOS:
        return attach(name)
    from emulator.virtual import DEMO_APPS, DEMO_DELAYS, NEWER_APPS, AdbServer, Traits, VirtualPhone

    serial = f"{name}-{uuid.uuid4().hex[:8]}"
    traits = Traits(language="de" if kind == "demo-de" else "ja" if kind == "demo-ja" else "en")
    phone = VirtualPhone(NEWER_APPS if kind == "demo-newer" else DEMO_APPS, delays=DEMO_DELAYS, traits=traits)
    return DemoDevice(serial, stack.enter_context(AdbServer({serial: phone})).address, name, phone.reset)


def with_demos_numbered(devices: Sequence[str]) -> list[str]:
    """Each mention of a demo phone is a phone of its own: demo, demo-2, demo-3."""
    counts = (devices[: index + 1].count(name) for index, name in enumerate(devices))
    return [f"{name}-{nth}" if name in DEMOS and nth > 1 else name for name, nth in zip(devices, counts, strict=True)]


def android_version(phone: Phone) -> int:
    assert isinstance(phone.device, AndroidDevice)
    if not (release := re.match(r"\d+", phone.device.android_version())):
        raise DeviceUnavailableError("The phone does not tell its Android version. Take out the `android` comments.")
    return int(release[0])


def _listed_phones() -> list[Phone]:
    try:
        return [Phone(AndroidDevice(serial)) for serial, state in list_devices().items() if state == "device"]
    except NoDeviceError:
        return []
