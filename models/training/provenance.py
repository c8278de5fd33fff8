"""Writes the manifest, and finds out what goes into it."""

import subprocess
from pathlib import Path

from models.runtime.manifest import MANIFEST, MANIFEST_FILE, Record, checksum, read_manifest
from models.training.config import Section
from models.training.keeping import PACKAGE, checksums, written_whole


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
        "command": "python -m models.training fine-tune TASKS SCREENS",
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
