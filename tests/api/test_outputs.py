"""What the commands write never destroys a file that holds something else, nor takes the terminal over."""

import sqlite3
from contextlib import closing

import pytest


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
