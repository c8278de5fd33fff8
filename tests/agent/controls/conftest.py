from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.service import Service
from api.routes import Engine
from api.server import create_app
from emulator.clock import SimulatedClock
from tests.agent.controls import phones
from tests.conftest import Tapwise


@pytest.fixture(scope="package")
def _served(shipped_models, tmp_path_factory):
    extractor, grounder = shipped_models
    connected, data = [], tmp_path_factory.mktemp("controls")
    with ExitStack() as stack:
        service = stack.enter_context(closing(Service(grounder, Journal(data), lambda: connected[-1:], 60, None)))
        http = stack.enter_context(TestClient(create_app(Engine(extractor, service), None), "http://127.0.0.1:8000"))
        yield Tapwise(http, {}, service, data), connected


@pytest.fixture
def on_page(_served):
    """The service, with a new phone that shows these controls."""
    t, connected = _served

    def show(*parts):
        t.phone = phones.Phone(*parts)
        t.phone.name = f"phone-{len(connected)}"
        connected.append(Phone(t.phone, SimulatedClock()))
        t.do = lambda how_to, **fields: Tapwise.do(t, how_to, device=t.phone.name, **fields)
        return t

    yield show
    for run in t.http.get("/runs", params={"status": "waiting"}).json()["runs"]:
        t.http.post(f"/runs/{run['id']}/cancel")
