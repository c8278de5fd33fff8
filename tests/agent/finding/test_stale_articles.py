"""Texts that no longer fit the phone, and phones that start elsewhere."""

from emulator.virtual import NEWER_APPS, PERMISSION, RATE_APP
from emulator.virtual.pages import Page, Row, Strip, Switch, Tile
from tests.conftest import SUCCEEDED, ending


def departures(run):
    return [(departure["step"], departure["code"]) for departure in run["departures"]]


def test_a_renamed_row(tapwise):
    t = tapwise(NEWER_APPS)
    run = t.do("Open Settings. Tap Sound. Turn on Vibrate for calls.")
    assert (ending(run), t.phone.state["Vibrate for calls"]) == (SUCCEEDED, True)
    assert departures(run) == [(1, "renamed")]
    assert run["departures"][0]["message"] == 'The text says "Sound", and the screen says "Sound & vibration".'


def test_an_advanced_row_that_has_gone(tapwise):
    t = tapwise(NEWER_APPS)
    run = t.do("Open Settings. Tap Network & internet > Advanced > VPN.")
    assert (ending(run), t.phone.page, departures(run)) == (SUCCEEDED, "VPN", [(2, "missing_row")])


def test_an_advanced_row_that_the_text_leaves_out(tapwise):
    t = tapwise()
    run = t.do("Open Settings. Tap Network & internet > VPN.")
    assert (ending(run), t.phone.page, departures(run)) == (SUCCEEDED, "VPN", [(2, "expanded")])


def test_steps_that_are_done_already(tapwise):
    t = tapwise()
    t.do("Open Settings. Tap Network & internet > Wi-Fi.")
    run = t.do("Tap Network & internet. Tap Wi-Fi. Turn on Wi-Fi.")
    assert (ending(run), departures(run)) == (SUCCEEDED, [(0, "already_done"), (1, "already_done")])
    assert t.taps == ["Network & internet", "Wi-Fi", "Use Wi-Fi"]


def test_a_switch_that_has_moved_to_a_page_of_its_own(tapwise):
    t = tapwise()
    run = t.do("Open Settings. Tap Battery. Turn on Battery Saver.")
    assert (ending(run), t.phone.state["Battery Saver"], departures(run)) == (SUCCEEDED, True, [(2, "moved")])


def test_tapping_an_app_that_is_not_on_the_home_screen(tapwise):
    t = tapwise(start="com.google.android.deskclock")
    assert ending(t.do("Tap the Settings app. Tap Battery.")) == SUCCEEDED
    assert t.phone.page == "Battery"


def test_a_target_in_a_sideways_list(tapwise):
    genres = ["Pop", "Rock", "Folk", "Soul", "Blues", "Metal", "Opera", "Jazz"]
    strip = Strip("Genres", [Tile(name, tap=Page(name)) for name in genres])
    t = tapwise(Page("Music", [strip, *(Row(f"Album {number}") for number in range(25))]))
    assert ending(t.do("Tap Jazz.")) == SUCCEEDED
    assert t.taps == ["Jazz"]


def test_a_nagging_popup_is_declined_and_reported(tapwise):
    t = tapwise(Page("Options", [Switch("Sync")]))
    t.phone.pop_up(RATE_APP)
    run = t.do("Turn on Sync.")
    assert (ending(run), t.taps, departures(run)) == (SUCCEEDED, ["Not now", "Sync"], [(0, "popup")])


def test_any_other_dialog_goes_to_the_person_even_with_confirmation_off(tapwise):
    t = tapwise(Page("Options", [Switch("Sync")]))
    t.phone.pop_up(PERMISSION)
    run = t.do("Turn on Sync.", confirm="none", inputs={"0": "yes"})
    assert (ending(run), t.taps) == (("waiting", "unexpected_dialog"), [])
    assert ending(t.answer(run, "Don't allow")) == SUCCEEDED
    assert (t.phone.state["permission"], t.phone.state["Sync"]) == ("denied", True)


def test_an_icon_that_brings_an_app_back_on_an_inner_page(tapwise):
    t = tapwise()
    t.do("Open Settings. Tap Display. Press the Home button.")
    assert (ending(t.do("Tap Settings. Tap Battery.")), t.phone.page) == (SUCCEEDED, "Battery")


def test_a_folded_row_is_found_whatever_its_hyphens(tapwise):
    t = tapwise()
    run = t.do("Open Settings and choose Display. Turn on auto rotate screen.")
    assert (ending(run), t.phone.state["Auto-rotate screen"]) == (SUCCEEDED, True)
