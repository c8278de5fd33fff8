"""The screen's vote among the readings of a step."""

import pytest

from emulator.virtual.pages import App, Button, Page, Row, Switch
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

FILLER = [Row(f"Topic {number}") for number in range(25)]


def swipes(run):
    return sum(action["op"] == "SWIPE" for action in run["actions"])


@pytest.mark.parametrize(
    ("labels", "tapped"),
    [
        (["Keep screen", "Keep"], "Keep screen"),
        (["Keep screen", "Keep screen on"], "Keep screen on"),
        (["Keep", "Keep screen"], "Keep screen"),
        (["Other", "Keep"], "Keep"),
    ],
)
def test_the_longest_label_on_the_whole_page_and_else_the_likeliest(tapwise, labels, tapped):
    t = tapwise(Page("Options", [Switch(labels[0]), *FILLER, Switch(labels[1])]))
    run = t.do([step("on", "Keep screen", readings=[("on", "Keep"), ("on", "Keep screen on")])])
    assert (ending(run), t.taps) == (SUCCEEDED, [tapped])
    assert [one["code"] for one in run["departures"]] == ["reread"] * (tapped != "Keep screen")


def test_one_search_serves_all_readings(tapwise):
    t = tapwise(Page("Options", FILLER))
    alone = t.do([step("tap", "Zebra herd")])
    several = t.do([step("tap", "Zebra herd", readings=[("tap", "Zebra"), ("on", "Zebra herd size")])])
    assert (ending(several), swipes(several)) == (("failed", "not_found"), swipes(alone))


@pytest.mark.parametrize("was_on", [True, False])
@pytest.mark.parametrize(
    ("kind", "other", "ends_on"),
    [("tap", "on", True), ("tap", "off", False), ("toggle", "on", True), ("on", "tap", True)],
)
def test_a_switch_is_not_flipped_blindly(tapwise, kind, other, ends_on, was_on):
    t = tapwise(Page("Options", [Switch("Use location", on=was_on)]))
    assert ending(t.do([step(kind, "Use location", readings=[(other, "Use location")])])) == SUCCEEDED
    assert t.phone.state["Use location"] == ends_on


def test_on_is_never_swapped_for_off(tapwise):
    t = tapwise(Page("Options", [Switch("Sync contacts", on=True)]))
    t.do([step("on", "Sync", readings=[("off", "Sync contacts")])])
    assert t.phone.state["Sync contacts"]


def test_a_hop_opens_a_row_that_also_has_a_switch(tapwise):
    t = tapwise(Page("Display", [Switch("Night Light", opens=Page("Night Light", [Row("Schedule", tap=NEXT)]))]))
    run = t.do([step("tap", "Night Light", readings=[("on", "Night Light")]), step("tap", "Schedule")])
    assert (ending(run), t.phone.state["Night Light"]) == (SUCCEEDED, False)


@pytest.mark.parametrize(("page", "taps"), [(NEXT, []), (Page("Backup", [Switch("Use backup")]), ["Use backup"])])
def test_a_plain_row_is_tapped_and_a_switch_behind_it_is_set(tapwise, page, taps):
    t = tapwise(Page("Options", [Row("Backup", tap=page)]))
    run = t.do([step("on", "Backup", readings=[("tap", "Backup")])])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Backup", *taps])


def shop_and_video(*rows):
    return [App("com.example.shop", "Shop", Page("Shop", rows)), App("com.example.video", "Video", Page("Films"))]


@pytest.mark.parametrize(
    "planned",
    [
        step("open", "Video", readings=[("tap", "Video")]),
        step("tap", "Video", readings=[("open", "Video")]),
    ],
)
@pytest.mark.parametrize(("row", "app"), [("Video", "com.example.shop"), ("Basket", "com.example.video")])
def test_a_row_in_front_and_else_an_app(tapwise, planned, row, app):
    t = tapwise(shop_and_video(Row(row, tap=NEXT)), start="com.example.shop")
    run = t.do([planned])
    assert (ending(run), t.phone.app, t.taps) == (SUCCEEDED, app, ["Video"] * (row == "Video"))


def test_a_first_step_that_surely_opens_an_app_leaves_a_row_of_its_name_alone(tapwise):
    t = tapwise(shop_and_video(Row("Video", tap=NEXT)), start="com.example.shop")
    assert (ending(t.do([step("open", "Video")])), t.phone.app, t.taps) == (SUCCEEDED, "com.example.video", [])


def test_a_first_step_finds_its_row_below_the_fold(tapwise):
    t = tapwise(shop_and_video(*FILLER, Row("Account", tap=NEXT)), start="com.example.shop")
    assert (ending(t.do([step("open", "Account")])), t.taps) == (SUCCEEDED, ["Account"])


def test_an_app_is_opened_by_its_package(tapwise):
    t = tapwise(shop_and_video(), start="com.example.video")
    assert (ending(t.do([step("open", "com.example.shop")])), t.phone.app) == (SUCCEEDED, "com.example.shop")


APPS = Page("Apps", [Row("Maps", tap=NEXT), Row("My account", tap=NEXT), Row("Day", tap=NEXT)])


@pytest.mark.parametrize(
    ("planned", "outcome"),
    [
        (step("tap", "Zebra", readings=[("tap", "Zebra", True)]), ("waiting", "needs_input")),
        (step("tap", "Zebra", readings=[("manual",)]), ("waiting", "manual_step")),
        (step("tap", "Maps", readings=[("manual",), ("tap", "Maps", True)]), SUCCEEDED),
        (step("tap", "My account", needs_input=True, readings=[("tap", "My account")]), SUCCEEDED),
        (step("tap", "Maps row", needs_input=True, readings=[("tap", "Maps row")]), SUCCEEDED),
        (step("tap", "day row", needs_input=True, readings=[("tap", "day row")]), ("waiting", "needs_input")),
        (
            step("tap", "Day or Night", needs_input=True, readings=[("tap", "Day or Night"), ("tap", "Day")]),
            ("waiting", "needs_input"),
        ),
        (
            step("check", "Maps update", expect="shown", readings=[("check", "Maps"), ("manual",)]),
            ("failed", "check_failed"),
        ),
        (step("manual", verb="Plan", readings=[("tap", "Day")]), ("waiting", "manual_step")),
    ],
)
def test_readings_that_ask_the_person(tapwise, planned, outcome):
    t = tapwise(APPS)
    assert (ending(t.do([planned])), len(t.taps)) == (outcome, outcome == SUCCEEDED)


@pytest.mark.parametrize("fields", [{"needs_input": True}, {"readings": [("tap", "Your app", True)]}])
def test_an_input_answers_a_placeholder(tapwise, fields):
    t = tapwise(APPS)
    run = t.do([step("tap", "Your app", **fields)], inputs={"your app": "Maps"})
    assert (ending(run), t.taps) == (SUCCEEDED, ["Maps"])


@pytest.mark.parametrize("target", ["Night Light and Sync", "Night Light, Sync", "Night Light / Sync"])
@pytest.mark.parametrize("readings", [[], [("on", "Night Light")]])
def test_several_things_are_not_half_done(tapwise, target, readings):
    t = tapwise(Page("Options", [Switch("Night Light")]))
    run = t.do([step("on", target, readings=readings)])
    assert (run["status"] != "succeeded", t.taps) == (True, [])


def test_the_person_may_say_that_one_part_is_all(tapwise):
    t = tapwise(Page("Options", [Row("Sound", tap=NEXT), Button("Help")]))
    run = t.do([step("tap", "Sound and vibration")])
    assert ending(run) == ("waiting", "unclear")
    assert (ending(t.answer(run, "Sound")), t.taps) == (SUCCEEDED, ["Sound"])


@pytest.mark.parametrize(
    ("context", "item", "taps"),
    [
        (
            "From the Library menu",
            Row("Library", tap=Page("Library", [Row("Import", tap=NEXT)])),
            ["Library", "Import"],
        ),
        ("next to Library", Row("Library", tap=NEXT), []),
        ("in Library", Switch("Library"), []),
        ("in Library", Row("Library settings", tap=NEXT), []),
    ],
)
def test_a_place_that_holds_a_missing_target_is_opened(tapwise, context, item, taps):
    t = tapwise(Page("Decks", [item]))
    run = t.do([step("tap", "Import", context=context)])
    assert (ending(run) == SUCCEEDED, t.taps) == (bool(taps), taps)


def test_a_missing_button_may_be_a_key(tapwise):
    t = tapwise(Page("Decks", [Row("Library", tap=NEXT)]))
    run = t.do([step("tap", "Library"), step("tap", "Home", readings=[("key", "Home")])])
    assert (ending(run), run["actions"][-1]["op"]) == (SUCCEEDED, "KEY")
