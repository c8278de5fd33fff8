"""Targets that say more than their label, describe it, or misspell it."""

import pytest

from emulator.virtual.pages import App, Button, Field, Icon, Page, Row, Switch, Text
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

FILLER = [Row(f"Topic {number}") for number in range(25)]
ASKS = ("waiting", "ambiguous")


def rows(*labels, title="Options"):
    return Page(title, [Row(label, tap=NEXT) for label in labels])


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("Security section", "Security"),
        ("Backup settings page", "Backup"),
        ("Auto-fill Services option", "Auto-fill Services"),
        ("Run repeatedly dropdown", "Run repeatedly"),
        ("Backup menu entry", "Backup"),
        ("list of recipes", "Recipes"),
        ("option Backup", "Backup"),
        ("arrow labeled Migrate", "Migrate"),
        ("app settings", "Settings"),
        ("horizontal ellipsis", "More options"),
        ("three dashes in the top left corner", "Open navigation drawer"),
        ("side drawer", "Open navigation drawer"),
        ("blue plus sign", "Add"),
        ("little pencil", "Edit"),
        ("avatar", "Profile"),
    ],
)
def test_the_label_that_a_target_stands_for(tapwise, target, label):
    t = tapwise(rows("Help", label, "Storage"))
    assert (ending(t.do([step("tap", target)])), t.taps) == (SUCCEEDED, [label])


@pytest.mark.parametrize(
    ("planned", "labels"),
    [
        (step("tap", "Security section"), ["Security update"]),
        (step("tap", "Backup service", exact=True), ["Backup"]),
        (step("tap", "Reset settings"), ["Reset"]),
        (step("tap", "Stop service"), ["Stop"]),
        (step("tap", "Bluetooth settings"), ["Settings"]),
        (step("tap", "Android Auto"), ["Auto"]),
        (step("tap", "Wi-Fi notification"), ["Wi-Fi"]),
        (step("tap", "horizontal ellipsis"), ["Open navigation drawer"]),
    ],
)
def test_a_near_miss_is_not_touched(tapwise, planned, labels):
    t = tapwise(rows("Help", *labels))
    assert (t.do([planned])["status"] != "succeeded", t.taps) == (True, [])


@pytest.mark.parametrize("last", ["Backup service", "Storage"])
@pytest.mark.parametrize("readings", [[], [("tap", "Backup service now")]])
def test_the_whole_phrase_wins_wherever_it_is_on_the_page(tapwise, last, readings):
    t = tapwise(Page("Options", [*FILLER[:14], Row("Backup", tap=NEXT), *FILLER[14:] * 2, Row(last, tap=NEXT)]))
    run = t.do([step("tap", "Backup service", readings=readings)])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Backup" if last == "Storage" else last])


def test_a_noun_after_the_quotes(tapwise):
    t = tapwise(rows("Help", "Backup"))
    assert (ending(t.do([step("tap", '"Backup" service', exact=True)])), t.taps) == (SUCCEEDED, ["Backup"])


def test_plain_text_switches_and_fields(tapwise):
    t = tapwise(Page("Options", [Text("Privacy"), Switch("QuickLock"), Field("Folder name")]))
    run = t.do(
        [step("find", "Privacy section"), step("on", "QuickLock service"), step("type", "Folder name dialog", "A")]
    )
    assert (ending(run), t.phone.state["QuickLock"], t.phone.state["Folder name"]) == (SUCCEEDED, True, "A")


@pytest.mark.parametrize(("title", "is_on"), [("App permissions", True), ("Quick options", False)])
def test_a_permission_is_its_label_only_on_a_page_of_permissions(tapwise, title, is_on):
    t = tapwise(Page(title, [Switch("Location")]))
    t.do([step("on", "Location permission")])
    assert t.taps == ["Location"] * is_on


def atlas(*items):
    return [App("org.example.atlas", "Atlas", Page("Atlas", items)), App("com.android.settings", "Settings", NEXT)]


@pytest.mark.parametrize(("target", "taps"), [("Atlas settings", ["Settings"]), ("Chess settings", [])])
def test_only_the_app_in_front_owns_a_label(tapwise, target, taps):
    t = tapwise(atlas(Row("Settings", tap=NEXT)), start="org.example.atlas")
    t.do([step("tap", target)])
    assert t.taps == taps


def test_the_title_is_not_the_page_s_settings(tapwise):
    t = tapwise(atlas(Row("Route")), start="org.example.atlas")
    assert ending(t.do([step("tap", "Atlas settings")])) == ("failed", "not_found")


@pytest.mark.parametrize("name", ["Atlas Android app", "Atlas mobile app", "Atlas for Android"])
def test_an_app_with_its_platform(tapwise, name):
    t = tapwise(atlas())
    assert (ending(t.do([step("open", name)])), t.phone.app) == (SUCCEEDED, "org.example.atlas")


@pytest.mark.parametrize(
    ("steps", "opens"),
    [
        ([step("tap", "Settings")], True),
        ([step("tap", "Settings icon")], True),
        ([step("tap", "Route"), step("tap", "system settings")], True),
        ([step("tap", "Route"), step("tap", "Settings", context="on your phone")], True),
        ([step("tap", "Route"), step("tap", "Settings")], False),
        ([step("tap", "Settings", context="in the side menu")], False),
        ([step("tap", "Settings", when="if_shown")], False),
    ],
)
def test_android_s_settings_is_opened_where_it_is_surely_meant(tapwise, steps, opens):
    t = tapwise(atlas(Row("Route", tap=rows("Start"))), start="org.example.atlas")
    t.do(steps)
    assert t.phone.app == ("com.android.settings" if opens else "org.example.atlas")


@pytest.mark.parametrize(("target", "taps"), [("Settings", ["Settings"]), ("Android settings", [])])
def test_an_app_s_own_settings_are_not_android_s(tapwise, target, taps):
    t = tapwise(atlas(Row("Settings", tap=NEXT)), start="org.example.atlas")
    assert (ending(t.do([step("tap", target)])), t.taps) == (SUCCEEDED, taps)


def test_a_description_that_fits_two_labels_is_not_guessed(tapwise):
    t = tapwise(Page("Draft", [Button("Add", tap=NEXT), Button("Create", tap=NEXT), Icon("Help")]))
    assert (t.do([step("tap", "fab")])["status"] != "succeeded", t.taps) == (True, [])


def test_a_typo_is_a_question(tapwise):
    t = tapwise(rows("Help", "Bookmarks"))
    run = t.do([step("tap", "Bokomarks")])
    assert (ending(run), t.taps) == (ASKS, [])
    assert (ending(t.answer(run, "yes")), t.taps) == (SUCCEEDED, ["Bookmarks"])


@pytest.mark.parametrize(("target", "label"), [("Bedroom 12", "Bedroom 13"), ("Lock", "Look")])
def test_another_number_or_short_word_is_no_typo(tapwise, target, label):
    t = tapwise(rows("Help", label))
    assert (ending(t.do([step("tap", target)])), t.taps) == (("failed", "not_found"), [])


@pytest.mark.parametrize(
    ("how_to", "label"),
    [("Tap Delete for me.", "Delete"), ("Tap Apply to all.", "Apply"), ("Tap Price low to high.", "Price")],
)
def test_a_label_is_not_read_without_its_scope_or_direction(tapwise, how_to, label):
    t = tapwise(rows("Help", label))
    assert (t.do(how_to, confirm="none")["status"] != "succeeded", t.taps) == (True, [])
