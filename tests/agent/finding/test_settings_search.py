"""Settings that are not where the text says, and texts that give no way."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emulator.virtual import DEMO_APPS, NEWER_APPS, Traits
from emulator.virtual.pages import App, Field, Header, Icon, Later, Page, Row, Set, Switch, Text
from tests.conftest import SUCCEEDED, ending, step

SETTINGS, CLOCK = "com.android.settings", "com.google.android.deskclock"


def searches(run):
    return [(one["step"], one["label"], one.get("heading")) for one in run["departures"] if one["code"] == "searched"]


def typed(run):
    return [action["text"] for action in run["actions"] if action["op"] == "TEXT"]


def switched(t, before):
    return {key for key, value in t.phone.state.items() if isinstance(value, bool) and before.get(key, value) != value}


def makers_settings(rows, results, *, delay=0.0, recent=()):
    """Its search is in a package of its own, and shows the recent searches until the results have come."""

    def shown(state):
        query = state["Search"].casefold()
        if not query or not state.get("indexed"):
            return [Header("Recent searches"), *(Row(one, tap=Set("Search", one)) for one in recent)]
        return [one for one in results if isinstance(one, Header) or query in one.label.casefold()] or [
            Text("No results found")
        ]

    box = Field("Search", focused=True)
    search = Page(
        "",
        [box, shown],
        name="Search",
        package="com.android.settings.intelligence",
        opening=Later(delay, Set("indexed", True)),
    )
    return [App(SETTINGS, "Settings", Page("Settings", rows, actions=[Icon("Search settings", tap=search)]))]


@pytest.mark.parametrize("start", [None, CLOCK])
def test_a_switch_by_another_name_alone(tapwise, start):
    t = tapwise(start=start)
    before = dict(t.phone.state)
    run = t.do("Turn on dark mode")
    assert (ending(run), switched(t, before)) == (SUCCEEDED, {"Dark theme"})
    assert (typed(run), searches(run)) == (["dark mode", "dark theme"], [(0, "Dark theme", "Display")])


def test_a_second_switch_is_not_taken_for_a_neighbour_of_the_first(tapwise):
    t = tapwise()
    before = dict(t.phone.state)
    run = t.do("Turn on Bluetooth tethering. Turn on Wi-Fi.")
    assert (ending(run), switched(t, before)) == (SUCCEEDED, {"Bluetooth tethering", "Wi-Fi"})


def test_a_hop_that_has_moved_is_passed_by(tapwise):
    t = tapwise(NEWER_APPS)
    run = t.do("Open Settings. Tap Display > Lock screen. Turn on Remove animations.")
    assert (ending(run), t.phone.state["Remove animations"]) == (SUCCEEDED, True)
    assert searches(run) == [(2, "Remove animations", "Accessibility")]
    assert [(one["status"], one.get("reason_code")) for one in run["steps"][2:]] == [
        ("skipped", "searched"),
        ("done", None),
    ]


def test_the_steps_after_a_moved_row_are_all_done(tapwise):
    t = tapwise(NEWER_APPS)
    run = t.do("Open Settings. Tap Accessibility. Tap Font size. Tap Large. Turn on Bold text.")
    assert (ending(run), t.phone.state["Font size"], t.phone.state["Bold text"]) == (SUCCEEDED, "Large", True)


def test_a_tap_that_may_be_no_hop_is_not_left_out_unasked(tapwise):
    t = tapwise()
    run = t.do("Open Settings. Tap Display. Tap Vivid. Turn on Mono audio.", inputs={"2": "yes"})
    assert (ending(run), t.phone.state["Mono audio"]) == (("waiting", "which_setting"), False)
    assert "Vivid" in run["question"]["message"]
    assert (ending(t.answer(run, "yes")), t.phone.state["Mono audio"]) == (SUCCEEDED, True)


@pytest.mark.parametrize(
    "text",
    [
        "Open Settings. Tap Apps & notifications > See all apps > Maps. Turn off Mobile data.",
        "Turn off Wi-Fi notification.",
        "Open Settings. Tap Home network. Turn off Mobile data.",
        "Open Settings. Tap Sound > Do Not Disturb. Turn off Touch sounds.",
        "Open Settings. Tap System > Date & time. Turn off Use location.",
    ],
)
def test_the_phones_own_switch_is_not_taken_for_a_narrower_one(tapwise, text):
    t = tapwise()
    t.phone.state["Wi-Fi"] = True
    before = dict(t.phone.state)
    assert (t.do(text)["status"] in ("waiting", "failed"), switched(t, before)) == (True, set())


def test_namesakes_are_told_apart_by_the_text_or_by_the_person(tapwise):
    pages = {name: Page(name, [Switch("Vibrate", key=name)]) for name in ("Calls", "Keyboard")}
    results = [Row("Vibrate", f"Sound > {name}", tap=page) for name, page in pages.items()]
    t = tapwise(makers_settings([Row("Battery")], results))
    t.phone.state.update({"Calls": False, "Keyboard": False})
    run = t.do("Turn on Vibrate.")
    assert run["question"]["options"] == ["Vibrate (Sound > Calls)", "Vibrate (Sound > Keyboard)"]
    assert ending(t.answer(run, "keyboard")) == SUCCEEDED
    assert (t.phone.state["Calls"], t.phone.state["Keyboard"]) == (False, True)
    run = t.do("Open Settings. Tap Calls. Turn on Vibrate.")
    assert (ending(run), t.phone.state["Calls"]) == (SUCCEEDED, True)


def test_namesakes_without_a_breadcrumb_are_not_taken_for_one(tapwise):
    results = [Row("Vibrate", tap=Page(name, [Switch("Vibrate", key=name)])) for name in ("Calls", "Keyboard")]
    t = tapwise(makers_settings([], results))
    t.phone.state.update({"Calls": False, "Keyboard": False})
    assert ending(t.answer(t.do("Turn on Vibrate."), "Vibrate, number 2")) == SUCCEEDED
    assert (t.phone.state["Calls"], t.phone.state["Keyboard"]) == (False, True)


def test_late_results_after_recent_searches_and_a_row_far_down(tapwise):
    page = Page("Hearing", [*(Row(f"Aid {letter}") for letter in "ABCDEFGHIJKLMNOPQRST"), Switch("Mono audio")])
    results = [Header("Accessibility"), Row("Mono audio", "Hearing", tap=page)]
    t = tapwise(makers_settings([], results, delay=2, recent=["Mono audio"]))
    t.phone.state["Mono audio"] = False
    run = t.do("Turn on Mono audio.")
    assert (ending(run), t.phone.state["Mono audio"]) == (SUCCEEDED, True)
    assert (t.taps.count("Mono audio"), searches(run)) == (2, [(0, "Mono audio", "Accessibility > Hearing")])


@pytest.mark.parametrize("is_on", [False, True])
def test_a_switch_among_the_results_is_flipped_at_most_once(tapwise, is_on):
    t = tapwise(makers_settings([], [Switch("NFC", "Connections"), Switch("NFC sounds", "Sound")]))
    t.phone.state.update({"NFC": is_on, "NFC sounds": False})
    assert ending(t.do("Turn on NFC.")) == SUCCEEDED
    assert (t.phone.state["NFC"], t.phone.state["NFC sounds"], t.taps.count("NFC")) == (True, False, int(not is_on))


def test_a_result_whose_page_lacks_the_switch_flips_no_other(tapwise):
    page = Page("Location", [Switch("Location for work profile")])
    t = tapwise(makers_settings([Row("Location", tap=page)], [Row("Location", tap=page)]))
    run = t.do("Turn on Location.")
    assert (ending(run), t.phone.state["Location for work profile"]) == (("waiting", "no_switch"), False)


def test_a_main_switch_that_says_only_off(tapwise):
    page = Page("Eye comfort shield", [Switch("Off", key="shield", bar=True), Switch("Enhanced comfort")])
    t = tapwise(makers_settings([Row("Display", tap=page)], [Row("Eye comfort shield", "Display", tap=page)]))
    before = dict(t.phone.state)
    assert (ending(t.do("Turn on Night Light.")), switched(t, before)) == (SUCCEEDED, {"shield"})


def test_the_very_name_elsewhere_comes_before_a_like_one_here(tapwise):
    near = Page("Sound", [Switch("Screen lock and unlock sound")])
    far = Page("System sound", [Switch("Screen locking sound")])
    rows = [Row("Sound", tap=near), Row("General", tap=far)]
    t = tapwise(makers_settings(rows, [Row("Screen locking sound", "General", tap=far)]))
    before = dict(t.phone.state)
    run = t.do("Open Settings. Tap Sound. Turn on Screen locking sound.")
    assert (ending(run), switched(t, before)) == (SUCCEEDED, {"Screen locking sound"})


def test_a_search_in_vain_comes_back_to_the_like_one(tapwise):
    t = tapwise(makers_settings([Row("Sound", tap=Page("Sound", [Switch("Screen lock and unlock sound")]))], []))
    run = t.do("Open Settings. Tap Sound. Turn on Screen locking sound.")
    assert (typed(run), t.phone.page) == (["Screen locking sound"], "Sound")
    run = t.answer(run, "yes") if run["question"] else run
    assert (ending(run), t.phone.state["Screen lock and unlock sound"]) == (SUCCEEDED, True)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Open Settings. Tap Battery. Make sure that Dark theme is off.", "check_failed"),
        ("Open Settings. Tap Battery. Scroll to Dark theme.", "not_found"),
        ("Open Settings. Tap Battery. Tap Save.", "not_found"),
        ("Open Settings. Tap Battery. If prompted, turn on Dark theme.", None),
        ("Open Clock. Turn on Dark theme.", "not_found"),
        ("Turn on Dark theme. Tap Save.", "not_found"),
    ],
)
def test_no_search_hides_what_a_flow_is_there_to_find(tapwise, text, code):
    t = tapwise(start=CLOCK)
    run = t.do(text)
    assert (ending(run)[1], typed(run), t.phone.state["Dark theme"]) == (code, [], False)


def test_an_apps_own_switch_comes_first_and_a_search_in_vain_returns_to_the_app(tapwise):
    page = Page("Reader", [*(Row(f"Book {letter}") for letter in "ABCDEFGHIJKLMNOP"), Switch("Dark theme", key="own")])
    t = tapwise([*DEMO_APPS, App("test.reader", "Reader", page)], start="test.reader")
    assert ending(t.do("Turn on Dark theme.")) == SUCCEEDED
    assert (t.phone.state["own"], t.phone.state["Dark theme"]) == (True, False)
    run = t.do("Turn on Quantum teleporter.")
    assert (ending(run), typed(run), t.phone.app) == (("failed", "not_found"), ["Quantum teleporter"], "test.reader")


def test_a_phone_in_another_language(tapwise):
    t = tapwise(traits=Traits(language="de"))
    before = dict(t.phone.state)
    assert (ending(t.do("Turn on Airplane mode.")), switched(t, before)) == (SUCCEEDED, {"Airplane mode"})


def test_a_switch_that_is_named_with_any_page_is_the_only_one_to_change(tapwise):
    t = tapwise(NEWER_APPS)
    names = ["Bold text", "Color inversion", "Battery Saver", "Wi-Fi scanning", "Show passwords", "Bedtime mode"]

    @settings(max_examples=3, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(["Battery", "Storage", "Gestures"]), st.sampled_from(names))
    def check(page, name):
        before = dict(t.phone.state)
        run = t.do([step("open", "Settings"), step("tap", page), step("off" if before[name] else "on", name)])
        assert (ending(run), switched(t, before)) == (SUCCEEDED, {name})

    check()


def found_under(place, label):
    return Row(label, place, tap=Page(place.split(" > ")[-1], [Switch(label, key=place)]))


@pytest.mark.parametrize("place", ["Modes > Bedtime", "Work profile", "Apps > Chrome", "Battery > Battery Saver"])
def test_the_switch_of_an_app_a_mode_or_a_profile_is_not_taken_for_the_phones(tapwise, place):
    t = tapwise(makers_settings([], [found_under(place, "Dark theme")]))
    run = t.do([step("on", "Dark theme")])
    assert ending(run) == ("waiting", "which_setting")
    t.answer(run, "the")
    assert not t.phone.state.get(place)


def test_the_phones_own_switch_under_another_name_is_offered_before_a_modes(tapwise):
    t = tapwise(makers_settings([], [found_under("Bedtime", "Dark theme"), found_under("Display", "Dark mode")]))
    run = t.answer(t.do("Turn on Dark theme"), "the first one")
    assert (ending(run), t.phone.state["Display"], t.phone.state.get("Bedtime", False)) == (SUCCEEDED, True, False)


@pytest.mark.parametrize("label", ["Remove animations", "Turn off animations", "Don't show animations"])
def test_a_switch_that_says_the_contrary_is_not_offered(tapwise, label):
    t = tapwise(makers_settings([], [found_under("Accessibility", label)]))
    assert ending(t.do([step("off", "animations")])) == ("failed", "not_found")


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Turn off location in Maps", "in maps"),
        ("Turn on dark mode in Notes", "in notes"),
        ("Turn on airplane mode in 10 minutes", "in 10 minutes"),
        ("Turn Wi-Fi on for me please", None),
        ("Turn on dark mode in Settings", None),
        ("Turn on Vibrate for calls", None),
    ],
)
def test_words_that_say_whose_switch_or_when_are_not_dropped_unasked(tapwise, text, left_out):
    t = tapwise()
    before = dict(t.phone.state)
    run = t.do(text)
    if left_out:
        assert (ending(run), switched(t, before)) == (("waiting", "which_setting"), set())
        assert f'leave out "{left_out}"' in run["question"]["message"]
    else:
        assert (ending(run), len(switched(t, before))) == (SUCCEEDED, 1)


def test_a_control_that_is_told_by_its_neighbour_is_not_searched_for(tapwise):
    t = tapwise(traits=Traits(pull_to_refresh=True))
    way = ["Connected devices", "Connection preferences"]
    t.phone.state["NFC"] = False
    run = t.do(
        [step("open", "Settings"), *(step("tap", hop) for hop in way), step("on", "indicator", context="next to NFC")]
    )
    assert (ending(run), t.taps[-3:], t.phone.record.refreshes) == (SUCCEEDED, [*way, "NFC"], 0)
    assert "Search settings" not in t.taps
