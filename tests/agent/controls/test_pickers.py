"""Wheels, dials, calendars and drop-downs."""

from datetime import date

import pytest

from tests.agent.controls.phones import Button, Drawn, Scrolling, text
from tests.agent.controls.widgets import Calendar, Dial, DropDown, Field, Opener, Wheel
from tests.conftest import SUCCEEDED, ending

NOT_SET = ("failed", "value_not_set")
SAVE = Button("Save", (760, 1200, 1038, 1330))
MONTHS = [f"{date(2000, month, 1):%b}" for month in range(1, 13)]


def minutes(step=1):
    return Wheel(list(range(0, 60, step)), 10, "Minutes")


@pytest.mark.parametrize(
    ("how_to", "value"),
    [
        ("Select 15.", 15),
        ("Set Minutes to 15.", 15),
        ("Scroll to 15.", 15),
        ("Choose 59 minutes.", 59),
        ("Set the timer to 5 minutes.", 5),
        ("Enter 9.", 9),
        ("Tap 15.", 15),
        ("Increase Minutes by 5.", 15),
        ("Swipe up on the Minutes wheel until you reach 15.", 15),
        ("Select a duration of forty-five minutes.", 45),
    ],
)
def test_a_wheel_is_turned(on_page, how_to, value):
    t = on_page(wheel := minutes(), SAVE)
    assert (ending(t.do(f"{how_to} Tap Save.")), wheel.value, t.phone.pressed) == (SUCCEEDED, value, ["Save"])


@pytest.mark.parametrize(
    ("how_to", "expected"),
    [
        ("Tap Vibrate.", ("failed", "not_found")),
        ("Set Minutes to 17.", NOT_SET),
        ("Set Minutes to 75.", NOT_SET),
        ("Set Minutes to 5 hours.", ("waiting", "manual_step")),
    ],
)
def test_a_wheel_is_left_as_it_was(on_page, how_to, expected):
    wheel = minutes(5)
    wheel.top = 1500
    t = on_page(Scrolling([wheel, text("Sound", 2600)], height=3000))
    assert (ending(t.do(how_to)), wheel.value) == (expected, 10)


def test_two_wheels_and_one_of_words(on_page):
    hours, size = (
        Wheel(list(range(24)), 0, "Hours", 140),
        Wheel(["S", "M", "Large", "Huge"], "Large", "Size", 740, False),
    )
    t = on_page(hours, wheel := minutes(), size)
    assert ending(t.do("Set Hours to 2 and Minutes to 15. Set Size to S.")) == SUCCEEDED
    assert (hours.value, wheel.value, size.value) == (2, 15, "S")


@pytest.mark.parametrize("duration", ["1 hour and 30 minutes", "1 h 30 min", "1:30"])
def test_a_duration_over_two_wheels(on_page, duration):
    t = on_page(hours := Wheel(list(range(24)), 0, "Hours", 140), wheel := minutes(), SAVE)
    assert (ending(t.do(f"Set the duration to {duration}.")), hours.value, wheel.value) == (SUCCEEDED, 1, 30)


@pytest.mark.parametrize(
    ("fields", "how_to", "time"),
    [
        ({}, "Set the time to 7:30 AM.", (7, 30)),
        ({"toolkit": "material", "ring": "minute"}, "Select 19:47.", (19, 47)),
        ({"toolkit": "compose"}, "Set the alarm for 12 am.", (0, 0)),
        ({"twelve": False}, "Enter 7:05 PM as the time.", (19, 5)),
        ({}, "Set the time to half past six in the morning.", (6, 30)),
        ({}, "Set the hour to 6 and the minutes to 45.", (18, 45)),
        ({}, "Select 6, then 45, then AM.", (6, 45)),
    ],
)
def test_a_dial(on_page, fields, how_to, time):
    t = on_page(dial := Dial(**fields))
    assert (ending(t.do(how_to)), (dial.hour, dial.minute)) == (SUCCEEDED, time)


def test_a_time_without_its_half_is_asked_about(on_page):
    t = on_page(dial := Dial())
    run = t.do("Select 7:30.")
    assert (ending(run), t.phone.actions) == (("waiting", "needs_input"), [])
    assert (ending(t.answer(run, "AM")), dial.hour, dial.minute) == (SUCCEEDED, 7, 30)


def test_wheels_of_a_time_and_of_a_date(on_page):
    two_digits = [f"{number:02}" for number in range(60)]
    wheels = Wheel([*range(1, 13)], 2, left=140), Wheel(two_digits, "06"), Wheel(["AM", "PM"], "AM", "", 740, False)
    assert ending(on_page(*wheels).do("Set the time to 7:30 PM.")) == SUCCEEDED
    assert [wheel.value for wheel in wheels] == [7, "30", "PM"]
    wheels = Wheel(MONTHS, "Nov", left=140), Wheel(two_digits[1:32], "13"), Wheel([*range(1900, 2100)], 2026, left=740)
    assert ending(on_page(*wheels).do("Choose 3 May 1990.")) == SUCCEEDED
    assert [wheel.value for wheel in wheels] == ["May", "03", 1990]


@pytest.mark.parametrize(
    ("toolkit", "how_to", "chosen"),
    [
        ("android", "Choose 15 March 2027.", date(2027, 3, 15)),
        ("material", "Set the date to September 2nd, 2026.", date(2026, 9, 2)),
        ("android", "Select December 24 in the calendar.", date(2026, 12, 24)),
        ("compose", "Choose 15 January 2027.", date(2027, 1, 15)),
        ("flutter", "Tap January 15, 2027.", date(2027, 1, 15)),
        ("android", "Pick 2019-10-05.", date(2019, 10, 5)),
        ("material", "Select 1 November 2035.", date(2035, 11, 1)),
        ("android", "Go to March 2027, then pick the 15th.", date(2027, 3, 15)),
        ("android", "Set the year to 2028.", date(2028, 11, 13)),
    ],
)
def test_a_calendar(on_page, toolkit, how_to, chosen):
    t = on_page(calendar := Calendar(toolkit=toolkit))
    assert (ending(t.do(how_to)), calendar.date) == (SUCCEEDED, chosen)


@pytest.mark.parametrize("day", ["20 November 2026", "31 November 2026", "03/04/2027"])
def test_a_day_that_is_disabled_missing_or_unclear(on_page, day):
    t = on_page(calendar := Calendar(latest=date(2026, 11, 15)))
    assert (t.do(f"Choose {day}.")["status"] != "succeeded", calendar.date) == (True, date(2026, 11, 13))


@pytest.mark.parametrize(
    ("kind", "how_to", "pressed"),
    [
        ("TextView", "Set Start time to 7:30 PM. Tap Save.", ["OK", "Save"]),
        ("TextView", "Tap Start time. Select 7:30 PM. Tap OK.", ["OK"]),
        ("TextView", "Pick 7:30 PM as the start time.", ["OK"]),
        ("EditText", "Enter 7:30 PM in Start time.", ["OK"]),
    ],
)
def test_a_dialog_is_opened_and_confirmed_once(on_page, kind, how_to, pressed):
    t = on_page(Opener("Start time", [dial := Dial()], kind), SAVE)
    assert (ending(t.do(how_to)), dial.hour, dial.minute, t.phone.pressed) == (SUCCEEDED, 19, 30, pressed)


@pytest.mark.parametrize(
    "how_to",
    [
        "Select Canada from the Country drop-down.",
        "In the Country drop-down, select Canada.",
        "Set Country to Canada.",
        "Choose Canada as the country.",
        "Change your country from Austria to Canada.",
        "Tap the arrow next to Country, then choose Canada.",
        "Open the Country drop-down and pick Canada.",
        "Tap Country. Tap Canada. Make sure Country is set to Canada.",
    ],
)
def test_a_drop_down(on_page, how_to):
    t = on_page(home := DropDown("Birthplace", top=260), country := DropDown())
    assert (ending(t.do(how_to)), country.value, home.value) == (SUCCEEDED, "Canada", "Austria")


@pytest.mark.parametrize("toolkit", ["material", "compose", "flutter", "web"])
@pytest.mark.parametrize("how_to", ["Set Country to Canada.", "Select Canada from the Country drop-down."])
def test_the_drop_downs_of_other_toolkits(on_page, toolkit, how_to):
    t = on_page(country := DropDown(toolkit=toolkit), SAVE)
    assert (ending(t.do(how_to)), country.value) == (SUCCEEDED, "Canada")


@pytest.mark.parametrize(
    ("stuck", "how_to", "expected", "value"),
    [
        (False, "Select Canada.", SUCCEEDED, "Canada"),
        (False, "Set Country to Peru.", ("failed", "not_found"), "Austria"),
        (True, "Set Country to Canada.", NOT_SET, "Austria"),
    ],
)
def test_a_drop_down_is_read_back_and_left_closed(on_page, stuck, how_to, expected, value):
    t = on_page(country := DropDown(stuck=stuck))
    assert (ending(t.do(how_to)), country.value, t.phone.popup) == (expected, value, None)


def test_a_choice_that_is_the_persons_is_asked_for_with_the_list_open(on_page):
    t = on_page(country := DropDown())
    run = t.do("Select your country.")
    assert (ending(run), run["question"]["options"]) == (("waiting", "needs_input"), list(country.values))
    assert (ending(t.answer(run, "Brazil")), country.value) == (SUCCEEDED, "Brazil")


def test_a_field_comes_before_a_drop_down_of_its_name(on_page):
    t = on_page(DropDown("Phone"), phone := Field("Phone"))
    assert (ending(t.do("Type 5551234 in Phone.")), phone.value) == (SUCCEEDED, "5551234")


def test_in_guide_mode_a_wheel_is_the_persons(on_page):
    t = on_page(minutes())
    assert (ending(t.do("Set Minutes to 15.", guide=True)), t.phone.actions) == (("waiting", "manual_step"), [])


@pytest.mark.parametrize(
    ("how_to", "hour"),
    [("Set the timer to 5 minutes.", 0), ("Set Minutes to 5.", 1), ("Select 2 hours. Select 5 minutes.", 2)],
)
def test_a_whole_duration_leaves_no_hour_standing(on_page, how_to, hour):
    t = on_page(hours := Wheel(list(range(24)), 1, "Hours", 140), wheel := minutes(), SAVE)
    assert (ending(t.do(how_to)), hours.value, wheel.value) == (SUCCEEDED, hour, 5)


def test_one_wheel_of_a_date(on_page):
    wheels = Wheel(MONTHS, "Nov", left=140), Wheel([*range(1, 32)], 13), Wheel([*range(1900, 2100)], 2026, left=740)
    assert ending(on_page(*wheels).do("Set the year to 2020.")) == SUCCEEDED
    assert [wheel.value for wheel in wheels] == ["Nov", 13, 2020]


@pytest.mark.parametrize("how_to", ["From the Country dropdown, pick Canada.", "Change Country to Canada."])
def test_a_drop_down_that_is_a_plain_button(on_page, how_to):
    def open_list(_):
        t.phone.open((42, 540, 1038, 800), Button("Canada", (42, 540, 1038, 670), lambda phone: phone.close()))

    shown = Drawn("android.view.ViewGroup", (42, 400, 1038, 530), children=[text("Select", 430)], tap=open_list)
    t = on_page(text("Country", 330), shown, SAVE)
    assert (ending(t.do(how_to)), t.phone.pressed) == (SUCCEEDED, ["Canada"])


def test_the_picker_of_the_start_is_not_given_the_end(on_page):
    t = on_page()
    t.phone.open((60, 400, 1020, 1900), text("Start time", 420, 100), dial := Dial())
    assert (ending(t.do("Set End time to 5 PM.")), dial.hour) == (("waiting", "manual_step"), 13)


def test_an_undo_puts_a_drop_down_back_and_names_a_wheel(on_page):
    t = on_page(country := DropDown())
    undone = t.http.post(f"/runs/{t.do('Set Country to Canada.')['id']}/undo").json()
    assert (ending(undone), country.value, t.phone.popup) == (SUCCEEDED, "Austria", None)
    t = on_page(minutes())
    assert '"Minutes"' in t.http.post(f"/runs/{t.do('Set Minutes to 15.')['id']}/undo").json()["detail"]
