"""The risk head's examples, from the written texts and a few entries that stand in for the catalogues."""

import random

import pytest

from models.risk import KINDS
from models.risk.touch import pair
from models.training.risk.composing import Composer
from models.training.risk.corpus import key, written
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
def drawn(corpus):
    composer = Composer(corpus, random.Random(0))
    return [composer.draw() for _ in range(4000)]


def test_every_kind_is_drawn_and_every_filler_filled(drawn):
    assert {kind for _, kind in drawn} == set(KINDS)
    assert not [touch for touch, _ in drawn if "{" in "".join(pair(touch))]


def test_a_label_keeps_its_meaning_wherever_it_stands(drawn):
    def kinds(*labels):
        return {kind for touch, kind in drawn if touch.label in labels and touch.act == "tap" and not touch.purpose}

    assert kinds("Cancel", "No", "Abbrechen", "取消") == {"harmless"}
    assert kinds("Pagina verwijderen") == {"unknown"}
    assert kinds("OK") > {"harmless", "erase", "pay", "unknown"}


def test_a_translation_takes_the_risk_of_its_english_and_risk_wins_a_conflict(corpus):
    assert {"seite löschen", "eliminar cuenta"} <= corpus.texts("tap erase") - corpus.texts("tap harmless")


def test_texts_that_are_kept_aside_are_not_trained_on():
    train, dev = ({key(entry["en"]) for entry in written(split).entries("tap ", "says ")} for split in ("train", "dev"))
    assert len(dev) > 100
    assert not train & dev
