"""A run sends little that the text does not ask for, and still takes the row of the very name."""

import pytest

from emulator.virtual.pages import App, Page, Radio, Row, Strip, Switch, Tile
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

ROWS = [Row(f"Tree {number}") for number in range(16)]


def opened(tapwise, *items, offset=0):
    """The run itself opens the page, with its first step."""
    page = Page("Forest", items, opening=lambda _: t.phone.system.visit.offsets.update({"list ": offset}))
    t = tapwise(Page("Start", [Row("Forest", tap=page)]))
    return t


def do(t, *last):
    """The ending, the last tap, and each swipe by the way that it shows more."""
    t.phone.record.inputs.clear()
    run = t.do([step("tap", "Forest"), step(*last)])
    ways = [(one.end.x - one.point.x, one.end.y - one.point.y) for one in t.phone.record.inputs if one.op == "SWIPE"]
    return ending(run), t.taps[-1], "".join("<>"[x < 0] if x else "^v"[y < 0] for x, y in ways)


@pytest.mark.parametrize(
    ("kind", "target", "label"),
    [
        ("tap", "Camera folder", "Camera"),
        ("tap", "chat with Bob", "Bob"),
        ("tap", "Manage favourites", "Manage favorites"),
        ("on", "Delivery reports", "Enable delivery reports"),
    ],
)
def test_a_match_that_is_good_enough_is_taken_at_once(tapwise, kind, target, label):
    t = opened(tapwise, Switch(label) if kind == "on" else Row(label, tap=NEXT), *ROWS)
    assert do(t, kind, target) == (SUCCEEDED, label, "")


@pytest.mark.parametrize(
    ("target", "alike"),
    [("All apps", "See all apps"), ("Privacy", "Security & privacy"), ("Battery settings", "Battery")],
)
def test_any_other_gives_way_to_the_very_name_further_down(tapwise, target, alike):
    t = opened(tapwise, Row(alike, tap=NEXT), *ROWS, Row(target, tap=NEXT))
    assert do(t, "tap", target) == (SUCCEEDED, target, "v")


def test_a_search_goes_back_only_as_far_as_its_best_match(tapwise):
    t = opened(tapwise, *ROWS[:10], Row("See all apps", tap=NEXT), *ROWS[10:])
    assert do(t, "tap", "All apps") == (SUCCEEDED, "See all apps", "v")


@pytest.mark.parametrize(("chosen", "offset"), [(False, 400), (True, 320)])
def test_a_list_that_opens_further_down_is_searched_upwards_too(tapwise, chosen, offset):
    options = [Radio(f"Tree {number}", key="tree", on=chosen and number == 3) for number in range(24)]
    t = opened(
        tapwise,
        Row("All apps", tap=NEXT),
        *options[:8],
        Row("See all apps", tap=NEXT),
        *options[8:],
        offset=offset,
    )
    assert do(t, "tap", "All apps")[:2] == (SUCCEEDED, "All apps")


@pytest.mark.parametrize(
    ("items", "offset", "way"),
    [
        ([Row("Jazz", tap=NEXT), *ROWS], 900, "^"),
        ([Strip("", [*(Tile(f"Mix {number}") for number in range(5)), Tile("Jazz", tap=NEXT)]), *ROWS], 0, ">"),
    ],
)
def test_a_row_is_sought_first_where_it_was_last_time(tapwise, items, offset, way):
    t = opened(tapwise, *items, offset=offset)
    first = do(t, "tap", "Jazz")
    t.phone.press("back")
    t.phone.press("back")
    second = do(t, "tap", "Jazz")
    assert (first[:2], first[2][0]) == ((SUCCEEDED, "Jazz"), "v")
    assert (second[:2], set(second[2])) == ((SUCCEEDED, "Jazz"), {way})


@pytest.mark.parametrize(
    ("package", "page", "ops"),
    [
        ("org.atlas.pro", Page("", [Row("Route", tap=NEXT)], kind="bare"), ["LAUNCH", "CLICK"]),
        ("org.x.y", Page("Atlas", [Row("Route", tap=NEXT)]), ["CLICK", "CLICK"]),
        ("org.x.y", Page("Today", [Row("Route", tap=NEXT)]), ["CLICK", "KEY", "LAUNCH", "CLICK"]),
    ],
)
def test_an_app_is_backed_out_of_only_if_it_may_be_on_an_inner_page(tapwise, package, page, ops):
    t = tapwise([App(package, "Atlas", page)])
    run = t.do([step("open", "Atlas"), step("tap", "Route")])
    assert (ending(run), [action["op"] for action in run["actions"]]) == (SUCCEEDED, ops)
