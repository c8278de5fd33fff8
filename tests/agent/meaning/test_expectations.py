"""Checks and waits that can fail."""

import pytest

from emulator.virtual.pages import Button, Field, Later, Page, Row, Set, Spinner, Switch, Text, When, dialog
from tests.conftest import SUCCEEDED, ending, step

FAILED, EXPIRED = ("failed", "check_failed"), ("failed", "wait_expired")
YOURS = ("waiting", "manual_step")
OPTIONS = Page(
    "Options",
    [
        Switch("Adaptive brightness", on=True),
        Switch("Dark theme"),
        Switch("Use Wi-Fi", on=True),
        Row("Packing"),
        Row("Timeout", "15 minutes"),
        Row("Battery", "80%"),
        Row("Headphones", "Not connected"),
        Row("Lock", "Never"),
        Row("Alerts", "Don’t show previews"),
        Text("Error: no signal"),
        Field("Search", value="Holiday"),
        Field("Name", value="Ada"),
        *(Row(f"Topic {number}") for number in range(20)),
        Switch("Roaming"),
    ],
    actions=[Button("New note")],
)


@pytest.mark.parametrize(
    ("target", "argument", "expect", "exact", "outcome"),
    [
        ("Packing", None, "shown", True, SUCCEEDED),
        ("packing!", None, "shown", True, SUCCEEDED),
        ("Packing list", None, "shown", True, FAILED),
        ("Packing list", None, "absent", True, SUCCEEDED),
        ("Packing note", None, "shown", False, SUCCEEDED),
        ("Packing note", None, "absent", False, FAILED),
        ("Night mode", None, "shown", False, FAILED),
        ("Holiday", None, "shown", True, FAILED),
        ("Holiday", None, "absent", True, SUCCEEDED),
        ("Ada", None, "shown", True, SUCCEEDED),
        ("Home", None, "shown", True, FAILED),
        ("Roaming", None, "shown", False, SUCCEEDED),
        ("Roaming", None, "absent", False, FAILED),
        ("Roaming", None, "off", False, SUCCEEDED),
        ("Roaming", None, "on", False, FAILED),
        ("Adaptive brightness", None, "off", False, FAILED),
        ("Wi-Fi", None, "on", False, SUCCEEDED),
        ("Bluetooth", None, "off", False, FAILED),
        ("Packing", None, "off", False, YOURS),
        ("Timeout", "15 minutes", "shown", False, SUCCEEDED),
        ("Timeout", "5 minutes", "shown", False, FAILED),
        ("Timeout", "5 minutes", "absent", False, SUCCEEDED),
        ("Timeout", "15 minutes", "absent", False, FAILED),
        ("Headphones", "Not connected", "shown", False, SUCCEEDED),
        ("Headphones", "connected", "absent", False, SUCCEEDED),
        ("Lock", "Never", "shown", False, SUCCEEDED),
        ("Lock", "Never", "absent", False, FAILED),
        ("Timeout", "Never", None, False, FAILED),
        ("Alerts", "Show previews", "shown", False, FAILED),
        ("Packing", "selected", "absent", False, YOURS),
        ('Delete "Packing"', None, "shown", True, FAILED),
        ("Battery", "low", "absent", False, YOURS),
        ("Name", "empty", "shown", False, FAILED),
        ("Error", None, "absent", False, FAILED),
        ("Warning", None, "absent", False, SUCCEEDED),
        ("keyboard", None, "absent", False, YOURS),
        ("any warnings", None, "absent", False, YOURS),
        ("Adaptive brightness and Dark theme", None, "on", False, FAILED),
        ("Dark theme and Roaming", None, "off", False, SUCCEEDED),
        ("Packing and Groceries", None, "shown", False, FAILED),
        ("Groceries and Packing", None, "absent", False, FAILED),
        ("Groceries or Packing", None, "shown", False, SUCCEEDED),
        ("Dark theme", "on", "off", False, YOURS),
    ],
)
def test_a_check(tapwise, target, argument, expect, exact, outcome):
    t = tapwise(OPTIONS)
    run = t.do([step("check", target, argument, expect=expect, exact=exact)])
    assert (ending(run), t.taps) == (outcome, [])


@pytest.mark.parametrize(
    ("text", "target", "argument", "expect", "outcome"),
    [
        ("Make sure Adaptive brightness isn’t enabled.", "Adaptive brightness", "enabled", "off", FAILED),
        ("Make sure Adaptive brightness isn’t enabled.", "Adaptive brightness", "enabled", "on", YOURS),
        ("Make sure Adaptive brightness isn’t enabled.", "Adaptive brightness", "enabled", None, FAILED),
        ("Dark theme should be on.", "Dark theme", None, "shown", YOURS),
        ("Dark theme should be on.", "Dark theme", None, "off", YOURS),
        ("Dark theme should be off, so that it is not dim.", "Dark theme", None, "off", SUCCEEDED),
        ("Then I should not see **Packing**", "Packing", None, "shown", YOURS),
        ('You should see "Saved".', "Saved", None, "absent", YOURS),
        ('You should not see "Saved".', "Saved", None, "absent", SUCCEEDED),
        ("I should see Packing but not the rest.", "Packing", None, "shown", SUCCEEDED),
        ("Packing is on the first page.", "Packing", None, "shown", SUCCEEDED),
        ("Make sure there is no Error.", "Error", None, "absent", FAILED),
        ('I should see text containing "no signal"', "no signal", None, "shown", SUCCEEDED),
    ],
)
def test_the_words_are_a_second_vote(tapwise, read_as, text, target, argument, expect, outcome):
    planned = step("check", target, argument, expect=expect, exact='"' in text)
    assert ending(tapwise(OPTIONS).do(read_as(text, planned))) == outcome


def test_nothing_is_absent_from_a_page_that_a_dialog_hides(tapwise):
    t = tapwise(OPTIONS)
    t.phone.pop_up(dialog("Tip", "Try this.", Button("OK")))
    run = t.do([step("check", "Packing", expect="absent")])
    assert ending(run) == ("waiting", "unexpected_dialog")
    assert ending(t.answer(run, "OK")) == FAILED


@pytest.mark.parametrize("ends", [True, False])
@pytest.mark.parametrize(
    ("target", "expect"), [("Sync", "on"), ("Copying", "absent"), ("spinner", "absent"), ("Copied", "shown")]
)
def test_a_wait(tapwise, target, expect, ends):
    start = Button("Start", tap=Later(10, Set("Sync", ends)))
    busy, done = When("Sync", False, [Text("Copying"), Spinner("")]), When("Sync", True, [Text("Copied")])
    t = tapwise(Page("Copy", [start, Switch("Sync"), busy, done]))
    run = t.do([step("tap", "Start"), step("wait", target, expect=expect)])
    assert ending(run) == (SUCCEEDED if ends else EXPIRED)
    assert t.phone.clock.monotonic() >= 10


def test_a_wait_looks_below_the_fold(tapwise):
    t = tapwise(OPTIONS)
    assert ending(t.do([step("wait", "Roaming", "5 seconds", expect="absent")])) == EXPIRED
    assert ending(t.do([step("wait", "Packing", expect="shown")])) == SUCCEEDED


def test_only_a_bare_wait_needs_nobody(tapwise, read_as):
    t = tapwise(OPTIONS)
    assert ending(t.do([step("wait", verb="Wait")])) == SUCCEEDED
    assert ending(t.do(read_as("Wait until a friend replies.", step("wait", verb="Wait")))) == YOURS


def test_a_wait_for_what_has_no_label_to_go(tapwise):
    assert ending(tapwise(OPTIONS).do([step("wait", "keyboard", expect="absent")])) == YOURS


def test_a_missing_label_is_a_failed_check_that_names_the_nearest(tapwise):
    error = tapwise(OPTIONS).do([step("check", "Packing list", expect="shown", exact=True)])["error"]
    assert (error["code"], error["message"].startswith('I expected "Packing list", and it is not there.')) == (
        "check_failed",
        True,
    )
    assert error["nearest"]


@pytest.mark.parametrize(("target", "outcome"), [('"Zebra" or "Packing"', SUCCEEDED), ("Zebra or Packing", FAILED)])
def test_either_of_two_quoted_labels(tapwise, target, outcome):
    assert ending(tapwise(OPTIONS).do([step("check", target, expect="shown", exact=True)])) == outcome
