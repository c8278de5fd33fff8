"""Runs over HTTP, exported, and then read by replay and by training."""

import json

import pytest

from emulator.screen import Screen
from emulator.virtual.pages import App, Button, Page, Row, Text
from models.training.grounding.corpus import Corpus
from tests.conftest import SUCCEEDED, ending, step

ABOUT = "Open Settings. Tap About phone. Tap Device name. Type Kitchen in Device name. Tap OK."


@pytest.fixture
def exported(cli):
    """The exported tasks, once replay has scored all of them complete."""

    def export(*runs):
        assert cli("export", *runs, "-o", "tasks.jsonl")[0] == 0
        status, output, _ = cli("replay", "tasks.jsonl", "--min-complete", 100)
        assert status == 0, output
        return [json.loads(line) for line in cli("export", *runs)[1].splitlines()]

    return export


def said(task, name):
    return [step[name] and task["text"][slice(*step[name])] for step in task["steps"]]


def test_a_run_becomes_a_regression_test(tapwise, exported, cli, plug_in):
    service = tapwise()
    service.phone.fail_next("popup")
    assert ending(run := service.do(ABOUT)) == SUCCEEDED
    assert [one["code"] for one in run["departures"]] == ["popup"]
    service.do("Open Settings. Tap Quantum teleporter.")
    (task,) = exported()
    assert (task["id"], task["text"], task["package"]) == (run["id"], ABOUT, "com.android.settings")
    assert said(task, "target") == ["Settings", "About phone", "Device name", "Device name", "OK"]
    scrolls = [action for action in task["actions"] if action["op"] == "SWIPE"]
    assert scrolls and all((one["direction"], one["step"]) == ("up", 1) for one in scrolls)
    own = [action for action in task["actions"] if action not in scrolls]
    assert [(one["op"], one["step"]) for one in own] == [
        *zip(["LAUNCH", "CLICK", "CLICK", "TEXT", "CLICK"], range(5), strict=True)
    ]
    for action in own[1:]:
        assert list(Screen(task["screens"][action["screen"]]).nodes[action["node"]].bounds) == action["box"]
    assert "Kitchen" in task["screens"][task["end"]]
    phone = plug_in()
    assert cli("replay", "tasks.jsonl", "--device", "one", "--min-complete", 100)[0] == 0
    assert phone.state["Device name"] == "Kitchen"


def test_training_reads_an_export(tapwise, cli, tmp_path):
    service = tapwise()
    for _ in range(2):
        service.do("Open Settings. Tap Battery.")
    for folder in ("tasks", "screens"):
        (tmp_path / folder).mkdir()
    cli("export", "-o", "tasks/recorded-mine.jsonl.gz", "--screens", "screens/screens-mine.jsonl.gz")
    assert (tmp_path / "screens/screens-mine.jsonl.gz").stat().st_mode & 0o077 == 0
    corpus = Corpus.in_folder(tmp_path)
    ids = [row["id"] for row in corpus.rows("screens/screens")]
    assert len(ids) == len(set(ids))
    cases = [case for case in corpus.cases(lambda text: []) if case.box]
    assert [(case.split, case.step.target.text) for case in cases] == [("train", "Battery")] * 2
    assert all(any(n.text == "Battery" and case.box.encloses(n.bounds) for n in case.screen.nodes) for case in cases)


def test_edited_steps_and_answers_are_told_as_they_were_done(tapwise, exported):
    service = tapwise()
    steps = [
        step("open", "Settings"),
        step("tap", "Display"),
        step("off", "Dark theme"),
        step("check", "Night Light", "off"),
        step("tap", "Screen timeout"),
        step("tap", "time you want", needs_input=True),
        step("key", "back"),
    ]
    assert ending(service.answer(service.do(steps), "2 minutes")) == SUCCEEDED
    run = service.do("Open Contacts. Tap Create contact. Type your name in First name. Tap Save.")
    assert ending(service.answer(run, "Baker")) == SUCCEEDED
    first, second = exported()
    assert first["text"] == 'Open Settings. Tap "Display". Tap "Screen timeout". Tap "2 minutes". Press the Back key.'
    assert said(first, "target") == ["Settings", "Display", "Screen timeout", "2 minutes", "Back key"]
    assert second["text"] == 'Open Contacts. Tap "Create contact". Type "Baker" in "First name". Tap "Save".'
    assert [action["op"] for action in second["actions"]] == ["LAUNCH", "CLICK", "TEXT", "CLICK"]


def test_a_choice_among_equals_is_told_by_its_place(tapwise, exported):
    rows = [Text("Milk"), Button("Add", tap=Page("Milk", [])), Text("Tea"), Button("Add", tap=Page("Tea", []))]
    service = tapwise(Page("Shop", rows))
    run = service.do("Tap Add.")
    assert ending(service.answer(run, run["question"]["options"][1])) == SUCCEEDED
    assert exported()[0]["text"] == "Tap the second Add."


def test_a_button_that_the_person_chose_becomes_a_step(tapwise, exported):
    service = tapwise([App("com.example.shop", "Shop", Page("Shop", [Row("Offers", tap=Page("Offers", []))]))])
    service.phone.fail_next("permission")
    run = service.do("Open Shop. Tap Offers.")
    button = next(option for option in run["question"]["options"] if option.startswith("Don"))
    assert ending(service.answer(run, button)) == SUCCEEDED
    assert said(exported()[0], "target") == ["Shop", button, "Offers"]


def test_the_runs_of_a_check_are_exported_without_its_home_presses(cli, plug_in, exported, tmp_path):
    plug_in()
    (tmp_path / "help.md").write_text("1. Tap Settings.\n2. Tap Battery.")
    assert cli("check", "help.md")[0] == 0
    assert [task["text"] for task in exported()] == ['Open Settings. Tap "Battery".']


def test_secrets_stay_masked(tapwise, exported):
    text = "Open Settings. Tap Network & internet > Hotspot & tethering > Wi-Fi hotspot > Hotspot password. "
    assert ending(tapwise().do(text + "Enter your password.", inputs={"password": "Tr0ub4dor"})) == SUCCEEDED
    (task,) = exported()
    assert "Tr0ub4dor" not in json.dumps(task)
    assert (said(task, "argument")[-1], task["actions"][-1]["text"]) == ("•" * 9, None)


def test_a_failed_run_is_exported_by_its_id_as_far_as_it_got(tapwise, exported, cli, tmp_path):
    run = tapwise().do("Open Settings. Tap Battery. Tap Quantum teleporter.")
    status, _, errors = cli("export")
    assert status == 2 and "nothing to export" in errors
    assert exported(run["id"])[0]["text"] == 'Open Settings. Tap "Battery".'
    status, _, errors = cli("export", "mistyped", "-o", "tasks.jsonl")
    assert status == 2 and "no run with that id" in errors and (tmp_path / "tasks.jsonl").read_text()
