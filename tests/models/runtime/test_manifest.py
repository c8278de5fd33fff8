"""Weights are loaded only while their files, and what they take from the code, are as in training."""

import json
from dataclasses import replace

import pytest

from emulator.errors import WeightsError
from models.extractor import Extractor
from models.extractor import fit as extractor_fit
from models.extractor.text import pieces
from models.grounder import features
from models.grounder import fit as grounder_fit
from models.grounder.grounder import Grounder
from models.icons import crops, recognition
from models.icons.table import icons
from models.policy import observation, policy
from models.policy.policy import load_policy
from models.risk import judge, language
from models.runtime import sessions
from models.runtime.manifest import MANIFEST_FILE, checksum, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS

SHIPPED = read_manifest(SHIPPED_WEIGHTS)
FILES = sorted(path.name for path in SHIPPED_WEIGHTS.iterdir())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The shipped files. No network is run here, so the smallest is opened in place of each."""
    monkeypatch.setattr(
        sessions, "_open", lambda path, provider, open=sessions._open: open(SHIPPED_WEIGHTS / "language.onnx", provider)
    )
    for name in FILES:
        (tmp_path / name).symlink_to(SHIPPED_WEIGHTS / name)
    return tmp_path


@pytest.fixture
def other_code(monkeypatch):
    """Changes the code as an edit would, with nothing computed before or kept after."""

    def forget():
        for cached in (extractor_fit.extractor_fit, grounder_fit.example_features, language._word_grams):
            cached.cache_clear()

    forget()
    yield monkeypatch.setattr
    forget()


def load(folder):
    return Extractor(folder, "cpu"), Grounder(folder, "cpu"), load_policy("modular", folder, "cpu")


def rewrite(path, content):
    path.unlink()
    path.write_bytes(content)


def test_the_manifest_tells_of_each_shipped_file():
    assert sorted([MANIFEST_FILE, *(name for record in SHIPPED.values() for name in record.files)]) == FILES
    for stage, record in SHIPPED.items():
        assert len(record.commit) == 40
        assert record.source and record.licence and record.command
        assert stage == "tokens" or (record.data and record.figures)


@pytest.mark.parametrize(
    "name", ["modular.onnx", "tokens.npy", "icons.onnx", "multilingual-judge.json", "risk.onnx", "language.onnx"]
)
def test_a_file_that_is_missing_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(WeightsError, match=f"{name} can't be loaded.*whole folder of weights"):
        load(folder)


def test_a_file_from_another_training_is_refused_though_it_would_run(folder):
    rewrite(folder / "modular.onnx", (folder / "monolithic.onnx").read_bytes())
    with pytest.raises(WeightsError, match=r"modular\.onnx is not the file.*STAGES=policies"):
        load(folder)


def test_a_new_name_encoder_needs_a_new_grounder(folder):
    rewrite(folder / "names.onnx", (folder / "multilingual.onnx").read_bytes())
    manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
    manifest["names"]["files"]["names.onnx"] = checksum(folder / "names.onnx")
    rewrite(folder / MANIFEST_FILE, json.dumps(manifest).encode())
    with pytest.raises(WeightsError, match=r"trained over another names\.onnx.*STAGES=grounder"):
        load(folder)


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"extractor": {"files": 3}}', b"\xff"])
def test_a_damaged_manifest_is_refused(folder, content):
    rewrite(folder / MANIFEST_FILE, content)
    with pytest.raises(WeightsError, match=MANIFEST_FILE):
        load(folder)


def swapped(values):
    return (values[1], values[0], *values[2:])


@pytest.mark.parametrize(
    ("module", "name", "change", "stage", "cause"),
    [
        (extractor_fit, "KINDS", swapped, "extractor", "kinds of step"),
        (extractor_fit, "EXPECT", lambda place: place - 1, "extractor", "places of outputs"),
        (recognition, "_planes", lambda planes: lambda crops: planes(crops) / 255, "icons", "crops"),
        (crops, "_MARGIN", lambda margin: 2 * margin, "icons", "crops"),
        (observation, "_state", lambda state: lambda thing: swapped(state(thing)), "policies", "facts of objects"),
        (pieces, "_case", lambda _: lambda piece: piece.isupper(), "extractor", "features of text"),
        (features, "_SOURCES", swapped, "grounder", "features of screens"),
        (features, "GRID", lambda grid: grid - 1, "grounder", "features of screens"),
        (features, "senses", lambda senses: lambda stems: senses(()), "grounder", "features of screens"),
        (recognition, "icons", lambda _: lambda: swapped(icons()), "icons", "icons"),
        (judge, "CLASSES", swapped, "risk", "kinds of risk"),
        (language, "BUCKETS", lambda buckets: buckets // 2, "risk", "features of labels"),
        (policy, "MODULES", swapped, "policies", "operations and modules"),
    ],
)
def test_code_that_no_longer_fits_the_weights_is_refused(folder, other_code, module, name, change, stage, cause):
    other_code(module, name, change(getattr(module, name)))
    with pytest.raises(WeightsError, match=f"'{stage}'.*trained for other {cause}"):
        load(folder)


def test_other_names_for_icons_still_fit(folder, other_code):
    other_code(
        recognition, "icons", lambda: [replace(icon, looks=icon.looks[::-1], purposes=("zap",)) for icon in icons()]
    )
    assert load(folder)[1].provider == sessions.CPU
