"""`make train` as a whole: its stages, its config, and what a cut or a change leaves behind."""

import json
from dataclasses import replace
from functools import partial
from itertools import count

import pytest
import torch
from filelock import FileLock
from torch import nn
from typer.testing import CliRunner

from emulator.errors import WeightsError
from models.icons.recognition import Recognizer
from models.runtime.manifest import MANIFEST_FILE, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training import checkpoints, keeping
from models.training.__main__ import app
from models.training.config import CONFIG, read_config
from models.training.grounding.fitting import optimise
from models.training.provenance import record_fine_tuning
from models.training.stages import STAGES

SHIPPED = read_manifest(SHIPPED_WEIGHTS)


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


@pytest.fixture
def quick(tmp_path, monkeypatch):
    """Puts a stage in place whose training is to write its config, and gives the folders of its checkpoints."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows").write_text("one")

    def put(name, cuts=0):
        runs, stage = [], STAGES[name]

        def train(data, out, seed, *, checkpoints, config):
            runs.append(checkpoints)
            (out / stage.files[0]).write_text(config.model_dump_json())
            if len(runs) <= cuts:
                raise TimeoutError

        monkeypatch.setitem(STAGES, name, replace(stage, train=train, score=lambda *_: {"right": 50}, data=("rows",)))
        return runs

    return put


def test_each_shipped_file_is_the_output_of_one_stage():
    assert {name: set(stage.files) for name, stage in STAGES.items()} == {
        name: set(record.files) for name, record in SHIPPED.items()
    }
    made = set()
    for stage in STAGES.values():
        assert made >= {*stage.over, *stage.taught_by} and set(stage.over) == set(SHIPPED[stage.name].over)
        made |= set(stage.files)


def test_a_stage_runs_again_only_when_an_input_has_changed(quick, tmp_path):
    runs = quick("icons")
    for _ in range(2):
        assert "icons, right: 50.0 (shipped: not measured)" in command("all", ".", "icons")
    assert len(runs) == 1
    command("all", ".", "icons", "--seed", 1)
    (tmp_path / "rows").write_text("two")
    command("all", ".", "icons", "--seed", 1)
    assert len(set(runs)) == 3
    manifest = read_manifest(tmp_path / "build/weights")
    assert manifest.pop("icons").config["seed"] == 1
    assert manifest == {name: record for name, record in SHIPPED.items() if name != "icons"}


def test_a_cut_leaves_the_folder_as_it_was_and_keeps_the_checkpoints(quick, tmp_path):
    runs = quick("icons", cuts=1)
    with pytest.raises(TimeoutError):
        command("all", ".", "icons")
    Recognizer(tmp_path / "build/weights", "cpu")
    assert runs[0].exists()
    command("all", ".", "icons")
    assert runs[0] == runs[1] and not runs[0].exists()


def test_the_stages_that_a_new_encoder_outdates_are_named_and_not_built_on(quick):
    quick("names")
    runs = quick("policies")
    output = command("all", ".", "names")
    assert [name for name in STAGES if f"STAGES={name}" in output] == ["grounder", "policies"]
    with pytest.raises(WeightsError, match="STAGES=grounder"):
        command("all", ".", "policies")
    assert not runs


def test_what_can_be_refused_is_refused_before_any_training(quick, tmp_path):
    runs = quick("icons")
    with pytest.raises(FileNotFoundError, match=r"'extractor' needs .*androidhowto"):
        command("all", ".", "icons", "extractor")
    with pytest.raises(ValueError, match=r"no stage icon\. Choose from"):
        command("all", ".", "icons", "icon")
    with FileLock(tmp_path / "checkpoints/training.lock"), pytest.raises(ValueError, match="Another training"):
        command("all", ".", "icons")
    assert not runs


def test_weights_that_were_measured_and_accepted_load_again(quick, tmp_path):
    quick("names")
    quick("icons")
    command("all", ".", "names")
    folder = tmp_path / "build/weights"
    manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
    manifest["icons"] |= {"fit": {"icons": "of an older table"}, "figures": {"right": 49}}
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest))
    assert command("measure", ".", "icons", "--models", folder) == "icons, right: 50 (manifest: 49.0)\n"
    with pytest.raises(WeightsError, match="other icons"):
        Recognizer(folder, "cpu")
    command("measure", ".", "icons", "--models", folder, "--accept")
    Recognizer(folder, "cpu")
    (folder / "icons.onnx").write_text("from another training")
    with pytest.raises(WeightsError, match="is not the file"):
        command("measure", ".", "icons", "--models", folder, "--accept")


@pytest.mark.parametrize("name", ["tokenizer.json", MANIFEST_FILE])
def test_a_users_own_file_is_not_replaced(quick, tmp_path, name):
    quick("icons")
    (tmp_path / name).write_text("{}")
    for arguments in (("all", ".", "icons"), ("fine-tune", "rows", "rows")):
        with pytest.raises(ValueError, match=f"{name} would be replaced"):
            command(*arguments, "--out", ".")
    assert (tmp_path / name).read_text() == "{}"


def test_fine_tuning_replaces_an_earlier_fine_tuning_and_no_other_training(quick, tmp_path):
    quick("icons")
    command("all", ".", "icons")
    with pytest.raises(ValueError, match=r"icons\.onnx would be replaced"):
        command("fine-tune", "rows", "rows")
    record_fine_tuning(tmp_path / "build/weights", "icons", 0, CONFIG.icons)
    (tmp_path / "rows").write_text('{"text": "Tap OK."}')
    with pytest.raises(ValueError, match="must hold tasks"):
        command("fine-tune", "rows", "rows")


def test_slow_work_is_done_again_only_for_other_inputs_or_other_code(tmp_path, monkeypatch):
    work = partial(keeping.kept, tmp_path / "part.pt", count().__next__)
    assert [work("a"), work("a"), work("b")] == [0, 0, 1]
    monkeypatch.setattr(keeping, "code_digest", lambda: "edited")
    assert work("b") == 2


def test_a_config_needs_only_what_it_changes(tmp_path):
    (tmp_path / "own.toml").write_bytes(b"\xef\xbb\xbf[extractor]\r\nfirst.updates = 7\r\n")
    config = read_config(tmp_path / "own.toml")
    assert (config.extractor.first.updates, config.extractor.second) == (7, CONFIG.extractor.second)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[names]\nepoch = 2", r"names\.epoch: Extra"),
        ("[names]\nrate = -1", r"names\.rate: .*greater than 0"),
        ("[extractor.mixture]\nproze = 1", "proze"),
        ('[pretrained.names]\nrevision = "main"', r"pretrained\.names\.revision"),
        ("[names", "not TOML"),
    ],
)
def test_a_faulty_config_names_its_key(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_config(tmp_path / "own.toml")


@pytest.mark.parametrize("cut", [0, 5, 11])
def test_a_loop_that_was_cut_ends_with_the_same_weights(tmp_path, monkeypatch, cut):
    monkeypatch.setattr(checkpoints, "SAVE_EVERY", 0)

    def trained(checkpoint, cut=None):
        torch.manual_seed(0)
        network, seen = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.5), nn.Linear(8, 1)), []

        def loss_of(batch):
            if batch == cut:
                raise TimeoutError
            seen.append(batch)
            return (network(torch.randn(3, 4)).float() - batch).square().mean()

        optimise(network, range(12), loss_of, 0.1, checkpoint)
        return nn.utils.parameters_to_vector(network.parameters()).tolist(), seen

    whole, _ = trained(None)
    with pytest.raises(TimeoutError):
        trained(tmp_path / "loop.pt", cut)
    assert trained(tmp_path / "loop.pt") == (whole, list(range(cut, 12)))
    assert trained(tmp_path / "loop.pt") == (whole, [])
