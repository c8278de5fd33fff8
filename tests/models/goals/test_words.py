import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.goals.direction import direction_of
from models.goals.values import time_in, values_in


@pytest.mark.parametrize(
    ("goal", "time"),
    [
        ("set an alarm for 7:30", "7:30 AM"),
        ("Wake me at 7.30pm!", "7:30 PM"),
        ("alarm at 19:05", "7:05 PM"),
        ("wake me up at six", "6:00 AM"),
        ("wake me up at seven thirty", "7:30 AM"),
        ("wake me at seven oh five", "7:05 AM"),
        ("an alarm for 730", "7:30 AM"),
        ("alarm for half past six in the evening", "6:30 PM"),
        ("quarter to seven tonight", "6:45 PM"),
        ("quarter to 12 pm", "11:45 AM"),
        ("alarm at noon", "12:00 PM"),
        ("alarm at 12 a.m.", "12:00 AM"),
        ("alarm at midnight", "12:00 AM"),
        ("alarm at 2 at night", "2:00 AM"),
        ("alarm at 11 at night", "11:00 PM"),
        ("alarm for quarter to midnight", "11:45 PM"),
        ("alarm for ten past noon", "12:10 PM"),
        ("alarm for ten till seven", "6:50 AM"),
        ("alarm at 7 p m", "7:00 PM"),
        ("alarm at 6 or 7", None),
        ("alarm at 7 and a half", None),
        ("alarm at 25:00", None),
        ("alarm at 7:75", None),
        ("alarm at 13 am", None),
        ("alarm for 20 minutes from now", None),
        ("alarms at 6 and at 7", None),
        ("set an alarm", None),
    ],
)
def test_a_time_is_taken_only_if_it_is_plain(goal, time):
    assert time_in(goal) == time


@given(st.times())
def test_every_time_of_24_hours_keeps_its_meaning(time):
    assert time_in(f"wake me at {time:%H:%M}") == f"{time:%I:%M %p}".lstrip("0")


@pytest.mark.parametrize(
    ("goal", "name"),
    [
        ("Please add Zoë O’Neil to contacts.", "Zoë O’Neil"),
        ("add “Dr. Who” to my contacts", "Dr. Who"),
        ("I need a new contact called bob", "bob"),
        ("add someone to my contacts", None),
        ('add a contact named "Ada" with number 555', "Ada"),
        ("add a contact named Ada with number 555", None),
        ("add a contact", None),
    ],
)
def test_a_text_is_taken_as_it_was_written(goal, name):
    assert values_in(goal, ["name"], ["add ${name} to my contacts"]).get("name") == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("turn on nfc", "turn off nfc"),
        ("switch near field communication on", "disable nfc"),
        ("use dark theme", "don't use dark theme"),
        ("show the battery percentage", "stop showing the battery percentage"),
        ("do not disturb on", "do not disturb off"),
        ("turn on alerts when wi-fi is on", "switch alerts when wi-fi is on off"),
        ("the text is not big enough", "the text isn't small enough"),
        ("make the text less big", "make the text bigger"),
        ("get me off airplane mode", "turn on airplane mode"),
        ("i can't stand vibration", "turn on vibration"),
        ("unblock a number", "block a number"),
        ("the text is too small", "make the text smaller"),
        ("my screen won't rotate", "my screen keeps rotating"),
        ("turn on notifications on the lock screen", "turn notifications on the lock screen off"),
    ],
)
def test_opposites_point_opposite_ways(one, other):
    assert sum(a * b for a, b in zip(direction_of(one), direction_of(other), strict=True)) == -1
