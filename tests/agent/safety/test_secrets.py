"""Secrets reach the device and nothing else."""

import sqlite3
import zlib
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.runs.request import Request
from agent.safety.secrets import MASK, Secrets, planned_secrets
from emulator.virtual.pages import Button, Field, Page, Text
from tests.conftest import SUCCEEDED, ending, step

SECRET = "Tr0ub4dor&3<x"
SHOWN = Page("Saved", [Text("It is now {Password}{Key}{Code}{Name}"), Button("Close", tap=Page("End"))])
FIELDS = [Field("Password", password=True), Field("Key", password=True), Field("Code"), Field("Name")]
FORM = Page("Form", [*FIELDS, Button("Show", tap=SHOWN)])


def all_that_left(t, caplog):
    """Every reply about every run, the log, and the journal's files with their screens unpacked."""
    said = [caplog.text.encode(), t.http.get("/runs").content, *(path.read_bytes() for path in t.data.iterdir())]
    for run in t.http.get("/runs").json()["runs"]:
        # The events of a waiting run stream on until its question expires. The journal's files hold them too.
        tails = ("",) if run["status"] == "waiting" else ("", "/events")
        said += [t.http.get(f"/runs/{run['id']}{tail}").content for tail in tails]
    with closing(sqlite3.connect(t.data / "journal.sqlite")) as db:
        said += [zlib.decompress(xml) for (xml,) in db.execute("SELECT content FROM screens")]
    return b"".join(said)


@pytest.mark.parametrize(
    ("text", "fields", "field"),
    [
        (f'Type "{SECRET}" in the Password field.', {}, "Password"),
        (f'Type "{SECRET}" in the Code field.', {}, "Code"),
        (f'Type "{SECRET}" in the Key field.', {}, "Key"),
        ("Enter your password.", {"inputs": {"password": SECRET}}, "Password"),
        ('Type "x" in the Name field.', {"secrets": {"0": SECRET}}, "Name"),
    ],
)
def test_a_secret_is_typed_and_appears_nowhere_else(tapwise, caplog, text, fields, field):
    t = tapwise(FORM)
    run = t.do(f"{text} Tap Show.", **fields)
    assert (ending(run), t.phone.state[field]) == (SUCCEEDED, SECRET)
    assert [action["text"] for action in run["actions"] if action["op"] == "TEXT"] == [MASK * len(SECRET)]
    assert run["instruction"] == f"{text} Tap Show.".replace(SECRET, MASK * len(SECRET))
    later = t.do("Tap Quantum teleporter.")
    assert MASK * len(SECRET) in t.http.get(f"/screens/{later['error']['screen']}").text
    assert b"Tr0ub4dor" not in all_that_left(t, caplog)


def test_a_secret_answer(tapwise, caplog):
    t = tapwise(FORM)
    run = t.do("Enter your password. Tap Show.")
    assert run["question"]["secret"] is True
    assert (ending(t.answer(run, SECRET)), t.phone.state["Password"]) == (SUCCEEDED, SECRET)
    assert b"Tr0ub4dor" not in all_that_left(t, caplog)


@pytest.mark.parametrize(
    "text", ["Type Tr0ub4dor in the PIN field.", "Sign in with the password Tr0ub4dor.", 'The code is "Tr0ub4dor".']
)
def test_a_secret_that_is_never_typed(tapwise, caplog, text):
    t = tapwise(FORM)
    assert t.do(f"Tap Quantum teleporter. {text}")["status"] == "failed"
    assert b"Tr0ub4dor" not in all_that_left(t, caplog)


def test_a_refused_request_is_not_repeated_back(tapwise):
    reply = tapwise(FORM).http.post("/execute", json={"inputs": {"password": SECRET}, "confirm": SECRET})
    assert (reply.status_code, "Tr0ub4dor" in reply.text) == (422, False)


def test_resuming_from_masked_steps_asks_rather_than_typing_the_mask(tapwise):
    t = tapwise(FORM)
    steps = t.do([step("type", "Password", SECRET)])["steps"]
    assert ending(t.do(steps)) == ("waiting", "needs_input")


@given(st.text(min_size=4).filter(lambda value: MASK not in value and value.strip() == value), st.text(), st.text())
def test_masking_keeps_the_length_and_leaves_no_copy(value, before, after):
    secrets = Secrets()
    secrets.add(value)
    masked = secrets.mask(f"{before} PIN: {value}. {after}")
    assert len(masked) == len(f"{before} PIN: {value}. {after}")
    assert masked[len(before) + 6 :].startswith(MASK * len(value))


def test_a_secret_that_a_field_cut_short(tapwise, caplog):
    t = tapwise(Page("Router", [Field("Wi-Fi password", max_length=12)]))
    t.do([step("type", "Wi-Fi password", "correct-horse")])
    assert b"correct-hors" not in all_that_left(t, caplog)


def test_a_secret_that_a_field_regroups(tapwise, caplog):
    t = tapwise(Page("Verify", [Field("Code"), Button("Next", tap=Page("Sent", [Text("You entered 482913")]))]))
    t.do([step("type", "Code", "482 913"), step("tap", "Next")])
    assert b"482913" not in all_that_left(t, caplog)


def test_a_late_secret_is_overwritten_in_earlier_actions_and_screens(tapwise, caplog):
    t = tapwise(Page("Router", [Field("Name"), Field("Repeat it", password=True)]))
    t.do([step("type", "Name", "tr0ub4dor"), step("type", "Repeat it", "tr0ub4dor")])
    assert b"tr0ub4dor" not in all_that_left(t, caplog)


def test_an_earlier_runs_secret_is_masked_in_a_later_plan(tapwise, caplog):
    t = tapwise(Page("Router", [Field("Password"), Field("Note")]))
    t.do([step("type", "Password", "tr0ub4dor")])
    t.do([step("type", "Note", "tr0ub4dor")])
    assert b"tr0ub4dor" not in all_that_left(t, caplog)


@pytest.mark.parametrize("text", ["Sign in with the password swordfish.", "Enter your password swordfish."])
def test_a_password_of_letters_as_the_extractor_reads_it(tapwise, caplog, text):
    t = tapwise(Page("Login", [Field("User"), Field("Password", password=True)]))
    run = t.do(text)
    t.http.post(f"/runs/{run['id']}/cancel")
    assert b"swordfish" not in all_that_left(t, caplog)


@pytest.mark.parametrize(
    "text",
    [
        "The **password** is zqx77vv.",
        "The password is `zqxvvtulip`.",
        "<p>The password is <code>zqx77vv</code>.</p>",
        "Do not type zqx77vv in Hotspot password.",
        "Do not type zqx*77*vv in Hotspot password.",
        'Verify the password field contains "zqx77vv".',
        "Do not type **zqx**77vv in Hotspot password. Ours is zqx77vv too.",
        "Change the password to zqx77vv.",
        "Password:\n```\nzqx77vv\n```",
        "| User | Note | Password |\n|--|--|--|\n| bob | | zqxvvtulip |",
        "| Password | zqx77vv |\n|--|--|",
        'Scenario Outline: a\n When I type "<password>" in "Key"\n Examples:\n | user | password |\n | bob | zqxvv |',
    ],
)
def test_a_stated_secret_is_stored_nowhere_whatever_its_markup(tapwise, caplog, text):
    t = tapwise(FORM)
    reply = t.http.post("/execute", json={"instruction": f"Tap Show.\n\n{text}"})
    if reply.json().get("status") == "waiting":
        t.http.post(f"/runs/{reply.json()['id']}/cancel")
    assert b"zqx" not in reply.content + all_that_left(t, caplog)


@pytest.mark.parametrize(
    "text", ["Once a pairing code is generated, tap OK.", "A password is required.", "Type anything in the code field."]
)
def test_words_about_a_secret_are_not_masked(text):
    assert not planned_secrets(Request([], text))
