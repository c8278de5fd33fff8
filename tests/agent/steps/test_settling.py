"""A screen is confirmed with as few dumps as is safe, and no touch meets a page that still moves."""

from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emulator.geometry import Point
from emulator.virtual import Delays
from emulator.virtual.pages import Button, Later, Page, Row, Set, Switch, When
from tests.conftest import SUCCEEDED, ending, step

SLOW = Delays(dump=0.15, tap=0.1, transition=0.3, deaf=True)
SHED = Page("Shed", [Button("Finish", tap=Set("finished", True))])
HOUSE = Page("House", [Row("Garden", tap=Page("Garden", [Row("Shed", tap=SHED)]))])
ONWARDS = [step("tap", "Garden"), step("tap", "Shed"), step("tap", "Finish")]


def gaps(t):
    """The dumps between each input and the next."""
    inputs, delays = t.phone.record.inputs, t.phone.delays
    return [round((b.time - a.time - delays.tap) / delays.dump) for a, b in pairwise(inputs)]


def again(t):
    t.phone.reset()
    t.phone.system.launch(next(iter(t.phone.system.apps)))
    t.phone.record.inputs.clear()


def test_the_virtual_phone_loses_a_touch_during_a_transition(tapwise):
    t = tapwise(HOUSE, delays=SLOW)
    t.phone.touch(Point(540, 330))
    t.phone.touch(Point(540, 330))
    assert (t.phone.page, [one.miss for one in t.phone.record.inputs]) == ("Garden", [False, True])


@pytest.mark.parametrize("after", [0.32, 0.42])
def test_a_row_that_comes_just_after_the_transition_moves_no_touch(tapwise, after):
    garden = Page("Garden", [When("late", True, [Row("Offer")]), Row("Shed", tap=SHED)])
    t = tapwise(
        Page("House", [Row("Garden", tap=[Set("late", False), garden, Later(after, Set("late", True))])]), delays=SLOW
    )
    for _ in range(2):
        assert (ending(t.do(ONWARDS)), t.taps) == (SUCCEEDED, ["Garden", "Shed", "Finish"])
        again(t)


def test_a_page_that_is_known_needs_one_dump_unless_a_verdict_rests_on_it(tapwise):
    t = tapwise(HOUSE, delays=Delays(dump=0.15, tap=0.1))
    assert (ending(t.do(ONWARDS)), gaps(t)) == (SUCCEEDED, [2, 2])
    again(t)
    assert (ending(t.do(ONWARDS)), gaps(t)) == (SUCCEEDED, [1, 1])
    again(t)
    assert (ending(t.do([ONWARDS[0], step("check", "Shed"), *ONWARDS[1:]])), gaps(t)) == (SUCCEEDED, [2, 1])


def test_a_switch_that_springs_back_fails_though_it_held_last_time(tapwise):
    def flip(state):
        return [Set("Sync", True), Later(0.1, Set("Sync", False)) if state.get("broken") else None]

    t = tapwise(Page("Account", [Switch("Sync", tap=flip)]), delays=Delays(dump=0.15, tap=0.1))
    assert ending(t.do([step("on", "Sync")])) == SUCCEEDED
    t.phone.state.update(Sync=False, broken=True)
    assert ending(t.do([step("on", "Sync")])) == ("failed", "switch_unchanged")


def test_a_known_page_that_has_changed_is_confirmed_anew(tapwise):
    rows = [When("advert", True, [Row("Advert")]), When("late", True, [Row("Offer")]), Row("Shed", tap=SHED)]
    garden = Page("Garden", rows, opening=lambda state: Later(0.1, Set("late", state.get("advert", False))))
    t = tapwise(Page("House", [Row("Garden", tap=garden)]), delays=Delays(dump=0.15, tap=0.1))
    t.do(ONWARDS)
    again(t)
    t.phone.state["advert"] = True
    assert (ending(t.do(ONWARDS)), t.taps) == (SUCCEEDED, ["Garden", "Shed", "Finish"])


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(dump=st.floats(0.01, 0.3), transition=st.floats(0, 1.2))
@pytest.mark.parametrize("rows", [0, 20])
def test_no_touch_is_lost_whatever_the_delays(tapwise, rows, dump, transition):
    t = tapwise(Page("House", [*(Row(f"Tree {number}") for number in range(rows)), *HOUSE.items]))
    t.phone.delays = Delays(dump=dump, tap=0.1, transition=transition, deaf=True)
    for _ in range(2):
        assert (ending(t.do(ONWARDS)), t.taps) == (SUCCEEDED, ["Garden", "Shed", "Finish"])
        assert not any(one.miss for one in t.phone.record.inputs)
        again(t)
