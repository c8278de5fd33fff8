"""The way into `agent.fleet`, whose extra is imported only once a command has been given --temporal."""

import re
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from agent.errors import FleetError
from agent.runs.runner import Runner
from api.access.callers import is_loopback
from models.grounder.grounder import Grounder

if TYPE_CHECKING:
    from agent.articles.terms import Terms
    from agent.fleet.encryption import Cipher
    from agent.fleet.procedures import FleetChecker


def cipher_for(temporal: str) -> "Cipher":
    if not all(map(find_spec, ("temporalio", "cryptography", "httpx"))):
        raise FleetError("A fleet needs the extra 'fleet'. In the checkout, run: pip install '.[fleet]'")
    if not (address := re.fullmatch(r"([^\s/]+):\d+", temporal)):
        raise FleetError("Give --temporal as HOST:PORT, such as 127.0.0.1:7233.")
    from agent.fleet.encryption import Cipher, fleet_key

    return Cipher(fleet_key(one_machine=is_loopback(address[1])))


def open_front(temporal: str, data: Path | None, grounder: Grounder) -> AbstractContextManager[Runner]:
    cipher = cipher_for(temporal)
    from agent.fleet import front

    return front.open_front(temporal, cipher, data, grounder)


def fleet_checker(temporal: str, device: str | None, terms: "Terms") -> "FleetChecker":
    cipher = cipher_for(temporal)
    from agent.fleet.procedures import FleetChecker

    return FleetChecker(temporal, cipher, device, terms)
