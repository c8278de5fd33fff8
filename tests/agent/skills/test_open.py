"""Getting to an app's main page, on phones that tell little."""

import pytest

from emulator.adb import Link
from emulator.android import AndroidDevice
from emulator.virtual.pages import App, Button, Field, Frame, Page, Row, Scripted
from tests.agent.dumps import A, B, dump, inputs, label, view
from tests.conftest import SUCCEEDED, ending, step


def plain_settings():
    """No ids, no toolbar and no Up button."""

    def page(name, row, effect):
        xml = dump(label(name, (42, 100, 600, 200)), view("", (0, 300, 1080, 2200), view(row, A), kind="ListView"))
        return Scripted(name, [Frame(xml.replace("test.app", "com.android.settings"))], {A: effect})

    return [App("com.android.settings", "Settings", page("Settings", "Network", page("Network", "Roaming", None)))]


def test_open_inside_an_app_takes_the_row_that_is_there(tapwise):
    menu = Page("Menu", [Row("History"), Row("Settings", tap=Page("Browser settings"))])
    browser = App("org.browser", "Browser", Page("Browser", [Button("Menu", tap=menu)]))
    t = tapwise([browser, App("com.android.settings", "Settings", Page("Settings"))], start="org.browser")
    t.do([step("tap", "Menu"), step("open", "Settings")])
    assert t.phone.app == "org.browser"


def test_an_app_from_the_launcher_is_tapped_once_across_a_question(tapwise):
    t = tapwise([App("org.x.y", "Atlas", Page("Atlas", [Row("Route")]))])
    t.phone.fail_next("permission")
    run = t.answer(t.do([step("open", "Atlas")]), "Don’t allow")
    assert (ending(run), t.taps.count("Atlas")) == (SUCCEEDED, 1)


def test_open_finds_the_main_page_where_pages_have_no_ids(tapwise):
    t = tapwise(plain_settings())
    assert ending(t.do([step("open", "Settings"), step("tap", "Network")])) == SUCCEEDED
    assert (ending(t.do([step("open", "Settings")])), t.phone.page) == (SUCCEEDED, "Settings")


def test_open_finds_the_main_page_where_am_start_gives_no_warning(tapwise, monkeypatch):
    launch = AndroidDevice._launch
    monkeypatch.setattr(AndroidDevice, "_launch", lambda self, activity: launch(self, activity) and "done")
    t = tapwise(plain_settings(), start="com.android.settings")
    t.phone.touch(A.centre)
    t.phone.press("home")
    assert (ending(t.do([step("open", "Settings")])), t.phone.page) == (SUCCEEDED, "Settings")


def test_open_on_a_phone_without_cmd_package(tapwise, monkeypatch):
    shell = Link.shell
    monkeypatch.setattr(
        Link,
        "shell",
        lambda self, c, *a, **k: "/system/bin/sh: cmd: not found" if c[0] == "cmd" else shell(self, c, *a, **k),
    )
    t = tapwise()
    run = t.do([step("open", "Settings")])
    assert (ending(run), len(run["actions"])) == (SUCCEEDED, len(inputs(t)))


def test_open_on_a_main_page_whose_placeholder_has_no_hint(tapwise):
    xml = dump(view("Add a task", A, kind="EditText", clickable="true"), view("Lists", B))
    t = tapwise([App("test.app", "Test", Scripted("main", [Frame(xml)]))], start="test.app")
    assert ending(t.do([step("open", "Test")])) == SUCCEEDED


def test_open_a_row_below_the_fold(tapwise):
    t = tapwise()
    assert ending(t.do([step("open", "Settings"), step("open", "About phone")])) == SUCCEEDED


def test_a_main_page_with_an_up_button_of_its_own(tapwise):
    main = Scripted(
        "main",
        [
            Frame(
                dump(view("", (0, 90, 140, 230), **{"content-desc": "Navigate up"}), view("Inbox", A)).replace(
                    "test.app", "org.post"
                )
            )
        ],
    )
    t = tapwise([App("org.post", "Post", main)])
    run = t.do("Open the **Post** app.")
    assert (ending(run), [action["op"] for action in run["actions"]]) == (SUCCEEDED, ["LAUNCH", "KEY", "LAUNCH"])


def editor(**options):
    return [App("org.x.y", "Jotter", Page("", [Field("Text", value="Milk"), Button("Share")], kind="bare", **options))]


@pytest.mark.parametrize("start", [None, "org.x.y"])
def test_a_main_page_that_is_an_editor(tapwise, start):
    t = tapwise(editor(), start=start)
    assert ending(t.do([step("open", "Jotter"), step("tap", "Share")])) == SUCCEEDED
    assert ("KEY", "back") not in inputs(t)


def test_an_editor_that_may_be_an_inner_page_is_asked_about(tapwise):
    t = tapwise(editor(), start="org.x.y")
    assert ending(t.do([step("open", "Jotter"), step("tap", "New folder")])) == ("waiting", "unsaved_work")


def test_unsaved_work_is_left_only_at_the_persons_word(tapwise):
    t = tapwise()
    t.do([step("open", "Contacts"), step("tap", "Create contact"), step("type", "First name", "Ada")])
    run = t.do([step("open", "Contacts")], confirm="none")
    while "leave" in run["question"]["options"]:
        assert (ending(run), t.phone.page) == (("waiting", "unsaved_work"), "Create contact")
        run = t.answer(run, "leave")
    assert (ending(run), t.phone.page) == (("waiting", "unsaved_work"), "Discard changes?")
    assert (ending(t.answer(run, "Discard")), t.phone.page) == (SUCCEEDED, "Contacts")


@pytest.mark.parametrize(
    ("name", "labels", "expected", "opened"),
    [
        ("Microsoft Edge", ["Edge"], SUCCEEDED, ["Edge"]),
        ("Adobe Acrobat", ["Acrobat", "Adobe Acrobat"], SUCCEEDED, ["Adobe Acrobat"]),
        ("Amazon Music", ["Music"], ("waiting", "ambiguous"), []),
        ("Proton Mail", ["Mail"], ("waiting", "ambiguous"), []),
    ],
)
def test_an_icon_that_leaves_out_the_maker(tapwise, name, labels, expected, opened):
    t = tapwise([App(f"org.x.p{number}", text, Page(text)) for number, text in enumerate(labels)])
    assert (ending(t.do([step("open", name)])), t.taps) == (expected, opened)


def test_two_apps_in_one_package_are_opened_by_their_icons(tapwise, monkeypatch):
    activities = AndroidDevice._activities
    dialer = ("com.google.android.contacts/.Dialer", "com.google.android.contacts")
    monkeypatch.setattr(AndroidDevice, "_activities", lambda self: [dialer, *activities(self)])
    t = tapwise()
    for _ in range(2):
        assert ending(t.do([step("open", "Contacts app")])) == SUCCEEDED
    assert "LAUNCH" not in dict(inputs(t))


@pytest.mark.parametrize(("row", "app"), [("Theme", "org.recorder"), ("Display", "com.android.settings")])
def test_a_first_step_to_settings_may_mean_those_of_the_app_in_front(tapwise, row, app):
    gear = view("", A, kind="ImageButton", clickable="true", **{"content-desc": "Settings"})
    xml = dump(gear).replace("test.app", "org.recorder")
    own = Page("Recorder settings", [Row("Theme", tap=Page("Theme"))])
    system = App("com.android.settings", "Settings", Page("Settings", [Row("Display", tap=Page("Display"))]))
    t = tapwise(
        [App("org.recorder", "Recorder", Scripted("Start", [Frame(xml)], {A: own})), system], start="org.recorder"
    )
    assert (ending(t.do(f"Go to Settings > {row}.")), t.phone.app, t.phone.page) == (SUCCEEDED, app, row)
