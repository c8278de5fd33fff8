import sys
from contextlib import ExitStack
from functools import cache, partial

import pytest

from agent.runs.phone import Phone
from api.cli import main
from emulator.clock import SimulatedClock
from emulator.virtual import DEMO_APPS, AdbServer, VirtualPhone
from models.runtime import sessions

_open, _open_once = sessions._open, cache(sessions._open)


def _shared_session(path, provider):
    """Loading the shipped networks takes longer than most commands."""
    return (_open_once if path.is_relative_to(sessions.SHIPPED_WEIGHTS) else _open)(path, provider)


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    """Runs the command in this process, in an empty folder. Returns its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sessions, "_open", _shared_session)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["tapwise", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capfd.readouterr()

    return call


@pytest.fixture
def plug_in(monkeypatch):
    """Makes a virtual phone, named "one", the only phone that adb lists. Its time is simulated."""
    with ExitStack() as stack:

        def connect(apps=DEMO_APPS):
            phone = VirtualPhone(apps, clock=SimulatedClock())
            monkeypatch.setattr("api.startup.Phone", partial(Phone, clock=phone.clock))
            monkeypatch.setenv(
                "ANDROID_ADB_SERVER_PORT", str(stack.enter_context(AdbServer({"one": phone})).address[1])
            )
            return phone

        yield connect
