import json

import pytest
from anyio.from_thread import start_blocking_portal

from benchmarks.lab import open_lab, until
from emulator.virtual import Delays, VirtualPhone
from tests.agent.fleet.relay import Relay

DELAYS = Delays(dump=0.02, tap=0.02)
ENDLESS = "Open Settings. " + "Tap Display. Wait 1 second. Go back. " * 60
ERASE = "Open Settings. Tap System > Reset options > Erase all data (factory reset)."


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """Two workers with two phones each. The second reaches Temporal only through the relay, and so over TLS."""
    folder = tmp_path_factory.mktemp("fleet")
    with start_blocking_portal() as portal, open_lab(folder) as lab:
        lab.relay = relay = Relay(portal, folder, lab.temporal_port)
        near, far = ({name: VirtualPhone(delays=DELAYS) for name in names} for names in (("a1", "a2"), ("b1", "b2")))
        reset = f'--before-each=echo "$ANDROID_SERIAL" >> "{folder / "resets"}"'
        lab.add_worker("a", near, "--label=android=14", "--label=site=north", reset)
        lab.add_worker(
            "b", far, "--label=android=13", "--label=site=north", reset, temporal=relay.address, **relay.variables
        )
        lab.add_front()
        lab.await_phones()
        yield lab


@pytest.fixture(autouse=True)
def blank_records(lab):
    for phone in lab.phones.values():
        phone.record.inputs.clear()


def do(lab, text, **fields):
    reply = lab.http.post("/execute", json={"instruction": text} | fields)
    assert reply.status_code in (200, 202), reply.text
    return reply.json()


def once(lab, run, *statuses):
    """The run, once it has one of these statuses, or else once it has ended."""

    def reached():
        (now,) = lab.runs([run["id"]])
        return now if now["status"] in statuses or now["ended_at"] else None

    return until(reached, pause=0.2)


def under_way(lab, device):
    run = do(lab, ENDLESS, device=device, wait=False)
    until(lambda: lab.phones[device].record.taps)
    return run


def events(lab, run, after=0):
    lines = lab.http.get(f"/runs/{run['id']}/events", headers={"Last-Event-ID": str(after)}).text.splitlines()
    return [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]


def refusal(reply):
    return reply.status_code, reply.json()["code"]
