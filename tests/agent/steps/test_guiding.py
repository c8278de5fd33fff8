"""Guide mode goes on only when the screen bears out the touch."""

from functools import partial

import pytest

from emulator.geometry import Point
from emulator.screen import Screen
from emulator.virtual import RATE_APP
from emulator.virtual.apps.preferences import choice, confirm, section
from emulator.virtual.pages import Button, Page, Row, Set, Switch, Text, dialog
from models.screen.objects import objects_of
from models.screen.windows import SYSTEM_UI
from tests.conftest import SUCCEEDED, ending, step

BACKUP = 'Tap "Backup", a row, first in the list.'
PAUSE = 0.25
EXPIRED = ("failed", "question_expired")


def battery_low(package=""):
    return dialog("Battery low", "10% remaining", Button("OK"), package=package)


def guided(t, steps, *script, start=None):
    """The person takes the script's next turn each time that the run has waited a moment.

    A turn is a label to touch, "back", or a function. A question is answered by the next turn too.
    """
    turns, (queue,) = list(script), t.service.queues().values()
    device, clock = queue.phone.device, t.phone.clock
    observe, due = device.observe, [clock.monotonic() + PAUSE]

    def watched():
        if turns and clock.monotonic() > due[0]:
            act(t, turns.pop(0))
            due[0] = clock.monotonic() + PAUSE
        return observe()

    device.observe = watched
    run = start() if start else t.do([step("tap", one) if isinstance(one, str) else one for one in steps], guide=True)
    while run["status"] == "waiting" and turns:
        run = t.answer(run, turns.pop(0))
    device.observe, t.run = observe, run
    assert not turns, "the run went on before the person had done it"
    return ending(run), [event.message for event in t.service.events(run["id"], 0) if event.type == "guide"]


def act(t, turn):
    if callable(turn):
        turn()
    elif turn in ("back", "home"):
        t.phone.press(turn)
    else:
        t.phone.touch(point_of(t, turn))


def point_of(t, label):
    return next(one.point for one in objects_of(Screen(t.phone.dump())) if one.label == label and one.touchable)


@pytest.fixture
def start(tapwise):
    return partial(tapwise, question_timeout=1.5)


def options(backup, *more):
    return Page("Options", [Row("Backup", tap=backup), Row("Display", tap=Page("Display")), *more])


@pytest.mark.parametrize("popup", [battery_low(), battery_low(SYSTEM_UI), RATE_APP])
def test_a_pop_up_is_not_the_tap(start, popup):
    t = start(options(Page("Backup")))
    outcome, said = guided(t, ["Backup"], lambda: t.phone.pop_up(popup), "back", "Backup")
    assert (outcome, t.phone.page, popup.title in said[1], said[2]) == (SUCCEEDED, "Backup", True, BACKUP)


@pytest.mark.parametrize(
    "wrong",
    [
        section("Storage", ""),
        section("Backup history", ""),
        Row("Maps", tap=Page("App info", [Text("Maps")])),
        choice("Font size", ["Small", "Large"], "Small"),
        Row("Restart", tap=confirm("Restart?", "", "OK", None)),
    ],
)
def test_another_rows_page_is_not_the_tap(start, wrong):
    t = start(options(Page("Backup"), wrong))
    outcome, said = guided(t, ["Backup"], wrong.label, "back", "Backup")
    assert (outcome, said) == (SUCCEEDED, [BACKUP, f'That opened "{wrong.label}". Go back first.', BACKUP])


@pytest.mark.parametrize(
    "opened",
    [
        dialog("Backup is off", "Nothing is kept.", Button("OK")),
        dialog("Sure?", "The backup starts now.", Button("Cancel"), Button("Yes")),
        Page("Details", [Text("Backup")]),
        Page("Backups and copies"),
    ],
)
def test_what_a_tap_may_open(start, opened):
    assert guided(start(options(opened)), ["Backup"], "Backup") == (SUCCEEDED, [BACKUP])


@pytest.mark.parametrize("key", ["back", "home"])
def test_leaving_the_page_is_not_the_last_tap(start, key):
    t = start(Page("Backup and more", [Row("More", tap=options(Page("Backup")))]), question_timeout=0.6)
    outcome, said = guided(t, ["More", "Backup"], "More", key)
    assert (outcome, said[-1]) == (EXPIRED, 'That left the page "Options". Go there again first.')


def test_a_scroll_and_a_ticking_clock_are_not_the_tap(start):
    t = start(options(Page("Backup"), Text("{age}"), *(Row(f"File {chr(65 + n)}") for n in range(26))))
    t.phone.state["age"] = "59 seconds ago"
    down, up = (partial(t.phone.swipe, Point(500, a), Point(500, b)) for a, b in ((1500, 1450), (1450, 1900)))
    tick = partial(t.phone.state.update, age="1 minute ago")
    assert (guided(t, ["Backup"], tick, down, up, "Backup")[0], t.phone.page) == (SUCCEEDED, "Backup")


@pytest.mark.parametrize("asked", [step("tap", "Sync"), step("on", "Sync")])
def test_another_switch_is_not_the_tap(start, asked):
    t = start(Page("Options", [Switch("Sync"), Switch("Roaming")]))
    outcome, said = guided(t, [asked], "Roaming", "Roaming", "Sync")
    assert (outcome, said[1:]) == (SUCCEEDED, ['That was "Roaming". Switch it back first.', said[0]])


@pytest.mark.parametrize("wrong", ["Huge", "Cancel"])
def test_another_option_is_not_the_choice(start, wrong):
    t = start(Page("Display", [choice("Font size", ["Small", "Large", "Huge"], "Small")]))
    outcome, said = guided(t, ["Font size", "Large"], "Font size", wrong, "Font size", "Large")
    assert (outcome, said[2]) == (SUCCEEDED, 'The page does not show "Large". Open the list again.')


def test_what_the_screen_cannot_tell_is_asked(start):
    t = start(Page("Options", [Row("Refresh", tap=confirm("Refresh now?", "", "OK", Set("fresh", True)))]))
    script = ("Refresh", "Cancel", "no", "Refresh", "OK", "yes")
    assert (guided(t, ["Refresh", "OK"], *script)[0], t.phone.state["fresh"]) == (SUCCEEDED, True)


@pytest.mark.parametrize(
    ("asked", "wrong", "heading"),
    [
        ("Check files", "Free space", "Go ahead?"),
        ("Pause sync", "Pause uploads", "Pause now?"),
        ("Save", "Leave", "Save changes?"),
        ("Save", "Leave", "Discard changes?"),
    ],
)
def test_another_buttons_dialog_is_never_confirmed(start, asked, wrong, heading):
    t = start(Page("Options", [Button(asked), Button(wrong, tap=confirm(heading, "", "OK", Set("gone", True)))]))
    outcome, said = guided(t, [asked, "OK"], wrong, "no")
    assert (outcome, said[1:]) == (EXPIRED, [f'Go back to the page with "{asked}" first.'])


@pytest.mark.parametrize("opened", [confirm("Are you sure?", "", "Share", None), Page("", [Row("Share"), Row("Pin")])])
def test_a_hold_that_opens_what_any_row_would_is_asked(start, opened):
    t = start(Page("Notes", [Row("Packing", hold=opened), Row("Recipes", hold=opened)]))
    hold = partial(t.phone.touch, point_of(t, "Recipes"), long=True)
    guided(t, [step("hold", "Packing"), "Share"], hold)
    assert (t.run["question"]["code"], t.run["steps"][0]["status"]) == ("unclear", "running")


def test_a_tap_is_not_a_hold(start):
    t = start(Page("Alarms", [Switch("Morning")]), question_timeout=0.6)
    outcome, said = guided(t, [step("hold", "Morning")], "Morning")
    assert (outcome, said[1]) == (EXPIRED, 'That flipped "Morning". Switch it back first.')


def test_trouble_that_shares_the_rows_name_is_not_the_tap(start):
    t = start(Page("Options", [Row("Battery", tap=Page("Battery")), Row("Display")]))
    outcome, said = guided(t, ["Battery"], lambda: t.phone.pop_up(battery_low()), "back", "Battery")
    assert (outcome, "Battery low" in said[1], t.phone.page) == (SUCCEEDED, True, "Battery")


def test_a_way_on_from_a_wrong_page_is_asked(start):
    t = start(options(Page("Backup"), Row("Cloud", tap=Page("Cloud", [Row("Photos", tap=Page("Photo backup"))]))))
    guided(t, ["Backup"], "Cloud", "Photos")
    assert t.run["question"]["code"] == "unclear"


@pytest.mark.parametrize("wrong", ["Huge", "Cancel"])
def test_another_rows_value_is_not_the_choice(start, wrong):
    sizes = ["Small", "Large", "Huge"]
    t = start(Page("Display", [choice("Font size", sizes, "Small"), choice("Icon size", sizes, "Large")]))
    assert guided(t, ["Font size", "Large"], "Font size", wrong, "Font size", "Large")[0] == SUCCEEDED


def test_a_summary_that_changes_is_asked(start):
    t = start(Page("Options", [Row("Storage", summary="{used}", tap=Page("Storage")), Row("Display")]))
    t.phone.state["used"] = "Half full"
    guided(t, ["Storage"], partial(t.phone.state.update, used="Calculating"))
    assert t.run["question"]["code"] == "unclear"


def test_a_switch_of_an_earlier_step_must_be_put_right(start):
    t = start(options(Page("Backup"), Switch("Sync")))
    script = ("Sync", "Sync", "Backup", "back", "Sync", "Backup")
    assert (guided(t, [step("on", "Sync"), "Backup"], *script)[0], t.phone.state["Sync"]) == (SUCCEEDED, True)


def test_a_way_through_settings_and_its_undo(start):
    t = start()
    steps = [step("open", "Settings"), "Display", step("on", "Dark theme"), step("key", "Back")]
    opening = partial(t.phone.launch, "com.android.settings")
    assert guided(t, steps, opening, "Display", "Dark theme", "back")[0] == SUCCEEDED
    undo = partial(t.http.post, f"/runs/{t.run['id']}/undo")
    t.phone.press("back")
    outcome, _ = guided(t, [], opening, "Display", "Dark theme", start=lambda: undo().json())
    assert (outcome, t.phone.state["Dark theme"], t.run["actions"]) == (SUCCEEDED, False, [])
