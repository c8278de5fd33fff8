"""What the commands write never destroys a file that holds something else, nor takes the terminal over."""

import sqlite3
from contextlib import closing

import pytest

from api.commands.outputs import save_screenshots


def test_no_output_replaces_a_journal_or_an_article(tapwise, cli, tmp_path):
    t = tapwise()
    run = t.do("Open Settings. Tap Battery.")
    (tmp_path / "help.md").write_text("1. Open Settings.")
    (tmp_path / "soft.jsonl").symlink_to(t.data / "journal.sqlite")
    (tmp_path / "hard.jsonl").hardlink_to(t.data / "journal.sqlite")
    for arguments in [
        "export -o data/journal.sqlite",
        "export -o data/../data/journal.sqlite-wal",
        "export -o soft.jsonl",
        "export --screens hard.jsonl",
        "export -o same.jsonl --screens ./same.jsonl",
        "check help.md --junit data/journal.sqlite",
        "check . --html help.md",
    ]:
        status, _, errors = cli(*arguments.split())
        assert status == 2 and "Write to another file" in errors, arguments
    assert (t.http.get(f"/runs/{run['id']}").json(), (tmp_path / "help.md").read_text()) == (run, "1. Open Settings.")


def test_a_damaged_run_is_named_and_the_others_are_exported(tapwise, cli):
    t = tapwise()
    damaged, whole = t.do("Open Settings. Tap Battery."), t.do("Open Clock.")
    with closing(sqlite3.connect(t.data / "journal.sqlite")) as db, db:
        db.execute("UPDATE screens SET content = x'00' WHERE id = ?", (screen := damaged["actions"][1]["screen"],))
    status, output, errors = cli("export")
    assert (status, damaged["id"] in errors, whole["id"] in output) == (2, True, True)
    assert t.http.get(f"/screens/{screen}").json()["code"] == "journal_unavailable"


@pytest.mark.parametrize("arguments", ["plan --file NAME", "check NAME", "replay NAME", "plan text NAME"])
def test_escape_codes_in_a_files_name_do_not_reach_the_terminal(cli, arguments):
    status, output, errors = cli(*arguments.replace("NAME", "a\x1b]0;title\x07\x9b2J.md").split(" "))
    assert status == 2 and "title" in errors
    assert not {"\x1b", "\x07", "\x9b"} & set(output + errors)


def test_screenshots_get_safe_names_and_replace_only_pictures(tapwise, tmp_path):
    t = tapwise()
    run = t.service.run(t.do("Open Settings.", screenshots=True)["id"])
    names = ["home", "home", "../../up/Home.png", "長" * 500, "..", "CON", "notes", "link"]
    run.actions += [run.actions[0].model_copy(update={"op": "SCREENSHOT", "label": name}) for name in names]
    folder, picture = tmp_path / "pictures", t.service.journal.screenshot(run.actions[0].screenshot)
    folder.mkdir()
    (folder / "home.jpg").write_bytes(picture[:20])
    (folder / "notes.jpg").write_text("Not a picture")
    (folder / "link.jpg").symlink_to(tmp_path / "elsewhere")
    saved = save_screenshots(run, t.service.journal, folder)
    stems = ["home", "home-2", "up-Home", "長" * 60, "screenshot", "CON_", "notes-2", "link-2"]
    assert saved == dict(zip(["home", "home-2", *names[2:]], [folder / f"{stem}.jpg" for stem in stems], strict=True))
    assert {path.read_bytes() for path in saved.values()} == {picture}
    assert ((folder / "notes.jpg").read_text(), (tmp_path / "elsewhere").exists()) == ("Not a picture", False)
