import json
from urllib.parse import quote

import pytest

from emulator.virtual.pages import Page, Row, Set
from tests.agent.flows.conftest import stored
from tests.conftest import SUCCEEDED, ending

CAMERA = "com.example.basket android.permission.CAMERA"


def test_an_app_is_opened_by_its_package_and_by_a_link(tapwise):
    app = tapwise()
    assert (ending(app.do("Open the app com.example.basket.")), app.phone.page) == (SUCCEEDED, "Sign in")
    assert ending(app.do('Open basket://orders/7. Make sure "Order 7" is shown.')) == SUCCEEDED
    assert ending(app.do("Open the link nothing://here.")) == ("failed", "action_refused")


@pytest.mark.parametrize("value", ["7; reboot", "$(reboot)", "'`reboot`\"", "${ID}", "1?a=b&c#d/e"])
def test_a_value_in_a_link_stays_a_value(tapwise, value):
    app = tapwise()
    assert ending(app.do("Open basket://orders/${ID}.", inputs={"ID": value}, confirm="none")) == SUCCEEDED
    assert app.phone.state["basket order"] == value
    assert not any(command[0] == "reboot" for command in app.phone.record.commands)


def test_a_secret_in_a_link_is_masked_in_its_encoded_form_too(tapwise):
    app, token = tapwise(), "k9/Zq+77 x&w"
    run = app.do("Open basket://orders/1?t=${T}.", secrets={"T": token})
    assert ending(run) == SUCCEEDED
    assert quote(token, safe="") not in json.dumps(run)
    assert quote(token, safe="").encode() not in stored(app)


@pytest.mark.parametrize(
    ("text", "op"),
    [
        ("Force stop Basket.", "STOP"),
        ("Clear the data of com.example.basket.", "CLEAR_DATA"),
        ("Grant the camera permission to Basket.", "GRANT"),
        ("Revoke the camera permission from Basket.", "REVOKE"),
        ("Open the link basket://orders/1/delete.", "LINK"),
    ],
)
def test_what_may_lose_data_or_grant_something_waits_for_a_yes(basket, text, op):
    run = basket.do(text)
    assert ending(run) == ("waiting", "risky")
    assert "asket" in run["question"]["message"]
    assert op not in [one.op for one in basket.phone.record.inputs]
    assert ending(basket.answer(run, "yes")) == SUCCEEDED
    assert [one.op for one in basket.phone.record.inputs].count(op) == 1


def test_a_restart_keeps_the_data_and_clearing_does_not(basket):
    text = 'Open Basket. Tap Add. Restart the app. Make sure "Count 1" is shown. Grant it the camera permission.'
    assert (ending(basket.do(text, confirm="none")), basket.phone.state[CAMERA]) == (SUCCEEDED, True)
    run = basket.do("Open Basket. Stop the app and clear its data. Open Basket.", confirm="none")
    assert (ending(run), basket.phone.page, basket.phone.state[CAMERA]) == (SUCCEEDED, "Sign in", False)
    undo = basket.http.post(f"/runs/{run['id']}/undo", json={}).json()
    assert "clearing of the data" in json.dumps(undo)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Force stop Nowhere.", "not_found"),
        ("Clear the data of com.example.nowhere.", "action_refused"),
        ("Grant the microphone permission to Basket.", "action_refused"),
        ('Grant the "flying" permission to Basket.', "bad_value"),
    ],
)
def test_what_the_phone_lacks_is_no_success(basket, text, code):
    assert ending(basket.do(text, confirm="none")) == ("failed", code)


@pytest.mark.parametrize(
    "before",
    ["Open Settings.", 'Open Basket. If "Nothing" is shown, open Clock.', "Open Clock. Open basket://orders/7."],
)
def test_the_app_is_not_guessed(tapwise, before):
    app = tapwise()
    run = app.do(f"{before} Clear the app's data.", confirm="none")
    assert ending(run) == ("waiting", "manual_step")
    assert "CLEAR_DATA" not in [one.op for one in app.phone.record.inputs]


@pytest.mark.parametrize("text", ["Force stop Basket and open it again.", "Open Basket. Kill the app. Open the app."])
def test_an_app_that_was_stopped_is_opened_again(basket, text):
    assert (ending(basket.do(text, confirm="none")), basket.phone.page) == (SUCCEEDED, "Basket")
    assert [one.op for one in basket.phone.record.inputs][-2:] == ["STOP", "LAUNCH"]


def test_the_shade_quick_settings_and_recent_apps(basket):
    for text, page in [
        ("Open the notification shade.", "shade"),
        ("Close the notification shade.", "Basket"),
        ("Open quick settings. Turn on Flashlight.", "quick settings"),
        ("Close quick settings. Close quick settings.", "Basket"),
        ("Open recent apps.", "Recent apps"),
    ]:
        assert (ending(basket.do(text)), basket.phone.page) == (SUCCEEDED, page)
    assert basket.phone.state["Flashlight"]


def test_rotation(basket):
    text = "Tap Status. Rotate to landscape. Make sure Orientation equals Landscape. Rotate the screen. "
    assert ending(basket.do(text + "Make sure Orientation equals Portrait. Rotate to portrait.")) == SUCCEEDED
    assert basket.do("Press Home. Rotate to landscape.")["status"] == "failed"


def test_a_field_is_cleared_and_back_is_pressed_only_for_a_keyboard(basket):
    run = basket.do("Type abc in Note. Clear Note. Hide the keyboard. Hide the keyboard. Clear the Note field.")
    assert (ending(run), basket.phone.state["basket note"], basket.phone.page) == (SUCCEEDED, "", "Basket")
    assert [step["status"] for step in run["steps"]] == ["done"] * 3 + ["skipped"] * 2
    before = list(basket.taps)
    assert (basket.do("Clear the Photo field.")["status"], basket.taps) == ("failed", before)


def test_drag_and_double_tap(basket):
    text = "Tap Shopping list. Drag Cheese onto Apples. Go back. Tap Photo. Double tap Sunset."
    assert ending(basket.do(text)) == SUCCEEDED
    assert (basket.phone.state["basket items"][0], basket.phone.state["basket liked"]) == ("Cheese", "Liked")
    assert ending(basket.do("Go back. Tap Shopping list. Drag Cheese onto Milk.")) == ("failed", "not_found")


@pytest.mark.parametrize("place", ["Trash", "Remove"])
def test_a_drop_on_what_erases_waits_for_a_yes(tapwise, place):
    app = tapwise(Page("Files", [Row("Thesis", drag=lambda onto, _: Set("onto", onto)), Row(place)]))
    assert (ending(app.do(f"Drag Thesis onto {place}.")), app.phone.record.inputs) == (("waiting", "risky"), [])


def test_a_named_screenshot_is_kept_unless_it_may_show_a_secret(basket):
    run = basket.do('Take a screenshot named "main ${N}".', inputs={"N": "1"})
    (action,) = run["actions"]
    assert (ending(run), action["op"], action["label"]) == (SUCCEEDED, "SCREENSHOT", "main 1")
    assert basket.http.get(f"/screenshots/{action['screenshot']}").headers["content-type"].startswith("image/")
    run = basket.do("Type ${S} in Note. Take a screenshot named late.", secrets={"S": "tr0ub4dor"})
    assert run["steps"][1]["reason_code"] == "withheld"
    assert not any(action["screenshot"] for action in run["actions"])


@pytest.mark.parametrize(
    ("text", "named"),
    [("Rotate to landscape.", "rotate the screen"), ("Clear the data of Basket.", 'clear the data of "Basket"')],
)
def test_without_adb_the_step_is_named_and_left_to_the_person(basket, text, named):
    before = len(basket.phone.record.inputs)
    run = basket.do(f"{text}\nTap Add.", guide=True)
    assert (ending(run), len(basket.phone.record.inputs)) == (("waiting", "manual_step"), before)
    assert f"I can't {named} on this device" in run["question"]["message"]
