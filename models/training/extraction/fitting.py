"""The optimisation loop that every extractor shares, and the loss of the one-pass head."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.extractor.decoding import CONVENTIONS, EXPECT, NEEDS_INPUT, WHENS
from models.extractor.document import Mark
from models.extractor.text.pieces import OPENS_MARK, features_of
from models.runtime.tokens import Tokens
from models.training.extraction.batches import EXPECTED, INPUT, KIND, PLACE, SLOT, SPANS, WHEN, Batch
from models.training.extraction.network import Head, Network
from models.training.precision import fastest_precision, has_bf16

log = logging.getLogger(__name__)

MASK, MASKED_SHARE = 103, 0.04
UNMARKED, UNMARKED_SHARE = int(Mark.BOLD | Mark.ITALIC | Mark.CODE) | 1 << OPENS_MARK, 0.15
ROLE_WEIGHT = 0.12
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
    weights = {name: parameter.detach().clone() for name, parameter in module.named_parameters()}
    if isinstance(module, Network) and has_bf16():
        # Half as quick again as autocast alone. The optimiser keeps to the weights in float32.
        module.encoder.bfloat16()
    groups: dict[float, list[Tensor]] = {}
    for name, weight in weights.items():
        groups.setdefault(rate_of(name), []).append(weight)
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
        module.zero_grad()
        loss.backward()
        for weight, parameter in zip(weights.values(), module.parameters(), strict=True):
            weight.grad = None if parameter.grad is None else parameter.grad.float()
        nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimiser.step()
        module.load_state_dict(weights)
        schedule.step()
        recent += (loss.item() - recent) / min(update, 100)
        if update % 100 == 0:
            log.info("%s: update %d of %d, loss %.3f", checkpoint.stem, update, updates, recent)
        if update % SAVE_EVERY == 0 or update == updates:
            torch.save(weights, checkpoint)
    module.float().eval().load_state_dict(weights)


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
