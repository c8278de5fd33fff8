import pytest

from emulator.virtual.pages import Button, Field, Later, Page, Row, Set, Switch, Text
from tests.conftest import SUCCEEDED, ending

PAGE = Page(
    "Order",
    [
        Text("Count 14", id="count"),
        Text("Total: $5.20"),
        Text("Balance: -3"),
        Row("Status", "Not shipped"),
        Field("Name", id="name"),
        Field("Note"),
        Switch("Gift", id="gift"),
        Button("Pay", id="pay", enabled=False),
        Button("Help", id="help"),
    ],
)
LIST = Page("Fruit", [Row("Apple" if place % 10 == 0 else f"Pear {place}", title_id="fruit") for place in range(30)])


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('Name equals "Ada Lovelace"', 'Name equals "Ada"'),
        ("Count equals 14", "Count equals 4"),
        ("Total is exactly $5.20", "Total is exactly $5.2"),
        ("Status is ${STATUS}", "Status is ${PART}"),
        ("Status is not ${PART}", "Status is not ${STATUS}"),
        ('Status does not equal "Shipped"', 'Status does not equal "Not shipped"'),
        ('Name contains "Love"', 'Name contains "Name"'),
        ('the Name field does not contain "Byron"', 'the Name field does not contain "Ada"'),
        ('Name starts with "Ada"', 'Name starts with "Love"'),
        ('Name ends with "lace"', 'Name ends with "Ada"'),
        ("Note is empty", "Name is empty"),
        ("Name is not empty", "Note is not empty"),
        ('Note does not contain "x"', 'Remark does not contain "x"'),
        ('the screen contains "Lovelace"', 'the screen contains "Delivered"'),
        ("Help is enabled", "Pay is enabled"),
        ("the Pay button is disabled", "the Name field is disabled"),
        ('the element with id "count" is shown', 'the element with id "Help" is shown'),
        ("id:total is not shown", "id:test.app:id/count is not shown"),
        ('id:count equals "Count 14"', 'id:count equals "14"'),
        ("the button with id help is enabled", "the button with id pay is enabled"),
        ("the switch with id gift is off", "the switch with id gift is on"),
        ("Count is 14", "Count is 4"),
        ("Count is more than 13", "Count is more than 14"),
        ("Total is at most $5.20", "Total is less than 5"),
        ("Count > 13", "Count != 14"),
        ("Balance is -3", "Balance is 3"),
        ("Count does not equal 13 anymore", "Count does not equal fourteen anymore"),
        ('Note is empty, Name reads "Ada Lovelace"', 'Count equals 14 and Note reads "Not shipped"'),
        ('"Help" is shown once', '"Help" is shown twice'),
    ],
)
def test_an_expectation_passes_when_true_and_fails_when_false(tapwise, true, false):
    app, inputs = tapwise(PAGE), {"STATUS": "Not shipped", "PART": "shipped"}
    app.phone.state["Name"] = "Ada Lovelace"
    assert ending(app.do(f"Make sure {true}.", inputs=inputs)) == SUCCEEDED
    assert ending(app.do(f"Make sure {false}.", inputs=inputs)) == ("failed", "check_failed")
    assert not app.taps


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("the list has 30 rows", "the list has 29 rows"),
        ('"Apple" is shown 3 times', '"Apple" is shown once'),
        ("there are at least 30 elements with id fruit", "there are more than 30 elements with id fruit"),
    ],
)
def test_a_count_is_over_the_whole_list(tapwise, true, false):
    app = tapwise(LIST)
    assert ending(app.do(f"Make sure {true}.")) == SUCCEEDED
    assert ending(app.do(f"Make sure {false}.")) == ("failed", "check_failed")


def test_a_failure_says_what_was_there(tapwise):
    run = tapwise(PAGE).do("Verify that Count equals 4.")
    assert run["error"]["message"] == '"Count" should be "4". It shows "14".'


def test_each_part_of_a_sentence_is_checked(tapwise):
    app = tapwise(PAGE)
    for text in ('Note is empty and "Refund" is shown', '"Help" is shown and Count equals 4'):
        assert ending(app.do(f"Make sure {text}.")) == ("failed", "check_failed")


def test_a_comparison_can_be_waited_for(tapwise):
    page = Page(
        "Job",
        [Button("Start", tap=Later(8, Set("state", "Done"))), Row("State", "{state}")],
        opening=Set("state", "Idle"),
    )
    app = tapwise(page)
    assert ending(app.do('Wait until State equals "Done".')) == ("failed", "wait_expired")
    for text in ('Wait up to 5 seconds until State equals "Done".', 'Wait for State to equal "Done", at most 5 s.'):
        started = app.phone.clock.monotonic()
        assert ending(app.do(text)) == ("failed", "wait_expired")
        assert app.phone.clock.monotonic() - started < 10
    assert ending(app.do('Tap Start. Wait until State equals "Done".')) == SUCCEEDED


def test_an_id_is_tapped_typed_in_and_switched_and_no_label_stands_in(tapwise):
    app = tapwise(PAGE)
    run = app.do('Type "Ada" in the field with id name. Turn on id:gift. Tap the element with resource id "help".')
    assert (ending(run), app.phone.state["Name"], app.phone.state["Gift"]) == (SUCCEEDED, "Ada", True)
    assert app.taps[-1] == "Help"
    assert ending(app.do("Tap id:status.")) == ("failed", "not_found")
    assert ending(app.do("Tap id:pay.")) == ("failed", "disabled")


def test_an_id_that_several_views_have_is_asked_about(tapwise):
    app = tapwise(LIST)
    assert (ending(app.do("Tap id:fruit.")), app.taps) == (("waiting", "ambiguous"), [])


def test_a_button_is_judged_beside_a_title_of_its_name(tapwise):
    app = tapwise()
    assert ending(app.do("Open Basket. Make sure the Sign in button is disabled.")) == SUCCEEDED
    assert ending(app.do("Make sure Sign in is enabled.")) == ("failed", "check_failed")


@pytest.mark.parametrize(
    "claim",
    [
        "Count does not equal 13 or 14",
        'Name does not end with "lace"',
        'Name contains neither "X" nor "Ada"',
        "Note is empty and disabled",
        '"Help" is shown and disabled',
        'Name starts with "Ada" and ends with "Byron"',
        "Status is more than 3",
        "id:help next to Count is shown",
    ],
)
def test_what_is_only_half_understood_never_passes(tapwise, claim):
    app = tapwise(PAGE)
    app.phone.state["Name"] = "Ada Lovelace"
    assert app.do(f"Make sure {claim}.")["status"] != "succeeded"
