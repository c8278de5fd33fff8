import json
import struct
from random import Random

import numpy as np
import torch

from models.languages.encoder import ENCODER_FILE, TABLE_FILE, TOKENIZER_FILE, multilingual_tokens
from models.languages.judge import JUDGE_FILE
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.config import Updates
from models.training.encoder import Encoder
from models.training.grounding.network import NameEncoder
from models.training.multilingual.catalogues import LANGUAGES, read_catalogues
from models.training.multilingual.judging import write_judge
from models.training.multilingual.pairs import pairs_of
from models.training.multilingual.tuning import PADDING, tune

WORDS = {"Show": "Anzeigen", "Hide": "Ausblenden", "Battery": "Akku", "Show all": "Alle anzeigen", "Clock": "Uhr"}
TEXTS = [{"en": english} | dict.fromkeys(LANGUAGES, german) for english, german in WORDS.items()]


def test_tuning_brings_translations_together(tmp_path):
    torch.manual_seed(0)
    tokens, network = multilingual_tokens(SHIPPED_WEIGHTS), NameEncoder(Encoder(1, 0))
    table = torch.from_numpy(tokens.vectors(np.arange(tokens.tokenizer.get_vocab_size())))
    pairs = pairs_of(TEXTS, [], tokens, Random(0))

    def nearest():
        ids = pairs.ids[torch.cat([pairs.names[:5], pairs.labels[:5, 0]])]
        names, labels = network(table[ids], (ids != PADDING).float()).chunk(2)
        return (names @ labels.T).argmax(dim=1).tolist()

    assert nearest() != [0, 1, 2, 3, 4]
    tune(network.encoder, table, pairs, Updates(updates=20, batch=10, rate=5e-4), tmp_path / "checkpoint.pt")
    assert nearest() == [0, 1, 2, 3, 4]


def test_the_judge_learns_to_trust_nearness_and_knows_no_proper_names(tmp_path):
    for file in (ENCODER_FILE, TABLE_FILE, TOKENIZER_FILE):
        (tmp_path / file).symlink_to(SHIPPED_WEIGHTS / file)
    write_judge(tmp_path, ["Call Ada about batteries"], [TEXTS], Random(0))
    judge = json.loads((tmp_path / JUDGE_FILE).read_text())
    assert judge["weights"][1] > 0
    assert {"about", "ada"} & set(judge["stems"].split()) == {"about"}


def test_chromiums_catalogues_are_read_without_their_shortcuts(tmp_path):
    for locale, text in (("en-US", "&Save $1"), ("zh-CN", "保存$1(&S)")):
        body = text.encode()
        (tmp_path / f"{locale}.pak").write_bytes(struct.pack("<IIHHHIHI", 5, 1, 1, 0, 7, 24, 0, 24 + len(body)) + body)
    assert read_catalogues(tmp_path) == [{"en": "Save {1}", "zh": "保存{1}"}]
