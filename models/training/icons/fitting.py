"""Fits the icon network to painted crops, on a GPU if there is one."""

import logging
import math
from pathlib import Path

import torch
from torch import Tensor

from models.training.checkpoints import resumed
from models.training.config import Updates
from models.training.icons.network import IconNetwork
from models.training.icons.scenes import Painter
from models.training.precision import fastest_precision

_DECAY, _WARM_UP, _SMOOTHING = 0.08, 0.01, 0.02
_DOUBT = 0.03
"""Added to the chance of a description's icons, so that a crop which plainly shows something else teaches little."""

log = logging.getLogger(__name__)


def fit(pack: Path, config: Updates, seed: int, checkpoint: Path) -> IconNetwork:
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    painter, network = Painter(pack, device), IconNetwork().to(device)
    # Muon learns more from each batch than Adam does, but takes only matrices.
    matrices = {kernel: kernel.detach().flatten(1) for kernel in network.parameters() if kernel.dim() == 4}
    muon = torch.optim.Muon(matrices.values(), weight_decay=_DECAY, momentum=0.9, adjust_lr_fn="match_rms_adamw")
    others = [parameter for parameter in network.parameters() if parameter not in matrices]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)
    steps = config.updates
    for done, step in resumed(range(steps), steps, checkpoint, network, muon, adam):
        for group in (*muon.param_groups, *adam.param_groups):
            group["lr"] = config.rate * min(done / (_WARM_UP * steps), 1, (1 - step / steps) / 0.7)
        crops, labels, doubtful = painter.batch(config.batch)
        with torch.autocast("cuda", torch.bfloat16) if device.type == "cuda" else fastest_precision():
            scores = network(crops.contiguous(memory_format=torch.channels_last))
        loss = _loss(scores.float(), labels, doubtful)
        network.zero_grad()
        loss.backward()
        for kernel, matrix in matrices.items():
            assert kernel.grad is not None
            matrix.grad = kernel.grad.flatten(1)
        muon.step()
        adam.step()
        if step % 200 == 0:
            log.info("step %d: loss %.3f", step, loss.item())
    return network.cpu().eval()


def _loss(scores: Tensor, labels: Tensor, doubtful: Tensor) -> Tensor:
    """Any of a crop's labels will do, and the network settles which."""
    chances = scores.log_softmax(1)
    allowed = torch.zeros_like(chances, dtype=torch.bool).scatter_(1, labels, True)
    right = chances.masked_fill(~allowed, -math.inf).logsumexp(1)
    right = torch.where(doubtful, (right.exp() + _DOUBT).log(), right)
    return -(1 - _SMOOTHING) * right.mean() - _SMOOTHING * chances.mean()
