"""A step's words on their way to the person, the journal and a fleet."""

import json

import pytest

from agent.fleet.messages import Assignment
from agent.runs.record import PlannedStep, RunSummary
from agent.runs.request import Request
from emulator.virtual.pages import Field, Page, Row, Switch
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

PAGE = Page("Account", [Row("Contacts", tap=NEXT), Switch("Sync"), Field("Password", password=True)])
NEW_FIELDS = {"condition", "expect", "exact", "unsure", "readings"}
FULL = step(
    "check", "Sync", condition="If Sync is off", expect="off", exact=True, unsure=True, readings=[("on", "Sync")]
)


def test_fields_are_there_only_where_they_apply(tapwise):
    run = tapwise(PAGE).do([step("find", "Sync"), FULL])
    assert [NEW_FIELDS & one.keys() for one in run["steps"]] == [set(), NEW_FIELDS]


def test_they_reach_a_worker():
    request = Request([PlannedStep.model_validate(FULL).to_step()], "Check Sync.")
    request.quote(0)
    sent = Assignment(accepted=RunSummary(id="1", device="one"), request=request).model_dump_json()
    assert Assignment.model_validate_json(sent).request.steps == request.steps


def test_a_manual_step_is_quoted_whole_and_without_markup(tapwise, read_as):
    text = "1. Tap **Contacts** and then, with care, call <b>the dentist</b>, then tap `Done`. Relax."
    steps = step("tap", "Contacts", verb="Tap"), step("manual", verb="call"), step("tap", "Done", verb="tap")
    run = tapwise(PAGE).do(read_as(text, *steps))
    assert '"with care, call the dentist"' in run["question"]["message"]


def test_no_secret_survives_in_a_condition_or_a_reading(tapwise):
    planned = step("on", "Sync", condition="If tulip77 is yours", readings=[("on", "Sync tulip77")])
    assert "tulip77" not in json.dumps(tapwise(PAGE).do([planned], secrets={"password": "tulip77"}))


@pytest.mark.parametrize(("written", "secret"), [(r"tulip\_bulb", "tulip_bulb"), ("tulip>bulb", "tulip>bulb")])
def test_a_secret_is_masked_with_and_without_its_markup(tapwise, read_as, written, secret):
    t = tapwise(PAGE)
    typing = step("type", "Password", verb="Type", unsure=True) | {"argument": {"text": secret, "written": written}}
    asked = t.do(read_as(f"Type {written} in **Password**.", typing))
    run = t.answer(asked, "yes")
    assert (ending(run), t.phone.state["Password"]) == (SUCCEEDED, secret)
    assert "tulip" not in json.dumps([asked, run])


def test_masking_puts_no_markup_back(tapwise, read_as):
    planned = step("tap") | {"target": {"text": "Contacts row", "written": "Contacts** row"}}
    run = tapwise(PAGE).do(read_as("Tap the **Contacts** row.", planned), secrets={"pin": "4711"})
    assert run["steps"][0]["target"]["text"] == "Contacts row"
