"""Paths that were read as one target."""

import pytest

from emulator.virtual.pages import Page, Row, Switch
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

DISPLAY = Row("Display", tap=Page("Display", [Row("Colours", tap=Page("Colours", [Switch("Night Light", on=True)]))]))


@pytest.mark.parametrize("mark", [" - ", " / ", " > ", " | ", "->"])
def test_the_hops_are_followed_and_the_last_has_the_kind(tapwise, mark):
    t = tapwise(Page("Options", [DISPLAY]))
    run = t.do([step("off", mark.join(["Display", "Colours", "Night Light"]))])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Display", "Colours", "Night Light"])


@pytest.mark.parametrize("kind", ["open", "tap"])
def test_a_path_may_begin_with_settings(tapwise, kind):
    t = tapwise()
    assert (ending(t.do([step(kind, "Settings > Battery")])), t.phone.page) == (SUCCEEDED, "Battery")


def test_a_label_with_a_dash_is_no_path(tapwise):
    t = tapwise(Page("Options", [DISPLAY, *(Row(f"Topic {n}") for n in range(25)), Row("Display - Colours", tap=NEXT)]))
    assert (ending(t.do([step("tap", "Display - Colours")])), t.taps) == (SUCCEEDED, ["Display - Colours"])


def test_a_switch_is_no_first_hop(tapwise):
    t = tapwise(Page("Options", [Switch("Sync")]))
    assert (t.do([step("tap", "Sync - Contacts only")])["status"] != "succeeded", t.taps) == (True, [])


@pytest.mark.parametrize("when", ["always", "if_shown"])
def test_half_a_path_fails(tapwise, when):
    t = tapwise(Page("Options", [DISPLAY]))
    assert ending(t.do([step("tap", "Display > Zebra", when=when)])) == ("failed", "not_found")


def test_each_hop_is_confirmed(tapwise):
    t = tapwise(Page("Options", [DISPLAY]))
    run = t.answer(t.do([step("tap", "Display > Colours")], confirm="all"), "yes")
    assert (ending(run), t.taps) == (("waiting", "confirm"), ["Display"])
