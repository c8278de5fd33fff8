"""Trains the networks that judge a touch's risk, over the multilingual encoder, which stays as it is."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from models.languages.encoder import MultilingualEncoder, load_encoder
from models.risk.judge import RISK_FILE, piece_ids
from models.risk.language import LANGUAGE_FILE
from models.training.config import CONFIG, Config
from models.training.risk.corpus import Corpus
from models.training.risk.examples import examples_of
from models.training.risk.language import train_language
from models.training.risk.network import RiskNetwork, export_risk, fit_member

_BATCH = 32

log = logging.getLogger(__name__)


def train(corpus: Corpus, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    """`out` holds the multilingual encoder already."""
    torch.manual_seed(seed)
    random, examples, encoder = Random(seed), examples_of(corpus, seed), load_encoder(out, "cpu")
    log.info("Encoding %d texts", len(examples))
    names = name_vectors(encoder, [example.text for example in examples])
    log.info("Training the risk network")
    fitted = [
        fit_member(examples, names, encoder.tokens, config.risk, random, checkpoints / f"risk-{number}.pt")
        for number in range(config.risk.members)
    ]
    export_risk(RiskNetwork(fitted), out / RISK_FILE)
    log.info("Training the language network")
    train_language(corpus, out / LANGUAGE_FILE, config.risk.language, Random(seed), checkpoints / "language.pt")


def name_vectors(encoder: MultilingualEncoder, texts: Sequence[str]) -> Tensor:
    """From the encoder that is served, in batches of like length."""
    ordered = sorted(texts, key=lambda text: len(piece_ids(encoder.tokens, text)))
    batches = (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
    found = dict(zip(ordered, (vector for batch in batches for vector in encoder.encode_together(batch)), strict=True))
    return torch.from_numpy(np.stack([found[text] for text in texts]))
