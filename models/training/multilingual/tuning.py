"""Tunes the encoder so that a name's translations lie above one cosine, and its look-alikes' below it."""

import logging
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.training.checkpoints import resumed
from models.training.config import Updates
from models.training.encoder import Encoder

PADDING = 1
_NEIGHBOURS = 24
_LANGUAGES_IN_A_BATCH = 3
_PARTS = 4
_SHARPNESS, _BOUNDARY = 26, 0.6
_ABSOLUTE = 0.6
"""The weight of the loss that keeps pairs on their side of the boundary, beside the loss that ranks them."""
log = logging.getLogger(__name__)


class Pairs(NamedTuple):
    ids: Tensor
    """The word pieces of each text. Text 0 is the empty one, which stands for a missing translation."""
    groups: Tensor
    """Equal for texts that differ only in punctuation."""
    names: Tensor
    """The English text of each entry."""
    labels: Tensor
    """Its text in each language."""
    look_alikes: Tensor
    """English texts that it must not be taken for."""
    weights: Tensor


def _encode(encoder: Encoder, table: Tensor, ids: Tensor) -> Tensor:
    """Texts of like length go together, so that little is padding."""
    lengths, order = (ids != PADDING).sum(dim=1).sort()
    pooled = []
    for rows, sizes in zip(order.chunk(_PARTS), lengths.cpu().chunk(_PARTS), strict=True):
        part = ids[rows, : int(sizes[-1])]
        mask = (part != PADDING).float()
        with torch.autocast("cuda", torch.bfloat16, enabled=table.is_cuda):
            pooled.append((encoder(table[part], mask).float() * mask[..., None]).sum(dim=1))
    return nn.functional.normalize(torch.cat(pooled)[order.argsort()])


def tune(encoder: Encoder, table: Tensor, pairs: Pairs, config: Updates, checkpoint: Path) -> None:
    """Half of a batch's entries are the neighbours of the other half. All the tensors are on one device."""
    steps, neighbours = config.updates, _neighbours(table, pairs)
    known = _pair_keys(pairs, pairs.names[:, None], pairs.labels).unique()
    optimiser = torch.optim.AdamW(encoder.parameters(), config.rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min(20 * (done + 1), steps - done) / steps)
    encoder.train()
    for done, _ in resumed(range(steps), steps, checkpoint, encoder, optimiser, schedule):
        seeds = torch.multinomial(pairs.weights, max(config.batch // 2, 1))
        entries = torch.cat([seeds, _one_of_each(neighbours[seeds])]).unique()
        loss = _loss(encoder, table, pairs, entries, known)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if done % max(steps // 10, 1) == 0:
            log.info("batch %d of %d: loss %.3f", done, steps, loss.item())
    encoder.eval()


def _loss(encoder: Encoder, table: Tensor, pairs: Pairs, entries: Tensor, known: Tensor) -> Tensor:
    count = len(entries)
    names = torch.cat([pairs.names[entries], _one_of_each(pairs.look_alikes[entries])])
    labels = pairs.labels[entries][:, torch.randperm(pairs.labels.shape[1])[:_LANGUAGES_IN_A_BATCH]].T
    texts, places = torch.cat([names, labels.flatten()]).unique(return_inverse=True)
    vectors = _encode(encoder, table, pairs.ids[texts])[places]
    cosines = vectors[len(names) :].view(*labels.shape, -1) @ vectors[: len(names)].T
    logits = _SHARPNESS * (cosines - _BOUNDARY)
    right, present = logits.diagonal(dim1=1, dim2=2), labels > 0
    # A label that translates a name anywhere is no wrong answer for it here.
    keys = _pair_keys(pairs, names, labels[..., None]).contiguous()
    also_right = known[torch.searchsorted(known, keys).clamp(max=len(known) - 1)] == keys
    wrong = logits.masked_fill(also_right | ~present[..., None], -1e4)
    rivals = torch.stack([wrong.logsumexp(dim=2), wrong[..., :count].logsumexp(dim=1)])
    softplus = nn.functional.softplus
    losses = softplus(rivals - right) + _ABSOLUTE * (softplus(-right) + softplus(rivals))
    return (losses.mean(dim=0) * present).sum() / present.sum().clamp(min=1)


def _pair_keys(pairs: Pairs, names: Tensor, labels: Tensor) -> Tensor:
    return pairs.groups[names] * len(pairs.groups) + pairs.groups[labels]


def _one_of_each(rows: Tensor) -> Tensor:
    return rows.gather(1, torch.randint(rows.shape[1], (len(rows), 1), device=rows.device))[:, 0]


def _neighbours(table: Tensor, pairs: Pairs) -> Tensor:
    """The entries whose names have the most alike pieces. Of those, the ones with more weight come first."""
    pieces = nn.functional.normalize(table - table.mean(dim=0))
    pieces[: PADDING + 2] = 0
    bags = nn.functional.normalize(nn.functional.embedding_bag(pairs.ids[pairs.names], pieces))
    bonus, most = 0.05 * pairs.weights.log(), min(_NEIGHBOURS, len(bags))
    return torch.cat([(part @ bags.T + bonus).topk(most).indices for part in bags.split(1024)])
