import io
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emulator.geometry import Box
from models.records.errors import BadRecordError
from models.records.example import TfExample, serialised
from models.records.pixelhelp import pixelhelp_task
from models.records.subtokens import SubtokenVocabulary, place_of
from models.records.tfrecord import framed, payloads
from models.screen.objects import objects_of
from tests.models.records import writing as w

VOCABULARY = SubtokenVocabulary(io.BytesIO(w.VOCABULARY))


def read(content):
    return [payload for _, payload in payloads(io.BytesIO(content))]


@given(st.lists(st.binary(max_size=40), min_size=1, max_size=4))
def test_payloads_come_back(contents):
    assert read(w.tfrecord(*contents)) == contents
    assert b"".join(map(framed, contents)) == w.tfrecord(*contents)


def test_every_changed_byte_and_every_cut_is_noticed_at_its_record():
    content, second = w.tfrecord(b"first", b"second"), len(w.tfrecord(b"first"))
    for place in range(len(content)):
        where = f"record 2 at byte {second}" if place >= second else "record 1 at byte 0"
        with pytest.raises(BadRecordError, match=f"{where}.*checksum"):
            read(content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])
        if place not in (0, second):
            with pytest.raises(BadRecordError, match=f"{where}.*truncated"):
                read(content[:place])


@pytest.mark.parametrize("length", [2**31, 2**64 - 1])
def test_a_huge_length_allocates_nothing(length):
    stream = io.BufferedReader(io.BytesIO(w.header(length) + b"short"))
    tracemalloc.start()
    with pytest.raises(BadRecordError, match="limit"):
        next(payloads(stream))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1), st.lists(st.text(), min_size=1))
def test_features_come_back(integers, strings):
    features = {"i": integers, "s": strings, "f": [0.5, -2.0]}
    for payload in (w.example(features), serialised(features)):
        example = TfExample(payload, "tests")
        assert [list(example.integers("i")), example.strings("s"), list(example.floats("f"))] == [*features.values()]


def test_the_longest_subtoken_wins_and_punctuation_takes_positions():
    pieces = [w.PIECES[number] for number in VOCABULARY.encode("tap settings. a-é")]
    assert pieces == ["tap_", "sett", "ings_", ". _", "a", "_", "-", "_", *"\\233;_"]


@given(st.text(alphabet="ab1 _\\.;ué😀\n", max_size=20))
def test_all_subtokens_together_span_the_text(text):
    places = VOCABULARY.places(text)
    place = place_of((0, len(places)), places, text)
    assert (text[slice(*place)] if place else "") == text.strip()


def test_subtokens_of_another_vocabulary_are_refused():
    with pytest.raises(BadRecordError, match="do not spell"):
        VOCABULARY.places("tap settings", [3, 5, 6])


def test_typed_text_needs_the_vocabulary():
    text, screen = "type a-b. tap settings", [w.leaf("name", (0, 100, 540, 160), "F", w.FIELD)]
    spans = {"input_str_position_seq": [1, 7], "instruction_word_id_seq": [*VOCABULARY.encode(text), 0, 0]}
    payload = w.pixelhelp(text, (3, screen, 0), task_id=["t7"], **spans)
    assert [pixelhelp_task(payload, one).actions[0].text for one in (VOCABULARY, None)] == ["a-b", None]
    assert pixelhelp_task(payload).id == "t7"


def test_rows_are_put_back_together():
    task = pixelhelp_task(w.pixelhelp(w.WIFI_TEXT, *w.WIFI_STEPS))
    screens = [task.screen_of(action) for action in task.actions]
    names = [screen.nodes[action.node].text for screen, action in zip(screens, task.actions, strict=True)]
    assert names == ["settings", "network internet", "wi fi", "use wi fi"]
    boxes = [(120, 700, 220, 820), (24, 150, 400, 212), (24, 150, 400, 212), (108, 126, 516, 198)]
    assert [action.box for action in task.actions] == boxes
    assert [thing.label for thing in objects_of(screens[1])] == ["network internet", "battery", "display"]


@pytest.mark.parametrize(
    "leaves",
    [
        [w.leaf("day", (0, 100, 300, 160), "M"), w.leaf("night", (0, 160, 300, 220), "M")],
        [w.leaf("cancel", (0, 100, 200, 160), "M", w.BUTTON), w.leaf("ok", (200, 100, 400, 160), "M", w.BUTTON)],
        [w.leaf("songs", (0, 100, 200, 160), "M"), w.leaf("albums", (200, 100, 400, 160), "M")],
    ],
)
def test_neighbours_are_not_one_row(leaves):
    assert pixelhelp_task(w.pixelhelp("tap", (2, leaves, 0))).actions[0].box == Box(*leaves[0]["box"])


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ({"ui_target_id_seq": [3]}, "object 3"),
        ({"ui_target_id_seq": [-1]}, "object -1"),
        ({"verb_id_seq": [1]}, "no operation"),
        ({"verb_id_seq": []}, "0 steps"),
        ({"ui_obj_cord_x_seq": [0.5]}, "ui_obj_cord_x_seq has 1"),
        ({"ui_obj_cord_y_seq": [float("nan")] * 8}, "fractions"),
        ({"instruction_str": ["two", "commands"]}, "instruction_str has 2"),
    ],
)
def test_a_wrong_feature_is_named(features, cause):
    with pytest.raises(BadRecordError, match=cause):
        pixelhelp_task(w.pixelhelp("tap clock", (2, w.HOME, 0), **features))


PAYLOAD = w.pixelhelp("type a", (3, w.WIFI, 0), input_str_position_seq=[1, 3])


@given(st.integers(0, len(PAYLOAD) - 1), st.binary(min_size=1, max_size=3))
def test_a_mangled_payload_is_read_whole_or_refused(place, noise):
    with suppress(BadRecordError):
        task = pixelhelp_task(PAYLOAD[:place] + noise + PAYLOAD[place + len(noise) :], VOCABULARY)
        assert all(task.screen_of(action).nodes for action in task.actions)
