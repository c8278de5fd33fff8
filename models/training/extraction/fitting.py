"""The optimisation loop that every extractor shares, and the loss of the one-pass head."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.extractor.decoding import CONVENTIONS, EARLY, NEEDS_INPUT, WHENS
from models.runtime.tokens import Tokens
from models.training.extraction.batches import INPUT, KIND, MOVED, PLACE, SLOT, SPANS, WHEN, Batch
from models.training.extraction.network import Head, Network
from models.training.precision import fastest_precision

log = logging.getLogger(__name__)

MASK, MASKED_SHARE = 103, 0.04
PIECES_PER_STEP = 12
SAVE_EVERY = 500


def fit(
    module: nn.Module,
    loss_of: Callable[[Batch], Tensor],
    batches: Iterator[Batch],
    updates: int,
    rate_of: Callable[[str], float],
    checkpoint: Path,
) -> None:
    """`rate_of` gives the peak learning rate of a parameter by its name."""
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in module.named_parameters():
        groups.setdefault(rate_of(name), []).append(parameter)
    settings = [{"params": parameters, "lr": rate} for rate, parameters in groups.items()]
    optimiser = torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    warm_up = 1 + updates // 25
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min((done + 1) / warm_up, 1 - done / updates))
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    recent = 0.0
    for update in range(1, updates + 1):
        batch = next(batches)
        module.train()
        with fastest_precision():
            loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        recent += (loss.item() - recent) / min(update, 100)
        if update % 100 == 0:
            log.info("%s: update %d of %d, loss %.3f", checkpoint.stem, update, updates, recent)
        if update % SAVE_EVERY == 0 or update == updates:
            torch.save(module.state_dict(), checkpoint)
    module.eval()


def one_pass_loss(network: Network, tokens: Tokens, batch: Batch) -> Tensor:
    ids = batch.ids.masked_fill(torch.rand(batch.ids.shape) < MASKED_SHARE, MASK)
    states = network.encode(torch.from_numpy(tokens.vectors(ids.numpy())), batch.shapes, batch.mask)
    losses = [
        _head_loss(network.head(CONVENTIONS.index(name)), states[chosen], batch.mask[chosen], rows)
        for name, (chosen, rows) in batch.labels.items()
    ]
    return torch.stack(losses).sum() * PIECES_PER_STEP / batch.ids.numel()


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
    switches = flags[:, [NEEDS_INPUT, EARLY]], steps[:, [INPUT, MOVED]].float()
    return (
        loss
        + 0.5 * cross_entropy(pointers.flatten(0, 1), steps[:, SPANS:].flatten(), reduction="sum")
        + 0.7 * cross_entropy(flags[:, : len(WHENS)], steps[:, WHEN], reduction="sum")
        + 0.7 * binary_cross_entropy_with_logits(*switches, reduction="sum")
    )
