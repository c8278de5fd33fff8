"""`succeeded` means done."""

import pytest

from emulator.virtual.pages import Button, Frame, Later, Page, Row, Scripted, Set, Spinner, Switch, Text, dialog
from tests.agent.dumps import NEXT, dump, inputs, view
from tests.conftest import SUCCEEDED, ending, step


def test_a_negation_in_the_reason_does_not_turn_a_check_round(tapwise):
    t = tapwise(Page("Account", [Switch("Sync")]))
    text = "Make sure Sync is on so that you do not lose data."
    run = t.do(text)
    assert ending(run) == ("failed", "check_failed")


def test_a_wait_for_a_target_whose_name_says_hidden(tapwise):
    t = tapwise(Page("Photos", [Row("Albums")]))
    assert ending(t.do([step("wait", "Hidden items", "2 seconds")])) == ("failed", "wait_expired")


def test_a_wait_for_loading_that_never_ends(tapwise):
    t = tapwise(Page("Update", [Spinner("")]))
    assert ending(t.do([step("wait", verb="Wait")])) != SUCCEEDED


def test_a_missing_step_is_not_skipped_because_the_title_names_a_later_button(tapwise):
    t = tapwise(Page("Checkout", [Row("Standard delivery"), Button("Checkout", tap=NEXT)]))
    run = t.do([step("tap", "Gift wrap"), step("tap", "Checkout")])
    assert (ending(run), t.taps) == (("failed", "not_found"), [])


def test_the_target_of_a_fallback_is_sought_below_the_fold(tapwise):
    more = Page("Other", [*(Row(f"Topic {n}") for n in range(25)), Row("Battery", tap=NEXT)])
    t = tapwise(Page("Phone", [Row("Device care", tap=more)]))
    run = t.do([step("tap", "Battery"), step("tap", "Device care", when="if_shown", unless={"text": "Battery"})])
    assert ending(run) != SUCCEEDED or t.phone.page == "Next page"


@pytest.mark.parametrize(
    ("target", "shown"),
    [("Backup complete", "Backup failed"), ("Order confirmed", "Confirm order"), ("Message sent", "Sending message")],
)
def test_a_check_does_not_pass_on_a_likeness(tapwise, target, shown):
    t = tapwise(Page("Status", [Text(shown)]))
    assert ending(t.do([step("check", target)])) != SUCCEEDED


def test_a_switch_that_springs_back(tapwise):
    flip = [Set("Hotspot", True), Later(0.4, Set("Hotspot", False))]
    t = tapwise(Page("Sharing", [Switch("Hotspot", tap=flip), Row("Help", tap=Later(1, Set("x", 1)))]))
    run = t.do([step("on", "Hotspot"), step("wait", None, "2 seconds")])
    assert ending(run) != SUCCEEDED or t.phone.state["Hotspot"]


def test_a_long_hold_lasts_as_long_as_the_text_says(tapwise):
    t = tapwise(Page("Recorder", [Button("Record", hold=NEXT)]))
    began = t.phone.clock.monotonic()
    run = t.do([step("hold", "Record", "for 10 seconds")])
    assert ending(run) != SUCCEEDED or t.phone.clock.monotonic() - began >= 10


def test_scroll_to_the_bottom_of_a_list_without_the_scrollable_flag(tapwise):
    rows = [view(f"Row {n}", (0, 300 + 200 * n, 1080, 500 + 200 * n)) for n in range(10)]
    t = tapwise(Scripted("list", [Frame(dump(view("", (0, 300, 1080, 2300), *rows, kind="ScrollView")))]))
    t.do([step("swipe", None, "bottom", verb="Scroll")])
    assert [op for op, _ in inputs(t)] == ["SWIPE", "SWIPE"]


def test_a_wait_until_something_is_no_longer_shown(tapwise):
    t = tapwise(Page("Account", [Text("Syncing")]))
    text = "Wait until Syncing is no longer shown."
    assert ending(t.do(text)) == ("failed", "wait_expired")


@pytest.mark.parametrize("nonsense", [["Frobnicate"], ["Frobnicate", "Quux"]])
def test_nonsense_is_not_done_already_because_its_page_is_named_again(tapwise, nonsense):
    run = tapwise().do([step("open", "Settings"), *(step("tap", name) for name in ("Battery", *nonsense, "Battery"))])
    assert (ending(run), run["error"]["step"]) == (("failed", "not_found"), 2)


def test_a_row_is_only_missing_if_what_it_led_to_is_there(tapwise):
    t = tapwise(Page("Network", [Row("VPN")]))
    run = t.do([step("tap", "Advanced"), step("tap", "Zebra", when="if_shown")])
    assert (ending(run), run["error"]["step"]) == (("failed", "not_found"), 0)


def test_skip_while_the_last_switch_is_read_back(tapwise):
    asks = dialog("Use Sync?", "It needs data.", Button("Cancel"), Button("Go on"))
    t = tapwise(Page("Account", [Switch("Sync", tap=asks)]))
    run = t.do([step("on", "Sync"), step("wait", None, "1 second")])
    assert ending(run) == ("waiting", "unexpected_dialog")
    run = t.answer(run, "skip")
    assert (ending(run), run["steps"][0]["reason_code"]) == (SUCCEEDED, "skipped_by_person")
