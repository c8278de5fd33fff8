"""The data folder's files: JSON lines, gzipped or not."""

import json
from pathlib import Path
from typing import Any

from models.records.files import opened

Row = dict[str, Any]


def read_file(path: Path) -> list[Row]:
    with opened(path) as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_rows(data: Path, name: str, split: str) -> list[Row]:
    return [row for row in read_file(data / f"{name}.jsonl.gz") if row.get("split", split) == split]
