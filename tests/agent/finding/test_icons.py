"""Runs on screens whose icons have no words."""

import threading
from contextlib import suppress

import pytest

from api.mcp.tools import Tools
from emulator.android import AndroidDevice
from emulator.geometry import Box
from emulator.virtual.pages import Frame, Replace, Scripted
from tests.agent.dumps import NEXT, A, dump, view
from tests.conftest import SUCCEEDED, ending, step
from tests.models.icons.drawing import TOOLBAR, button, encoded, picture

ICONS = dict(zip(TOOLBAR, ("back", "lens", "plus", "trash"), strict=True))
BACK, LENS, PLUS, TRASH = TOOLBAR
SCREEN, PICTURE = dump(*map(button, TOOLBAR), view("Go", A)), picture(ICONS)


@pytest.fixture
def showing(tapwise, monkeypatch):
    """A phone on which only a touch in `target` leads on. `shots` counts its screenshots."""

    def start(target, frames=(), file=PICTURE, seconds=0.0):
        t = tapwise(Scripted("icons", frames or [Frame(SCREEN)], {target: Replace(NEXT)}))
        t.shots = 0

        def screenshot(_):
            t.shots += 1
            t.phone.clock.sleep(seconds)
            return file

        monkeypatch.setattr(AndroidDevice, "screenshot", screenshot)
        return t

    return start


def test_an_icon_is_tapped_by_its_picture_which_is_not_kept(showing):
    t = showing(LENS)
    run = t.do("Tap the magnifying glass.")
    assert (ending(run), t.phone.page, t.shots) == (SUCCEEDED, "Next page", 1)
    assert [(action["label"], action["screenshot"]) for action in run["actions"]] == [("magnifying glass icon", None)]
    assert not any(PICTURE[-200:] in path.read_bytes() for path in t.data.rglob("*") if path.is_file())


def test_no_screenshot_is_taken_while_the_hierarchy_is_enough(showing):
    t = showing(A)
    assert (ending(t.do([step("tap", "Go")])), t.shots) == (SUCCEEDED, 0)


@pytest.mark.parametrize("file", [None, b"\x89PNG and no more"])
def test_without_a_picture_nothing_is_touched(showing, file):
    t = showing(LENS, file=file)
    assert t.do([step("tap", "magnifying glass")])["status"] in ("failed", "waiting")
    assert not t.taps


def test_a_picture_of_a_screen_that_has_changed_meanwhile_is_not_used(showing):
    later = dump(view("Pay now", Box(400, 90, 1080, 240)))
    t = showing(LENS, [Frame(SCREEN, seconds=2), Frame(later)], seconds=5)
    assert t.do([step("tap", "magnifying glass")])["status"] != "succeeded"
    assert (t.shots, t.phone.record.inputs) == (1, [])


def test_the_guard_knows_what_an_icon_does(showing):
    t = showing(TRASH)
    run = t.do([step("tap", "bin")])
    assert ending(run) == ("waiting", "risky")
    assert '"trash icon"' in run["question"]["message"]
    assert (ending(t.answer(run, "yes")), t.phone.page) == (SUCCEEDED, "Next page")


def test_a_harmless_picture_does_not_hide_a_risky_id(showing):
    t = showing(PLUS, [Frame(dump(button(PLUS, **{"resource-id": "test.app:id/delete_account"})))])
    assert ending(t.do([step("tap", "plus sign")])) == ("waiting", "risky")


def test_a_question_offers_icons_by_name_and_takes_one_for_an_answer(showing):
    t = showing(PLUS)
    run = t.do([step("tap", "the one you want", needs_input=True)])
    assert run["question"]["options"] == ["back arrow icon", "magnifying glass icon", "plus icon", "trash icon", "Go"]
    assert (ending(t.answer(run, "plus icon")), t.phone.page) == (SUCCEEDED, "Next page")


def test_a_row_out_of_view_beats_an_icon_of_that_purpose(showing):
    holder, row = Box(0, 300, 1080, 2400), Box(0, 2000, 1080, 2200)

    def page(text):
        return dump(button(LENS), view("", holder, view(text, row), kind="ScrollView", scrollable="true"))

    t = showing(row, [Frame(page("Sound"), seconds=0.2), Frame(page("Search"))])
    run = t.do([step("tap", "Search")])
    assert (ending(run), run["actions"][0]["op"], run["actions"][-1]["label"]) == (SUCCEEDED, "SWIPE", "Search")


def test_guide_mode_names_the_picture(showing):
    t = showing(PLUS)
    run = t.do([step("tap", "+")], guide=True, wait=False)
    said = next(event.message for event in t.service.follow(run["id"]) if event.type == "guide")
    assert said == 'Tap "plus icon", an icon, at the top right.'


def test_read_screen_names_the_pictures(showing, shipped_models):
    lines = Tools(shipped_models[0], showing(PLUS).service, {}, False, 45).read_screen().splitlines()
    assert lines[2:4] == ['icon "back arrow icon"', 'icon "magnifying glass icon"']


def as_front_end(t, screenshot, **options):
    """The run, and the points that were touched."""
    touched = []

    def serve(socket):
        with suppress(Exception):
            while request := socket.receive_json():
                touched.extend([request["action"]["point"]] if request["call"] == "perform" else [])
                screen = dump(view("Done", A)) if touched else SCREEN
                results = {"observe": screen, "screenshot": screenshot, "perform": "done", "is_awake": True}
                socket.send_json({"id": request["id"], "result": results.get(request["call"])})

    with t.http.websocket_connect("ws://127.0.0.1:8000/devices/mine") as socket:
        socket.receive_json()
        threading.Thread(target=serve, args=(socket,), daemon=True).start()
        return t.do([step("tap", "plus sign")], **options), touched


def test_a_front_end_sends_its_screenshot_which_is_kept_if_asked_for(tapwise):
    t, file = tapwise(names=()), picture(ICONS, scale=0.5, form="PNG")
    run, touched = as_front_end(t, encoded(file), screenshots=True)
    assert (ending(run), touched) == (SUCCEEDED, [list(PLUS.centre)])
    kept = t.http.get(f"/screenshots/{run['actions'][0]['screenshot']}")
    assert (kept.content, kept.headers["content-type"]) == (file, "image/png")
