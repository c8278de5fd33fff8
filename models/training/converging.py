"""Trains a network until its score on held-out rows stops improving."""

import logging
from collections.abc import Callable, Iterable
from copy import deepcopy
from itertools import count
from typing import TypeVar

import torch
from torch import Tensor, nn

from models.training.precision import fastest_precision

T = TypeVar("T")

_WARM_UP, _CUT = 100, 0.3
log = logging.getLogger(__name__)


def converge(
    module: nn.Module,
    next_round: Callable[[], Iterable[T]],
    loss_of: Callable[[T], Tensor],
    score: Callable[[], float],
    rate: float,
    *,
    patience: int = 2,
    cuts: int = 2,
) -> list[float]:
    """Leaves the module as it was after its best round, and gives the score after each round. Higher is better.

    After `patience` rounds with no new best, it goes back to the best and cuts the rate. After `cuts` cuts, it stops.
    """
    optimiser = torch.optim.AdamW(module.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    scores: list[float] = []
    best, idle, updates = deepcopy(module.state_dict()), 0, count(1)
    while cuts >= 0:
        module.train()
        for batch in next_round():
            optimiser.param_groups[0]["lr"] = rate * min(next(updates) / _WARM_UP, 1)
            with fastest_precision():
                loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(module.parameters(), 1.0, foreach=True)
            optimiser.step()
        module.eval()
        with torch.no_grad():
            scores.append(score())
        log.info("round %d at a rate of %.1e: %.2f", len(scores), rate, scores[-1])
        if scores.index(max(scores)) == len(scores) - 1:
            best, idle = deepcopy(module.state_dict()), 0
        elif (idle := idle + 1) == patience:
            module.load_state_dict(best)
            rate, idle, cuts = rate * _CUT, 0, cuts - 1
    return scores
