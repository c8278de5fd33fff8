"""A search reaches both ends of a list, and pulls past neither."""

import random

import pytest

from emulator.geometry import Point
from emulator.virtual import Traits
from emulator.virtual.pages import Back, Button, Later, Page, Row, Set, Spinner, When
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

ROWS = [Row(f"Tree {number}", tap=NEXT) for number in range(40)]
REFRESHING = Traits(pull_to_refresh=True)


def scrolled(t, offset):
    t.phone.system.visit.offsets["list "] = offset
    return t


def test_the_virtual_phone_refreshes_on_a_pull_that_only_ends_past_the_top(tapwise):
    t = scrolled(tapwise(Page("Feed", ROWS), traits=REFRESHING), 500)
    t.phone.swipe(Point(540, 600), Point(540, 1800))
    assert t.phone.record.refreshes == 1


@pytest.mark.parametrize("offset", [0, 87, *random.Random(0).sample(range(300, 4000), 2)])
def test_no_way_up_refreshes(tapwise, offset):
    t = tapwise(Page("Feed", ROWS), traits=REFRESHING)
    assert ending(scrolled(t, offset).do([step("swipe", argument="to the top", verb="Scroll")])) == SUCCEEDED
    assert t.phone.system.visit.offsets["list "] == 0
    assert ending(scrolled(t, offset).do([step("tap", "Invoices")])) == ("failed", "not_found")
    assert ending(scrolled(t, offset).do([step("tap", "Tree 0")])) == SUCCEEDED
    assert (t.taps, t.phone.record.refreshes) == (["Tree 0"], 0)


def test_scroll_up_moves_more_than_a_nudge(tapwise):
    t = scrolled(tapwise(Page("Feed", ROWS), traits=REFRESHING), 3000)
    assert ending(t.do([step("swipe", argument="up", verb="Scroll")])) == SUCCEEDED
    assert 1000 < t.phone.system.visit.offsets["list "] < 2400


def test_a_search_leaves_a_sheet_open(tapwise):
    sheet = Page("Trees", ROWS[:20], kind="dialog", pull_down=Back())
    t = tapwise(Page("Start", [Button("Choose", tap=sheet)]))
    t.do([step("tap", "Choose")])
    assert ending(scrolled(t, 0).do([step("tap", "Invoices")])) == ("failed", "not_found")
    assert t.phone.page == "Trees"


def test_a_drag_that_something_else_takes_is_not_the_end(tapwise, monkeypatch):
    t = tapwise(Page("Places", ROWS))
    swipe = t.phone.system.swipe
    # A map lies across the lower part of the page.
    monkeypatch.setattr(
        t.phone.system, "swipe", lambda start, end, fling: start.y > 1700 or swipe(start, end, fling=fling)
    )
    assert (ending(t.do([step("tap", "Tree 18")])), t.taps) == (SUCCEEDED, ["Tree 18"])


def test_a_list_that_is_fetching_more_rows_has_not_ended(tapwise):
    more = [When("fetched", False, [Spinner("")]), When("fetched", True, ROWS[20:])]
    t = tapwise(Page("Feed", [*ROWS[:20], *more], opening=Later(4, Set("fetched", True))))
    assert ending(t.do([step("swipe", argument="to the bottom", verb="Scroll")])) == SUCCEEDED
    assert "Tree 39" in t.phone.dump()
