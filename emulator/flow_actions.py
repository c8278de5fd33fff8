"""The actions that reach past a phone's touch screen: links, an app's life and permissions, rotation and the shade."""

import re
import shlex
from collections.abc import Callable
from functools import partial
from typing import Any

from emulator.action import Action
from emulator.adb import Link, after_sending
from emulator.clock import Clock
from emulator.device import Receipt
from emulator.errors import ActionRefusedError
from emulator.packages import Package

LONGEST_ADDRESS = 8000
"""Bytes, once quoted. adb can't frame a command of any length, and must never cut one short."""

_UNSENDABLE = re.compile("[\0\ud800-\udfff]")
_PANELS = {"notifications": "openNotification", "quick_settings": "openQuickSettings"}
_TURN_TIME = 3.0
_TURN_POLL = 0.1


def prepare(action: Action, link: Link, rpc: Callable[[], Any], clock: Clock) -> Callable[[], Receipt] | None:
    """Do all that can't change the phone, and return the call that does. None if the action lacks something."""
    match action:
        case Action("LINK", text=str(address)) if address:
            return partial(_open_link, link, _link_command(address))
        case Action("STOP", text=str(name)):
            return Package(link, name).stop
        case Action("CLEAR_DATA", text=str(name)):
            return Package(link, name).clear_data
        case Action("GRANT" | "REVOKE", text=str(name)):
            package = Package(link, name)
            permissions = package.requested(action.permissions)
            return partial(package.set_permissions, "grant" if action.op == "GRANT" else "revoke", permissions)
        case Action("ROTATE", text="portrait" | "landscape" as orientation):
            return partial(_rotate, rpc(), clock, orientation, turned=_is_wide(link) != (orientation == "landscape"))
        case Action("ROTATE"):
            raise ActionRefusedError("The phone turns only to portrait or landscape.")
        case Action("PANEL", text=str(panel)) if panel in _PANELS:
            return partial(_open_panel, getattr(rpc(), _PANELS[panel]))
        case Action("PANEL"):
            raise ActionRefusedError(f"The phone has no such panel. It has {' and '.join(_PANELS)}.")
    return None


def _link_command(address: str) -> str:
    if _UNSENDABLE.search(address):
        raise ActionRefusedError("The address holds a character that can't be sent to the phone.")
    if len((quoted := shlex.quote(address)).encode()) > LONGEST_ADDRESS:
        raise ActionRefusedError(f"The address is too long. It may have {LONGEST_ADDRESS} bytes.")
    # `am` repeats the address on its standard output, where a line of it could pass for an error.
    return f"am start -a android.intent.action.VIEW -d {quoted} >/dev/null"


def _open_link(link: Link, command: str) -> Receipt:
    reply = link.shell2(command)
    complaint = reply.output.strip()
    if complaint.startswith("Error: Activity not started, unable to resolve"):
        raise ActionRefusedError("No app on the phone opens that address.")
    # A warning only says that a running app took the address.
    if reply.returncode or (complaint and not complaint.startswith("Warning")):
        raise ActionRefusedError("The phone would not open that address.")
    return "done"


def _is_wide(link: Link) -> bool:
    """Whether its natural orientation is landscape, as on many tablets."""
    sizes = re.findall(r"size: (\d+)x(\d+)", link.shell2("wm size").output)
    return bool(sizes) and int(sizes[-1][0]) > int(sizes[-1][1])


def _rotate(rpc: Any, clock: Clock, orientation: str, *, turned: bool) -> Receipt:
    rpc.setOrientation("left" if turned else "natural")
    deadline = clock.monotonic() + _TURN_TIME
    shown = re.compile(f'<hierarchy rotation="[{"13" if turned else "02"}]"')
    with after_sending():
        while not shown.search(rpc.dumpWindowHierarchy(False, 1) or ""):
            if clock.monotonic() > deadline:
                raise ActionRefusedError(
                    f"The app in front does not turn to {orientation}. The phone will turn with the next app that does."
                )
            clock.sleep(_TURN_POLL)
    return "done"


def _open_panel(call: Callable[[], Any]) -> Receipt:
    if call() is False:
        raise ActionRefusedError("The phone would not open its notification shade.")
    return "done"
