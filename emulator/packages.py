"""Stops an app, clears its data and sets its permissions through a phone's shell, and checks that each was done."""

import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from emulator.adb import Link, after_sending
from emulator.device import Receipt
from emulator.errors import ActionRefusedError

_NAME = re.compile(r"[A-Za-z]\w{0,99}(\.[A-Za-z]\w{0,99}){0,19}", re.ASCII)
_FACTORY_COPY = re.compile(r"^Hidden system packages:.*?(?=^\S|\Z)", re.M | re.S)
_REQUESTED = re.compile(r"^( +)requested permissions:\n((?:\1 .*\n)*)", re.M)
_USER = re.compile(r"^ +User (\d+):", re.M)
_UNKNOWN = re.compile(r"Unknown permission:? ([\w.]+)")


@dataclass(frozen=True, slots=True)
class PackageState:
    installed: bool
    stopped: bool
    requested: Collection[str]
    granted: Collection[str]


def read_state(dumpsys: str, user: str) -> PackageState:
    """What `dumpsys package NAME` says of a package for one user. A work profile has its own copy of each app."""
    text = _FACTORY_COPY.sub("", dumpsys.replace("\r", ""))
    common, *parts = _USER.split(text)
    own = "".join(part for number, part in zip(parts[::2], parts[1::2], strict=True) if number == user)
    requested = _REQUESTED.search(text)
    return PackageState(
        installed=" installed=true" in own,
        stopped=" stopped=true" in own,
        requested=re.findall(r"^ +([\w.]+)", requested[2] if requested else "", re.M),
        granted=re.findall(r"([\w.]+): granted=true", common + own),
    )


class Package:
    """An installed app. Making one only reads from the phone."""

    def __init__(self, link: Link, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise ActionRefusedError("That is not the name of a package. One looks like com.example.app.")
        self._link = link
        self._name = name
        # Left to itself, `pm` acts for the phone's owner, whoever is using it.
        user = link.shell2("am get-current-user").output.strip()
        self._user = user if user.isdecimal() else "0"
        self._before = self._state()
        if not self._before.installed:
            raise ActionRefusedError(f"The phone has no app {name}. Install it first.")

    def requested(self, permissions: Collection[str]) -> list[str]:
        """Those of them that the app asks for, which must be at least one."""
        if found := [name for name in dict.fromkeys(permissions) if name in self._before.requested]:
            return found
        raise ActionRefusedError(f"The app {self._name} does not ask for that permission.")

    def stop(self) -> Receipt:
        self._link.shell2(self._command("am", "force-stop"))
        with after_sending():
            if not self._state().stopped:
                raise ActionRefusedError(f"The phone would not stop {self._name}, or started it again at once.")
        return "done"

    def clear_data(self) -> Receipt:
        if "Success" not in self._link.shell2(self._command("pm", "clear")).output.split():
            raise ActionRefusedError(f"The phone would not clear the data of {self._name}. Clear it in Settings.")
        return "done"

    def set_permissions(self, verb: Literal["grant", "revoke"], permissions: Collection[str]) -> Receipt:
        said = self._link.shell2("; ".join(self._command("pm", verb, name) for name in permissions)).output
        # An app also asks for the permissions of later versions of Android.
        known = [name for name in permissions if name not in _UNKNOWN.findall(said)]
        with after_sending():
            granted = self._state().granted
        failed = [name for name in known if (name in granted) != (verb == "grant")]
        if failed or not known:
            names = ", ".join(failed or permissions)
            raise ActionRefusedError(f"The phone would not {verb} {names} for {self._name}. Try it in Settings.")
        return "done"

    def _command(self, tool: str, verb: str, *arguments: str) -> str:
        return shlex.join([tool, verb, "--user", self._user, self._name, *arguments])

    def _state(self) -> PackageState:
        return read_state(self._link.shell2(["dumpsys", "package", self._name]).output, self._user)
