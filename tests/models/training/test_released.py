import gzip
import io
import json

import pytest

from emulator.screen import Screen
from models.records.errors import BadRecordError
from models.records.subtokens import SubtokenVocabulary
from models.screen.objects import objects_of
from models.training.released import convert
from tests.models.records import writing as w

encode = SubtokenVocabulary(io.BytesIO(w.VOCABULARY)).encode


@pytest.fixture
def vocabulary(tmp_path):
    (tmp_path / "vocabulary").write_bytes(w.VOCABULARY)
    return tmp_path / "vocabulary"


def rows(out, name):
    return [json.loads(line) for line in gzip.decompress((out / f"{name}.jsonl.gz").read_bytes()).splitlines()]


def span(text, phrase):
    start = len(encode(text[: text.index(phrase)].removesuffix(" "))) if phrase else 0
    return [start, start + len(encode(phrase))]


def tuples(texts, verbs, *phrases):
    names = ("verb_str_position_seq", "obj_desc_position_seq", "input_str_position_seq")
    spans = {
        name: [n for text, said in zip(texts, phrases, strict=True) for n in span(text, said[column])]
        for column, name in enumerate(names)
    }
    return spans | {"verb_id_seq": verbs}


def howto(text, verbs, *phrases):
    features = {"instruction_str": [text], "instruction_word_id_seq": encode(text), "agreement_count": [1]}
    return w.example(features | tuples([text] * len(verbs), verbs, *phrases))


def said(text, step, *names):
    return tuple(step[name] and text[slice(*step[name])] for name in names)


def test_androidhowto_records_become_rows_of_labellings(tmp_path, vocabulary):
    text, out = "tap the device's settings and type wi-fi", tmp_path / "out"
    whole = howto(text, [2, 3], ("tap", "the device's settings", ""), ("type", "", "wi-fi"))
    (tmp_path / "howto_0.tfrecord").write_bytes(w.tfrecord(*[howto("tap ok", [2], ("tap", "ok", ""))] * 3))
    (tmp_path / "howto_10.tfrecord").write_bytes(w.tfrecord(whole, howto(text, [8], ("tap", "settings", ""))))
    assert convert(out, vocabulary=vocabulary, androidhowto=[tmp_path]) == {out / "howto/androidhowto.jsonl.gz": 2}
    agreed, disputed = rows(out, "howto/androidhowto")
    assert (agreed["split"], len(agreed["labellings"]), disputed["split"]) == ("test", 3, "train")
    assert [
        [(step["action"], *said(text, step, "verb", "target", "argument")) for step in steps]
        for steps in disputed["labellings"]
    ] == [
        [("click", "tap", "the device's settings", None), ("input", "type", None, "wi-fi")],
        [("other", "tap", "settings", None)],
    ]
    with pytest.raises(BadRecordError, match="there already"):
        convert(out, vocabulary=vocabulary, androidhowto=[tmp_path])
    assert len(rows(out, "howto/androidhowto")) == 2


def test_ricosca_records_become_a_screen_and_its_commands(tmp_path, vocabulary):
    texts = ["tap the clock icon", "type ab in the text box below clock"]
    phrases = ("tap", "the clock icon", ""), ("type", "the text box below clock", "ab")
    screen = [w.leaf("clock", (0, 0, 270, 96), "A"), w.leaf("", (0, 480, 540, 576), "B", w.FIELD)]
    features = {
        "instruction_str": texts,
        "instruction_word_id_seq": [n for text in texts for n in (encode(text) + [0] * 30)[:30]],
        "instruction_rule_id": [0, 2],
        "ui_target_id_seq": [0, 1],
    }
    payload = w.example(features | tuples(texts, [2, 3], *phrases) | w.screen_features([screen], padding=0))
    (tmp_path / "sca.tfrecord").write_bytes(w.tfrecord(payload))
    convert(tmp_path, vocabulary=vocabulary, ricosca=[tmp_path / "sca.tfrecord"])
    (stored,), (tap, typing) = rows(tmp_path, "screens/screens-ricosca"), rows(tmp_path, "tasks/single-ricosca")
    nodes = Screen(stored["xml"]).nodes
    assert (tap["screen"], tap["box"], nodes[tap["node"]].text) == (stored["id"], [0, 0, 720, 256], "clock")
    assert (typing["op"], nodes[typing["node"]].editable) == ("TEXT", True)
    assert [said(row["text"], row["steps"][0], "target", "argument", "context") for row in (tap, typing)] == [
        ("clock icon", None, None),
        ("text box", "ab", "below clock"),
    ]


def test_rico_screens_become_dumps_and_a_broken_one_is_named(tmp_path, caplog):
    ancestors = ["android.widget.CheckBox", "android.widget.CompoundButton"]
    views = [
        {"class": "my.Box", "ancestors": ancestors, "text": "Sync\0", "clickable": True, "bounds": [0, 200, 900, 300]},
        None,
        {"class": "android.widget.Button", "text": "Gone", "visible-to-user": False, "bounds": [0, 400, 900, 500]},
        {"class": "android.widget.ImageButton", "content-desc": ["Up"], "clickable": True, "bounds": [0, 600, 99, 699]},
    ]
    root = {"class": "DecorView", "content-desc": [None], "bounds": [0, 0, 1440, 2560], "children": views}
    (tmp_path / "1.json").write_text(json.dumps({"activity_name": "com.app/.Main", "activity": {"root": root}}))
    (tmp_path / "2.json").write_text('{"activity": {"root": null}}')
    convert(tmp_path, rico=[tmp_path])
    (row,) = rows(tmp_path, "screens/screens-rico")
    assert row["package"] == "com.app"
    assert [(one.label, one.role) for one in objects_of(Screen(row["xml"]))] == [("Sync", "checkbox"), ("Up", "icon")]
    assert "2.json" in caplog.text


def test_a_failed_conversion_leaves_nothing(tmp_path, vocabulary):
    path = tmp_path / "howto_1.tfrecord"
    path.write_bytes(w.tfrecord(howto("tap ok", [2], ("tap", "ok", ""))))
    with pytest.raises(BadRecordError, match="vocabulary"):
        convert(tmp_path, androidhowto=[path])
    with pytest.raises(BadRecordError, match=r"howto_1.tfrecord: record 1 at byte 0.*RicoSCA"):
        convert(tmp_path, vocabulary=vocabulary, androidhowto=[path], ricosca=[path])
    assert not list(tmp_path.rglob("*.gz"))
