"""The manifest beside the weights: how each file was made, and what it must find unchanged to be loaded."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, JsonValue, TypeAdapter

from emulator.errors import WeightsError
from models.runtime.sessions import loading

MANIFEST_FILE = "manifest.json"
_ROUNDING = 2e-3
"""Far more than two CPUs' float32 features differ by, and less than a change of one feature makes."""

Fit = dict[str, str | float]
"""What a stage's networks take from the code: a digest of each word list, and of the features of a fixed example."""


class Record(BaseModel, frozen=True):
    """Of one stage of training. Files are given by their SHA-256."""

    files: dict[str, str]
    source: str
    licence: str
    commit: str
    command: str
    note: str = ""
    config: dict[str, JsonValue]
    data: dict[str, str]
    figures: dict[str, float]
    over: dict[str, str]
    """The files of earlier stages whose outputs it reads."""
    fit: Fit
    inputs: str = ""
    """A digest of all that went in, by which training knows that the stage is done."""


MANIFEST = TypeAdapter(dict[str, Record])


def read_manifest(folder: Path) -> dict[str, Record]:
    with loading(folder / MANIFEST_FILE):
        return MANIFEST.validate_json((folder / MANIFEST_FILE).read_bytes())


def verify(folder: Path, stage: str, fit: Callable[[], Fit]) -> None:
    """Refuses weights that would run, but on inputs or outputs that now mean something else.

    A folder in which a stage is still being trained has no manifest. The commands do not take such a one.
    """
    if not (folder / MANIFEST_FILE).exists():
        return
    then, now = verify_files(folder, stage).fit, fit()
    if unfit := [name for name in then | now if not _same(then.get(name), now.get(name))]:
        raise _unusable(folder, stage, f"they were trained for other {' and other '.join(unfit)} than this code has")


def verify_files(folder: Path, stage: str) -> Record:
    if not (record := read_manifest(folder).get(stage)):
        raise _unusable(folder, stage, f"{MANIFEST_FILE} does not list them")
    if changed := _changed(folder, record.files):
        raise _unusable(folder, stage, f"{changed} is not the file that {MANIFEST_FILE} describes")
    if changed := _changed(folder, record.over):
        raise _unusable(folder, stage, f"they were trained over another {changed}")
    return record


def _unusable(folder: Path, stage: str, fault: str) -> WeightsError:
    return WeightsError(
        f"The weights of the stage '{stage}' in {folder} can't be used: {fault}. "
        f"Restore the folder, or train them again: make train DATA=... STAGES={stage} ARGS='--out {folder}'"
    )


def _changed(folder: Path, checksums: dict[str, str]) -> str | None:
    for name, expected in checksums.items():
        with loading(folder / name):
            if checksum(folder / name) != expected:
                return name
    return None


def _same(then: str | float | None, now: str | float | None) -> bool:
    if isinstance(then, float) and isinstance(now, float):
        return math.isclose(then, now, abs_tol=_ROUNDING)
    return then == now


def checksum(path: Path) -> str:
    status = path.stat()
    return _checksum(path.resolve(), status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)


@lru_cache(maxsize=256)
def _checksum(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: object) -> str:
    """Of anything that JSON can hold. The order counts."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def weighted_sum(arrays: Iterable[ArrayLike]) -> float:
    """A digest of floats, which their last bits hardly move. Each place has a weight of its own, from 1 to 2."""
    values = np.concatenate([np.ravel(array) for array in arrays], dtype=np.float64)
    return round(float(values @ (1.5 + np.cos(np.arange(len(values))) / 2)), 4)
