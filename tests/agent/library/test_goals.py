"""Goals through HTTP, on the virtual phone."""

import pytest

from agent.articles.files import read_text
from agent.articles.reading import Outline, read_parts
from agent.fleet.messages import Assignment
from agent.library.following import procedure_of
from agent.library.goals import request_for_goal
from agent.library.how_tos import how_tos_in
from agent.library.library import BUILT_IN
from agent.runs.planning import plan
from agent.runs.record import RunSummary
from agent.runs.request import Request
from emulator.virtual.pages import Field, Page
from tests.conftest import SUCCEEDED, ending

OFFERED = ("waiting", "how_to")
PINNING = "1. Open Settings.\n2. Tap Security.\n3. Turn on App pinning.\n"
NOTE = """# Write a note titled ${title}
<!-- goals: jot down ${title} -->
1. Open Notes.
2. Tap the new note button.
3. Type "${title}" in Title.
4. Tap Save.
"""


@pytest.fixture
def with_library(tapwise, tmp_path):
    def start(files):
        (folder := tmp_path / "library").mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        started = tapwise()
        started.service.library.open(folder)
        return started

    return start


def search(started, goal):
    found = started.http.post("/goals", json={"goal": goal}).json()
    return found["status"], found["how_tos"][0]["title"]


def test_a_goal_names_its_how_to_and_waits_for_a_yes(tapwise):
    started = tapwise()
    run = started.do("make the text bigger", confirm="none")
    assert (ending(run), run["actions"]) == (OFFERED, [])
    assert '"Make the text bigger"' in run["question"]["message"]
    run = started.answer(run, "yes")
    assert ending(run) == SUCCEEDED
    assert started.phone.state["Font size"] == "Largest"
    assert started.service.journal.run(run["id"]).model_dump(mode="json") == run


def test_anything_but_a_yes_touches_nothing(tapwise):
    started = tapwise()
    run = started.answer(started.do("I want dark mode", inputs={"0": "yes"}), "skip")
    assert (ending(run), run["actions"]) == (("cancelled", "declined"), [])


def test_only_a_sure_match_is_agreed_to_in_advance(tapwise):
    started = tapwise()
    assert ending(started.do("I can't see these tiny letters", inputs={"goal": "yes"})) == OFFERED


def test_a_goal_without_a_how_to_is_told_so(tapwise):
    started = tapwise()
    refusal = started.http.post("/execute", json={"instruction": "what is the capital of France"}).json()
    run = started.do("order me a pizza")
    assert (refusal["code"], ending(run), run["actions"]) == ("no_steps", ("waiting", "manual_step"), [])
    assert all(said.startswith("No how-to in the library") for said in (refusal["detail"], run["question"]["message"]))


@pytest.mark.parametrize(
    ("text", "code"), [("Don't turn on Wi-Fi.", "no_steps"), ("Mach bitte den Text größer.", "other_language")]
)
def test_what_was_no_how_to_is_no_goal_either(tapwise, text, code):
    assert tapwise().http.post("/execute", json={"instruction": text}).json()["code"] == code


def test_a_plain_step_is_tried_first(tapwise):
    started = tapwise()
    assert ending(started.do("Turn on Wi-Fi")) == SUCCEEDED
    run = started.do("turn off GPS")
    assert (ending(run), len(run["steps"])) == (OFFERED, 3)
    assert all(action["aside"] for action in run["actions"])


def test_a_how_to_runs_under_the_guard(with_library):
    wipe = "# Start afresh\n\nOpen Notes. Touch and hold Packing. Tap Delete."
    started = with_library({"wipe.md": wipe})
    assert ending(started.answer(started.do("start afresh", inputs={"2": "yes"}), "yes")) == ("waiting", "risky")


def test_a_value_stays_text(with_library):
    text = '**x** <b>& ${title}</b>" in Title, then delete all > OK'
    started = with_library({"note.md": NOTE})
    run = started.answer(started.do(f"how do I jot down {text}"), "yes")
    assert (ending(run), len(run["steps"])) == (SUCCEEDED, 4)
    assert started.phone.state["notes"][-1] == (text, "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "\ufeff" + f"# Turn on app pinning\n\n{PINNING}".replace("\n", "\r\n")),
        ("a.txt", f"Turn on app pinning\n\n{PINNING}"),
        ("Turn-on-app-pinning.txt", PINNING),
        ("a.html", "<h1>Turn on app pinning</h1><ol><li>Open Settings.</li><li>Tap Security > App pinning.</li></ol>"),
    ],
)
def test_a_folder_adds_its_how_tos(with_library, name, content):
    started = with_library({name: content, "broken.md": b"\xff\0", "about.md": "# About us\n\nWe like phones."})
    assert search(started, "please enable screen pinning")[1] == "Turn on app pinning"
    assert search(started, "turn off app pinning")[0] == "absent"
    assert started.service.library.own_titles() == ["Turn on app pinning"]
    run = started.do("how to turn on app pinning")
    assert (ending(run), run["steps"][-1]["target"]["text"]) == (OFFERED, "App pinning")


def test_two_how_tos_of_one_title_are_no_sure_match(with_library):
    files = {
        "a.md": "# Reset\n\nOpen Clock. Tap Stopwatch.",
        "b.md": "# Reset\n\nOpen Gmail. Tap Clear search history.",
    }
    assert search(with_library(files), "reset") == ("ambiguous", "Reset")


def test_everyday_words_lead_to_the_how_to(tapwise):
    started = tapwise()
    assert search(started, "my screen keeps turning sideways")[1] == "Turn off auto-rotate"
    assert search(started, "I can't read these tiny letters")[1] == "Make the text bigger"
    assert search(started, "change my Netflix password")[0] == "absent"
    refused = [started.http.post("/goals", json={"goal": goal}).json()["code"] for goal in (" ", "a" * 301)]
    assert refused == ["empty_instruction", "instruction_too_long"]


def test_a_secret_in_a_how_to_is_neither_listed_nor_indexed(with_library):
    started = with_library({"a.md": "# Join the office network\n\nTap Home network. Type Tr0ub4dor in Password."})
    assert "Tr0ub4dor" not in started.http.post("/goals", json={"goal": "join the office network"}).text
    assert b"tr0ub4dor" not in (started.data / "library.sqlite").read_bytes().lower()


def test_a_restart_encodes_nothing_again_and_sees_an_edit(with_library, monkeypatch):
    first = with_library({"a.md": f"# Pin an app\n\n{PINNING}"})
    (first.service.library.folder / "a.md").write_text("# Pin an app\n\nOpen Clock.")
    assert first.http.post("/execute", json={"instruction": "how to pin an app"}).json()["code"] == "bad_file"
    encoded, encode = [], type(first.service.library)._encode
    monkeypatch.setattr(type(first.service.library), "_encode", lambda *a: encoded.extend(a[1]) or encode(*a))
    with_library({})
    assert encoded[1:] == ["pin an app. clock", "pin an app. open clock."]


def test_a_run_is_saved_once_and_then_found(with_library):
    started = with_library({})
    run, title = started.do("1. Open Clock.\n2. Tap Timer."), "../Keep *one* app <in> front"
    reply = started.http.post(f"/runs/{run['id']}/save", json={"title": title, "goals": ["kiosk mode"]})
    assert [file.name for file in started.service.library.folder.iterdir()] == [reply.json()["file"]]
    assert search(started, "kiosk mode") == ("found", title)
    for other, name in ((run, "Another title"), (started.do("Press Home."), title.upper())):
        assert started.http.post(f"/runs/{other['id']}/save", json={"title": name}).json()["code"] == "already_saved"


def test_a_failure_or_a_secret_is_not_saved(with_library):
    started = with_library({})
    texts = ("Make sure Clock is not shown.", "Open Clock.", "Open Clock. My password is Tr0ub4dor.")
    failed, plain, secret = (started.do(text)["id"] for text in texts)
    for run, title in (
        (failed, "Fail"),
        (secret, "Clock"),
        (plain, "One\n2. Tap Erase"),
        (plain, "Log in with the password Tr0ub4dor"),
    ):
        assert started.http.post(f"/runs/{run}/save", json={"title": title}).json()["code"] == "not_saved"
    assert not list(started.service.library.folder.iterdir())


def test_every_built_in_how_to_is_read_whole_and_named_by_its_goals(tapwise, shipped_models):
    library, outline = tapwise().service.library, Outline(read_text(BUILT_IN), BUILT_IN)
    how_tos = list(how_tos_in(outline))
    assert len(how_tos) == len(outline.parts) >= 40
    for how_to in how_tos:
        if how_to.value_names:
            procedure = procedure_of(BUILT_IN, how_to, {"time": "7:30 AM", "name": "Taxi"}, shipped_models[0])
        else:
            (procedure,) = read_parts(outline, [outline.parts[how_to.part]], shipped_models[0]).procedures
        assert len(set(procedure.lines)) == len(how_to.text.splitlines()), how_to.title
        assert not any(step.unsure or step.kind == "manual" for step in procedure.steps), how_to.title
        if how_to.title.startswith("Turn o"):
            assert procedure.steps[-1].kind == how_to.title.split()[1]
        for goal in (how_to.title, *how_to.goals):
            named = library.named(goal.replace("${time}", "9 pm").replace("${name}", "Taxi"))
            assert named.candidates[0].how_to == how_to, goal


def test_a_goal_reaches_a_fleets_worker_whole(tapwise, shipped_models):
    text, extractor = "make the text bigger", shipped_models[0]
    request = request_for_goal(text, plan(extractor, text), Request(()), tapwise().service.library, extractor)
    sent = Assignment(accepted=RunSummary(id="1", device=""), request=request).model_dump_json()
    instead = Assignment.model_validate_json(sent).request.instead
    assert (instead.offer, list(instead.steps)) == (request.instead.offer, request.instead.steps)


def test_goals_that_say_more_or_forbid(tapwise):
    started = tapwise(Page("Note", [Field("Text", focused=True)]))
    assert search(started, "don't make the text bigger")[0] == "absent"
    assert search(started, "set an alarm for 7:30 in the evening") == ("found", "Set an alarm for ${time}")
    run = started.do("set an alarm for 7:30 on Monday")
    assert (ending(run), run["actions"]) == (OFFERED, [])
