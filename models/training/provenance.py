"""Writes the manifest, and finds out what goes into it."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

from models.runtime.manifest import MANIFEST, MANIFEST_FILE, Record, checksum, digest, read_manifest
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.checkpoints import whole
from models.training.config import Section

PACKAGE = SHIPPED_WEIGHTS.parent


def write_record(folder: Path, stage: str, record: Record) -> None:
    manifest = read_manifest(folder) | {stage: record}
    with whole(folder / MANIFEST_FILE) as unfinished:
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


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: checksum(folder / name) for name in names}


def digest_of_files(folder: Path, *patterns: str) -> str:
    names = {path.relative_to(folder).as_posix() for pattern in patterns for path in folder.rglob(pattern)}
    return digest(checksums(folder, sorted(names)))


def code_digest() -> str:
    """Unlike a commit, it tells one uncommitted change from another, and stays when only a doc changes."""
    return digest_of_files(PACKAGE, "*.py", "*.txt")


def commit() -> str:
    if not (PACKAGE.parent / ".git").exists():
        return "unknown"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, cwd=PACKAGE, capture_output=True, text=True, check=True).stdout.strip()
