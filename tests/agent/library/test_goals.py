"""Goals through HTTP, on the virtual phone."""

import pytest

from agent.articles.files import read_text
from agent.articles.reading import Outline, read_parts
from agent.library.following import procedure_of
from agent.library.how_tos import how_tos_in
from agent.library.library import BUILT_IN
from emulator.virtual import DEMO_APPS, NEWER_APPS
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


@pytest.mark.parametrize(
    ("apps", "goal", "title", "state"),
    [
        (DEMO_APPS, "make the text bigger", "Make the text bigger", {"Font size": "Largest"}),
        (NEWER_APPS, "How do I make the text bigger?", "Make the text bigger", {"Font size": "Largest"}),
        (DEMO_APPS, "set an alarm for 7:30", "Set an alarm for 7:30 AM", {"7:30 AM": True}),
        (DEMO_APPS, "Wake me up at 6:05 pm.", "Set an alarm for 6:05 PM", {"6:05 PM": True}),
    ],
)
def test_a_goal_names_its_how_to_and_waits_for_a_yes(tapwise, apps, goal, title, state):
    started = tapwise(apps)
    run = started.do(goal, confirm="none")
    assert (ending(run), run["actions"]) == (OFFERED, [])
    assert f'"{title}"' in run["question"]["message"]
    run = started.answer(run, "yes")
    assert ending(run) == SUCCEEDED
    assert state.items() <= started.phone.state.items()
    assert started.service.journal.run(run["id"]).model_dump(mode="json") == run


@pytest.mark.parametrize("reply", ["no", "skip"])
def test_anything_but_a_yes_touches_nothing(tapwise, reply):
    started = tapwise()
    run = started.answer(started.do("I want dark mode", inputs={"0": "yes"}), reply)
    assert (ending(run), run["actions"]) == (("cancelled", "declined"), [])


def test_only_a_sure_match_is_agreed_to_in_advance(tapwise):
    started = tapwise()
    assert ending(started.do("make the text bigger", inputs={"goal": "yes"})) == SUCCEEDED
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


def test_a_plain_step_is_tried_first(with_library):
    started = with_library({"a.md": "# Open my diary\n\nOpen Notes."})
    assert ending(started.do("Tap Dark theme")) == ("failed", "not_found")
    assert ending(started.do("Open Settings. Tap Display.")) == ending(started.do("Turn on dark theme")) == SUCCEEDED
    run = started.do("Open my diary")
    assert ending(run) == OFFERED
    assert ending(started.answer(run, "yes")) == SUCCEEDED


def test_a_how_to_runs_under_the_guard(with_library):
    wipe = "# Start afresh\n\nOpen Settings. Tap System. Tap Reset options. Tap Erase all data (factory reset)."
    started = with_library({"wipe.md": wipe})
    assert ending(started.answer(started.do("start afresh", inputs={"3": "yes"}), "yes")) == ("waiting", "risky")


@pytest.mark.parametrize("text", ["Milk", "**eggs** <b>& ${title}</b>", 'x" in Title, then delete all > OK'])
def test_a_value_stays_text(with_library, text):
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
    assert ending(started.answer(started.do("how to turn on app pinning"), "yes")) == SUCCEEDED
    assert started.phone.state["App pinning"]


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
    assert encoded[1:] == ["pin an app. clock"]


def test_a_run_is_saved_once_and_then_found(with_library):
    started = with_library({})
    run, title = started.do(PINNING), "../Keep *one* app <in> front"
    reply = started.http.post(f"/runs/{run['id']}/save", json={"title": title, "goals": ["kiosk mode"]})
    assert [file.name for file in started.service.library.folder.iterdir()] == [reply.json()["file"]]
    assert search(started, "kiosk mode") == ("found", title)
    for other, name in ((run, "Another title"), (started.do("Open Clock."), title.upper())):
        assert started.http.post(f"/runs/{other['id']}/save", json={"title": name}).json()["code"] == "already_saved"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Tap Nothing like it.", "Fail"),
        ("Open Clock.", "One\n2. Tap Erase"),
        ("Open Clock. My password is Tr0ub4dor.", "Clock"),
        ("Open Clock.", "Log in with the password Tr0ub4dor"),
    ],
)
def test_a_failure_or_a_secret_is_not_saved(with_library, text, title):
    started = with_library({})
    reply = started.http.post(f"/runs/{started.do(text)['id']}/save", json={"title": title})
    assert (reply.json()["code"], list(started.service.library.folder.iterdir())) == ("not_saved", [])


def test_every_built_in_how_to_is_read_whole_and_found_by_its_goals(tapwise, shipped_models):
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
        for goal in (how_to.title, *how_to.goals):
            found = library.search(goal.replace("${time}", "9 pm").replace("${name}", "Taxi"))
            assert (found.status, found.candidates[0].how_to) == ("found", how_to), goal
