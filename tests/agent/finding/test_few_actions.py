"""A run sends little that the text does not ask for, and still takes the row of the very name."""

import pytest

from emulator.virtual import Traits
from emulator.virtual.pages import App, Page, Radio, Row, Strip, Switch, Tile
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

ROWS = [Row(f"Tree {number}") for number in range(16)]


def opened(tapwise, *items, offset=0):
    """The run itself opens the page, with its first step."""
    page = Page("Forest", items, opening=lambda _: t.phone.system.visit.offsets.update({"list ": offset}))
    t = tapwise(Page("Start", [Row("Forest", tap=page)]))
    return t


def do(t, text):
    """The ending, the last tap, and each swipe by the way that it shows more."""
    t.phone.record.inputs.clear()
    run = t.do(f"Tap Forest. {text}.")
    ways = [(one.end.x - one.point.x, one.end.y - one.point.y) for one in t.phone.record.inputs if one.op == "SWIPE"]
    return ending(run), t.taps[-1], "".join("<>"[x < 0] if x else "^v"[y < 0] for x, y in ways)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Tap the Camera folder", Row("Camera", tap=NEXT)),
        ("Tap the chat with Bob", Row("Bob", tap=NEXT)),
        ("Tap Manage favourites", Row("Manage favorites", tap=NEXT)),
        ("Turn on Delivery reports", Switch("Enable delivery reports")),
    ],
)
def test_a_match_that_is_good_enough_is_taken_at_once(tapwise, text, row):
    assert do(opened(tapwise, row, *ROWS), text) == (SUCCEEDED, row.label, "")


@pytest.mark.parametrize(
    ("target", "alike"),
    [
        ("All apps", "See all apps"),
        ("Privacy", "Security & privacy"),
        ("Download folder", "Downloads"),
        ("the Emergency contact", "Emergency"),
        ("Notification", "Notifications"),
    ],
)
def test_any_other_gives_way_to_the_very_name_further_down(tapwise, target, alike):
    label = target.removeprefix("the ")
    t = opened(tapwise, Row(alike, tap=NEXT), *ROWS, Row(label, tap=NEXT))
    assert do(t, f"Tap {target}") == (SUCCEEDED, label, "v")


def test_a_search_goes_back_only_as_far_as_its_best_match(tapwise):
    t = opened(tapwise, *ROWS[:10], Row("See all apps", tap=NEXT), *ROWS[10:])
    assert do(t, "Tap All apps") == (SUCCEEDED, "See all apps", "vv")


def test_a_page_that_is_gone_back_to_may_have_been_scrolled(tapwise):
    t = tapwise(Page("Forest", [Row("All apps", tap=NEXT), *ROWS[:8], Row("See all apps", tap=NEXT), *ROWS[8:]]))
    t.phone.system.visit.offsets["list "] = 320
    t.phone.system.apply(NEXT)
    assert (ending(t.do("Press Back. Tap All apps.")), t.taps) == (SUCCEEDED, ["All apps"])


def test_a_later_step_goes_up_by_full_strokes_as_far_as_an_earlier_one_came_down(tapwise):
    t = tapwise(
        Page("Forest", [Row("Gate", tap=NEXT), *ROWS, Row("Pond", tap=NEXT)]), traits=Traits(pull_to_refresh=True)
    )
    run = t.do([step("find", "Pond"), step("swipe", argument="to the top", verb="Scroll")])
    first_up = next(one for one in t.phone.record.inputs if one.end.y > one.point.y)
    assert (ending(run), t.phone.record.refreshes, first_up.end.y - first_up.point.y > 700) == (SUCCEEDED, 0, True)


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
    assert do(t, "Tap All apps")[:2] == (SUCCEEDED, "All apps")


@pytest.mark.parametrize(
    ("items", "offset", "way"),
    [
        ([Row("Jazz", tap=NEXT), *ROWS], 900, "^"),
        ([Strip("", [*(Tile(f"Mix {number}") for number in range(5)), Tile("Jazz", tap=NEXT)]), *ROWS], 0, ">"),
    ],
)
def test_a_row_is_sought_first_where_it_was_last_time(tapwise, items, offset, way):
    t = opened(tapwise, *items, offset=offset)
    first = do(t, "Tap Jazz")
    t.phone.press("back")
    t.phone.press("back")
    second = do(t, "Tap Jazz")
    assert (first[:2], first[2][0]) == ((SUCCEEDED, "Jazz"), "v")
    assert (second[:2], set(second[2])) == ((SUCCEEDED, "Jazz"), {way})


@pytest.mark.parametrize(
    ("package", "page", "ops"),
    [
        ("org.atlas.pro", Page("", [Row("Route", tap=NEXT)], kind="bare"), ["LAUNCH", "CLICK"]),
        ("org.x.y", Page("Atlas", [Row("Route", tap=NEXT)]), ["CLICK", "KEY", "LAUNCH", "CLICK"]),
    ],
)
def test_an_app_is_backed_out_of_only_if_it_may_be_on_an_inner_page(tapwise, package, page, ops):
    t = tapwise([App(package, "Atlas", page)])
    run = t.do([step("open", "Atlas"), step("tap", "Route")])
    assert (ending(run), [action["op"] for action in run["actions"]]) == (SUCCEEDED, ops)


@pytest.mark.parametrize(
    "text", ["Swipe up and tap Go to home", "Swipe up, then tap Go to home", "Scroll down and select Go to home"]
)
def test_a_swipe_and_the_command_after_it_are_no_setting_to_search_for(tapwise, text):
    t = opened(tapwise, *ROWS, Row("Go to home", tap=NEXT), *ROWS)
    run = t.do(f"Tap Forest. {text}.")
    assert (ending(run), [action["op"] for action in run["actions"] if action["step"] == 1]) == (SUCCEEDED, ["SWIPE"])
