"""The risk network, over a text's frozen name vector and word pieces, and its training."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from models.risk import CLASSES, USES
from models.risk.judge import piece_ids
from models.runtime.tokens import WIDTH, Tokens
from models.training.config import Draws
from models.training.export import export
from models.training.grounding.fitting import batches_of, optimise
from models.training.risk.examples import Example

_INNER, _BATCH = 256, 256
_NOISE, _DROPOUT, _WITHOUT_PIECES = 0.5, 0.2, 0.25
_UNLABELLED = -100


class Member(nn.Module):
    """The name vector carries the meaning across languages, and the pieces let one telling word count among many."""

    def __init__(self) -> None:
        super().__init__()
        self.piece, self.place = nn.Linear(WIDTH, _INNER), nn.Parameter(torch.zeros(3, _INNER))
        self.mix = nn.Linear(WIDTH + _INNER, _INNER)
        self.shared, self.by_use = nn.Linear(_INNER, len(CLASSES)), nn.Linear(_INNER, len(USES) * len(CLASSES))

    def forward(self, names: Tensor, pieces: Tensor, mask: Tensor) -> Tensor:
        """Logits by text, use and class. A command starts with its verb, and a topic ends with its noun."""
        names, pieces = names * WIDTH**0.5, nn.functional.layer_norm(pieces, (WIDTH,))
        count, length = mask.cumsum(1), mask.sum(1, keepdim=True)
        places = torch.stack([count == 2, count == 3, count == length - 1], dim=-1).to(mask.dtype)
        if self.training:
            names = names + _NOISE * torch.randn_like(names)
            mask = mask * (torch.rand_like(length) > _WITHOUT_PIECES)
        states = self.piece(pieces)
        words = ((states + places @ self.place * 4).relu() * mask[..., None].to(states.dtype)).max(dim=1).values
        joined = nn.functional.dropout(torch.cat([names, words], dim=1), _DROPOUT, self.training)
        # With three axes the product is exported as one that is stored in eight bits.
        hidden = nn.functional.gelu(self.mix(joined[:, None]))
        logits: Tensor = self.shared(hidden) + self.by_use(hidden[:, 0]).unflatten(1, (len(USES), len(CLASSES)))
        return logits


class RiskNetwork(nn.Module):
    def __init__(self, members: Sequence[Member]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, names: Tensor, pieces: Tensor, mask: Tensor) -> Tensor:
        return torch.stack([member(names, pieces, mask).softmax(-1) for member in self.members]).mean(0)


def fit_member(
    examples: Sequence[Example], names: Tensor, tokens: Tokens, config: Draws, random: Random, checkpoint: Path
) -> Member:
    """`names` has a vector for each example."""
    rows = [torch.tensor(piece_ids(tokens, example.text)) for example in examples]
    answers = torch.tensor(
        [[CLASSES.index(one.classes[use]) if use in one.classes else _UNLABELLED for use in USES] for one in examples]
    )
    drawn = random.choices(range(len(examples)), [example.weight for example in examples], k=config.draws)
    member, table = Member(), torch.from_numpy(tokens.vectors(np.arange(tokens.tokenizer.get_vocab_size())))

    def loss_of(batch: list[int]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence([rows[place] for place in batch], batch_first=True, padding_value=-1)
        logits = member(names[batch], table[ids], (ids >= 0).float()).float()
        total = nn.functional.cross_entropy(
            logits.flatten(0, 1), answers[batch].flatten(), label_smoothing=0.01, reduction="sum"
        )
        return total / len(batch)

    batches = batches_of(drawn, lambda place: len(rows[place]), _BATCH, 1, random)
    optimise(member, list(batches), loss_of, config.rate, checkpoint)
    return member


def export_risk(network: RiskNetwork, path: Path) -> None:
    inputs = {"names": torch.zeros(1, WIDTH), "pieces": torch.zeros(1, 5, WIDTH), "mask": torch.ones(1, 5)}
    export(network, inputs, {"pieces": {1: "length"}, "mask": {1: "length"}}, ["chances"], path)
