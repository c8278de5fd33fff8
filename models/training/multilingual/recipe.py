"""From the pretrained model to the four multilingual files."""

from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
import torch

from models.languages.encoder import ENCODER_FILE, multilingual_tokens
from models.training.config import CONFIG, Config, Updates
from models.training.encoder import Encoder, pretrained_encoder
from models.training.grounding.naming import export_names
from models.training.grounding.network import NameEncoder
from models.training.multilingual.catalogues import Texts, read_catalogues
from models.training.multilingual.judging import write_judge
from models.training.multilingual.pairs import pairs_of
from models.training.multilingual.tuning import Pairs, tune
from models.training.multilingual.vocabulary import common_words, write_vocabulary
from models.training.rows import read_rows

_DROPOUT = 0.2


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    """`out` holds the English tokenizer already."""
    torch.manual_seed(seed)
    android = [row["text"] for row in read_rows(data, "android/strings", "train")]
    others, pretrained = read_catalogues(data / "locale"), config.pretrained.multilingual
    unseen = defaultdict(list)
    for row in read_rows(data, "android/strings", "dev"):
        unseen[row["app"]].append(row["text"])
    wordings = read_rows(data, "screens/wordings", "train")
    english = [text for row in wordings for text in (row["label"], *row["same"], *row["different"])]
    write_vocabulary(out, pretrained, [*english, *(text for texts in android for text in texts.values())])
    encoder = pretrained_encoder(pretrained, _DROPOUT)
    _write_encoder(out, encoder, android, others, config.multilingual, Random(seed), checkpoints / "multilingual.pt")
    originals = [texts["en"] for texts in (*android, *others)]
    write_judge(out, [*originals, *common_words(out, pretrained)], list(unseen.values()), Random(seed))


def _write_encoder(
    out: Path,
    encoder: Encoder,
    android: list[Texts],
    others: list[Texts],
    config: Updates,
    random: Random,
    checkpoint: Path,
) -> None:
    """Over the vocabulary that is in `out`."""
    device, tokens = "cuda" if torch.cuda.is_available() else "cpu", multilingual_tokens(out)
    table = torch.from_numpy(tokens.vectors(np.arange(tokens.tokenizer.get_vocab_size())))
    pairs = Pairs(*(part.to(device) for part in pairs_of(android, others, tokens, random)))
    tune(encoder.to(device), table.to(device), pairs, config, checkpoint)
    export_names(NameEncoder(encoder.cpu()), out / ENCODER_FILE)
