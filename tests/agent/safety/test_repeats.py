"""An Idempotency-Key stands for one request, before a restart and after it."""

import pytest

from agent.safety.repeats import Repeats
from emulator.virtual.pages import Field, Page
from tests.conftest import SUCCEEDED, ending, step

NAME, PIN = (step("type", field, f"your {field}", needs_input=True) for field in ("Name", "PIN"))
FIRST = {"steps": [NAME, PIN], "inputs": {"Name": "Ada", "9": "no"}, "secrets": {"PIN": "4711"}}
CHANGES = [
    {"inputs": {"Name": "Eve", "9": "no"}},
    {"inputs": {"Name": "Ada", "9": "yes"}},
    {"inputs": {"Name": "Ada"}},
    {"secrets": {"PIN": "47110"}},
    {"confirm": "none"},
    {"guide": True},
    {"screenshots": True},
    {"timeout": 5},
    {"steps": [NAME | {"when": "if_wanted"}, PIN]},
    {"steps": [NAME | {"context": {"text": "under Work"}}, PIN]},
    {"steps": [NAME]},
]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_key_is_refused_for_any_other_request(tapwise, restarted):
    t = tapwise(Page("Sign in", [Field("Name"), Field("PIN", password=True)]))

    def post(**changes):
        return t.http.post("/execute", json=FIRST | changes, headers={"Idempotency-Key": "k"}).json()

    first, sent = post(), len(t.phone.record.inputs)
    assert ending(first) == SUCCEEDED
    if restarted:
        t.service._repeats = Repeats()
    for changes in CHANGES + [{"secrets": {"PIN": "4712"}}] * (not restarted):
        assert post(**changes).get("code") == "idempotency_key_reused", changes
    assert (post(wait=False), len(t.phone.record.inputs)) == (first, sent)


def test_what_is_stored_does_not_depend_on_a_typed_value(tapwise):
    t = tapwise(Page("Sign in", [Field("Name"), Field("PIN", password=True)]))
    fingerprints = set()
    for pin in ("1111", "2222"):
        asked = FIRST | {"inputs": {"Name": pin}, "secrets": {"PIN": pin}}
        fingerprints.add(t.http.post("/execute", json=asked, headers={"Idempotency-Key": pin}).json()["fingerprint"])
    assert len(fingerprints) == 1
