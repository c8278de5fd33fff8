"""The controller's BiLSTM and linear-chain CRF, and their training."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from models.policy.controller import Segment, pieces_of, segments_of, tags_of, viterbi
from models.runtime.tokens import WIDTH, Tokens
from models.training.export import export_recurrent

Labelled = tuple[str, list[Segment]]

_BATCH = 24


class Reader(nn.Module):
    """A BiLSTM over the frozen vectors of word pieces."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Linear(WIDTH, width), nn.LayerNorm(width), nn.Dropout(0.1))
        self.lstm = nn.LSTM(width, width, layers, batch_first=True, dropout=0.2 * (layers > 1), bidirectional=True)

    def forward(self, vectors: Tensor) -> Tensor:
        states: Tensor = self.lstm(self.narrow(vectors))[0]
        return states


class Tagger(nn.Module):
    def __init__(self, types: int, width: int = 64) -> None:
        super().__init__()
        self.reader = Reader(width, 2)
        self.score = nn.Linear(2 * width, 2 * types + 1)
        # A segment's inside follows only its own beginning or inside.
        before, after = torch.arange(2 * types + 1)[:, None], torch.arange(2 * types + 1)
        stray = (after > 0) & (after % 2 == 0) & (before != after) & (before != after - 1)
        self.transitions = nn.Parameter(-20.0 * stray)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        return self.score(self.reader(vectors)), self.transitions.clone()


def surprise(scores: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """The CRF's negative log-likelihood of each row of `tags`, by the forward algorithm."""
    path = scores.gather(2, tags[..., None]).sum(dim=(1, 2)) + transitions[tags[:, :-1], tags[:, 1:]].sum(dim=1)
    total, *rest = scores.unbind(dim=1)
    odds = transitions.exp()
    for row in rest:
        peak = total.detach().amax(dim=1, keepdim=True)
        total = ((total - peak).exp() @ odds).log() + peak + row
    return total.logsumexp(dim=1) - path


def fit_tagger(texts: Sequence[Labelled], types: int, tokens: Tokens, epochs: int, rate: float, seed: int) -> Tagger:
    torch.manual_seed(seed)
    chance, tagger = random.Random(seed), Tagger(types)
    # A batch holds texts of one length, so that nothing needs a mask.
    by_length = defaultdict(list)
    for text, segments in texts:
        pieces = pieces_of(tokens, text)
        by_length[len(pieces.ids)].append((pieces.ids, tags_of(pieces, segments)))
    batches = []
    for _ in range(epochs):
        groups = [chance.sample(group, len(group)) for group in by_length.values()]
        epoch = [group[start : start + _BATCH] for group in groups for start in range(0, len(group), _BATCH)]
        batches += chance.sample(epoch, len(epoch))
    optimiser = torch.optim.AdamW(tagger.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches), pct_start=0.1)
    for batch in batches:
        ids, tags = map(np.stack, zip(*batch, strict=True))
        scores, transitions = tagger(torch.from_numpy(tokens.vectors(ids)))
        optimiser.zero_grad()
        (surprise(scores, transitions, torch.from_numpy(tags)).sum() / _BATCH).backward()
        nn.utils.clip_grad_norm_(tagger.parameters(), 5.0)
        optimiser.step()
        schedule.step()
    return tagger.eval()


@torch.no_grad()
def exact_match(tagger: Tagger, texts: Sequence[Labelled], tokens: Tokens) -> float:
    """The percentage of texts whose whole sequence of types is right."""
    right = 0
    for text, segments in texts:
        pieces = pieces_of(tokens, text)
        scores, transitions = tagger(torch.from_numpy(tokens.vectors(pieces.ids[None])))
        found = segments_of(pieces, viterbi(scores[0].numpy(), transitions.numpy()))
        right += [segment.type for segment in found] == [segment.type for segment in segments]
    return round(100 * right / len(texts), 1)


def export_tagger(tagger: Tagger, path: Path) -> None:
    inputs = {"vectors": torch.zeros(1, 5, WIDTH)}
    export_recurrent(tagger, inputs, {"vectors": {1: "pieces"}}, ["scores", "transitions"], path)
