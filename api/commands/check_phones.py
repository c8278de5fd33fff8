"""Takes hold of the phones of this host for a `tapwise check`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from agent.articles.checking import Checker
from agent.articles.sharing import SharedChecker
from agent.articles.terms import Terms
from agent.errors import DeviceNameError, DeviceNeededError
from agent.runs.phone import Phone
from agent.runs.service import NO_DEVICE
from agent.runs.unattended import Unattended
from api.startup import android_version, open_service, with_demos_numbered
from emulator.errors import NoDeviceError
from models.grounder.grounder import Grounder


@contextmanager
def local_checker(
    devices: Sequence[str],
    terms: Terms,
    before_each: str | None,
    data: Path | None,
    grounder: Grounder,
    on_dropout: Callable[[str, str], object],
) -> Iterator[SharedChecker]:
    """With no device named it takes the one that adb lists, and never several, as one may be somebody's own."""
    names = with_demos_numbered(devices)
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise DeviceNameError(f"The phone {twice} is named twice. Give each --device once.")
    with open_service(names, data, grounder) as service:
        phones = {name: queue.phone for name, queue in service.queues().items()}
        if not phones:
            raise NoDeviceError(NO_DEVICE)
        if len(phones) > 1 and not names:
            raise DeviceNeededError(f"Several devices are connected. Give --device: {', '.join(phones)}.")
        if len(phones) > 1:
            _refuse_aliases(phones)
        checkers = [
            Checker(
                Unattended(service, name, terms.setup, before_each),
                phone,
                terms.settings,
                cache(partial(android_version, phone)),
                terms.wanted,
            )
            for name, phone in phones.items()
        ]
        yield SharedChecker(checkers, terms, on_dropout)


def _refuse_aliases(phones: Mapping[str, Phone]) -> None:
    """One name's reset would come in the middle of the other's procedure."""
    names: dict[str, str] = {}
    for name, phone in phones.items():
        if (first := names.setdefault(phone.device.identity(), name)) != name:
            raise DeviceNameError(f"{first} and {name} are the same phone. Give only one of them.")
