import gzip
import io
import json
import sys

import pytest

from api.cli import main
from models.records.subtokens import SubtokenVocabulary
from tests.models.records import writing as w

XML = (
    '<hierarchy><node package="com.app" bounds="[0,0][1080,2400]">'
    '<node text="Battery" clickable="true" bounds="[0,300][1080,500]"/>'
    '<node text="Display" clickable="true" bounds="[0,500][1080,700]"/></node></hierarchy>'
)
ACTIONS = [
    {"screen": "s", "op": "SWIPE", "direction": "up"},
    {"screen": "s", "op": "CLICK", "node": 1, "box": [0, 300, 1080, 500]},
]
TASK = {"id": "right", "text": "Open Settings. Tap Battery.", "actions": ACTIONS, "split": "dev"}
WRONG = TASK | {"id": "wrong\x1b[2J", "text": "Tap Display.", "split": "train"}
INLINE = TASK | {"screens": {"s": XML}}
RECORD = w.tfrecord(w.pixelhelp(w.WIFI_TEXT, *w.WIFI_STEPS))


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Writes the files, and gives the exit status, the output and the errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(arguments, files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        monkeypatch.setattr(sys, "argv", ["tapwise", "replay", *arguments.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("screens", "option"),
    [("screens/screens.jsonl.gz", ""), ("tasks/screens.jsonl", ""), ("other", "--screens other")],
)
def test_a_task_file_finds_its_screens(replay, screens, option):
    content = lines({"id": "s", "xml": XML})
    files = {screens: gzip.compress(content) if ".gz" in screens else content}
    files["tasks/t.jsonl.gz"] = gzip.compress(lines(TASK, WRONG))
    status, out, _ = replay(f"tasks/t.jsonl.gz --json {option}", files)
    report = json.loads(out)
    assert (status, report["n"], report["row"]) == (0, 2, {"complete": 50, "partial": 50})
    assert [task["row"]["complete"] for task in report["tasks"]] == [True, False]


def test_failures_are_told_and_the_bar_decides_the_status(replay, monkeypatch):
    monkeypatch.setenv("TAPWISE_DEVICE", "must-not-be-touched")
    content = b"\xef\xbb\xbf" + lines(INLINE, INLINE | WRONG).replace(b"\n", b"\r\n\r\n")
    status, out, err = replay("t.jsonl --min-complete 50.1", {"t.jsonl": content})
    assert status == 1
    assert out.startswith('wrong [2J: step 1: The recording touches "Battery", and "Display" found "Display".')
    assert "2/2" in err
    assert replay("t.jsonl --min-complete 100 --split dev", {})[0] == 0


@pytest.mark.parametrize(
    ("end", "option", "complete", "unscored"), [(7, "", 100, 1), (7, "--vocab v", 100, 0), (10, "--vocab v", 0, 0)]
)
def test_typed_text_is_scored_only_with_the_vocabulary(replay, end, option, complete, unscored):
    text, screen = "type hello in the name field", [w.leaf("name", (0, 100, 540, 160), "F", w.FIELD)]
    ids = SubtokenVocabulary(io.BytesIO(w.VOCABULARY)).encode(text)
    record = w.tfrecord(w.pixelhelp(text, (3, screen, 0), input_str_position_seq=[1, end], instruction_word_id_seq=ids))
    report = json.loads(replay(f"r --json {option}", {"r": record, "v": w.VOCABULARY})[1])
    assert (report["row"]["complete"], report["unscored_text"]) == (complete, unscored)


def test_live_on_the_demo_phone(replay):
    files = {"r.tfrecord": RECORD, "setup.txt": w.WIFI_TEXT.encode()}
    status, out, _ = replay("r.tfrecord --device demo --setup setup.txt --min-complete 100 --json", files)
    report = json.loads(out)
    assert (status, report["measured_on"]) == (0, "virtual")
    assert report["steps"] == {"same": 3, "already done": 1, "renamed": 0, "diverged": 0}


@pytest.mark.parametrize(
    ("arguments", "content", "cause"),
    [
        ("f.tfrecord", b"", "f.tfrecord: The file is empty"),
        ("f", b"", "f: The file is empty"),
        ("f", RECORD + RECORD[:-9], f"record 2 at byte {len(RECORD)}: The file is truncated"),
        ("f --device demo", RECORD + b"x" + RECORD[1:], "record 2"),
        ("f", RECORD[:50] + b"\xff" + RECORD[51:], "checksum"),
        ("f", w.tfrecord(b"\xff\xff"), "not a tf.train.Example"),
        ("f", w.tfrecord(w.example({"instruction_str": ["x"]})), "no feature verb_id_seq"),
        ("f", b"Open Settings.", "neither"),
        ("f", gzip.compress(lines(INLINE), mtime=0)[:-20], "gzip"),
        ("f", lines(INLINE) + b"{oops\n", "f: line 2: Invalid JSON"),
        ("f", lines(TASK | {"actions": [{"screen": "s", "op": "CLICK"}]}), "line 1: actions.0"),
        ("f", lines(TASK), "--screens"),
        ("f --screens f", lines(TASK | {"xml": XML}), "Screen s is not in f"),
        ("f", lines(TASK | {"screens": {"s": "<hierarchy"}}), "line 1: screen s: The screen is not well-formed"),
        ("f", lines(TASK | {"screens": {"s": "<hierarchy/>"}}), "no node 1"),
        ("f --split test", lines(INLINE), "No task is in the split"),
        ("f --vocab nowhere", RECORD, "nowhere: No such file"),
        ("f --vocab f", RECORD, "not a subtoken"),
        ("f missing", RECORD, "missing: No such file"),
        ("f .", RECORD, "is a folder"),
        ("f --before-each true", RECORD, "--device"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained_before_anything_is_done(replay, tmp_path, arguments, content, cause):
    status, out, err = replay(arguments, {arguments.split()[0]: content})
    assert (status, out) == (2, "")
    assert cause in err
    assert not (tmp_path / "data").exists()
