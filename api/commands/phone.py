"""`tapwise phone`."""

import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from api.commands.display import say


def phone(
    port: Annotated[int, Option(min=0, max=65535)] = 5555,
    newer: Annotated[bool, Option("--newer", help="Lay Settings out as newer Android does.")] = False,
    record: Annotated[Path | None, Option(help="Add each input that it receives to this JSON-lines file.")] = None,
) -> None:
    """Run the virtual phone alone, for `adb connect`."""
    from emulator.virtual import DEMO_APPS, DEMO_DELAYS, NEWER_APPS, Adbd, VirtualPhone

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        daemon = Adbd(VirtualPhone(NEWER_APPS if newer else DEMO_APPS, delays=DEMO_DELAYS, record_to=record), port)
    except OSError as error:
        raise BadParameter(f"The phone can't start on port {port}: {error.strerror}. Try another --port.") from error
    with daemon, suppress(KeyboardInterrupt):
        say("The virtual phone is on. Reach it with: adb connect {}:{}".format(*daemon.address))
        threading.Event().wait()
