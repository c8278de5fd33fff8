"""A row that the text means to open, and that has become a switch."""

import pytest

from emulator.virtual.pages import Button, Check, Page, Radio, Row, Switch, dialog
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step


def internet(*rows, on=True):
    return Page("Internet", [Switch("Wi-Fi", on=on), *rows])


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize(
    "how_to",
    [
        'Tap "Wi-Fi". Tap "Saved networks".',
        "Tap Wi-Fi > Saved networks.",
        [step("tap", "Wi-Fi"), step("on", "Notify")],
        "Tap Wi-Fi. Scroll down. Tap Saved networks.",
        "Open Wi-Fi, then Saved networks.",
        "Go to Wi-Fi.",
        "Tap Wi-Fi to open its settings.",
    ],
)
def test_a_hop_that_is_a_switch_is_asked_about(tapwise, how_to, on):
    t = tapwise(internet(Row("Hotspot"), on=on))
    assert (ending(t.do(how_to)), t.taps) == (("waiting", "unclear"), [])


@pytest.mark.parametrize("on", [True, False])
def test_the_end_of_a_path_is_not_flipped_against_its_sentence(tapwise, on):
    t = tapwise(Page("Start", [Row("Options", tap=Page("Options", [Switch("Record logs", on=on)]))]))
    run = t.do("To turn on logging, tap Options > Record logs.")
    assert (ending(run), t.phone.state["Record logs"]) == (("waiting", "unclear") if on else SUCCEEDED, True)


@pytest.mark.parametrize(
    ("how_to", "row"),
    [('Tap "Wi-Fi". Tap "Wi-Fi preferences".', "Wi-Fi preferences"), ("Tap Wi-Fi > Saved networks.", "Saved networks")],
)
def test_it_is_passed_over_if_its_rows_are_on_this_page(tapwise, how_to, row):
    t = tapwise(internet(*(Row(f"Cafe {n}") for n in range(15)), Row(row, tap=NEXT)))
    assert (ending(t.do(how_to)), t.taps) == (SUCCEEDED, [row])


def test_a_hop_inside_one_target_flips_nothing(tapwise):
    t = tapwise(Page("Options", [Row("Network", tap=internet())]))
    assert (ending(t.do([step("tap", "Network - Wi-Fi - Saved")])), t.taps) == (("waiting", "unclear"), ["Network"])


def test_the_options_in_a_path_are_chosen(tapwise):
    options = [Radio("Title", key="sort"), Radio("Year", key="sort"), Check("Descending"), Switch("Remember")]
    t = tapwise(Page("Songs", [Button("Sort by", tap=dialog("Sorting", options, Button("OK")))]))
    path = ["Sort by", "Year", "Descending", "Remember", "OK"]
    assert (ending(t.do(f"Tap {' > '.join(path)}.")), t.taps) == (SUCCEEDED, path)


def test_a_yes_flips_it(tapwise):
    t = tapwise(internet(lambda state: [Row("Office", tap=NEXT)] * bool(state.get("Wi-Fi")), on=False))
    run = t.answer(t.do([step("tap", "Wi-Fi"), step("tap", "Office")]), "yes")
    assert (ending(run), t.taps) == (SUCCEEDED, ["Wi-Fi", "Office"])


@pytest.mark.parametrize(
    ("first", "second"), [("Wi-Fi", "Bluetooth"), ("Wi-Fi", "Print"), ("Wi-Fi switch", "Hotspot"), ("Saver", "Turn on")]
)
def test_a_tap_that_means_the_switch_is_not_questioned(tapwise, first, second):
    saver = Switch("Saver", tap=dialog("Use Saver?", "It slows apps.", Button("Cancel"), Button("Turn on")))
    t = tapwise(internet(Switch("Bluetooth"), saver, Row("Hotspot", tap=NEXT), Button("Print", tap=NEXT)))
    run = t.do([step("tap", first), step("tap", second)])
    assert (ending(run), t.taps) == (SUCCEEDED, [first.removesuffix(" switch"), second])
