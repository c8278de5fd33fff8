"""Ways in which Android automation is known to go wrong, each provoked on the virtual phone."""

import pytest

from emulator.geometry import Box
from emulator.virtual import PERMISSION, Delays
from emulator.virtual.pages import (
    Button,
    Check,
    Field,
    Frame,
    Later,
    Page,
    Replace,
    Row,
    Scripted,
    Set,
    Strip,
    Text,
    Tile,
    When,
    dialog,
)
from tests.agent.dumps import NEXT, dump, inputs, view
from tests.conftest import SUCCEEDED, ending, step


def test_a_button_under_the_keyboard(tapwise):
    button = Button("Continue", tap=NEXT, bounds=Box(42, 2130, 1038, 2270))
    t = tapwise(Page("Form", [Field("Name")], fixed=[button]))
    assert ending(t.do([step("type", "Name", "Ada"), step("tap", "Continue")])) == SUCCEEDED
    assert inputs(t) == [("CLICK", "Name"), ("TEXT", "Name"), ("KEY", "back"), ("CLICK", "Continue")]


def test_a_sliver_at_the_edge_of_a_list(tapwise):
    rows = [
        Row("Balance", bounds=Box(0, 300, 1080, 2080)),
        Button("Manage portfolio", tap=NEXT, bounds=Box(42, 2080, 1038, 2220)),
    ]
    bar = Button("Markets", bounds=Box(0, 2083, 1080, 2274))
    t = tapwise(
        Page(
            "Money",
            [*rows, Row("Help", bounds=Box(0, 2220, 1080, 2500))],
            viewport=Box(0, 300, 1080, 2089),
            fixed=[bar],
        )
    )
    assert ending(t.do("Tap Manage portfolio.")) == SUCCEEDED
    assert (inputs(t)[0][0], t.taps) == ("SWIPE", ["Manage portfolio"])


def test_a_chip_over_the_middle_of_a_row(tapwise):
    row, chip = (
        Row("12 Mill Lane", tap=NEXT, bounds=Box(0, 341, 1080, 446)),
        Button("Home", bounds=Box(436, 341, 583, 446)),
    )
    t = tapwise(Page("Places", [row], fixed=[chip]))
    t.do([step("tap", "12 Mill Lane")])
    assert t.taps == ["12 Mill Lane"]


@pytest.mark.parametrize("first", [(42, 2620, 1038, 2400), (42, 2200, 1038, 2330)])
def test_a_sheet_that_is_still_sliding_in(tapwise, first):
    rest = Box(42, 1820, 1038, 1950)
    frames = [Frame(dump(view("Monthly", first))), Frame(dump(view("Monthly", rest)))]
    t = tapwise(Scripted("sheet", frames, {rest: Replace(NEXT)}))
    assert ending(t.do("Tap Monthly.")) == SUCCEEDED
    assert [entry.miss for entry in t.phone.record.inputs] == [False]


def test_a_dump_that_still_shows_the_old_page(tapwise):
    second = Page("Second", [Text("Almost there"), Button("Done", tap=Page("Finished"))])
    t = tapwise(Page("First", [Button("Done", tap=Page("Too early")), Button("Next", tap=second)]))
    t.phone.fail_next("stale_dump")
    assert ending(t.do("Tap Next. Tap Done.")) == SUCCEEDED
    assert t.phone.page == "Finished"


def test_a_heading_with_the_buttons_words(tapwise):
    t = tapwise(Page("Sign in", [Text("Sign in"), Field("Email"), Button("Sign in", tap=NEXT)]))
    assert (ending(t.do([step("tap", "Sign in")])), t.phone.page) == (SUCCEEDED, "Next page")


def test_a_disabled_button_and_its_look_alike(tapwise):
    t = tapwise(Page("Form", [Check("I agree"), Button("Submit", enabled="I agree"), Button("Submit feedback")]))
    assert (ending(t.do("Tap Submit.")), t.taps) == (("failed", "disabled"), [])


@pytest.mark.parametrize(
    ("label", "target"),
    [("Dark\u00a0theme", "Dark theme"), ("Wi‑Fi", "Wi-Fi"), ("Wi‑Fi", "wifi"), ("Don’t show", "Don't show")],
)
def test_characters_that_only_look_the_same(tapwise, label, target):
    t = tapwise(Page("Options", [Row(f"{label} schedule"), Row(label, tap=NEXT), Row("Show")]))
    run = t.do([step("tap", target)])
    assert (ending(run), t.taps, run["departures"]) == (SUCCEEDED, [label], [])


@pytest.mark.parametrize(("delay", "outcome"), [(1.5, "changed"), (60, "unchanged")])
def test_a_slow_effect_is_not_tapped_again(tapwise, delay, outcome):
    chooser = dialog("Choose an account", [Row("Add another account")])
    t = tapwise(Page("Welcome", [Button("Sign in", tap=Later(delay, chooser))]))
    run = t.do([step("tap", "Sign in")])
    assert (t.taps, [action["outcome"] for action in run["actions"]]) == (["Sign in"], [outcome])
    assert bool(run["departures"]) == (outcome == "unchanged")


@pytest.mark.parametrize("text", ["שלום!", "Grüße 你好 😀", 'a$a #1 it\'s "ok" & 5%s; echo x', "Wi‑Fi\u00a0’x’"])
def test_any_text_is_typed_exactly_and_never_through_a_shell(tapwise, text):
    t = tapwise(Page("Chat", [Field("Message")]))
    assert ending(t.do([step("type", "Message", text)])) == SUCCEEDED
    assert t.phone.state["Message"] == text
    assert not any(text[:3] in command for command in t.phone.record.shell)


@pytest.mark.parametrize(
    ("value", "verb", "expected"),
    [("", "Type", "1111"), ("555", "Type", "1111"), ("555", "Append", "5551111"), ("", "Append", "1111")],
)
def test_text_replaces_unless_asked_to_append(tapwise, value, verb, expected):
    t = tapwise(Page("Form", [Field("Phone number", value=value)]))
    assert ending(t.do([step("type", "Phone number", "1111", verb=verb)])) == SUCCEEDED
    assert t.phone.state["Phone number"] == expected


def test_a_long_list_is_not_flung_past_the_target(tapwise):
    t = tapwise(Page("Rows", [Row(f"Row {number}") for number in range(1, 61)]))
    run = t.do([step("find", "Row 20")])
    assert ending(run) == SUCCEEDED
    assert 'text="Row 20"' in t.http.get(f"/screens/{run['actions'][-1]['after']}").text
    assert len(run["actions"]) <= 3


def test_a_carousel_is_swiped_inside_itself_and_clear_of_the_edges(tapwise):
    cards = [Tile(name) for name in ("Pop", "Rock", "Folk", "Soul", "Blues", "Metal", "Opera", "Jazz")]
    strip = Strip("Genres", cards, bounds=Box(0, 400, 1080, 760))
    t = tapwise(Page("Music", [strip, *(Row(f"Album {number}") for number in range(25))]))
    assert ending(t.do("Scroll right to Jazz.")) == SUCCEEDED
    assert t.phone.record.inputs
    for swipe in t.phone.record.inputs:
        assert Box(100, 400, 980, 760).holds(swipe.point)
        assert Box(100, 400, 980, 760).holds(swipe.end)


def test_the_search_ends_with_the_list(tapwise):
    t = tapwise(Page("Animals", [Row(f"Animal {number}") for number in range(30)]), delays=Delays(dump=5))
    run = t.do([step("find", "Zebra")])
    assert ending(run) == ("failed", "not_found")
    assert len(run["actions"]) < 14


def test_the_search_ends_in_an_endless_feed(tapwise):
    t = tapwise(
        Page(
            "Feed",
            [
                Row(f"Post {number}", bounds=Box(0, 300 + 500 * number, 1080, 800 + 500 * number))
                for number in range(300)
            ],
        )
    )
    run = t.do([step("find", "Zebra")])
    assert ending(run) == ("failed", "not_found")
    assert len(run["actions"]) < 100


@pytest.mark.parametrize(("lock", "expected"), [("swipe", SUCCEEDED), ("pin", ("failed", "locked"))])
def test_a_sleeping_and_locked_phone(tapwise, lock, expected):
    t = tapwise()
    t.phone.turn_off_screen(lock)
    assert ending(t.do("Tap Settings.")) == expected
    assert t.taps == (["Settings"] if lock == "swipe" else [])


@pytest.mark.parametrize(("target", "expected"), [("Allow", "granted"), ("Don't allow", "denied")])
def test_a_negated_label_is_not_its_positive(tapwise, target, expected):
    t = tapwise(Page("Maps", [Button("Locate", tap=PERMISSION)]))
    run = t.do([step("tap", "Locate"), step("tap", target)])
    if target == "Allow":
        run = t.answer(run, "yes")
    assert (ending(run), t.phone.state["permission"]) == (SUCCEEDED, expected)


@pytest.mark.parametrize(("outage", "expected"), [(2, SUCCEEDED), (600, ("failed", "device_unavailable"))])
def test_a_phone_that_goes_offline(tapwise, outage, expected):
    t = tapwise(Page("Start", [Button("Go", tap=NEXT)]))
    t.phone.disconnect(outage)
    assert ending(t.do([step("tap", "Go")])) == expected


@pytest.mark.parametrize("fault", ["drop", "http_500", "dead_object", "disconnect"])
@pytest.mark.parametrize("visible", [True, False])
def test_a_tap_whose_reply_is_lost_is_never_sent_again(tapwise, fault, visible):
    t = tapwise(Page("Start", [Button("Go", tap=NEXT if visible else Set("went", True))]))
    t.phone.fail_next(fault)
    run = t.do([step("tap", "Go")])
    assert t.taps == ["Go"]
    assert ending(run) == (SUCCEEDED if visible else ("failed", "outcome_unknown"))
    assert [action["outcome"] for action in run["actions"]] == ["changed" if visible else "unknown"]


def test_a_page_that_is_still_in_the_dump_behind_a_dialog(tapwise):
    page = view("", (0, 0, 1080, 2400), view("Next", (42, 2000, 1038, 2150)), kind="FrameLayout")
    buttons = view("Update ready", (100, 950, 980, 1100), kind="TextView"), view("Install", (600, 1250, 980, 1380))
    frame = Frame(f"<hierarchy>{page}{view('', (60, 900, 1020, 1400), *buttons, kind='FrameLayout')}</hierarchy>")
    t = tapwise(Scripted("both", [frame]))
    assert (ending(t.do([step("tap", "Next")])), t.taps) == (("waiting", "unexpected_dialog"), [])


def test_a_floating_accessibility_button_is_neither_a_dialog_nor_a_lock(tapwise):
    go = Box(42, 2000, 1038, 2150)
    page = view("", (0, 0, 1080, 2400), view("Go", go), kind="FrameLayout")
    bubble = view("TalkBack", (940, 1200, 1080, 1340), package="com.android.systemui")
    t = tapwise(Scripted("both", [Frame(f"<hierarchy>{bubble}{page}</hierarchy>")], {go: Replace(NEXT)}))
    assert ending(t.do([step("tap", "Go")])) == SUCCEEDED
    assert not any("dumpsys" in command for command in t.phone.record.shell)


def test_suggestions_that_come_late_are_not_sent_away_with_the_keyboard(tapwise):
    late = When("fetched", True, [Row("Paris, Texas", tap=NEXT)])
    t = tapwise(Page("Trip", [Field("City"), late], opening=Later(1.2, Set("fetched", True))))
    assert ending(t.do([step("type", "City", "Paris"), step("tap", "Paris, Texas")])) == SUCCEEDED
    assert ("KEY", "back") not in inputs(t)
