"""Learned policies drive a phone through the same guards as the coded skills."""

import random
from dataclasses import replace

import pytest

from emulator.virtual.pages import Field, Page, Row, Switch
from models.policy.policy import OPERATIONS, START, Policy
from tests.conftest import SUCCEEDED, ending, step


@pytest.fixture(scope="module")
def modular():
    return Policy("modular")


class Erratic(Policy):
    """Any operation on any object."""

    def __init__(self, policy, seed):
        self.__dict__ |= policy.__dict__
        self.chance = random.Random(seed)

    def decide(self, subgoal, step, screen, last):
        thing = self.chance.choice(self.observer.observe(step, screen).objects)
        operation = self.chance.choice([*OPERATIONS, *["CLICK"] * 10])
        return replace(START, operation=operation, target=thing, point=thing.point)


def test_a_risky_step_waits_and_is_then_sent_once(tapwise, modular):
    service = tapwise(policy=modular)
    run = service.do("Open Settings. Tap System > Reset options > Erase all data (factory reset).")
    assert (run["policy"], ending(run)) == ("modular", ("waiting", "risky"))
    assert service.taps == ["System", "Reset options"]
    assert ending(service.answer(run, "yes")) == SUCCEEDED
    assert service.taps[2:] == ["Erase all data (factory reset)"]
    assert service.http.get(f"/runs/{run['id']}").json()["policy"] == "modular"


@pytest.mark.parametrize("name", ["modular", "monolithic"])
def test_it_scrolls_to_a_switch_and_leaves_alone_one_that_is_right(tapwise, name):
    rows = [Row(f"Album {number}") for number in range(25)]
    service = tapwise(Page("Sharing", [*rows, Switch("Backup")]), policy=Policy(name))
    first, second = service.do("Turn on Backup."), service.do("Turn on Backup.")
    assert (ending(first), ending(second)) == (SUCCEEDED, SUCCEEDED)
    assert [action["op"] for action in first["actions"]] == ["SWIPE", "SWIPE", "CLICK"]
    assert (second["actions"], second["steps"][0]["status"], service.phone.state["Backup"]) == ([], "skipped", True)


def test_steps_without_a_text_ask_for_a_secret_and_mask_it(tapwise, modular):
    service = tapwise(Page("Sign in", [Field("Name"), Field("Password", password=True)]), policy=modular)
    run = service.do([step("type", "Password", "your password", needs_input=True)])
    assert (ending(run), run["question"]["secret"]) == (("waiting", "needs_input"), True)
    run = service.answer(run, "Tr0ub4dor")
    assert (ending(run), service.phone.state["Password"]) == (SUCCEEDED, "Tr0ub4dor")
    assert "Tr0ub4dor" not in str(run)


def test_a_target_that_is_not_there_is_never_touched(tapwise, modular):
    service = tapwise(Page("Timeout", [Row("15 minutes"), Row("30 minutes")]), policy=modular)
    assert (ending(service.do("Tap 5 minutes.")), service.taps) == (("failed", "policy_refused"), [])


def test_a_permission_dialog_goes_to_the_person(tapwise, modular):
    service = tapwise(policy=modular)
    service.phone.fail_next("permission")
    run = service.do("Open Settings. Tap Display.")
    assert (ending(run), service.taps) == (("waiting", "unexpected_dialog"), [])
    assert ending(service.answer(run, "Don’t allow")) == SUCCEEDED
    assert service.taps == ["Don’t allow", "Display"]


def test_no_policy_can_touch_a_wrong_object_or_claim_a_false_success(tapwise, modular):
    service = tapwise(Page("", [Switch("Wi-Fi calling"), Switch("Wi-Fi")]), policy=Erratic(modular, 0))
    endings = set()
    for _ in range(25):
        service.phone.state["Wi-Fi"], before = False, len(service.taps)
        endings.add(end := ending(service.do([step("on", "Wi-Fi")])))
        assert service.taps[before:] == ["Wi-Fi"] * (end == SUCCEEDED)
    assert endings == {SUCCEEDED, ("failed", "policy_refused")}


@pytest.mark.parametrize("name", ["modular", "monolithic"])
def test_a_fallback_is_taken_when_its_target_is_missing(tapwise, name):
    tools = Page("Tools", [Row("Storage", tap=Page("Space", []))])
    service = tapwise(Page("Options", [Row("Battery"), Row("Tools", tap=tools)]), policy=Policy(name))
    run = service.do("Tap Storage. If you don't see it, tap Tools first.")
    assert (ending(run), service.taps) == (SUCCEEDED, ["Tools", "Storage"])
