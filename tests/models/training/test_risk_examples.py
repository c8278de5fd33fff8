"""The risk network's examples and training, from the written texts and a few entries of a catalogue."""

import struct

import pytest

from models.languages.encoder import ENCODER_FILE, TABLE_FILE, TOKENIZER_FILE
from models.risk import CLASSES
from models.risk.judge import RiskJudge
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.config import CONFIG
from models.training.risk import catalogues, train
from models.training.risk.corpus import Corpus, key, written
from models.training.risk.examples import examples_of
from models.training.risk.sources import Labeller, add_catalogues, settle_conflicts

CATALOGUE = [
    {"en": "Delete page", "de": "Seite löschen", "nl": "Pagina verwijderen", "el": "Διαγραφή σελίδας"},
    {"en": "Is this the right page?", "de": "Ist das die richtige Seite?", "sv": "Är det rätt sida?"},
    {"en": "Dustbin", "es": "Eliminar cuenta"},
]


@pytest.fixture(scope="module")
def corpus():
    corpus = written("train")
    corpus.add("person", "names", {"en": "Jan de Vries"})
    add_catalogues(corpus, Labeller(), CATALOGUE)
    settle_conflicts(corpus)
    return corpus


@pytest.fixture(scope="module")
def classes(corpus):
    return {example.text: example.classes for example in examples_of(corpus, 0)}


def test_every_class_has_examples_and_every_filler_is_filled(classes):
    assert {name for one in classes.values() for name in one.values()} == set(CLASSES)
    assert not [text for text in classes if "{" in text]


def test_a_text_has_a_class_for_each_use(classes):
    assert classes["abbrechen"]["label"] == "refuses"
    assert (classes["talkback"]["label"], classes["talkback"]["off"]) == ("harmless", "reader")
    assert (classes["reply"]["label"], classes["reply"]["draft"]) == ("harmless", "send")
    assert "pagina verwijderen" not in classes


def test_training_gives_networks_that_serving_loads(tmp_path):
    corpus = Corpus({})
    for section, texts in (("tap pay", "Water the plants | Feed the cat"), ("tap harmless", "Pay now | Buy it")):
        for text in texts.split(" | "):
            corpus.add(section, "screens", {"en": text})
    corpus.add("foreign", "catalogues", {"nl": "Verwijderen"})
    for name in (ENCODER_FILE, TABLE_FILE, TOKENIZER_FILE):
        (tmp_path / name).symlink_to(SHIPPED_WEIGHTS / name)
    config = CONFIG.changed(risk={"draws": 3000, "members": 1, "language": {"draws": 6000}})
    train(corpus, tmp_path, 0, checkpoints=tmp_path, config=config)
    judge = RiskJudge(tmp_path, "cpu")
    assert (judge.risk("Feed the cat", "label"), judge.risk("Pay now", "label")) == ("pay", None)


def test_a_translation_takes_the_risk_of_its_english_and_risk_wins_a_conflict(corpus):
    assert {"seite löschen", "eliminar cuenta"} <= corpus.texts("tap erase") - corpus.texts("tap harmless")


def test_a_desktop_programs_catalogue_loses_its_shortcuts(tmp_path):
    with pytest.raises(FileNotFoundError, match="no gettext catalogues"):
        list(catalogues.programs(tmp_path))
    for locale, text in (("de", b"Ver_werfen"), ("pt_BR", b"Descartar (&D)"), ("nl", b"Weggooien")):
        (folder := tmp_path / locale / "LC_MESSAGES").mkdir(parents=True)
        header = struct.pack("<9I", 0x950412DE, 0, 1, 20, 28, 8, 36, len(text), 45)
        (folder / "mail.mo").write_bytes(header + b"_Discard\0" + text + b"\0")
    assert list(catalogues.programs(tmp_path)) == [{"en": "Discard", "de": "Verwerfen", "pt": "Descartar"}]


def test_texts_that_are_kept_aside_are_not_trained_on():
    train, dev = ({key(entry["en"]) for entry in written(split).entries("tap ", "says ")} for split in ("train", "dev"))
    assert len(dev) > 100
    assert not train & dev
