import gzip
import json

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from benchmarks.speed.inference import eager_models
from models.grounder.grounder import GROUNDER_FILE, Grounder, ground_with
from models.grounder.names import NAMES_FILE, Names
from models.grounder.second_look import SECOND_LOOK_FILE, SecondLook, packed
from models.grounder.verdict import Thresholds
from models.runtime.manifest import checksum, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.screen.objects import objects_of
from models.training.__main__ import app
from models.training.config import CONFIG
from models.training.encoder import Encoder
from models.training.export import restore
from models.training.grounding import cross_validate, evaluate, fine_tune
from models.training.grounding.corpus import Corpus, labelled_step
from models.training.grounding.fitting import in_torch
from models.training.grounding.naming import encode
from models.training.grounding.network import GroundingNetwork, NameEncoder
from tests.models.screens import field, icon, page, row, rows, step, switch, text

LABELS = ("Battery", "Storage", "Display", "Sound")
SCREEN = page(
    text("Settings", (200, 100, 700, 240)),
    icon("More options", (940, 100, 1080, 240)),
    *rows(*LABELS),
    row("Sync", 940, switch(940)),
    field((40, 1200, 1040, 1320), hint="Search"),
)


def task(target, label, split, package):
    box = next(found.bounds for found in objects_of(SCREEN) if found.label == label)
    steps = [{"kind": "tap", "verb": [0, 3], "target": [4, 4 + len(target)]}]
    actions = [{"screen": "one", "op": "CLICK", "box": box, "step": 0}]
    return {"text": f"Tap {target}.", "steps": steps, "actions": actions, "split": split, "package": package}


@pytest.fixture
def data(tmp_path):
    tasks = [task(label, label, split, f"app.{label}") for label in LABELS for split in ("train", "dev")]
    single = {
        "source": "own",
        "split": "train",
        "screen": "one",
        "text": "Tap three dots",
        "box": [940, 100, 1080, 240],
    }
    sets = {
        "screens/screens": [{"id": "one", "package": "com.example", "split": "train", "xml": SCREEN.xml}],
        "tasks/recorded": [*tasks, task("Juice gauge", "Storage", "train", "app")],
        "tasks/single-own": [single],
    }
    for name, lines in sets.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    return tmp_path


def test_onnx_agrees_with_torch(shipped_models):
    network, encoder, names = GroundingNetwork().eval(), NameEncoder(Encoder()).eval(), Names(SHIPPED_WEIGHTS, "cpu")
    restore(network, SHIPPED_WEIGHTS / GROUNDER_FILE)
    restore(encoder, SHIPPED_WEIGHTS / NAMES_FILE)
    texts = ["bin", "network & internet", "use 24-hour format"]
    with torch.no_grad():
        cosines = (encode(encoder, load_tokens(SHIPPED_WEIGHTS), texts).numpy() * names.vectors(texts)).sum(axis=1)
    assert cosines.min() > 0.995
    second_look = SecondLook(SHIPPED_WEIGHTS, "cpu")
    for target in ("three dots", "Screen", "Memory", "second row", "Zebra"):
        eager = ground_with(in_torch(network, names, second_look), names.vectors, Thresholds(), step(target), SCREEN)
        served = shipped_models[1].ground(step(target), SCREEN)
        assert (served.status, served.candidates[0].point) == (eager.status, eager.candidates[0].point)
        assert np.allclose(*([one.score for one in answer.candidates] for answer in (served, eager)), atol=0.02)


def test_the_speed_benchmark_times_torch_on_the_same_networks(shipped_models):
    extractor, grounder = eager_models("cpu")
    assert [one.kind for one in extractor.extract("Tap Display. Turn on Dark theme.")] == [
        one.kind for one in shipped_models[0].extract("Tap Display. Turn on Dark theme.")
    ]
    passages = [(0, "departure airport"), (1, "from"), (1, "to"), (1, "search flights")]
    inputs = packed(load_tokens(SHIPPED_WEIGHTS), [passages])
    eager, served = (one._second_look._graph(**inputs)[0] for one in (grounder, shipped_models[1]))
    assert np.allclose(eager, served, atol=0.15)


def test_training_writes_a_grounder_that_has_learned(data):
    config = data / "config.toml"
    config.write_text(
        "[grounder]\ncommands_per_screen = 60\nepochs = 10\nmembers = 1\ndescribed = 8\nsecond_look.epochs = 1"
    )
    arguments = ["all", data, "grounder", "--out", data / "out", "--config", config, "--checkpoints", data / "saved"]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert "grounder, tasks complete: 100.0 (shipped: " in result.output
    record = read_manifest(data / "out")["grounder"]
    assert record.config["epochs"] == 10
    assert record.command == "make train DATA=DATA STAGES=grounder ARGS='--config CONFIG'"
    assert record.data["tasks/single-own.jsonl.gz"] == checksum(data / "tasks/single-own.jsonl.gz")
    assert (data / "out" / SECOND_LOOK_FILE).read_bytes() != (SHIPPED_WEIGHTS / SECOND_LOOK_FILE).read_bytes()
    grounder, corpus = Grounder(data / "out"), Corpus.in_folder(data)
    assert grounder.ground(step("three dots"), SCREEN).candidates[0].object.label == "More options"
    plans = {row["text"]: [labelled_step(row["text"], row["steps"][0])] for row in corpus.rows("tasks/recorded")}
    figures = evaluate(corpus, lambda text: plans.get(text, []), grounder.ground)
    assert (figures["tasks"]["complete"].value, figures["tasks"]["complete"].count) == (100, 4)
    assert figures["task_steps"]["said_absent"].count == 4


def test_fine_tuning_learns_an_apps_own_name_for_a_thing(data, shipped_models):
    asked = step("Juice gauge")
    assert shipped_models[1].ground(asked, SCREEN).status != "found"
    config = CONFIG.changed(fine_tuning={"grounder": {"commands_per_screen": 4, "epochs": 30, "rate": 2e-3}})
    fine_tune(data / "tasks/recorded.jsonl.gz", data / "screens/screens.jsonl.gz", data / "out", config=config)
    grounding = Grounder(data / "out").ground(asked, SCREEN)
    assert (grounding.status, grounding.candidates[0].object.label) == ("found", "Storage")


def test_cross_validation_scores_every_row_once(data):
    config = CONFIG.changed(grounder={"commands_per_screen": 4, "epochs": 1, "members": 1, "described": 0})
    [figures] = cross_validate(data, SHIPPED_WEIGHTS, 0, checkpoints=data, folds=2, config=config).values()
    best = figures["task_steps"]["best"]
    assert best.count == 9
    assert best.low <= best.value <= best.high
