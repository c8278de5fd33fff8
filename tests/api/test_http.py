"""The contract of the routes, their refusals and limits, and who may call."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from agent.runs.request import MAX_CHARACTERS
from api.access.bodies import MAX_BODY
from api.schemas import EXAMPLE
from emulator.screen import MAX_DEPTH, MAX_NODES
from emulator.virtual.pages import Page, Switch
from tests.conftest import step

NODE = '<node class="android.widget.Button" text="OK" clickable="true" bounds="[100,100][300,200]"/>'
SCREEN = f'<hierarchy><node bounds="[0,0][1080,2400]">{NODE}</node></hierarchy>'
BOMB = f'<!DOCTYPE h [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>{SCREEN.replace("OK", "&b;")}'
DEEP = f"<hierarchy>{'<node>' * (MAX_DEPTH + 1)}{'</node>' * (MAX_DEPTH + 1)}</hierarchy>"


def test_plan_gives_spans_of_the_text_as_sent(tapwise):
    text = f"😀 {EXAMPLE}"
    steps = tapwise().http.post("/plan", json={"instruction": text}).json()["steps"]
    assert [(one["kind"], one["target"]["text"]) for one in steps] == [
        ("open", "Settings app"),
        ("tap", "Network & internet"),
        ("tap", "Wi-Fi"),
        ("on", "Wi-Fi"),
    ]
    for one in steps:
        assert set(one) == {"kind", "when", "needs_input", "verb", "target", "argument", "context"}
        assert text[one["target"]["start"] : one["target"]["end"]] == one["target"]["text"]


@pytest.mark.parametrize("asked", [{"step": step("tap", "OK")}, {"instruction": "Tap OK."}, {"instruction": "OK"}])
def test_ground_needs_no_device(tapwise, asked):
    reply = tapwise(names=()).http.post("/ground", json={"screen": SCREEN} | asked).json()
    assert reply["status"] == "found"
    assert reply["candidates"][0] | {"score": 1} == {
        "label": "OK",
        "bounds": [100, 100, 300, 200],
        "point": [200, 150],
        "score": 1,
    }


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("/execute", {"instruction": " \r\n"}, 422, "empty_instruction"),
        ("/plan", {"instruction": ""}, 422, "empty_instruction"),
        ("/execute", {"instruction": "The weather is lovely today."}, 422, "no_steps"),
        ("/execute", {}, 422, "invalid_request"),
        ("/execute", {"instruction": "Tap OK.", "confirmm": "all"}, 422, "invalid_request"),
        ("/execute", {"instruction": "Tap OK.", "device": "nokia"}, 404, "unknown_device"),
        ("/plan", {"instruction": "x" * (MAX_CHARACTERS + 1)}, 422, "invalid_request"),
        ("/ground", {"screen": "<hierarchy><node>", "instruction": "OK"}, 422, "bad_screen"),
        ("/ground", {"screen": BOMB, "instruction": "OK"}, 422, "bad_screen"),
        ("/ground", {"screen": DEEP, "instruction": "OK"}, 413, "screen_too_large"),
        (
            "/ground",
            {"screen": f"<hierarchy>{NODE * (MAX_NODES + 1)}</hierarchy>", "instruction": "OK"},
            413,
            "screen_too_large",
        ),
        ("/ground", {"screen": "x" * MAX_BODY, "instruction": "OK"}, 413, "body_too_large"),
        ("/runs/none/cancel", {}, 404, "unknown_run"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(tapwise, path, body, status, code):
    t = tapwise()
    reply = t.http.post(path, json=body)
    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert t.phone.record.inputs == []


def test_a_body_without_a_length_is_limited_too(tapwise):
    chunks = iter([b" " * MAX_BODY, b"{}"])
    assert tapwise().http.post("/plan", content=chunks, headers={"Content-Type": "application/json"}).status_code == 413


def test_half_a_surrogate_pair_is_refused(tapwise):
    body = rb'{"steps": [{"kind": "tap", "target": {"text": "\ud83d"}}]}'
    assert (
        tapwise().http.post("/execute", content=body, headers={"Content-Type": "application/json"}).status_code == 422
    )


@pytest.mark.parametrize(("names", "code"), [((), "no_device"), (("a", "b"), "device_needed")])
def test_a_run_needs_one_device(tapwise, names, code):
    assert tapwise(names=names).http.post("/execute", json={"instruction": EXAMPLE}).json()["code"] == code


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_a_web_page_can_neither_drive_the_phone_nor_read_the_journal(tapwise, headers):
    t = tapwise()
    assert t.http.post("/execute", json={"instruction": EXAMPLE}, headers=headers).status_code == 403
    assert t.http.get("/runs", headers=headers).status_code == 403
    assert t.phone.record.inputs == []


def test_its_own_pages_may_call(tapwise):
    assert tapwise().http.get("/runs", headers={"Host": "localhost:8000", "Origin": "http://localhost:8000"}).is_success


def test_a_token_is_needed_once_there_is_one(tapwise):
    http = tapwise(token="s3cret").http
    sent = ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer s3cret", "Host": "lab.example"})
    assert [http.get("/runs", headers=headers).status_code for headers in sent] == [401, 401, 200]
    assert http.get("/health").json()["provider"].endswith("ExecutionProvider")


def test_the_openapi_page_loads_nothing_from_elsewhere(tapwise):
    page = tapwise().http.get("/docs")
    assert page.is_success
    assert "https://" not in page.text


def test_no_request_breaks_the_service_or_its_schema(tapwise):
    http = tapwise(Page("Options", [Switch("Sync")]), question_timeout=0.01).http
    spec = schemathesis.openapi.from_dict(http.get("/openapi.json").json())
    statuses = set()

    @given(spec.as_strategy() | spec.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
    @settings(max_examples=250, suppress_health_check=list(HealthCheck))
    def call(case):
        response = case.call(app=http.app, base_url="http://localhost", headers={"Host": "localhost"})
        statuses.add(response.status_code)
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])

    call()
    assert {200, 404, 422} <= statuses


@pytest.mark.parametrize(
    "start", ["Tap Battery if", "Tap Battery. If you don't see", "Tap the password", "Do one of these:"]
)
def test_a_text_that_is_all_spaces_is_still_answered(tapwise, start):
    text = start.ljust(MAX_CHARACTERS - 10) + " Tap OK."
    assert tapwise().http.post("/execute", json={"instruction": text, "wait": False}).status_code in (202, 422)


def test_one_host_refuses_labels_rather_than_use_a_phone_that_may_lack_them(tapwise):
    t = tapwise()
    reply = t.http.post("/execute", json={"instruction": "Open Settings.", "labels": {"android": "14"}})
    assert (reply.status_code, reply.json()["code"], t.phone.record.inputs) == (404, "unknown_device", [])
