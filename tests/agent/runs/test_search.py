"""Finding runs in the journal, also in those that older versions wrote."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agent.runs.journal import Journal
from agent.runs.record import Run, RunStep
from emulator.virtual.pages import Field, Page
from tests.agent.runs.test_released_journal import assert_kept

# Both files were made by commit 625485b on the virtual phone. Never make them again with newer code.
VERSION_2 = Path(__file__).with_name("version_2")
TEXTS = ["Tap Größe.", "Tap 100% of a_b.", 'Say "OR" \\ NEAR* \'; DROP TABLE runs', "Tap 设置 and Café."]


def found(t, **asked):
    return [run["id"] for run in t.http.get("/runs", params=asked).json()["runs"]]


def stored(t):
    return b"".join(path.read_bytes() for path in t.data.iterdir()).lower()


def test_a_query_is_text_and_pages_like_any_list(tapwise, monkeypatch):
    monkeypatch.setattr("agent.runs.journal._AT_A_TIME", 3)
    t = tapwise(names=())
    for number, text in enumerate(TEXTS * 2):
        run = Run(id=f"r{number}", device=f"phone{number // 4}", instruction=text, steps=[RunStep(kind="tap")])
        run.end("failed" if number % 2 else "succeeded", None)
        t.service.journal.add(run, None)
    for query, number in {
        "GROSSE tap": 0,
        "%": 1,
        "_": 1,
        '"or"': 2,
        "\\ near*": 2,
        "';": 2,
        "设": 3,
        "cafe": 3,
    }.items():
        assert found(t, q=query) == [f"r{number + 4}", f"r{number}"], query
    assert found(t, q="tap", device="phone0", status="failed") == ["r3", "r1"]
    assert found(t, q="tap", limit=3, before="r5") == ["r4", "r3", "r1"]
    assert found(t, q="r6") == ["r6"]
    assert found(t, q="a%b") == found(t, device="phone") == found(t, before="gone") == []
    assert len(found(t, q=" \0 ")) == 8


def test_neither_a_late_secret_nor_a_deleted_run_is_found_or_kept(tapwise):
    t = tapwise(Page("Account", [Field("Password", password=True)]))
    run = t.do("Enter your password. Find Zanzibar. My cat is called marzipan.")
    assert found(t, q="marzipan") == [run["id"]]
    t.answer(run, "marzipan")
    assert (found(t, q="marzi"), found(t, q="can't zanzibar")) == ([], [run["id"]])
    assert b"marzipan" not in stored(t)
    t.http.delete(f"/runs/{run['id']}")
    assert not found(t, q="zanzibar")
    assert b"zanzibar" not in stored(t)


@pytest.fixture
def version_2(tmp_path):
    (tmp_path / "data").mkdir()
    path = tmp_path / "data/journal.sqlite"
    path.write_bytes(gzip.decompress((VERSION_2 / "journal.sqlite.gz").read_bytes()))
    return path


def test_a_journal_of_version_2_opens_whole_and_is_searched(version_2, tapwise):
    served = json.loads(gzip.decompress((VERSION_2 / "served.json.gz").read_bytes()))
    t, (typed, failed, tapped) = tapwise(), (run["id"] for run in served["runs"])
    assert_kept([t.http.get(f"/runs/{one}").json() for one in (typed, failed, tapped)], served["runs"])
    assert t.service.journal.secret_places("one") == served["places"]
    assert [found(t, q=query) for query in ("type password", "quantum", "größe")] == [
        [typed],
        [failed],
        [tapped, failed],
    ]
    assert found(t, device="two") == [tapped, failed]


def test_a_damaged_run_does_not_keep_an_older_journal_shut(version_2):
    with closing(sqlite3.connect(version_2)) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
        db.execute("UPDATE parts SET body = '{' WHERE run = (SELECT id FROM runs ORDER BY number LIMIT 1)")
    with closing(Journal(version_2.parent)) as journal:
        assert len(journal.runs(9, text="quantum")) == 1
