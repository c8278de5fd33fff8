"""Guide mode goes on only at a change that the person's touch can have made."""

import pytest

from emulator.clock import REAL_TIME
from emulator.geometry import Point
from emulator.virtual import RATE_APP
from emulator.virtual.pages import Button, Page, Row, dialog
from models.screen.windows import SYSTEM_UI
from tests.conftest import SUCCEEDED, ending, step


def battery_low(package=""):
    return dialog("Battery low", "10% remaining", Button("OK"), package=package)


def guided(t, *replies):
    """Each reply is what happens after the next directions."""
    run, said = t.do([step("tap", "Backup")], guide=True, wait=False, timeout=5), []
    for event in t.service.follow(run["id"]):
        if event.type == "guide":
            said.append(event.message)
            replies[len(said) - 1](event.action.point)
    return ending(t.http.get(f"/runs/{run['id']}").json()), said


def options(backup):
    return Page("Options", [Row("Backup", tap=backup), Row("Display", tap=Page("Display"))])


def touch(t, point, down=0):
    t.phone.touch(Point(point[0], point[1] + down))


@pytest.mark.parametrize("popup", [battery_low(), battery_low(SYSTEM_UI), RATE_APP])
def test_a_pop_up_is_not_the_tap(tapwise, popup):
    t = tapwise(options(Page("Backup")), clock=REAL_TIME)
    outcome, said = guided(t, lambda _: t.phone.pop_up(popup), lambda _: t.phone.press("back"), lambda at: touch(t, at))
    assert (outcome, t.phone.page, popup.title in said[1], said[2]) == (SUCCEEDED, "Backup", True, said[0])


def test_another_rows_page_is_not_the_tap(tapwise):
    t = tapwise(options(Page("Backup")), clock=REAL_TIME)
    outcome, said = guided(t, lambda at: touch(t, at, 170), lambda _: t.phone.press("back"), lambda at: touch(t, at))
    assert (outcome, t.phone.page, said[1]) == (SUCCEEDED, "Backup", 'That opened "Display". Go back first.')


@pytest.mark.parametrize(
    "asked",
    [dialog("Backup is off", "Nothing is kept.", Button("OK")), dialog("Sure?", "", Button("Cancel"), Button("Yes"))],
)
def test_a_dialog_may_be_what_the_tap_opens(tapwise, asked):
    t = tapwise(options(asked), clock=REAL_TIME)
    assert guided(t, lambda at: touch(t, at))[0] == SUCCEEDED
