"""Each way in shows what a text passed over, and refuses a text that is not English."""

import json

import pytest

from emulator.virtual.pages import Field, Page

TEXT = "# Dark theme\n\n1. Open **Settings**.\n2. Never turn on Roaming.\n3. If you read at night, tap Display."
SPANISH = "Open Settings. Abre la pantalla de ajustes y desactiva el tema oscuro."


def test_plan_and_the_run_list_what_was_passed_over(tapwise):
    t = tapwise()
    passed_over = t.http.post("/plan", json={"instruction": TEXT}).json()["passed_over"]
    assert [(TEXT[one["start"] : one["end"]], one["role"]) for one in passed_over] == [
        ("Dark theme", "title"),
        ("Never turn on Roaming.", "prohibition"),
    ]
    assert t.do(TEXT)["passed_over"] == passed_over
    assert t.http.post("/plan", json={"instruction": TEXT, "convention": "seq2act"}).json()["passed_over"] == []


def test_the_command_shows_conditions_expectations_and_what_was_passed_over(cli):
    output = cli("plan", TEXT + "\n4. Make sure Dark theme is off.")[1]
    assert 'condition: "If you read at night"' in output and "expects: off" in output
    assert 'passed over "Never turn on Roaming." (something not to do)' in output
    assert [one["role"] for one in json.loads(cli("plan", TEXT, "--json")[1])["passed_over"]] == [
        "title",
        "prohibition",
    ]


def test_another_language_is_refused_before_any_touch(tapwise, cli, plug_in):
    t, phone = tapwise(), plug_in()
    planned = t.http.post("/plan", json={"instruction": SPANISH}).json()
    assert (planned["steps"], {one["role"] for one in planned["passed_over"]}) == ([], {"other_language"})
    reply = t.http.post("/execute", json={"instruction": SPANISH})
    assert (reply.status_code, reply.json()["code"]) == (422, "other_language")
    assert '"Abre la pantalla' in reply.json()["detail"] and "only English" in reply.json()["detail"]
    status, _, errors = cli("run", SPANISH)
    assert status == 2 and "only English" in errors
    assert t.phone.record.inputs == phone.record.inputs == []


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("Never turn on Roaming.", "no_steps", '"Never turn on Roaming." (something not to do)'),
        ("> " * 500 + "Tap OK.", "unreadable_text", "nested"),
    ],
    ids=["no_steps", "unreadable"],
)
def test_a_refusal_says_what_was_not_read(tapwise, text, code, said):
    reply = tapwise().http.post("/execute", json={"instruction": text})
    assert (reply.status_code, reply.json()["code"]) == (422, code) and said in reply.json()["detail"]


def test_a_secret_is_masked_in_what_was_passed_over(tapwise):
    t, secrets = tapwise(Page("Account", [Field("Password", password=True)])), {"password": "Tr0ub4dor"}
    run = t.do("Enter your password. Never share Tr0ub4dor.", secrets=secrets)
    refusal = t.http.post("/execute", json={"instruction": "Never share Tr0ub4dor.", "secrets": secrets})
    assert run["passed_over"][0]["text"] == "Never share •••••••••."
    assert "Tr0ub4dor" not in refusal.text + t.http.get(f"/runs/{run['id']}").text
