"""Android's own windows are no part of the app, and what covers a target for a while is waited out."""

import pytest

from emulator.geometry import Box
from emulator.virtual.pages import Back, Button, Frame, Later, Page, Replace, Scripted, dialog
from models.screen.windows import SYSTEM_UI
from tests.agent.dumps import NEXT, dump, inputs, label, view
from tests.conftest import SUCCEEDED, ending, step
from tests.models import screens

SEARCH, ARCHIVE, SAVE = Box(800, 105, 926, 231), Box(926, 105, 1052, 231), Box(700, 1900, 1038, 2040)
APP = screens.window(
    screens.icon("Search", SEARCH), screens.icon("Archive", ARCHIVE), screens.button("Save", SAVE), package="test.app"
)
CARD = screens.view(
    (21, 95, 1059, 430),
    screens.text("Ada", (150, 120, 900, 190)),
    screens.text("Lunch today?", (150, 200, 900, 270)),
    screens.button("Archive", (150, 300, 400, 410)),
    clickable=True,
)
NOTIFICATION = screens.window(CARD, box=(0, 0, 1080, 450), package=SYSTEM_UI)
VIDEO = screens.window(
    screens.view((560, 1800, 1060, 2100), kind="SurfaceView"), box=(560, 1800, 1060, 2100), package="test.video"
)
ASKED = ("waiting", "unexpected_dialog")


def covered(window, seconds, target):
    frames = [Frame(screens.screen_of(window, APP).xml, seconds=seconds), Frame(screens.screen_of(APP).xml)]
    return Scripted("Inbox", frames, {target: Replace(NEXT)})


@pytest.mark.parametrize(("name", "box"), [("Search", SEARCH), ("Archive", ARCHIVE), ("the magnifying glass", SEARCH)])
def test_a_heads_up_notification_over_the_toolbar(tapwise, name, box):
    t = tapwise(covered(NOTIFICATION, 5, box))
    began = t.phone.clock.monotonic()
    assert (ending(t.do(f"Tap {name}.")), t.phone.page, len(inputs(t))) == (SUCCEEDED, "Next page", 1)
    assert t.phone.clock.monotonic() - began > 4.9


def test_a_notification_elsewhere_is_not_waited_for(tapwise):
    t = tapwise(covered(NOTIFICATION, 5, SAVE))
    began = t.phone.clock.monotonic()
    assert (ending(t.do("Tap Save.")), t.phone.clock.monotonic() - began < 3) == (SUCCEEDED, True)


@pytest.mark.parametrize(("window", "name", "box"), [(NOTIFICATION, "Archive", ARCHIVE), (VIDEO, "Save", SAVE)])
def test_a_window_that_stays_is_the_persons_to_move(tapwise, window, name, box):
    t = tapwise(covered(window, 60, box))
    run = t.do(f"Tap {name}.")
    assert (ending(run), inputs(t)) == (ASKED, [])
    t.phone.clock.sleep(60)
    assert (ending(t.answer(run, "done")), t.phone.page) == (SUCCEEDED, "Next page")


def panel(package, name=""):
    box = (600, 1000, 1080, 1400)
    inside = view("", box, view("Save", (620, 1200, 1060, 1380), package=package), kind="FrameLayout", package=package)
    window = view("", box, inside, kind="FrameLayout", package=package, **{"resource-id": f"{package}:id/{name}"})
    under = screens.screen_of(APP).xml
    frames = [Frame(under.replace("</hierarchy>", f"{window}</hierarchy>"), seconds=5), Frame(under)]
    return Scripted("Inbox", frames, {SAVE: Replace(NEXT), Box(*box): Replace(Page("Panel"))})


@pytest.mark.parametrize(
    ("page", "how_to", "reached"),
    [
        (panel(SYSTEM_UI, "volume_dialog"), "Tap Save.", "Next page"),
        (panel(SYSTEM_UI, "screenshot_static"), "Tap Save.", "Next page"),
        (panel(SYSTEM_UI, "screenshot_static"), "Tap Save to keep the screenshot.", "Panel"),
    ],
)
def test_a_passing_panel_is_worked_only_if_the_text_speaks_of_it(tapwise, page, how_to, reached):
    t = tapwise(page)
    assert (ending(t.do(how_to)), t.phone.page) == (SUCCEEDED, reached)


def not_responding(title="Notes isn't responding", close="Close app"):
    buttons = [Button(close, id="android:id/aerr_close"), Button("Wait", id="android:id/aerr_wait")]
    return dialog(title, [], *buttons, package="android")


@pytest.mark.parametrize(
    ("alert", "target"),
    [
        (not_responding(), "Close"),
        (not_responding(close="Close"), "Save"),
        (not_responding("Notizen reagiert nicht"), "Wait"),
        (dialog("Battery low", "10% remaining", Button("OK"), package=SYSTEM_UI), "OK"),
        (dialog("Feuchtigkeit erkannt", "Kabel trennen.", Button("OK"), package=SYSTEM_UI), "OK"),
    ],
)
def test_the_buttons_of_a_system_alert_are_not_the_apps(tapwise, alert, target):
    t = tapwise(Page("Note", [Button(target, tap=NEXT)]))
    t.phone.pop_up(alert)
    run = t.do([step("tap", target)])
    assert (ending(run), t.taps) == (ASKED, [])
    assert (ending(t.answer(run, run["question"]["options"][-3])), t.phone.page) == (SUCCEEDED, "Next page")


def test_an_app_that_comes_back_to_life_is_waited_for(tapwise):
    alert = not_responding()
    passing = Page(alert.title, kind="dialog", actions=alert.actions, package="android", opening=Later(6, Back()))
    t = tapwise(Page("Note", [Button("Close", tap=NEXT)]))
    t.phone.pop_up(passing)
    assert (ending(t.do("Tap Close.")), t.taps, t.phone.page) == (SUCCEEDED, ["Close"], "Next page")


def test_a_text_may_speak_of_the_alert(tapwise):
    t = tapwise(Page("Note"))
    t.phone.pop_up(not_responding())
    run = t.do([step("tap", "Wait", context="in the dialog that says that it is not responding")])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Wait"])


def with_banner(*buttons):
    box = Box(0, 1860, 1080, 2080)
    words = label("Message archived", Box(40, 1900, 380, 2040))
    return dump(view("Save", SAVE), view("", box, words, *buttons, kind="FrameLayout", clickable="true"))


def test_a_snackbar_is_waited_out(tapwise):
    frames = [Frame(with_banner(view("Undo", SAVE)), seconds=8), Frame(dump(view("Save", SAVE)))]
    t = tapwise(Scripted("Inbox", frames, {SAVE: Replace(NEXT)}))
    began = t.phone.clock.monotonic()
    assert (ending(t.do("Tap Save.")), len(inputs(t)), t.phone.clock.monotonic() - began > 7.9) == (SUCCEEDED, 1, True)


@pytest.mark.parametrize(("button", "outcome"), [("Dismiss", SUCCEEDED), ("Accept", ("failed", "covered"))])
def test_a_banner_that_stays_is_closed_if_that_decides_nothing(tapwise, button, outcome):
    box, clear = Box(400, 1900, 680, 2040), Scripted("Clear", [Frame(dump(view("Save", SAVE)))], {SAVE: Replace(NEXT)})
    t = tapwise(Scripted("Inbox", [Frame(with_banner(view(button, box)))], {box: Replace(clear)}))
    assert (ending(t.do("Tap Save.")), t.phone.page) == (outcome, "Next page" if outcome == SUCCEEDED else "Inbox")


@pytest.mark.parametrize(
    ("target", "place"), [("Notifications", 1), ("Ben Okafor", 2), ("the Orders tab", 4), ("Inbox", 5)]
)
def test_labels_joined_by_newlines(tapwise, target, place):
    rows = ["Account\nPrivacy, security, change number", "Notifications\nMessage and call tones"]
    names = [*rows, "B\nBen Okafor\nLast seen today", "Home\nTab 1 of 3", "Orders\nTab 2 of 3", "3\nInbox\nTab 3 of 3"]
    boxes = [Box(0, top, 1080, top + 200) for top in (252, 452, 652)]
    boxes += [Box(left, 2110, left + 360, 2274) for left in (0, 360, 720)]
    views = [screens.view(box, desc=name, clickable=True) for name, box in zip(names, boxes, strict=True)]
    t = tapwise(Scripted("Chats", [Frame(screens.page(*views).xml)], {boxes[place]: Replace(NEXT)}))
    assert (ending(t.do(f"Tap {target}.")), t.phone.page) == (SUCCEEDED, "Next page")


OVER_SAVE = Box(21, 1860, 1059, 2080)
MESSAGE = view("Message archived", Box(40, 1900, 380, 1990), kind="TextView", **{"resource-id": "app:id/snackbar_text"})
SPINNER = view("", Box(480, 1140, 600, 1260), kind="ProgressBar")


@pytest.mark.parametrize(
    "cover",
    [
        view("", OVER_SAVE, MESSAGE, kind="FrameLayout"),
        view("", OVER_SAVE, label("We use cookies", Box(40, 1870, 900, 1900)), kind="X").replace(
            "widget.X", "app.Dialog"
        ),
        view("", Box(0, 0, 1080, 2400), SPINNER, kind="FrameLayout", clickable="true"),
    ],
    ids=["snackbar", "web dialog", "scrim with a spinner"],
)
def test_a_cover_that_says_little_of_itself(tapwise, cover):
    frames = [Frame(dump(view("Save", SAVE), cover), seconds=4), Frame(dump(view("Save", SAVE)))]
    t = tapwise(Scripted("Inbox", frames, {SAVE: Replace(NEXT)}))
    began = t.phone.clock.monotonic()
    assert (ending(t.do("Tap Save.")), len(inputs(t)), t.phone.clock.monotonic() - began > 3.9) == (SUCCEEDED, 1, True)
