import gc
import hashlib
import os
import socket
import sys
from contextlib import ExitStack, closing
from functools import cache
from importlib.resources import files

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.service import Service
from api.routes import Engine
from api.server import create_app
from emulator.android import AndroidDevice
from emulator.clock import SimulatedClock
from emulator.virtual import DEMO_APPS, AdbServer, VirtualPhone
from emulator.virtual.pages import App, Page, Scripted
from models.extractor import Extractor
from models.grounder.grounder import Grounder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Where Python is told to keep no bytecode, each worker and each command would compile all that it imports."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ["PYTHONPYCACHEPREFIX"] = sys.pycache_prefix = str(config.rootpath / ".pytest_cache/bytecode")
        sys.dont_write_bytecode = False


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def no_default_adb_server(monkeypatch, closed_port):
    monkeypatch.setenv("ADBUTILS_ADB_PATH", "false")
    monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(closed_port))


@pytest.fixture(autouse=True)
def own_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TAPWISE_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def shipped_models():
    models = Extractor(), Grounder()
    # As the service does. Each full collection would walk every module and every collected test.
    gc.freeze()
    return models


class Tapwise:
    """The service over HTTP, and the virtual phones that it drives."""

    def __init__(self, http, phones, service, data):
        self.http, self.phones, self.service, self.data = http, phones, service, data
        self.phone = next(iter(phones.values()), None)

    @property
    def taps(self):
        return self.phone.record.taps

    def do(self, how_to, **fields):
        """Text, or a list of steps made by `step`."""
        reply = self.http.post(
            "/execute", json={"instruction" if isinstance(how_to, str) else "steps": how_to} | fields
        )
        assert reply.status_code in (200, 202), reply.text
        return reply.json()

    def answer(self, run, text, **fields):
        assert run["status"] == "waiting", run["error"] or run["status"]
        answer = {"question": run["question"]["id"], "answer": text, **fields}
        reply = self.http.post(f"/runs/{run['id']}/answer", json=answer)
        assert reply.status_code == 200, reply.text
        return reply.json()


def step(kind, target=None, argument=None, **fields):
    """`readings` are each a kind, a target and perhaps whether it needs an input."""
    spans = {"target": target, "argument": argument} | {name: fields.pop(name, None) for name in ("verb", "context")}
    if condition := fields.pop("condition", None):
        fields = {"when": "if_true", "condition": {"text": condition}} | fields
    if readings := fields.pop("readings", None):
        fields["readings"] = [_reading(*reading) for reading in readings]
    return {"kind": kind} | {name: text and {"text": text} for name, text in spans.items()} | fields


def _reading(kind, target=None, needs_input=False):
    return {"kind": kind, "target": target and {"text": target}, "needs_input": needs_input}


def ending(run):
    """The status, with the code of the error or the question."""
    return run["status"], (run["error"] or run["question"] or {}).get("code")


SUCCEEDED = ("succeeded", None)


_ROUTES = {}


def _app(engine, token):
    """FastAPI works out its routes at an app's first request, which takes longer than most tests."""
    app = create_app(engine, token)
    app.router.routes[:] = _ROUTES.setdefault(bool(token), app.router.routes)
    return app


@cache
def _pushed_server():
    """As on a phone that has been driven before. The tests of the wire push it."""
    jar = (files("uiautomator2") / "assets/u2.jar").read_bytes()
    return {"/data/local/tmp/u2.jar": (len(jar), hashlib.md5(jar).hexdigest())}


@pytest.fixture
def tapwise(shipped_models, tmp_path):
    """Starts the service on apps, or on one page that is then open. Time is simulated unless a clock is given."""
    extractor, grounder = shipped_models
    with ExitStack() as stack:

        def start(apps=DEMO_APPS, *, names=("virtual",), token=None, question_timeout=60, policy=None, **options):
            if isinstance(apps, Page | Scripted):
                apps, options["start"] = [App("test.app", "Test", apps)], "test.app"
            phones = {name: VirtualPhone(apps, **{"clock": SimulatedClock()} | options) for name in names}
            for phone in phones.values():
                phone.files |= _pushed_server()
            address = stack.enter_context(AdbServer(phones)).address
            driven = [
                Phone(AndroidDevice(name, adb=address, clock=one.clock), one.clock) for name, one in phones.items()
            ]
            service = stack.enter_context(
                closing(Service(grounder, Journal(tmp_path / "data"), driven.copy, question_timeout, policy))
            )
            app = _app(Engine(extractor, service), token)
            return Tapwise(
                stack.enter_context(TestClient(app, "http://127.0.0.1:8000")), phones, service, tmp_path / "data"
            )

        yield start
