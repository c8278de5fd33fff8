"""Runs stages of training into a folder of weights, and measures such a folder."""

import logging
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from emulator.errors import WeightsError
from models.runtime.manifest import MANIFEST_FILE, Record, checksum, digest, read_manifest, verify, verify_files
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.checkpoints import resumable
from models.training.config import CONFIG, Config, Pretrained
from models.training.keeping import PACKAGE, checksums, code_digest, digest_of_files, written_whole
from models.training.provenance import commit, has_manifest, refuse_to_replace, write_record
from models.training.stages import STAGES, Stage

log = logging.getLogger(__name__)

_MIXED_LICENCES = "The data has several licences, and some of its sources state none: see docs/weights.md#model-card."


class Measured(NamedTuple):
    stage: str
    figures: dict[str, float]
    before: dict[str, float]


def stages_named(names: Collection[str]) -> list[Stage]:
    """In the order in which they are run."""
    if unknown := sorted(set(names) - STAGES.keys()):
        raise ValueError(f"There is no stage {', '.join(unknown)}. Choose from {', '.join(STAGES)}.")
    return [stage for name, stage in STAGES.items() if name in names]


def train(data: Path, out: Path, stages: Sequence[Stage], config: Config, checkpoints: Path) -> Iterator[Measured]:
    """A new folder starts as the shipped weights. A stage's files reach it only once they are trained and scored."""
    sums = {stage.name: data_checksums(stage, data) for stage in stages}
    at, shipped = commit(), read_manifest(SHIPPED_WEIGHTS)
    for stage_name, found in sums.items():
        if other := [name for name, now in found.items() if shipped[stage_name].data.get(name) != now]:
            log.warning("%s: this data is not that of the shipped weights: %s", stage_name, ", ".join(other))
    checkpoints.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(checkpoints / "training.lock").acquire(blocking=False)
    except Timeout:
        raise ValueError(f"Another training is using {checkpoints}.") from None
    with lock:
        if not has_manifest(out):
            refuse_to_replace(out)
            _copy(SHIPPED_WEIGHTS, out, [*_files_of(STAGES.values()), MANIFEST_FILE])
        for stage in stages:
            record = _record_of(stage, out, config, sums[stage.name], at)
            if read_manifest(out)[stage.name].inputs == record.inputs and not fault_of(out, stage):
                log.info("%s: done already", stage.name)
            else:
                _run(stage, data, out, config, checkpoints, record)
            yield Measured(stage.name, read_manifest(out)[stage.name].figures, shipped[stage.name].figures)


def _run(stage: Stage, data: Path, out: Path, config: Config, checkpoints: Path, record: Record) -> None:
    log.info("%s: training", stage.name)
    start = sum(os.times()[:4])
    with resumable(checkpoints, stage.name, record.inputs) as own:
        weights, trained = own / "weights", own / "trained"
        _copy(out, weights, _files_of(other for other in STAGES.values() if other is not stage))
        if not trained.exists():
            stage.train(data, weights, config.seed, checkpoints=own, config=config)
            trained.touch()
        results = {"files": checksums(weights, stage.files), "figures": stage.score(data, weights)}
        _copy(weights, out, stage.files)
        write_record(out, stage.name, record.model_copy(update=results))
    log.info("%s: done, in %.1f minutes of CPU", stage.name, (sum(os.times()[:4]) - start) / 60)


def _record_of(stage: Stage, out: Path, config: Config, data: dict[str, str], at: str) -> Record:
    """All but its files and figures."""
    needed = (*stage.over, *stage.taught_by)
    for earlier in STAGES.values():
        if set(earlier.files) & set(needed):
            verify(out, earlier.name, earlier.fit)
    own = config.model_dump(exclude_none=True).get(stage.name)
    settings = {"seed": config.seed, **own} if own else {}
    models: list[Pretrained] = [getattr(config.pretrained, name) for name in stage.pretrained]
    source = " and ".join(f"{model.name} at {model.revision}" for model in models) or "no pretrained model of its own"
    licences = [f"{model.name} is under {model.licence}." for model in models] + [_MIXED_LICENCES] * bool(data)
    teachers = [digest_of_files(PACKAGE.parent / folder, "*.py") for folder in stage.code]
    return Record(
        files={},
        source=source,
        licence=" ".join(licences),
        commit=at,
        command=f"make train DATA=DATA STAGES={stage.name}" + ("" if config == CONFIG else " ARGS='--config CONFIG'"),
        config=settings,
        data=data,
        figures={},
        over=checksums(out, stage.over),
        fit=stage.fit(),
        inputs=digest(code_digest(), teachers, source, settings, data, checksums(out, needed)),
    )


def data_checksums(stage: Stage, data: Path) -> dict[str, str]:
    """It raises if anything is missing, so that no stage fails for that after hours of the others."""
    found = {}
    for pattern in stage.data:
        if "*" not in pattern and not (data / pattern).exists():
            raise FileNotFoundError(f"The stage '{stage.name}' needs {data / pattern}. See docs/training.md.")
        for path in sorted(data.glob(pattern)):
            summed = digest_of_files(path, "*.mo", "*.pak") if path.is_dir() else checksum(path)
            found[path.relative_to(data).as_posix()] = summed
    try:
        return found | {package: version(package) for package in stage.packages}
    except PackageNotFoundError as error:
        raise ValueError(f"The stage '{stage.name}' needs {error.name}: pip install '.[train-risk]'") from None


def measure(data: Path, folder: Path, stages: Sequence[Stage], *, accept: bool) -> Iterator[Measured]:
    """Scores the weights with today's code, whether or not they fit it. With `accept`, they are taken to fit."""
    manifest = read_manifest(folder)
    for stage in stages:
        data_checksums(stage, data)
        verify_files(folder, stage.name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as unchecked:
        _copy(folder, Path(unchecked), _files_of(STAGES.values()))
        for stage in stages:
            record, figures = manifest[stage.name], stage.score(data, Path(unchecked))
            if accept:
                write_record(folder, stage.name, record.model_copy(update={"figures": figures, "fit": stage.fit()}))
            yield Measured(stage.name, figures, record.figures)


def fault_of(folder: Path, stage: Stage) -> str | None:
    try:
        verify(folder, stage.name, stage.fit)
    except WeightsError as error:
        return str(error)
    return None


def _files_of(stages: Iterable[Stage]) -> list[str]:
    return [name for stage in stages for name in stage.files]


def _copy(source: Path, folder: Path, names: Iterable[str]) -> None:
    """Each file is replaced and not written over, since a running service has the token tables mapped."""
    for name in names:
        with written_whole(folder / name) as unfinished:
            shutil.copyfile(source / name, unfinished)
