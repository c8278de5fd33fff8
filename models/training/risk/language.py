"""The network that tells an unknown language by its runs of letters, and its training."""

from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from models.risk.language import BUCKETS, grams
from models.training.config import Draws
from models.training.export import export
from models.training.grounding.fitting import optimise
from models.training.risk.corpus import Corpus

_WIDTH, _INNER, _BATCH = 16, 64, 1024
_KNOWN_SHARES = {"labels": 5, "catalogues": 2, "android": 3, "screens": 3, "names": 2, "written": 1, "steps": 1}
_FOREIGN_SHARES = {"foreign labels": 10, "foreign catalogues": 3}
_ONE_WORD = 0.2


class LanguageNetwork(nn.Module):
    table: Tensor

    def __init__(self, table: Tensor, head: nn.Module) -> None:
        super().__init__()
        self.scale, self.head = float(table.abs().max()) / 127, head
        self.register_buffer("table", (table / self.scale).round().to(torch.int8))

    def forward(self, grams: Tensor) -> Tensor:
        chance: Tensor = self.head(self.table[grams].float().mean(0, keepdim=True) * self.scale).sigmoid()[0, 0]
        return chance


def train_language(corpus: Corpus, path: Path, config: Draws, random: Random, checkpoint: Path) -> None:
    bag = nn.EmbeddingBag(BUCKETS, _WIDTH)
    nn.init.normal_(bag.weight, std=0.01)
    head = nn.Sequential(nn.Linear(_WIDTH, _INNER), nn.ReLU(), nn.Linear(_INNER, 1))
    drawn = [
        (text, foreign) for text, foreign in draw_texts(corpus, config.draws, random) if any(map(str.isalpha, text))
    ]
    random.shuffle(drawn)

    def loss_of(batch: list[tuple[str, bool]]) -> Tensor:
        rows = [grams(text) for text, _ in batch]
        starts = torch.tensor([0, *accumulate(map(len, rows[:-1]))])
        logits = head(bag(torch.from_numpy(np.fromiter(chain(*rows), np.int64)), starts))[:, 0].float()
        return nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor([float(one) for _, one in batch]))

    batches = [drawn[start : start + _BATCH] for start in range(0, len(drawn), _BATCH)]
    optimise(nn.ModuleList([bag, head]), batches, loss_of, config.rate, checkpoint)
    network = LanguageNetwork(bag.weight.detach(), head)
    export(network, {"grams": torch.arange(5)}, {"grams": {0: "count"}}, ["foreign"], path)


def draw_texts(corpus: Corpus, draws: int, random: Random) -> Iterator[tuple[str, bool]]:
    """Texts, and whether each is foreign. A button often has one word."""
    pools: dict[str, list[str]] = {}
    for section, sources in corpus.sections.items():
        for source, entries in sources.items():
            name = f"foreign {source}" if section == "foreign" else source
            pools.setdefault(name, []).extend(text for one in entries for text in one.values() if "{" not in text)
    shares = _KNOWN_SHARES | _FOREIGN_SHARES
    for name in sorted(shares.keys() & pools.keys()):
        for text in random.choices(pools[name], k=draws * shares[name] // sum(shares.values())):
            part = random.choice(text.split() or [""]) if random.random() < _ONE_WORD else text[:60]
            yield part, name in _FOREIGN_SHARES
