"""A front end as the device, and guide mode."""

import gc
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import pytest
from starlette.testclient import WebSocketDenialResponse
from starlette.websockets import WebSocketDisconnect

from agent.runs.request import Request
from api.schemas import EXAMPLE
from benchmarks.serving import serving
from emulator.action import Action
from emulator.android import AndroidDevice
from emulator.clock import REAL_TIME
from emulator.geometry import Point
from emulator.screen import Screen
from emulator.virtual import AdbServer
from emulator.virtual.pages import Field, Page, Row, Switch
from models.step import Step
from tests.conftest import SUCCEEDED, ending, step

SOCKET = "ws://127.0.0.1:8000/devices/mine"
BUTTON = '<node class="android.widget.Button" text="Go" clickable="true" bounds="[100,500][400,650]"/>'
SCREEN = f'<hierarchy><node package="app" bounds="[0,0][1080,2400]">{BUTTON}</node></hierarchy>'


def test_the_example_client_is_guarded_and_journalled_like_any_phone(tmp_path):
    text = f"{EXAMPLE} Open the Settings app. Tap System > Reset options > Reset app preferences."
    client = Path(__file__).parents[2] / "examples/front_end.py"
    with AdbServer({}) as none, serving(none, tmp_path) as (_, http):
        command = [sys.executable, client, str(http.base_url), text]
        done = subprocess.run(command, input="I guess\n\nYes, please.\n", capture_output=True, text=True, timeout=60)
        (run,) = http.get("/runs").json()["runs"]
    assert (done.returncode, run["device"], run["status"]) == (0, "my-phone", "succeeded"), done.stdout + done.stderr
    assert 'Tapped "Use Wi-Fi".' in done.stdout
    assert done.stdout.count('Shall I tap "Reset app preferences"?') == 3


def test_an_action_is_not_sent_again_to_a_front_end_that_dropped(tapwise):
    t, calls = tapwise(names=()), []

    def answer_until_an_action(socket, most):
        for _ in range(most):
            request = socket.receive_json()
            calls.append(request["call"])
            if request["call"] == "perform":
                return
            socket.send_json({"id": request["id"], "result": SCREEN if request["call"] == "observe" else None})

    with t.http.websocket_connect(SOCKET) as socket:
        assert socket.receive_json() == {"ready": "mine"}
        run = t.do([step("tap", "Go")], wait=False)
        answer_until_an_action(socket, 20)
    with t.http.websocket_connect(SOCKET) as socket:
        socket.receive_json()
        threading.Thread(
            target=pytest.raises, args=(Exception, answer_until_an_action, socket, 999), daemon=True
        ).start()
        list(t.service.follow(run["id"]))
    assert ending(t.http.get(f"/runs/{run['id']}").json()) == ("failed", "outcome_unknown")
    assert calls.count("perform") == 1


def test_a_name_in_use_and_a_foreign_page_are_refused(tapwise):
    t = tapwise(names=["mine"])
    with t.http.websocket_connect(SOCKET) as socket, pytest.raises(WebSocketDisconnect) as closed:
        socket.receive_json()
    assert "Another device has that name" in closed.value.reason
    with (
        pytest.raises(WebSocketDenialResponse),
        t.http.websocket_connect(SOCKET, headers={"Origin": "https://a.example"}),
    ):
        pass


def test_only_connected_front_ends_count_against_the_limit(tapwise, monkeypatch):
    monkeypatch.setattr("agent.runs.front_ends.MAX_FRONT_ENDS", 2)
    t = tapwise(names=())
    for number in range(5):
        with t.http.websocket_connect(f"{SOCKET}{number}") as socket:
            assert socket.receive_json() == {"ready": f"mine{number}"}
    with t.http.websocket_connect(f"{SOCKET}A") as first, t.http.websocket_connect(f"{SOCKET}B") as second:
        assert [first.receive_json(), second.receive_json()] == [{"ready": "mineA"}, {"ready": "mineB"}]
        with t.http.websocket_connect(f"{SOCKET}C") as third, pytest.raises(WebSocketDisconnect) as closed:
            third.receive_json()
    assert "At most 2 front ends" in closed.value.reason


def test_front_ends_that_have_gone_leave_no_thread_and_are_forgotten_oldest_first(tapwise, monkeypatch):
    monkeypatch.setattr("agent.runs.front_ends.MAX_REMEMBERED", 3)
    monkeypatch.setattr("agent.runs.queues.LINGER", 0.01)
    t, queues = tapwise(names=()), []
    for number in range(8):
        device = t.service.connect_front_end(f"gone{number}", lambda call: None)
        device.observe = lambda: Screen(SCREEN)
        device.is_awake = lambda: True
        queues.append(weakref.ref(t.service.queues()[device.name]))
        run = t.service.submit(Request([Step("manual")]), device.name)
        t.service.cancel(run)
        device.disconnect()
        for thread in threading.enumerate():
            if thread.name.startswith("runs on gone"):
                thread.join(5)
                assert not thread.is_alive()
    gc.collect()
    assert [queue() is not None for queue in queues] == [False] * 4 + [True] * 4


def test_guide_mode_says_what_to_touch_and_goes_on_when_it_is_done(tapwise):
    second = Page("Network", [Row("Internet"), Switch("Wi-Fi"), Field("Password", password=True)])
    t = tapwise(Page("Start", [Row("Network", tap=second)]), clock=REAL_TIME)
    run = t.do(
        [step("tap", "Network"), step("on", "Wi-Fi"), step("type", "Password", "Tr0ub4dor")], guide=True, wait=False
    )
    said = []
    with AdbServer({"hand": t.phone}) as server:
        hand = AndroidDevice("hand", adb=server.address)
        for event in t.service.follow(run["id"]):
            if event.type == "guide":
                assert len(t.phone.record.inputs) == len(said)
                said.append(event.message)
                hand.perform(Action(event.action.op, Point(*event.action.point), text="Tr0ub4dor"))
    run = t.http.get(f"/runs/{run['id']}").json()
    assert (ending(run), run["actions"]) == (SUCCEEDED, [])
    assert said == [
        'Tap "Network", a row, first in the list.',
        'Tap "Wi-Fi", a switch, second in the list.',
        'Tap "Password", a text field, third in the list.',
        'Type "•••••••••".',
    ]
