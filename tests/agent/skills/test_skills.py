"""This text, this phone, these actions: each kind of step."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.schemas import EXAMPLE
from emulator.virtual.pages import App, Button, Field, Later, Page, Row, Set, Spinner, Switch, Text, When, dialog
from models.english.instructions import repeats, seconds
from tests.conftest import SUCCEEDED, ending, step

SETTINGS, CONTACTS = "com.android.settings", "com.google.android.contacts"


def ops(run):
    return [action["op"] for action in run["actions"]]


def test_the_example_succeeds_twice_and_then_leaves_the_switch_alone(tapwise):
    t = tapwise()
    first = t.do(EXAMPLE)
    assert ending(first) == SUCCEEDED
    assert [(a["step"], a["op"], a["outcome"]) for a in first["actions"]] == [
        (0, "LAUNCH", "changed"),
        (1, "CLICK", "changed"),
        (2, "CLICK", "changed"),
        (3, "CLICK", "changed"),
    ]
    assert t.taps == ["Network & internet", "Wi-Fi", "Use Wi-Fi"]
    second = t.do(EXAMPLE)
    assert ending(second) == SUCCEEDED
    assert t.taps[3:] == ["Network & internet", "Wi-Fi"]
    assert (second["steps"][3]["status"], second["steps"][3]["reason"]) == ("skipped", '"Use Wi-Fi" is on already.')
    assert t.phone.state["Wi-Fi"] is True


def test_each_action_names_the_screen_that_it_was_chosen_on(tapwise):
    t = tapwise()
    actions = t.do(EXAMPLE)["actions"]
    assert 'text="Network &amp; internet"' in t.http.get(f"/screens/{actions[1]['screen']}").text
    assert [action["after"] for action in actions[:-1]] == [action["screen"] for action in actions[1:]]


def test_open_finds_the_main_page_of_an_app_that_someone_else_left_on_an_inner_one(tapwise):
    t = tapwise(start=SETTINGS)
    t.do("Tap Network & internet. Tap Wi-Fi. Press the Home button.")
    assert ending(t.do("Open Settings.")) == SUCCEEDED
    assert (t.phone.app, t.phone.page) == (SETTINGS, "Settings")
    assert not any("force-stop" in command for command in t.phone.record.shell)


def test_open_asks_where_leaving_would_discard_work(tapwise):
    t = tapwise()
    assert ending(t.do('Open Contacts. Tap Create contact. Type "Ada" in the First name field.')) == SUCCEEDED
    run = t.do("Open Contacts. Tap Create contact.")
    assert ending(run) == ("waiting", "unsaved_work")
    assert ops(run) == ["LAUNCH"]
    assert t.phone.state["First name"] == "Ada"


def test_open_uses_the_launcher_for_an_app_whose_package_does_not_tell_its_name(tapwise):
    apps = [App(f"org.vendor.p{number}", name, Page(name, [Row("Hello")])) for number, name in enumerate("ABCDE")]
    t = tapwise([*apps, App("io.x7.q", "Seed Diary", Page("Diary", [Row("Plants")]))])
    assert ending(t.do("Open the Seed Diary app.")) == SUCCEEDED
    assert t.phone.app == "io.x7.q"
    run = t.do("Open the Zeppelin app.")
    assert ending(run) == ("failed", "not_found")
    assert t.taps == ["Seed Diary"]


def test_a_target_out_of_view_is_scrolled_to_in_either_direction(tapwise):
    t = tapwise()
    run = t.do("Open Settings. Tap About phone. Go back. Tap Network & internet.")
    assert ending(run) == SUCCEEDED
    assert t.taps == ["About phone", "Network & internet"]
    assert "SWIPE" in ops(run)


def test_a_missing_target_stops_the_run_with_its_step_and_the_nearest_labels(tapwise):
    t = tapwise()
    run = t.do("Open Settings. Tap Quantum teleporter. Tap Battery.")
    assert ending(run) == ("failed", "not_found")
    assert run["error"]["step"] == 1
    assert "Quantum teleporter" in run["error"]["message"]
    assert len(run["error"]["nearest"]) == 3
    assert [(s["status"], bool(s["reason"])) for s in run["steps"]] == [
        ("done", False),
        ("failed", True),
        ("pending", True),
    ]
    assert t.taps == ["Search settings"]


def test_an_exact_label_further_down_beats_a_look_alike_in_view(tapwise):
    rows = [Row("Sound & vibration"), *(Row(f"Item {number}") for number in range(30)), Row("Sound")]
    t = tapwise(Page("Options", rows))
    t.do("Tap Sound.")
    assert t.taps == ["Sound"]


def test_a_target_is_given_time_to_load(tapwise):
    results = Page("Results", [When("ready", False, [Spinner("")]), When("ready", True, [Switch("First result")])])
    t = tapwise(Page("Start", [Button("Load", tap=[results, Later(6, Set("ready", True))])]))
    assert ending(t.do("Tap Load. Turn on First result.")) == SUCCEEDED
    assert t.phone.state["First result"] is True


@pytest.mark.parametrize(
    ("kind", "was", "becomes", "taps"),
    [
        ("on", False, True, 1),
        ("on", True, True, 0),
        ("off", True, False, 1),
        ("off", False, False, 0),
        ("toggle", True, False, 1),
    ],
)
def test_a_switch_is_read_before_it_is_touched(tapwise, kind, was, becomes, taps):
    t = tapwise(Page("Options", [Switch("Night Light", on=was, opens=Page("Night Light"))]))
    assert ending(t.do([step(kind, "Night Light")])) == SUCCEEDED
    assert (t.phone.state["Night Light"], len(t.taps), t.phone.page) == (becomes, taps, "Options")


def test_a_switch_that_does_not_flip_fails_the_run(tapwise):
    t = tapwise(Page("Options", [Switch("Sync", tap=Set("other", 1))]))
    assert ending(t.do("Turn on Sync.")) == ("failed", "switch_unchanged")
    assert t.taps == ["Sync"]


@pytest.mark.parametrize(("button", "expected"), [("OK", SUCCEEDED), ("Cancel", ("failed", "switch_unchanged"))])
def test_a_switch_behind_a_dialog_is_read_once_the_dialog_is_answered(tapwise, button, expected):
    asks = dialog("Use Sync?", "It uses more battery.", Button("Cancel"), Button("OK", tap=Set("Sync", True)))
    t = tapwise(Page("Options", [Switch("Sync", tap=asks)]))
    assert ending(t.do(f"Turn on Sync. Tap {button}.")) == expected


def test_hold_is_a_long_click(tapwise):
    t = tapwise(Page("Notes", [Row("Groceries", hold=Page("Selected"))]))
    assert ops(t.do("Touch and hold Groceries.")) == ["LONG_CLICK"]
    assert t.phone.page == "Selected"


def test_typed_text_goes_to_the_named_fields(tapwise):
    t = tapwise()
    run = t.do('Open Contacts. Tap Create contact. Type "Ada" in the First name field. Type "King" in Last name.')
    assert ending(run) == SUCCEEDED
    assert [a["text"] for a in run["actions"] if a["op"] == "TEXT"] == ["Ada", "King"]
    assert (t.phone.state["First name"], t.phone.state["Last name"]) == ("Ada", "King")


def test_text_that_a_field_cuts_short_fails_the_run(tapwise):
    t = tapwise(Page("Form", [Field("Name", max_length=3)]))
    assert ending(t.do([step("type", "Name", "Barbara")])) == ("failed", "text_mismatch")


def test_a_search_bar_that_opens_a_page_is_typed_into(tapwise):
    t = tapwise()
    run = t.do(
        [step("open", "Settings"), step("type", "Search settings", "Battery Saver"), step("tap", "Battery Saver")]
    )
    assert ending(run) == SUCCEEDED
    assert t.phone.page == "Battery Saver"


@pytest.mark.parametrize(("text", "upwards"), [("Scroll down.", True), ("Swipe up.", True), ("Swipe down.", False)])
def test_scrolling_moves_the_content_and_swiping_the_finger(tapwise, text, upwards):
    t = tapwise(start=SETTINGS)
    assert ending(t.do(text)) == SUCCEEDED
    (swipe,) = t.phone.record.inputs
    assert (swipe.op, swipe.end.y < swipe.point.y) == ("SWIPE", upwards)


def test_scrolling_to_the_bottom_and_finding_touch_nothing(tapwise):
    t = tapwise(start=SETTINGS)
    run = t.do("Scroll to the bottom.")
    assert 'text="About phone"' in t.http.get(f"/screens/{run['actions'][-1]['after']}").text
    assert ending(t.do([step("find", "Connected devices")])) == SUCCEEDED
    assert t.taps == []


def test_a_tap_is_repeated_as_often_as_the_text_says(tapwise):
    t = tapwise()
    assert ending(t.do("Open Settings. Tap About phone. Tap Build number seven times.")) == SUCCEEDED
    assert t.phone.state["build taps"] == 7


def test_either_name_of_a_device_variant_will_do(tapwise):
    t = tapwise(Page("Settings", [Row("Battery"), Row("Application manager", tap=Page("Apps"))]))
    assert ending(t.do([step("tap", "Apps or Application manager")])) == SUCCEEDED
    assert t.taps == ["Application manager"]


def test_waiting_for_a_time_and_for_a_target(tapwise):
    t = tapwise(Page("Copy", [Button("Start", tap=Later(20, Page("Copied", [Button("Done")])))]))
    assert ending(t.do("Wait 5 seconds.")) == SUCCEEDED
    assert 5 <= t.phone.clock.monotonic() < 6
    assert ending(t.do([step("tap", "Start"), step("wait", "Done")])) == SUCCEEDED
    assert ending(t.do([step("wait", "Finished upload")])) == ("failed", "wait_expired")


@pytest.mark.parametrize(
    ("target", "state", "holds"),
    [
        ("Sync", "on", True),
        ("Sync", "off", False),
        ("Sync", "not checked", False),
        ("Roaming", "off", True),
        ("Headphones", "connected", False),
        ("Timeout", "15 minutes", True),
        ("Timeout", "5 minutes", False),
        ("Timeout", None, True),
        ("Timeout", "not shown", False),
        ("Zebra", "not shown", True),
    ],
)
def test_a_check_asserts_and_touches_nothing(tapwise, target, state, holds):
    rows = [
        Switch("Sync", on=True),
        Switch("Roaming"),
        Row("Timeout", "15 minutes"),
        Row("Headphones", "Not connected"),
    ]
    t = tapwise(Page("Options", rows))
    assert ending(t.do([step("check", target, state)])) == (SUCCEEDED if holds else ("failed", "check_failed"))
    assert t.taps == []


def test_a_tap_on_a_mere_label_is_no_success(tapwise):
    t = tapwise(Page("About", [Text("Licences")]))
    assert t.do("Tap Licences.")["status"] == "failed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 seconds", 5),
        ("30 - 60 seconds", 60),
        ("1 minute 30 seconds", 90),
        ("a few minutes", 180),
        ("2.5s", 2.5),
        ("it", None),
    ],
)
def test_durations(text, expected):
    assert seconds(text) == expected


@given(st.text())
def test_any_words_give_a_bounded_count_or_none(text):
    assert repeats(text) is None or 1 <= repeats(text) <= 100


def test_a_step_that_names_no_field_never_overwrites_the_one_just_filled(tapwise):
    t = tapwise(Page("Form", [Field("First name"), Field("Company"), Field("Phone number")]))
    steps = [
        step("type", "First name", "Ada"),
        step("type", None, "phone number", needs_input=True),
        step("type", None, "Acme"),
    ]
    run = t.do(steps, inputs={"phone number": "555"})
    assert ending(t.answer(run, "Company")) == SUCCEEDED
    assert [t.phone.state[name] for name in ("First name", "Phone number", "Company")] == ["Ada", "555", "Acme"]


@pytest.mark.parametrize(
    "how_to", ["Touch and hold an empty space on the Home screen.", "Long-press a blank area of your home screen."]
)
def test_an_empty_place_of_the_home_screen_is_held(tapwise, how_to):
    t = tapwise()
    run = t.do(how_to)
    assert (ending(run), [action["op"] for action in run["actions"]]) == (SUCCEEDED, ["LONG_CLICK"])
    assert t.taps == [None]
