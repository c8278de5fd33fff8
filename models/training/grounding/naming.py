"""Tunes the name encoder, so that other wordings of a label lie nearer to it than its look-alikes do."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from models.english.synonyms import groups, senses
from models.grounder.names import NAMES_FILE, token_ids
from models.runtime.tokens import WIDTH, Tokens, load_tokens
from models.training.config import CONFIG, Config
from models.training.encoder import pretrained_encoder
from models.training.export import export
from models.training.grounding.corpus import Corpus, fold_of
from models.training.grounding.fitting import batches_of, optimise
from models.training.grounding.network import NameEncoder
from models.training.grounding.vocabulary import LabelVocabulary
from models.wording import wording

_BATCH, _DROPOUT = 48, 0.1
_SHARPNESS = 14
_NEAREST_OTHER = 0.4
_UNSEEN_ONE_IN = 4


@dataclass(frozen=True, slots=True)
class Triple:
    name: str
    label: str
    other: str


def is_unseen(label: str) -> bool:
    """Some wordings are kept from the encoder, so that the grounding network learns how far to trust it on new ones."""
    return fold_of(label, _UNSEEN_ONE_IN) == 0


def triples_of(vocabulary: LabelVocabulary, random: Random) -> list[Triple]:
    pairs = [(name, value) for value, names in vocabulary.icons.items() for name in names]
    pairs += [
        (name, random.choice([other for other in group.names[:4] if other != name]))
        for group in groups()
        if group.section != "verbs"
        for name in group.names
    ]
    found = [(name, label, vocabulary.look_alike(label, random)) for name, label in pairs]
    for row in vocabulary.wordings:
        if not is_unseen(row["label"]):
            for name in filter(None, (*row["same"], row["intent"])):
                found.append((name, row["label"], vocabulary.look_alike(row["label"], random)))
    for pair in random.sample(vocabulary.siblings, min(len(vocabulary.siblings), len(found) // 5)):
        label, other = random.sample(pair, 2)
        found.append((f"{label} {random.choice(('option', 'button', 'tab', 'setting'))}", label, other))
    return [Triple(*(wording(text).plain for text in texts)) for texts in found]


def encode(encoder: NameEncoder, tokens: Tokens, texts: list[str]) -> Tensor:
    rows = [token_ids(tokens, text) for text in texts]
    ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for index, row in enumerate(rows):
        ids[index, : len(row)] = row
    vectors: Tensor = encoder(torch.from_numpy(tokens.vectors(ids)), torch.from_numpy(ids > 0).float())
    return vectors.float()


def train_names(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    """`out` holds the token table already."""
    torch.manual_seed(seed)
    corpus, random, tokens = Corpus.in_folder(data), Random(seed), load_tokens(out)
    vocabulary = LabelVocabulary(corpus, corpus.training_screens())
    encoder = NameEncoder(pretrained_encoder(config.pretrained.names, _DROPOUT))

    def loss_of(batch: list[Triple]) -> Tensor:
        names = [triple.name for triple in batch]
        labels = [triple.label for triple in batch] + [triple.other for triple in batch]
        vectors = encode(encoder, tokens, labels)
        logits = _SHARPNESS * encode(encoder, tokens, names) @ vectors.T
        also_right = torch.tensor([[_alike(triple, label) for label in labels] for triple in batch])
        also_right.fill_diagonal_(False)
        right, other = vectors.chunk(2)
        too_near = ((right * other).sum(dim=1) - _NEAREST_OTHER).relu() * ~also_right.diagonal(len(batch))
        chosen = logits.float().masked_fill(also_right, -1e4)
        return nn.functional.cross_entropy(chosen, torch.arange(len(batch))) + 2 * too_near.mean()

    def length(triple: Triple) -> int:
        return max(len(triple.name), len(triple.label), len(triple.other))

    epochs = (triples_of(vocabulary, random) for _ in range(config.names.epochs))
    batches = [batch for triples in epochs for batch in batches_of(triples, length, _BATCH, 1, random)]
    optimise(encoder, batches, loss_of, config.names.rate, checkpoints / "names.pt")
    export_names(encoder, out / NAMES_FILE)


def _alike(triple: Triple, label: str) -> bool:
    shared = senses(wording(triple.name).stems).whole & senses(wording(label).stems).whole
    return label in (triple.name, triple.label) or bool(shared)


def export_names(encoder: NameEncoder, path: Path) -> None:
    inputs = {"vectors": torch.zeros(2, 5, WIDTH), "mask": torch.ones(2, 5)}
    export(encoder, inputs, {name: {0: "batch", 1: "length"} for name in inputs}, ["names"], path)
