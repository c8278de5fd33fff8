"""Writes the manifest, and finds out what goes into it."""

import subprocess
from pathlib import Path

from emulator.errors import WeightsError
from models.runtime.manifest import MANIFEST, MANIFEST_FILE, Record, checksum, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.config import Section
from models.training.keeping import PACKAGE, checksums, written_whole

_FINE_TUNE = "python -m models.training fine-tune TASKS SCREENS"


def has_manifest(folder: Path) -> bool:
    try:
        return read_manifest(folder).keys() == read_manifest(SHIPPED_WEIGHTS).keys()
    except WeightsError:
        return False


def refuse_to_replace(folder: Path) -> None:
    """Before the shipped weights are copied there: raises if that would lose anything but an earlier fine-tuning."""
    records = read_manifest(folder).values() if has_manifest(folder) else ()
    spare = {name for record in records if record.command == _FINE_TUNE for name in record.files}
    spare |= {MANIFEST_FILE} if records else set()
    for shipped in sorted(SHIPPED_WEIGHTS.iterdir()):
        if (own := folder / shipped.name).exists() and own.name not in spare and checksum(own) != checksum(shipped):
            raise ValueError(f"{own} would be replaced by the shipped file. Give --out a new folder.")


def write_record(folder: Path, stage: str, record: Record) -> None:
    manifest = read_manifest(folder) | {stage: record}
    with written_whole(folder / MANIFEST_FILE) as unfinished:
        unfinished.write_bytes(MANIFEST.dump_json(manifest, indent=2, exclude_defaults=True) + b"\n")


def record_fine_tuning(folder: Path, stage: str, seed: int, config: Section, **data: Path) -> None:
    """The figures go, as they were measured on the weights before."""
    if not (folder / MANIFEST_FILE).exists():
        return
    before = read_manifest(folder)[stage]
    changes = {
        "files": checksums(folder, before.files),
        "source": f"{before.source}, as trained at {before.commit}",
        "licence": f"{before.licence} It has also learnt from your own tasks.",
        "commit": commit(),
        "command": _FINE_TUNE,
        "note": "",
        "config": {"seed": seed, **config.model_dump()},
        "data": before.data | {name: checksum(path) for name, path in data.items()},
        "figures": {},
        "inputs": "",
    }
    write_record(folder, stage, before.model_copy(update=changes))


def commit() -> str:
    if not (PACKAGE.parent / ".git").exists():
        return "unknown"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, cwd=PACKAGE, capture_output=True, text=True, check=True).stdout.strip()
