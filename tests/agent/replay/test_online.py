import sys

import pytest

from agent.replay.online import replay
from agent.runs.planning import plan
from agent.runs.request import Request
from agent.runs.unattended import PreparationError, Unattended
from emulator.virtual import NEWER_APPS
from models.records.pixelhelp import pixelhelp_task
from models.records.tasks import Task
from tests.models.records import writing as w

OPENING = [(2, w.HOME, 1)]


@pytest.fixture
def live(shipped_models):
    def run(started, text, *steps, task=None):
        task = task or pixelhelp_task(w.pixelhelp(text, *steps))
        return replay(task, shipped_models[0], Unattended(started.service, "virtual"), Request(()))

    return run


def verdicts(task):
    return [step.verdict for step in task.steps]


def test_a_task_is_the_same_and_then_already_done(tapwise, live):
    started = tapwise()
    first, second = (live(started, w.WIFI_TEXT, *w.WIFI_STEPS) for _ in range(2))
    assert (verdicts(first), verdicts(second)) == (["same"] * 4, ["same"] * 3 + ["already done"])
    assert started.phone.state["Wi-Fi"] is True
    assert started.http.get(f"/runs/{first.run}").json()["status"] == "succeeded"


def test_a_newer_phone_shows_its_renamed_rows(tapwise, live):
    task = live(tapwise(NEWER_APPS), w.WIFI_TEXT, *w.WIFI_STEPS)
    assert (task.verdict, task.steps[2].verdict, task.steps[2].touched) == ("renamed", "renamed", "Internet")


def test_scrolls_are_ignored_on_both_sides(tapwise, live):
    end = w.page("system", "about phone")
    task = live(tapwise(), "open settings. tap about phone.", (4, w.HOME, 0), *OPENING, (4, w.SETTINGS, 1), (2, end, 4))
    assert verdicts(task) == ["same", "same"]


@pytest.mark.parametrize(
    ("text", "steps", "recorded", "touched"),
    [
        ("open settings. tap battery.", [(2, w.SETTINGS, 1)], "network internet", "Battery"),
        ("open settings. tap battery.", [(2, w.page("not on the phone", "battery"), 1)], "not on the phone", "Battery"),
        ("open settings. tap battery.", [], None, "Battery"),
        ("open settings.", [(2, w.SETTINGS, 4)], "battery", None),
    ],
)
def test_another_row_an_extra_touch_or_a_missing_one_diverges(tapwise, live, text, steps, recorded, touched):
    task = live(tapwise(), text, *OPENING, *steps)
    assert verdicts(task) == ["same", "diverged"]
    assert (task.steps[1].recorded, task.steps[1].touched) == (recorded, touched)


def test_a_question_ends_the_task_and_frees_the_phone(tapwise, live):
    started, names = tapwise(), ["system", "reset options", "erase all data factory reset"]
    text = "Open Settings. Tap System > Reset options > Erase all data (factory reset)."
    task = live(started, text, *OPENING, *[(2, w.page(name), 1) for name in names])
    assert verdicts(task) == ["same"] * 3 + ["diverged"]
    assert "nobody to answer" in task.steps[-1].reason
    assert (started.service.run(task.run).status, started.taps[-1]) == ("cancelled", "Reset options")
    assert live(started, w.WIFI_TEXT, *w.WIFI_STEPS).verdict == "same"


@pytest.mark.parametrize("text", ["Tap Battery.", "Open Settings. Tap Battery."])
def test_a_recording_that_starts_inside_its_app_gets_it_opened(tapwise, live, text):
    row = '<node text="Battery" clickable="true" bounds="[0,300][1080,500]"/>'
    xml = f'<hierarchy><node package="com.android.settings" bounds="[0,0][1080,2400]">{row}</node></hierarchy>'
    action = {"screen": "s", "op": "CLICK", "node": 1, "box": [0, 300, 1080, 500]}
    task = Task(text=text, actions=[action], package="com.android.settings", screens={"s": xml})
    assert verdicts(live(tapwise(), text, task=task)) == ["same"]


@pytest.mark.skipif(sys.platform == "win32", reason="The commands are for a POSIX shell.")
def test_setup_runs_once_and_the_reset_before_each_run(tapwise, shipped_models, tmp_path):
    started, log = tapwise(), tmp_path / "resets"
    texts = ("Open Settings. Tap Display.", "Open Settings. Tap Battery.")
    setup, request = (Request(plan(shipped_models[0], text).steps) for text in texts)
    phone = Unattended(started.service, "virtual", setup, f'echo "$ANDROID_SERIAL" >> "{log}"')
    assert [phone.run(request).status for _ in range(2)] == ["succeeded"] * 2
    with pytest.raises(PreparationError, match="status 3"):
        Unattended(started.service, "virtual", before_each="exit 3").run(request)
    assert (started.taps, log.read_text()) == (["Display", "Battery", "Battery"], "virtual\n" * 2)


def test_a_failed_setup_stops_everything(tapwise, shipped_models):
    started = tapwise()
    texts = ("Open Quantum teleporter.", "Open Clock.")
    setup, request = (Request(plan(shipped_models[0], text).steps) for text in texts)
    with pytest.raises(PreparationError, match=r"setup how-to.*Quantum teleporter"):
        Unattended(started.service, "virtual", setup).run(request)
    with pytest.raises(PreparationError, match="no steps"):
        Unattended(started.service, "virtual", Request([])).run(request)
    assert started.phone.app != "com.google.android.deskclock"
