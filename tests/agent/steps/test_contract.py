"""A step's contract, and the reasons that it gives."""

import re
from pathlib import Path

import pytest

from agent.codes import Cause, Reason
from agent.skills import SKILLS
from agent.speech import describe_reason
from agent.steps.moves import press
from emulator.android import AndroidDevice
from emulator.errors import DeviceUnavailableError
from emulator.virtual.pages import Page, Row, Switch
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step


def lose_link_at(monkeypatch, *places):
    """Those actions, counted from 1, are certainly not sent."""
    perform, tried = AndroidDevice.perform, []

    def flaky(device, action):
        tried.append(action)
        if len(tried) in places:
            raise DeviceUnavailableError("The phone is offline.")
        return perform(device, action)

    monkeypatch.setattr(AndroidDevice, "perform", flaky)


@pytest.mark.parametrize(
    ("places", "fields", "taps"),
    [
        *((places, {"argument": "3 times"}, 3) for places in [(1,), (2,), (3,), (1, 3, 5)]),
        *((places, {"verb": "Double-tap"}, 2) for places in [(1,), (1, 2)]),
    ],
)
def test_an_overtaken_attempt_repeats_no_earlier_move_and_loses_none(tapwise, monkeypatch, places, fields, taps):
    t = tapwise(Page("About", [Row("Build number")]))
    lose_link_at(monkeypatch, *places)
    run = t.do([step("tap", "Build number", **fields)])
    assert (ending(run), t.taps, len(run["actions"])) == (SUCCEEDED, ["Build number"] * taps, taps)


def test_the_second_half_of_a_double_tap_is_not_sent_late(tapwise, monkeypatch):
    t = tapwise(Page("About", [Row("Build number")]))
    lose_link_at(monkeypatch, 2)
    run = t.do([step("tap", "Build number", verb="Double-tap")])
    assert (ending(run), t.taps) == (("failed", "outcome_unknown"), ["Build number"])


def test_a_move_outside_an_attempt_is_never_taken_for_made(tapwise, monkeypatch):
    def careless(view):
        yield press("home", does=view.step)

    t = tapwise()
    monkeypatch.setitem(SKILLS, "key", careless)
    lose_link_at(monkeypatch, 1)
    assert ending(t.do([step("key", "Home")])) == ("failed", "internal_error")


def test_departures_and_skips_carry_fields(tapwise):
    t = tapwise(Page("Options", [Switch("Sync"), Row("Sound & vibration", tap=NEXT)]))
    run = t.do([step("off", "Sync"), step("tap", "Sound")])
    assert [one.get("reason_code") for one in run["steps"]] == ["already_set", None]
    assert [(one["target"], one["label"]) for one in run["departures"]] == [("Sound", "Sound & vibration")]
    assert t.http.post("/execute", json={"steps": run["steps"][:1], "wait": False}).status_code == 202


@pytest.mark.parametrize("cause", Cause)
def test_each_cause_is_spoken(cause):
    assert re.fullmatch(r".+\S", describe_reason(Reason(cause, detail="Why?")))


def test_the_manual_lists_the_code_of_each_error():
    manual = (Path(__file__).parents[3] / "docs/runs.md").read_text()
    assert [cause for cause in Cause if cause.value.meaning != "harmless" and f"`{cause.code}`" not in manual] == []
