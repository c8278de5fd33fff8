"""Lets a training loop that was cut go on, to the same weights as if it had not been."""

import logging
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from models.runtime.manifest import digest
from models.training.keeping import code_digest, written_whole

T = TypeVar("T")

SAVE_EVERY = 120.0
"""Seconds."""
log = logging.getLogger(__name__)


@contextmanager
def resumable(checkpoints: Path, name: str, *inputs: object) -> Iterator[Path]:
    """A folder for the checkpoints of a job with just this code and these inputs. It is kept only if the job is cut."""
    folder = checkpoints / f"{name}-{digest(code_digest(), *inputs)}"
    folder.mkdir(parents=True, exist_ok=True)
    yield folder
    shutil.rmtree(folder)


def resumed(
    batches: Iterable[T], updates: int, checkpoint: Path | None, *parts: nn.Module | Optimizer | LRScheduler
) -> Iterator[tuple[int, T]]:
    """Numbers the batches from 1, and gives those that `parts` have not learnt from as the checkpoint has them.

    The batches must be the same each time, and must not draw on torch's random numbers.
    """
    done, saved_at = _restore(checkpoint, parts) if checkpoint and checkpoint.exists() else 0, time.monotonic()
    if done == updates:
        return
    for update, batch in islice(enumerate(batches, 1), done, updates):
        yield update, batch
        if checkpoint and (update == updates or time.monotonic() - saved_at >= SAVE_EVERY):
            chance = torch.get_rng_state(), torch.cuda.get_rng_state_all()
            with written_whole(checkpoint) as unfinished:
                torch.save((update, chance, [part.state_dict() for part in parts]), unfinished)
            saved_at = time.monotonic()


def _restore(checkpoint: Path, parts: Iterable[nn.Module | Optimizer | LRScheduler]) -> int:
    done, (on_cpu, on_gpus), states = torch.load(checkpoint, "cpu")
    for part, state in zip(parts, states, strict=True):
        part.load_state_dict(state)
    torch.set_rng_state(on_cpu)
    torch.cuda.set_rng_state_all(on_gpus[: torch.cuda.device_count()])
    log.info("%s goes on after update %d", checkpoint.stem, done)
    return int(done)
