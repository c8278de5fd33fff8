"""A bug in the fleet's background work is logged by its type and place, and the work goes on."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import httpx
import pytest
from temporalio.testing import ActivityEnvironment

from agent.errors import FleetError
from agent.fleet.calls import NOTHING, CallTaker, WorkerClient
from agent.fleet.encryption import Cipher
from agent.fleet.lease import Lease
from agent.fleet.messages import Stock
from agent.fleet.phone_pool import PhonePool
from agent.fleet.worker import FleetWorker
from agent.fleet.workers import Workers

SECRET = "Tr0ub4dor"


def bug(*_):
    raise ZeroDivisionError(SECRET)


@pytest.fixture(autouse=True)
def logged_without_the_secret(caplog):
    yield
    log = "\n".join(caplog.handler.format(record) for record in caplog.get_records("call"))
    assert "ZeroDivisionError" in log
    assert "in bug" in log
    assert SECRET not in log


@pytest.mark.parametrize("failing", ["workers", "call"])
def test_the_workers_are_watched_on_after_a_bug(failing, monkeypatch):
    monkeypatch.setattr("agent.fleet.workers._ROLL_CALL", 0)
    stock, bugs = Stock(devices=[], labels={}, offline=set(), runs={}, verdicts=set()), {failing: bug}

    class Fleet:
        async def workers(self):
            return bugs.pop("workers", lambda: {"a"})()

        async def call(self, *_):
            return bugs.pop("call", lambda: stock)()

    async def first_answer():
        answers = asyncio.Queue()
        watching = asyncio.create_task(Workers(Fleet(), Fleet()).watch(0, lambda *answer: answers.put(answer)))
        try:
            return await asyncio.wait_for(answers.get(), 5)
        finally:
            watching.cancel()

    assert asyncio.run(first_answer()) == ("a", stock)


def test_a_worker_that_goes_wrong_in_a_call_says_so(monkeypatch):
    taker = CallTaker(Cipher("key"), {"cancel": bug})

    async def worker(_, request):
        return httpx.Response(200, content=taker.reply_to(request.content))

    async def cancel():
        async with aclosing(WorkerClient(Cipher("key"))) as client:
            await client.call("http://127.0.0.1", "cancel", NOTHING, "run 1")

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", worker)
    with pytest.raises(FleetError, match="its log says where"):
        asyncio.run(cancel())


def test_a_phone_whose_probe_goes_wrong_is_not_lent():
    async def lend():
        pool = PhonePool({"one": SimpleNamespace(device=SimpleNamespace(identity=bug))})
        async with pool.lend(None) as phone:
            return phone, list(pool.offline)

    assert asyncio.run(lend()) == (None, ["one"])


def test_a_worker_whose_lease_goes_wrong_hands_the_run_back(monkeypatch):
    async def keep(_):
        bug()

    monkeypatch.setattr(Lease, "keep", keep)
    monkeypatch.setattr(FleetWorker, "_serve", lambda *_: asyncio.Event().wait())
    temporal = SimpleNamespace(client=SimpleNamespace(get_async_activity_handle=dict))
    service = SimpleNamespace(queues=dict, answer=None, cancel=None, look=None, forget_relayed=None)
    worker = FleetWorker(temporal, service, {}, None, None)
    assert asyncio.run(ActivityEnvironment().run(worker._take, None)) is False
