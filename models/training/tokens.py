"""The pretrained models' vocabularies, and the English token tables."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from models.extractor import EXTRACTOR_TABLE
from models.runtime.tokens import ROW, TABLE_FILE, TOKENIZER_FILE
from models.training.config import Config, Pretrained


def pretrained_tokenizer(pretrained: Pretrained) -> Tokenizer:
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(
        pretrained.name, revision=pretrained.revision
    ).backend_tokenizer
    return tokenizer


def pretrained_vectors(pretrained: Pretrained) -> NDArray[np.float32]:
    model = AutoModel.from_pretrained(pretrained.name, revision=pretrained.revision)
    vectors: NDArray[np.float32] = model.state_dict()["embeddings.word_embeddings.weight"].numpy()
    return vectors


def write_tokens(folder: Path, config: Config) -> None:
    """The two English encoders share a vocabulary. Training reads their int8 vectors, to see what serving does."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = pretrained_tokenizer(config.pretrained.names)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    for file, pretrained in ((TABLE_FILE, config.pretrained.names), (EXTRACTOR_TABLE, config.pretrained.extractor)):
        vectors = pretrained_vectors(pretrained)
        table = np.zeros(len(vectors), ROW)
        table["scale"] = np.abs(vectors).max(axis=1) / 127
        table["values"] = np.rint(vectors / table["scale"][:, None])
        np.save(folder / file, table)
