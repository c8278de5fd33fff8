"""A yes that is given in advance approves one touch of one step, and only if it can have been meant for that."""

import pytest

from emulator.virtual.pages import Button, Page, Row, Switch, Text
from tests.conftest import SUCCEEDED, ending, step

RISKY = ("waiting", "risky")
SECOND = Page("Account", [Button("Delete", tap=Page("Gone", []))])
FIRST = Page("Draft", [Switch("Sync"), Row("Battery"), Button("Delete", tap=SECOND)])
DELETE = step("tap", "Delete")


@pytest.mark.parametrize(
    ("steps", "inputs", "end", "taps"),
    [
        ([DELETE], {"Delete": "yes"}, SUCCEEDED, ["Delete"]),
        ([DELETE, DELETE], {"0": "yes", "1": "yes"}, SUCCEEDED, ["Delete", "Delete"]),
        ([DELETE, DELETE], {"0": "yes"}, RISKY, ["Delete"]),
        ([DELETE, DELETE], {"Delete": "yes"}, RISKY, ["Delete"]),
        # It has asked for the optional step.
        ([step("find", "Delete", when="if_wanted"), DELETE], {"Delete": "yes"}, RISKY, []),
        ([DELETE | {"unsure": True}], {"0": "yes"}, RISKY, []),
        # It was given for the condition, which the screen then settled.
        ([step("tap", "Delete", condition="If Sync is off")], {"0": "yes"}, RISKY, []),
        ([step("tap", "Delete", condition="If you are abroad")], {"abroad": "yes", "0": "yes"}, SUCCEEDED, ["Delete"]),
    ],
)
def test_a_yes_approves_once(tapwise, steps, inputs, end, taps):
    t = tapwise(FIRST)
    assert (ending(t.do(steps, inputs=inputs)), t.taps) == (end, taps)


def test_a_yes_that_could_not_choose_an_alternative_does_not_approve_it(tapwise):
    t = tapwise(FIRST)
    steps = [step("tap", name, option={"text": name}) for name in ("Delete", "Battery")]
    run = t.do(steps, inputs={"0": "yes", "1": "yes"})
    assert (ending(t.answer(run, "Delete")), t.taps) == (RISKY, [])


@pytest.mark.parametrize(
    ("before", "after", "end"),
    [
        ("Total: $5.00", "Total: $500.00", RISKY),
        ("Amount 5.00", "Amount 500.00", RISKY),
        ("Tip: 10%", "Tip: 25%", RISKY),
        ("Seats held for 09:59", "Seats held for 09:41", SUCCEEDED),
    ],
)
def test_a_yes_outlasts_a_running_clock_and_no_other_change(tapwise, before, after, end):
    t = tapwise(Page("Basket", [lambda state: [Text(state.get("terms", before))], Button("Pay", tap=SECOND)]))
    run = t.do("Tap Pay.")
    t.phone.state["terms"] = after
    assert (ending(t.answer(run, "yes")), t.taps) == (end, ["Pay"] * (end == SUCCEEDED))


def test_a_yes_does_not_outlast_a_change_of_ticks(tapwise):
    t = tapwise(FIRST)
    run = t.do("Tap Delete.")
    t.phone.state["Sync"] = True
    assert (ending(t.answer(run, "yes")), t.taps) == (RISKY, [])
