"""Steps under a condition."""

import pytest

from emulator.virtual.pages import Button, Field, Page, Row, Switch, Text
from tests.conftest import SUCCEEDED, ending, step

ASKS = ("waiting", "condition")
PAGE = Page(
    "Wi-Fi",
    [
        Switch("Use Wi-Fi", on=True),
        Switch("Dark theme"),
        Switch("Roaming"),
        Switch("Sync"),
        Row("Timeout", "15 minutes"),
        Row("Battery", "80%"),
        Text("Failed"),
        Button("Retry"),
        Field("Password", password=True),
    ],
)


def reasons(run):
    return [one.get("reason_code") for one in run["steps"]]


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ("If Wi-Fi is off", False),
        ("If Wi-Fi is on,", True),
        ("if Wi-Fi isn’t enabled", False),
        ("If the Dark theme switch is still turned off", True),
        ("unless Dark theme is already on", True),
        ("Unless Wi-Fi is on", False),
        ('If "Success" is shown', False),
        ("If “Failed” appears", True),
        ("If you see Failed", True),
        ("If you don't see 'Success'", True),
        ('If there is no "Failed" message', False),
        ("If Timeout is set to 15 minutes", True),
        ("If Timeout is 5 minutes", False),
        ("If Wi-Fi is on and Dark theme is on", False),
        ("If Wi-Fi is on or Dark theme is on", True),
        ("If Sync and Dark theme are off", True),
        ("If you see Success", None),
        ("If Bluetooth is off", None),
        ('If "Bluetooth" is off', None),
        ("If Battery is low", None),
        ("If Battery is not low", None),
        ("If Wi-Fi is on and you are abroad", None),
        ("If Wi-Fi is on and slow", None),
        ("If Wi-Fi is on but slow", None),
        ("If Wi-Fi is on or Sync is on and Dark theme is on", None),
        ("If Wi-Fi is off at night", None),
        ("If you are abroad", None),
        ("On Samsung phones", None),
        ("Otherwise", None),
    ],
)
def test_the_screen_decides_only_what_is_sure(tapwise, condition, met):
    t = tapwise(PAGE)
    run = t.do([step("tap", "Retry", condition=condition)])
    assert (ending(run), t.taps) == (ASKS if met is None else SUCCEEDED, ["Retry"] * bool(met))
    assert reasons(run) == ["condition_not_met" if met is False else None]


def test_it_is_the_steps_own_target_or_the_one_before(tapwise):
    t = tapwise(PAGE)
    t.do([step("tap", "Sync", condition="if it is off"), step("tap", "Retry", condition="If it's on")])
    assert t.taps == ["Sync", "Retry"]
    assert ending(t.do([step("find", "Sync"), step("on", "Roaming", condition="If it is off")])) == ASKS


def test_a_condition_is_judged_once_and_otherwise_is_the_other_branch(tapwise):
    steps = [
        step("on", "Dark theme", condition="If Dark theme is off"),
        step("on", "Sync", condition="If Dark theme is off"),
        step("on", "Roaming", condition="otherwise"),
    ]
    t = tapwise(PAGE)
    assert (ending(t.do(steps)), t.taps) == (SUCCEEDED, ["Dark theme", "Sync"])
    assert (ending(t.do(steps)), t.taps[2:]) == (SUCCEEDED, ["Roaming"])


@pytest.mark.parametrize(
    ("conditions", "taps"),
    [
        (["If Wi-Fi is on", "If so", "If not"], ["Dark theme", "Sync"]),
        (["If Wi-Fi is off", "If so", "Else"], ["Roaming"]),
        (["If Wi-Fi is on", "Otherwise, if Sync is off", "Otherwise"], ["Dark theme"]),
        (["If Wi-Fi is off", "Otherwise, if Sync is off", "Otherwise"], ["Sync"]),
        (["If Wi-Fi is off", "else if Sync is on", "Otherwise"], ["Roaming"]),
    ],
)
def test_chains_of_branches(tapwise, conditions, taps):
    t = tapwise(PAGE)
    names = ("Dark theme", "Sync", "Roaming")
    run = t.do([step("on", name, condition=said) for name, said in zip(names, conditions, strict=True)])
    assert (ending(run), t.taps) == (SUCCEEDED, taps)


ABROAD = [
    step("on", "Roaming", condition="If you are abroad"),
    step("on", "Sync", condition="If you are abroad"),
    step("on", "Dark theme", condition="Otherwise"),
]


@pytest.mark.parametrize(
    ("answer", "outcome", "taps"),
    [("yes", SUCCEEDED, ["Roaming", "Sync"]), ("no", SUCCEEDED, ["Dark theme"]), ("skip", ASKS, [])],
)
def test_any_other_condition_is_one_question(tapwise, answer, outcome, taps):
    t = tapwise(PAGE)
    run = t.do(ABROAD)
    assert (ending(run), run["question"]["kind"]) == (ASKS, "approve")
    assert all(words in run["question"]["message"] for words in ("If you are abroad", "Roaming", "Sync"))
    assert (ending(t.answer(run, answer)), t.taps) == (outcome, taps)


@pytest.mark.parametrize(
    ("inputs", "taps"),
    [
        ({"abroad": "yes"}, ["Roaming", "Sync"]),
        ({"If you are abroad": "no"}, ["Dark theme"]),
        ({"0": "no"}, ["Dark theme"]),
    ],
)
def test_an_input_answers_a_condition(tapwise, inputs, taps):
    t = tapwise(PAGE)
    run = t.do(ABROAD, inputs=inputs)
    assert (ending(run), t.taps, run["unused_inputs"]) == (SUCCEEDED, taps, [])


@pytest.mark.parametrize("condition", ["Unless you are abroad", "If you aren't abroad"])
def test_an_input_does_not_answer_its_opposite(tapwise, condition):
    assert ending(tapwise(PAGE).do([step("on", "Sync", condition=condition)], inputs={"abroad": "yes"})) == ASKS


def test_a_step_under_a_condition_keeps_its_own_input(tapwise):
    t = tapwise(PAGE)
    typing = step("type", "Password", "password", needs_input=True, condition="If you are abroad")
    assert ending(t.do([typing], inputs={"abroad": "yes", "password": "tulip"})) == SUCCEEDED
    assert t.phone.state["Password"] == "tulip"


def test_a_step_that_may_not_be_shown_is_judged_only_if_it_is(tapwise):
    t = tapwise(PAGE)
    absent, there = (step("tap", name, when="if_shown", condition="If you are new") for name in ("Join", "Retry"))
    assert reasons(t.do([absent])) == ["not_found"]
    assert (ending(t.do([there])), t.taps) == (ASKS, [])


def test_otherwise_after_a_step_that_may_not_be_shown_is_asked(tapwise):
    steps = [
        step("on", "Sync", condition="If Wi-Fi is off"),
        step("tap", "Retry", when="if_shown"),
        step("on", "Roaming", condition="Otherwise"),
    ]
    assert ending(tapwise(PAGE).do(steps)) == ASKS
