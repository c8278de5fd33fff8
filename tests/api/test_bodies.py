"""Bodies that are costly to parse, or that never end."""

import gc
import json
import socket
import threading
from codecs import BOM_UTF8

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.runs.request import MAX_STEPS
from api.access.bodies import MAX_VALUES, JsonMeter
from api.server import Server
from tests.conftest import step

JSON = {"Content-Type": "application/json"}
TEXTS = st.text('"\\,[{a', max_size=6)
VALUES = st.recursive(TEXTS, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(TEXTS, inner, min_size=1))


def count(value):
    parts = () if isinstance(value, str) else value.values() if isinstance(value, dict) else value
    return sum(1 + count(part) for part in parts)


@given(VALUES, st.integers(1, 9))
def test_values_are_counted_whatever_strings_hold_and_wherever_the_body_is_cut(value, size):
    meter, body = JsonMeter(), json.dumps(value).encode()
    assert all(meter.admits(body[start : start + size]) for start in range(0, len(body), size))
    assert meter._values == count(value)


def test_junk_is_refused_before_an_error_is_made_for_each_part(tapwise):
    http, keys = tapwise(names=()).http, dict.fromkeys(map(str, range(1000)), 0)
    for body, words in [
        (json.dumps([0] * (MAX_VALUES + 1)), "may hold at most"),
        ("[" * (MAX_VALUES + 1), "may hold at most"),
        (json.dumps({"instruction": "Tap OK."}).encode("utf-16"), "must be UTF-8"),
        (json.dumps(keys), "at most 200 entries"),
        (json.dumps({"inputs": keys}), "at most 200 entries"),
        (json.dumps({"steps": [{"kind": "tap", "readings": [{"target": keys}]}]}), "at most 30 entries"),
    ]:
        reply = http.post("/execute", content=body, headers=JSON)
        assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")
        assert words in reply.json()["detail"]


def test_a_refused_body_is_freed_at_once(tapwise):
    http, body = tapwise(names=()).http, json.dumps({"junk": list(range(1000))})
    gc.disable()
    try:
        assert http.post("/execute", content=body, headers=JSON).status_code == 422
        assert not any(type(one) is dict and "junk" in one for one in gc.get_objects())
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("body", "status"), [(BOM_UTF8 + b'{"instruction": "OK"}', 200), (b'"\xff"', 422), (b"{", 422)]
)
def test_json_is_read_as_editors_write_it(tapwise, body, status):
    assert tapwise(names=()).http.post("/plan", content=body, headers=JSON).status_code == status


def test_the_largest_true_request_gets_through(tapwise):
    spans = {name: {"text": "a,[", "start": 0, "end": 3} for name in ("verb", "target", "argument", "context")}
    steps = [step("type", when="always", needs_input=False, status="done", reason=None) | spans] * MAX_STEPS
    assert tapwise(names=()).http.post("/execute", json={"steps": steps}).json()["code"] == "no_device"


@pytest.mark.parametrize(("stopping", "status"), [(True, b"503"), (False, b"408")])
def test_a_half_sent_body_is_given_up(tapwise, monkeypatch, stopping, status):
    monkeypatch.setattr("api.access.bodies._RECHECK", 0.05)
    monkeypatch.setattr("api.access.bodies.STALL", 60 if stopping else 0.1)
    server, listener = Server(tapwise(names=()).http.app.state.engine), socket.create_server(("127.0.0.1", 0))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    with socket.create_connection(listener.getsockname(), timeout=10) as caller, caller.makefile("rb") as replies:
        caller.sendall(b"POST /plan HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\nExpect: 100-continue\r\n\r\n{")
        try:
            assert b"100 Continue" in replies.readline()
            server.should_exit = stopping
            assert replies.read().split()[1] == status
        finally:
            server.should_exit = True
            thread.join()
