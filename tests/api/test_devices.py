"""Back and Home, a demo phone's reset, and the pictures and screens that a run ends with."""

from fastapi.testclient import TestClient

from api.routes import Engine
from api.server import create_app
from api.startup import open_service
from emulator.virtual.pages import Field, Page, Row
from tests.conftest import SUCCEEDED, ending, step

OPTIONS = Page("Options", [Row("Display", tap=Page("Screen", [Field("Password", password=True)]))])


def test_back_is_a_run_and_is_refused_while_another_has_the_phone(tapwise):
    t = tapwise(OPTIONS)
    holder = t.do([step("tap", "Display")], confirm="all")
    refused = t.http.post("/devices/virtual/press", json={"key": "back"})
    assert (refused.status_code, refused.json()["code"]) == (409, "device_busy")
    t.answer(holder, "yes")
    for _ in range(2):
        run = t.http.post("/devices/virtual/press", json={"key": "back"}, headers={"Idempotency-Key": "one"}).json()
        assert (ending(run), t.phone.page) == (SUCCEEDED, "Options")
    assert [one.title for one in t.service.journal.runs(1)] == ["Press Back."]
    assert t.http.post("/devices/virtual/reset").json()["code"] == "not_a_demo"


def test_a_demo_phone_is_reset_unless_a_run_has_it(shipped_models, tmp_path):
    with open_service(["demo"], tmp_path, shipped_models[1]) as service:
        http = TestClient(create_app(Engine(shipped_models[0], service)), "http://127.0.0.1:8000")
        assert http.get("/devices").json()["devices"][0]["demo"]
        steps = [step("open", "Clock"), step("manual", verb="Wait here")]
        run = http.post("/execute", json={"steps": steps}).json()
        assert http.post("/devices/demo/reset").json()["code"] == "device_busy"
        http.post(f"/runs/{run['id']}/cancel")
        assert http.post("/devices/demo/reset").status_code == 204
        assert http.get("/devices/demo/screen").json()["summary"].startswith("The home screen")


def test_a_failure_has_a_picture_only_if_asked_for_and_never_of_a_secret(tapwise):
    t, missing = tapwise(OPTIONS), step("tap", "Quantum teleporter")
    assert "screenshot" not in t.do([missing])["error"]
    picture = t.do([missing], screenshots=True)["error"]["screenshot"]
    assert t.http.get(f"/screenshots/{picture}").status_code == 200
    run = t.do([step("tap", "Display"), step("type", "Password", "hunter2"), missing], screenshots=True)
    assert "screenshot" not in run["error"]
    assert run["screen"] == run["error"]["screen"]
