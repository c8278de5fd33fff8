import gzip
import json
import random
import re
import shutil
from dataclasses import astuple

import numpy as np
import pytest
import torch

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE, Extractor
from models.extractor.decoding import CONVENTIONS
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean
from models.extractor.text.pieces import features_of, windows_of
from models.runtime.manifest import checksum, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import TOKENIZER_FILE, load_tokens
from models.step import Step, words
from models.training.config import CONFIG
from models.training.encoder import Encoder
from models.training.export import restore
from models.training.extraction import evaluate, fine_tune, recipe, train
from models.training.extraction.examples import consensus, labellings, span_of, spans_of
from models.training.extraction.network import LAYERS, Network
from models.training.extraction.texts.fillers import make_fillers, read_vocabulary
from models.training.extraction.texts.grammar import write
from models.training.extraction.texts.notation import row_of
from models.training.extraction.texts.rendering import rendered
from models.training.extraction.texts.variation import vary

TOKENS = load_tokens(SHIPPED_WEIGHTS, EXTRACTOR_TABLE)
LABELS = ["Display", "Sound", "Battery", "Storage"]


def row(verb, label, kind="tap"):
    spans = {"verb": [0, len(verb)], "target": [len(verb) + 1, len(verb) + 1 + len(label)]}
    return {"text": f"{verb} {label}.", "steps": [{"kind": kind, **spans}]}


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return path


@pytest.fixture(autouse=True)
def one_thread():
    """On a busy machine, torch's threads spend their time waiting for each other."""
    torch.set_num_threads(1)


@pytest.fixture
def data(tmp_path):
    taps = [
        row("Tap", label) | {"actions": [{"op": "CLICK"}], "action": "click", "op": "CLICK", "source": label}
        for label in LABELS
    ]
    for name in ("androidhowto", "steps", "androidcontrol", "prose"):
        save(tmp_path / f"data/howto/{name}.jsonl.gz", taps)
    for name in ("recorded", "help", "single"):
        save(tmp_path / f"data/tasks/{name}.jsonl.gz", taps)
    for name in ("screens", "wordings", "icons"):
        save(tmp_path / f"data/screens/{name}.jsonl.gz", [])
    for name in ("howto/translated", "android/strings"):
        save(tmp_path / f"data/{name}.jsonl.gz", [])
    return tmp_path / "data"


@pytest.fixture
def out(tmp_path):
    for name in (EXTRACTOR_TABLE, TOKENIZER_FILE):
        shutil.copy(SHIPPED_WEIGHTS / name, tmp_path)
    return tmp_path


def assert_onnx_matches(network, folder):
    served = Extractor(folder)
    for text in ("Tap OK.", 'Open Notes. At the top, tap Add > List, then type "milk" in Title. ' * 4):
        (window,) = windows_of(clean(read_markup(text)), TOKENS.tokenizer)
        with torch.no_grad():
            *heads, roles = network.eval()(
                *map(torch.from_numpy, (TOKENS.vectors(window.ids), features_of(window.bits)))
            )
        for index, convention in enumerate(CONVENTIONS):
            outputs = [*(output[index] for output in heads), roles]
            for got, expected in zip(astuple(served.score(window, convention)), outputs, strict=True):
                assert np.linalg.norm(got - expected.numpy()) < 0.05 * expected.norm()


def test_the_shipped_graph_matches_torch():
    network = Network(Encoder(LAYERS))
    restore(network, SHIPPED_WEIGHTS / EXTRACTOR_FILE)
    assert_onnx_matches(network, SHIPPED_WEIGHTS)


def test_training_learns_and_exports_what_it_learnt(data, out, monkeypatch):
    exported, export = [], recipe.export_network
    monkeypatch.setattr(recipe, "pretrained_encoder", lambda _, dropout: Encoder(1, dropout))
    monkeypatch.setattr(
        recipe, "export_network", lambda network, folder: (exported.append(network), export(network, folder))
    )
    phases = {"first": {"updates": 100}, "second": {"updates": 60}, "third": {"updates": 20}}
    mixture = dict.fromkeys(("templates", "pages", "meanings", "unusual"), 0.2)
    train(data, out, 0, checkpoints=out, config=CONFIG.changed(extractor={"pieces": 64, "mixture": mixture, **phases}))
    assert_onnx_matches(exported[-1], out)
    assert evaluate(Extractor(out).extract, data)["steps"]["complete"] == 100


def test_fine_tuning_learns_a_teams_own_verb_and_keeps_the_rest(tmp_path):
    out = shutil.copytree(SHIPPED_WEIGHTS, tmp_path / "weights")
    tasks = save(tmp_path / "tasks.jsonl.gz", [row("Squish", label, "hold") for label in LABELS])
    assert [step.kind for step in Extractor().extract("Squish Privacy.")] != ["hold"]
    config = CONFIG.changed(extractor={"pieces": 48}, fine_tuning={"extractor": {"updates": 25, "share": 0.5}})
    fine_tune(tasks, out, 0, checkpoints=tmp_path, config=config)
    steps = Extractor(out).extract("Squish Privacy. Turn on Wi-Fi.")
    assert [(step.kind, words(step.target)) for step in steps] == [("hold", "Privacy"), ("on", "Wi-Fi")]
    record = read_manifest(out)["extractor"]
    assert (record.data["TASKS"], record.figures) == (checksum(tasks), {})


def test_fine_tuning_on_no_steps_says_so(out):
    with pytest.raises(ValueError, match="no task to learn from"):
        fine_tune(save(out / "tasks.jsonl.gz", [{"text": "Tap OK."}]), out, 0, checkpoints=out)


def test_written_and_varied_texts_keep_their_labels_on_whole_words():
    rng, fillers = random.Random(0), make_fillers(read_vocabulary([], None))
    for _ in range(2000):
        example = vary(write("text", rng, fillers), rng, fillers)
        assert not re.search(r"¦|\[[vtac] |<(tap|type|on|off)", example.text), example.text
        for span in (span for step in example.labels["steps"] for span in spans_of(step) if span):
            assert span.text == example.text[span.start : span.end] == span.text.strip(), example.text
            assert not example.text[span.end : span.end + 1].isalnum(), example.text


def test_rendered_texts_keep_their_labels_on_the_same_words():
    rng, fillers = random.Random(0), make_fillers(read_vocabulary([], None))
    for _ in range(300):
        tidy = write("text", rng, fillers)
        page = rendered(tidy, rng, fillers)
        plain = clean(read_markup(page.text))
        for before, after in zip(tidy.labels["steps"], page.labels["steps"], strict=True):
            if before.kind == "tap":
                assert re.findall(r"\w+", words(plain.of_source(after.target))) == re.findall(
                    r"\w+", before.target.text
                )


def test_the_notation_gives_conditions_pronouns_and_the_order_of_doing():
    marked = "{if:If [[Sync]] is on}, {v:turn} it off{=off^}. {v:Enable} {t:Mute}{=on<} in {v:}{t:Sound}{=tap}{=now}."
    steps = labellings(row_of(marked))[0]
    assert [(step.kind, words(step.target), words(step.condition)) for step in steps] == [
        ("off", "Sync", "If Sync is on"),
        ("tap", "Sound", ""),
        ("on", "Mute", ""),
    ]
    with pytest.raises(ValueError, match="No target"):
        row_of("{v:Tap} it{=tap}.")


def test_consensus_takes_the_majoritys_steps_and_cuts():
    text = "Tap the Save button. Wait."
    short, long = (Step("tap", verb=span_of(text, 0, 3), target=span_of(text, 4, end)) for end in (12, 19))
    steps, _ = consensus([[short, Step("manual", verb=span_of(text, 21, 25))], [long], [long]])
    assert steps == [long]
