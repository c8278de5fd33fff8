"""What is on my screen?"""

import threading

from emulator.clock import REAL_TIME
from emulator.virtual import RATE_APP
from emulator.virtual.pages import Button, Field, Page, Row, Switch
from tests.api.test_front_end import SCREEN, SOCKET
from tests.conftest import SUCCEEDED, ending, step

OPTIONS = Page(
    "Options",
    [Switch("Sync", on=True), Row("Font", "Large", tap=Page("Font")), Field("Door code"), Button("Delete account")],
)


def look(t, device="virtual"):
    reply = t.http.get(f"/devices/{device}/screen")
    return reply.json() if reply.is_success else (reply.status_code, reply.json()["code"])


def test_the_page_its_objects_and_a_summary(tapwise):
    t = tapwise(OPTIONS)
    seen = look(t)
    assert seen["summary"] == (
        'The page "Options". "Sync", on. "Font", "Large". "Door code", a text field, empty. Button: "Delete account".'
    )
    assert (seen["app"], seen["page"], seen["dialog"], seen["run"]) == ("test.app", "Options", False, None)
    assert [(one["label"], one["on"]) for one in seen["objects"] if one["role"] == "switch"] == [("Sync", True)]
    assert (t.phone.record.inputs, t.phone.automated, t.http.get("/runs").json()["runs"]) == ([], False, [])
    t.phone.pop_up(RATE_APP)
    assert look(t)["summary"] == (
        'A dialog "Rate this app". "Enjoying it so far? Tell us what you think.". Buttons: "Not now" and "Rate now".'
    )


def test_secrets_are_masked_during_a_question_and_after_the_run(tapwise):
    t = tapwise(OPTIONS)
    run = t.do([step("type", "Door code", needs_input=True), step("tap", "Delete account")], secrets={"0": "771904"})
    during = look(t)
    assert ending(t.answer(run, "skip")) == SUCCEEDED
    for seen in (during, look(t)):
        assert "771904" not in str(seen)
        assert '"Door code", a text field, hidden' in seen["summary"]


def test_it_follows_the_screen_while_a_run_holds_the_phone(tapwise):
    t = tapwise(OPTIONS, clock=REAL_TIME)
    run = t.do([step("tap", "Font")], guide=True, wait=False)
    assert (look(t)["page"], look(t)["run"]) == ("Options", run["id"])
    t.phone.pop_up(RATE_APP)
    next(event for event in t.service.follow(run["id"]) if "Rate this app" in event.message)
    assert look(t)["page"] == "Rate this app"


def test_a_phone_that_is_dark_offline_or_unknown(tapwise):
    t = tapwise(OPTIONS)
    t.phone.turn_off_screen()
    assert (look(t)["summary"], t.phone.awake) == ("The screen is off.", False)
    t.phone.disconnect(1000)
    assert (look(t), look(t, "other")) == ((503, "device_unavailable"), (404, "unknown_device"))


def test_a_front_end_is_asked_for_its_screen(tapwise):
    t, seen = tapwise(names=()), []
    with t.http.websocket_connect(SOCKET) as socket:
        socket.receive_json()
        asking = threading.Thread(target=lambda: seen.append(look(t, "mine")))
        asking.start()
        for result in (True, SCREEN, SCREEN):
            socket.send_json({"id": socket.receive_json()["id"], "result": result})
        asking.join()
    assert seen[0]["summary"] == 'A page with no title. Button: "Go".'
    assert look(t, "mine") == (503, "device_unavailable")
