"""The extractor's optimisation loop, and its loss."""

import logging
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.extractor.decoding import CONVENTIONS, EXPECT, NEEDS_INPUT, WHENS
from models.extractor.document import Mark
from models.extractor.text.pieces import OPENS_MARK, features_of
from models.runtime.tokens import Tokens
from models.training.checkpoints import resumed
from models.training.extraction.batches import EXPECTED, INPUT, KIND, PLACE, SLOT, SPANS, WHEN, Batch
from models.training.extraction.network import Head, Network
from models.training.precision import fastest_precision, has_bf16

log = logging.getLogger(__name__)

MASK, MASKED_SHARE = 103, 0.04
UNMARKED, UNMARKED_SHARE = int(Mark.BOLD | Mark.ITALIC | Mark.CODE) | 1 << OPENS_MARK, 0.15
ROLE_WEIGHT = 0.12
PIECES_PER_STEP = 12


class Rates(NamedTuple):
    """The peak learning rates."""

    encoder: float
    heads: float


def fit(
    network: Network, tokens: Tokens, batches: Iterator[Batch], updates: int, rates: Rates, checkpoint: Path
) -> None:
    # Half as quick again as autocast alone. The optimiser keeps to the weights in float32.
    quick = deepcopy(network).train()
    if has_bf16():
        quick.encoder.bfloat16()
    heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": network.encoder.parameters(), "lr": rates.encoder}, {"params": heads, "lr": rates.heads}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    warm_up = 1 + updates // 25
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min((done + 1) / warm_up, 1 - done / updates))
    recent = []
    for update, batch in resumed(batches, updates, checkpoint, network, optimiser, schedule):
        quick.load_state_dict(network.state_dict())
        with fastest_precision():
            loss = one_pass_loss(quick, tokens, batch)
        quick.zero_grad()
        loss.backward()
        for weight, parameter in zip(network.parameters(), quick.parameters(), strict=True):
            weight.grad = None if parameter.grad is None else parameter.grad.float()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        recent.append(loss.item())
        if update % 100 == 0:
            log.info("%s: update %d of %d, loss %.3f", checkpoint.stem, update, updates, fmean(recent[-100:]))
    network.eval()


def one_pass_loss(network: Network, tokens: Tokens, batch: Batch) -> Tensor:
    ids = batch.ids.masked_fill(torch.rand(batch.ids.shape) < MASKED_SHARE, MASK)
    # Without its marks now and then, a text teaches what the words alone say.
    bits = batch.bits & ~(UNMARKED * (torch.rand(len(ids), 1) < UNMARKED_SHARE))
    vectors, features = map(torch.from_numpy, (tokens.vectors(ids.numpy()), features_of(bits.numpy())))
    states = network.encode(vectors, features, batch.mask)
    roles = ROLE_WEIGHT * cross_entropy(network.roles(states).flatten(0, 1), batch.roles.flatten(), reduction="sum")
    losses = [
        _head_loss(network.head(CONVENTIONS.index(name)), states[chosen], batch.mask[chosen], rows)
        for name, (chosen, rows) in batch.labels.items()
    ]
    return torch.stack([roles, *losses]).sum() * PIECES_PER_STEP / batch.ids.numel()


def _head_loss(head: Head, states: Tensor, mask: Tensor, rows: Tensor) -> Tensor:
    anchors = head.anchors(states)
    items, real = torch.arange(len(rows))[:, None], rows[..., PLACE] > 0
    kinds = torch.zeros(anchors.shape[:3], dtype=torch.int64)
    kinds[items, rows[..., PLACE], rows[..., SLOT]] = rows[..., KIND]
    loss = 2 * cross_entropy(head.kinds(anchors)[mask > 0].flatten(0, 1), kinds[mask > 0].flatten(), reduction="sum")
    if not real.any():
        return loss
    chosen, steps = anchors[items, rows[..., PLACE], rows[..., SLOT]], rows[real]
    pointers = (head.point(chosen, rows[..., PLACE], states) + (mask[:, None, None] - 1) * 1e4)[real]
    flags = head.flags(chosen[real])
    return (
        loss
        + 0.5 * cross_entropy(pointers.flatten(0, 1), steps[:, SPANS:].flatten(), reduction="sum")
        + cross_entropy(flags[:, : len(WHENS)], steps[:, WHEN], reduction="sum")
        + 0.7 * binary_cross_entropy_with_logits(flags[:, NEEDS_INPUT], steps[:, INPUT].float(), reduction="sum")
        + cross_entropy(flags[:, EXPECT:], steps[:, EXPECTED], reduction="sum")
    )
