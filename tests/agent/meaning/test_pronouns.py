"""A switch that is called "it" or "the toggle"."""

import pytest

from emulator.virtual.pages import Page, Row, Switch
from tests.conftest import SUCCEEDED, ending, step

SWITCHES = Page("Options", [Switch("Sync"), Switch("Roaming"), Switch("Backup")])


@pytest.mark.parametrize("target", ["switch", "the toggle", "it", "setting"])
def test_it_is_the_row_that_was_just_found(tapwise, target):
    t = tapwise(SWITCHES)
    assert (ending(t.do([step("find", "Roaming"), step("on", target)])), t.taps) == (SUCCEEDED, ["Roaming"])


@pytest.mark.parametrize("label", ["Bluetooth", "Use Bluetooth"])
@pytest.mark.parametrize("kind", ["on", "tap"])
def test_it_is_the_switch_of_the_page_that_was_just_opened(tapwise, label, kind):
    t = tapwise(Page("Options", [Row("Bluetooth", tap=Page("Bluetooth", [Switch("Visible"), Switch(label)]))]))
    run = t.do([step("tap", "Bluetooth"), step(kind, "switch")])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Bluetooth", label])


def test_the_context_comes_before_the_last_step(tapwise):
    t = tapwise(SWITCHES)
    run = t.do([step("find", "Roaming"), step("on", "toggle", context="for Backup")])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Backup"])


@pytest.mark.parametrize("last", [step("on", "it", context="next to Zebra"), step("on", "Zebra setting")])
def test_another_name_is_not_the_row_that_was_just_found(tapwise, last):
    t = tapwise(SWITCHES)
    assert (t.do([step("find", "Roaming"), last])["status"] != "succeeded", t.taps) == (True, [])
