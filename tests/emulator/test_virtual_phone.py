import json
import random

import pytest

from emulator.action import Action
from emulator.clock import SimulatedClock
from emulator.geometry import Box, Point
from emulator.screen import Screen
from emulator.virtual import DEMO_APPS, NEWER_APPS, PERMISSION, Delays, Faults, Traits, VirtualPhone
from emulator.virtual.pages import (
    App,
    Button,
    Check,
    Field,
    Frame,
    Later,
    Page,
    Row,
    Scripted,
    Set,
    Strip,
    Tile,
    dialog,
    recorded,
)
from emulator.virtual.phone import LostReplyError
from tests.emulator.conftest import BASKET, SETTINGS

NEXT = Page("First", [Row("Next", tap=Page("Second", [Row("Done")]))])
LONG = Page("List", [Row(f"Row {number}") for number in range(60)])


def button_dump(text, bounds):
    button = f'<node text="{text}" clickable="true" bounds="{bounds}"/>'
    return f'<hierarchy><node bounds="[0,0][1080,2400]">{button}</node></hierarchy>'


@pytest.mark.parametrize(
    ("language", "search", "typed", "row"),
    [("de", "In Einstellungen suchen", "Akku", "Akkustand in Prozent"), ("ja", "設定を検索", "残量", "バッテリー残量")],
)
def test_a_phone_in_another_language_is_searched_in_it_and_recorded_in_english(rig, language, search, typed, row):
    r = rig(start=SETTINGS, traits=Traits(language=language))
    r.tap(search)
    r.type("Battery")
    assert row not in r.labels()
    assert "Battery" in r.labels()
    r.type(typed)
    r.tap(row, row)
    assert (r.phone.record.taps[-1], r.phone.state["Battery percentage"]) == ("Battery percentage", True)


def test_settings_has_the_documented_pages(rig):
    r = rig(start=SETTINGS)
    assert "About phone" not in r.labels()
    r.tap("Network & internet")
    assert "VPN" not in r.labels()
    r.tap("Advanced", "VPN", "Navigate up", "Wi-Fi")
    assert r.phone.state["Wi-Fi"] is False
    r.tap("Use Wi-Fi", "Navigate up")
    assert "On" in r.labels()
    r.tap("Navigate up", "System", "Reset options", "Erase all data (factory reset)", "Erase all data")
    assert "Navigate up" not in r.labels()
    assert not r.phone.state["erased"]
    r.tap("Erase")
    assert r.phone.state["erased"]


def test_the_newer_layout_moves_rows_and_keeps_the_state(rig):
    r = rig(NEWER_APPS, start=SETTINGS)
    r.tap("Network & internet")
    assert {"Internet", "VPN"} <= set(r.labels())
    assert not {"Advanced", "Wi-Fi"} & set(r.labels())
    r.tap("Internet", "Wi‑Fi")
    assert r.phone.state["Wi-Fi"] is True


def test_settings_search_choices_and_entries(rig):
    r = rig(start=SETTINGS)
    r.tap("Search settings")
    r.type("timeout")
    r.tap("Screen timeout", "Screen timeout", "5 minutes")
    assert (r.phone.page, r.phone.state["Screen timeout"]) == ("Display", "5 minutes")
    r.tap("Navigate up", "Navigate up", "About phone")
    for button, name in [("Cancel", "Virtual phone"), ("OK", "Mine")]:
        r.tap("Device name")
        r.type("Mine")
        r.tap(button)
        assert r.phone.state["Device name"] == name


def test_contacts_asks_before_it_discards_or_deletes(rig):
    r = rig()
    r.tap("Contacts", "Create contact", "First name")
    r.type("Baker")
    r.press("back")
    assert r.phone.page == "Create contact"
    r.press("back")
    assert r.phone.page == "Discard changes?"
    r.tap("Cancel", "Save")
    assert ("Baker", "", "", "", "") in r.phone.state["contacts"]
    r.tap("More options", "Delete", "OK")
    assert r.phone.page == "Contacts"
    assert "Baker" not in r.labels()
    r.press("back")
    assert r.phone.page == "Home"


def test_the_drawer_tabs_and_a_long_press(rig):
    r = rig()
    r.drag(1500, 600)
    assert r.phone.page == "All apps"
    r.tap("Clock", "Stopwatch", "Start", "Alarm", "8:30 AM")
    assert r.phone.state["stopwatch running"] and r.phone.state["8:30 AM"]
    r.device.perform(Action("LONG_CLICK", r.node("9:00 AM").bounds.centre))
    r.tap("Delete")
    assert r.phone.state["alarms"] == ("7:00 AM", "8:30 AM")


def test_a_transition_shows_the_old_page_and_then_a_moving_one(rig):
    r = rig(NEXT, delays=Delays(dump=0.1, tap=0.5, transition=0.38))
    r.tap("Next")
    assert r.phone.page == "Second"
    assert ["Next" in r.labels() for _ in range(2)] == [True, True]
    lefts = [r.node("Done").bounds.left for _ in range(4)]
    assert lefts[0] > lefts[1] > lefts[2] == lefts[3] == 42


def test_a_touch_hits_what_is_there_and_not_what_a_stale_dump_shows(rig):
    r = rig(NEXT)
    r.phone.fail_next("stale_dump")
    r.tap("Next", "Next")
    assert [(entry.page, entry.label) for entry in r.phone.record.inputs] == [("First", "Next"), ("Second", "Done")]


def test_the_keyboard_covers_things_until_back(rig):
    pinned = Button("Continue", bounds=Box(42, 2100, 1038, 2240))
    r = rig(Page("Form", [Field("Password", password=True), Field("Note")], fixed=[pinned]))
    assert r.node("Note").text == "Note"
    r.tap("Note")
    r.type("a😀")
    r.tap("Password")
    r.type("abc")
    assert (r.node("Note").text, r.node("Password").text) == ("a..", "•••")
    r.tap("Continue")
    r.press("back")
    r.tap("Continue")
    assert r.phone.record.taps[2:] == ["keyboard Space", "Continue"]


def test_lists_clip_stop_at_their_ends_and_overshoot_when_flung(rig):
    r = rig(LONG)
    assert r.node("Row 12").parent.parent.bounds == Box(0, 2172, 1080, 2274)
    r.drag(2000, 379)
    assert r.node("Row 10").parent.parent.bounds.top == 252
    r.drag(2000, 379, fling=True)
    assert "Row 22" not in r.labels()
    r.drag(2000, 379, fling=True)
    assert r.node("Row 59").parent.parent.bounds.bottom == 2274


def test_a_strip_scrolls_sideways_and_the_edge_goes_back(rig):
    strip = Strip("Genres", [Tile(f"Card {number}") for number in range(8)], bounds=Box(0, 400, 1080, 760))
    r = rig(Page("Music", [strip, *LONG.items]))
    r.device.perform(Action("SWIPE", Point(900, 900), Point(200, 900), fling=True))
    assert "Card 7" not in r.labels()
    r.device.perform(Action("SWIPE", Point(900, 500), Point(200, 500), fling=True))
    assert r.node("Card 7").bounds == Box(810, 400, 1080, 760)
    r.device.perform(Action("SWIPE", Point(1075, 500), Point(200, 500)))
    assert r.phone.page == "Home"


def test_what_is_drawn_later_takes_the_touch_and_a_disabled_button_does_nothing(rig):
    address, chip = Row("Address", bounds=Box(0, 341, 1080, 446)), Button("Chip", bounds=Box(436, 341, 583, 446))
    r = rig(
        Page("Form", [address, Check("Agree"), Button("Submit", enabled="Agree", tap=Set("sent", 1))], fixed=[chip])
    )
    r.device.perform(Action("CLICK", address.bounds.centre))
    r.tap("Submit")
    assert "sent" not in r.phone.state
    r.tap("Agree", "Submit")
    assert (r.phone.record.taps[0], r.phone.state["sent"]) == ("Chip", 1)


def test_a_late_effect_comes_on_time(rig):
    r = rig(Page("Welcome", [Button("Sign in", tap=Later(1.5, dialog("Choose an account", [Row("Work")])))]))
    r.tap("Sign in")
    r.clock.sleep(1.4)
    assert r.phone.page == "Welcome"
    r.clock.sleep(0.2)
    assert r.phone.page == "Choose an account"


def test_a_timed_popup_is_in_a_dump_before_it_can_be_touched(rig):
    r = rig(NEXT)
    point = r.node("Next").bounds.centre
    r.phone.pop_up(PERMISSION, after=1)
    r.clock.sleep(2)
    r.device.perform(Action("CLICK", point))
    assert r.node("Allow").package == PERMISSION.package
    r.tap("Don’t allow")
    assert r.phone.record.taps == ["Next", "Don’t allow"]
    assert (r.phone.page, r.phone.state["permission"]) == ("Second", "denied")


@pytest.mark.parametrize("lock", ["swipe", "pin"])
def test_only_a_swipe_lock_yields_to_a_swipe(rig, lock):
    r = rig()
    r.phone.turn_off_screen(lock)
    assert not r.device.is_awake()
    r.press("wakeup")
    assert r.device.is_awake() and r.device.is_locked()
    assert {node.package for node in r.device.observe().nodes} == {"com.android.systemui"}
    r.drag(2000, 600)
    assert r.device.is_locked() == (lock == "pin")


def test_a_recording_moves_on_only_for_a_touch_inside_its_target(rig, tmp_path):
    first, second = button_dump("One", "[0,0][500,500]"), button_dump("Two", "[0,900][500,1000]")
    app = recorded([(first, Box(0, 0, 500, 500)), (second, Box(0, 900, 500, 1000))])
    r = rig([app], start=app.package, record_to=tmp_path / "inputs.jsonl")
    r.device.perform(Action("CLICK", Point(700, 700)))
    assert r.device.observe().xml == first
    r.tap("One", "Two")
    lines = [json.loads(line) for line in (tmp_path / "inputs.jsonl").read_text().splitlines()]
    assert [(line["label"], line["miss"]) for line in lines] == [(None, True), ("One", False), ("Two", False)]
    assert r.phone.page == "end"


def test_scripted_frames_turn_by_dumps_and_by_time(rig):
    frames = [Frame(button_dump("A", "[42,2620][1038,2400]"), dumps=2), Frame(button_dump("B", "[0,0][9,9]"), 1)]
    r = rig([App("raw", "Raw", Scripted("sheet", [*frames, Frame(button_dump("C", "[0,0][9,9]"))]))], start="raw")
    assert [r.labels()[0] for _ in range(5)] == list("AABBB")
    r.clock.sleep(1)
    assert [r.labels()[0] for _ in range(2)] == list("CC")


def test_windows_are_shuffled_and_the_clock_ticks(rig):
    r = rig()
    assert len({r.device.observe().windows[0].bounds for _ in range(30)}) == 3
    r.clock.sleep(61)
    assert "9:31" in r.labels()


@pytest.mark.parametrize(
    ("apps", "language"), [(DEMO_APPS, "en"), (NEWER_APPS, "en"), (DEMO_APPS, "de"), (DEMO_APPS, "ja")]
)
def test_basket_is_in_the_drawer_of_each_demo_phone(rig, apps, language):
    r = rig(apps, traits=Traits(language=language))
    r.tap("Basket")
    assert r.phone.page == "Sign in"


def test_recent_apps_resume_and_are_left_with_back_or_home(rig):
    r = rig(start=SETTINGS)
    r.tap("Battery")
    r.launch(BASKET)
    r.press("recent")
    assert [label for label in r.labels() if label in ("Settings", "Basket", "Clock")] == ["Basket", "Settings"]
    r.tap("Settings")
    assert r.phone.page == "Battery"
    for key, page in [("recent", "Recent apps"), ("back", "Battery"), ("recent", "Recent apps"), ("home", "Home")]:
        r.press(key)
        assert r.phone.page == page


@pytest.mark.parametrize(("gap", "shown"), [(0.1, "Liked"), (0.5, "Not liked")])
def test_only_a_double_tap_likes_the_photo(rig, gap, shown):
    r = rig()
    r.phone.state["basket user"] = "ada@example.com"
    r.launch(BASKET)
    r.tap("Photo", "Sunset")
    r.clock.sleep(gap)
    r.tap("Sunset")
    assert shown in r.labels()


def wander(apps, seed, faults=None, moves=400):
    phone = VirtualPhone(apps, clock=SimulatedClock(), seed=seed, faults=faults or Faults())
    dice, dumps = random.Random(seed), []
    for _ in range(moves):
        try:
            dumps.append(phone.dump())
            nodes = [node for node in Screen(dumps[-1]).nodes if node.clickable and "systemui" not in node.package]
            if (roll := dice.random()) < 0.8 and nodes:
                phone.touch(dice.choice(nodes).bounds.centre, long=roll < 0.1)
            elif roll < 0.9:
                phone.swipe(Point(500, 1400), Point(500, 400), fling=True)
            else:
                phone.press(dice.choice(["back", "back", "enter", "home"]))
        except LostReplyError:
            pass
        phone.clock.sleep(0.5)
    return phone, dumps


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("apps", [DEMO_APPS, NEWER_APPS], ids=["demo", "newer"])
def test_wherever_one_wanders_the_dump_is_sound(apps, seed):
    phone, dumps = wander(apps, seed)
    assert len({entry.page for entry in phone.record.inputs}) > 10
    for xml in dumps:
        for node in Screen(xml).nodes:
            assert node.bounds.area and (node.parent is None or node.parent.bounds.encloses(node.bounds))
            assert "{" not in node.text


def test_random_faults_follow_the_seed():
    kinds = ["delay", "drop", "http_500", "dead_object", "disconnect", "stale_dump", "empty_dump"]
    faults = Faults(**dict.fromkeys(kinds, 0.03), popup=0.2, permission=0.2, failed_dump=0.03)
    (phone, dumps), (again, same_dumps), (other, _) = (wander(DEMO_APPS, seed, faults) for seed in (1, 1, 2))
    assert {fault for _, fault in phone.record.faults} == {*kinds, "popup", "permission"}
    assert (phone.record, dumps) == (again.record, same_dumps)
    assert phone.record.faults != other.record.faults
