"""Converts the released AndroidHowTo, RicoSCA and Rico files into the formats of a data folder."""

import gzip
import hashlib
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TypeVar

from emulator.screen import Screen
from models.records.androidhowto import Label, labelling
from models.records.errors import BadRecordError, at
from models.records.files import opened, read_vocabulary
from models.records.rico import rico_screen
from models.records.ricosca import commands
from models.records.subtokens import SubtokenVocabulary
from models.records.tfrecord import payloads

T = TypeVar("T")
Rows = Iterator[tuple[str, dict[str, Any]]]
"""Each with the name of its file."""

_TEST_SHARD = re.compile(r"_0+\.tfrecord")
_DEV_ONE_IN = 10


def convert(
    out: Path,
    *,
    vocabulary: Path | None = None,
    androidhowto: Sequence[Path] = (),
    ricosca: Sequence[Path] = (),
    rico: Sequence[Path] = (),
) -> dict[Path, int]:
    """Each path is a file or a folder of them. Returns the files that were written under `out`, with their rows.

    A file that is there already is never replaced, and a conversion that fails leaves nothing.
    """
    sources = [_rico_rows(_files(rico, "*.json"))]
    if androidhowto or ricosca:
        if not vocabulary:
            raise BadRecordError("The TFRecords count their spans in subtokens. Give their vocabulary file too.")
        subtokens = read_vocabulary(vocabulary)
        sources.insert(0, _ricosca_rows(_files(ricosca, "*.tfrecord*"), subtokens))
        sources.insert(0, _howto_rows(_files(androidhowto, "*.tfrecord*"), subtokens))
    counts: dict[Path, int] = {}
    with ExitStack() as undo:
        with ExitStack() as stack:
            files: dict[Path, IO[str]] = {}
            for name, row in (one for source in sources for one in source):
                path = out / f"{name}.jsonl.gz"
                if path not in files:
                    if path.exists():
                        raise BadRecordError(f"{path} is there already. Move it away, or convert into another folder.")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    files[path] = stack.enter_context(gzip.open(path, "wt", compresslevel=4, encoding="utf-8"))
                    undo.callback(path.unlink)
                files[path].write(json.dumps(row) + "\n")
                counts[path] = counts.get(path, 0) + 1
        undo.pop_all()
    return counts


def _files(paths: Sequence[Path], pattern: str) -> list[Path]:
    files = []
    for path in paths:
        if not (found := sorted(path.rglob(pattern)) if path.is_dir() else [path]):
            raise BadRecordError(f"{path} has no {pattern} files. Give the folder that they were unpacked into.")
        files += found
    return files


def _records(path: Path, read: Callable[[bytes, SubtokenVocabulary], T], vocabulary: SubtokenVocabulary) -> Iterator[T]:
    with opened(path) as stream:
        for place, payload in payloads(stream):
            with at(place):
                yield read(payload, vocabulary)


def _howto_rows(paths: Sequence[Path], vocabulary: SubtokenVocabulary) -> Rows:
    """As in the paper, shard 0 is `test`, and `dev` is drawn from the texts whose annotators all agree."""
    versions: dict[str, list[list[Label]]] = defaultdict(list)
    tested = set()
    for path in paths:
        for text, labels in _records(path, labelling, vocabulary):
            versions[text].append(labels)
            if _TEST_SHARD.search(path.name):
                tested.add(text)
    for text, labellings in versions.items():
        agreed = len(labellings) >= 3 and all(labels == labellings[0] for labels in labellings)
        split = "test" if text in tested else _split(text) if agreed else "train"
        yield "howto/androidhowto", {"id": f"h{_digest(text)}", "text": text, "labellings": labellings, "split": split}


def _ricosca_rows(paths: Sequence[Path], vocabulary: SubtokenVocabulary) -> Rows:
    seen: dict[str, int] = {}
    for xml, found in (record for path in paths for record in _records(path, commands, vocabulary)):
        screen = f"ricosca-{_digest(xml)}"
        if screen not in seen:
            seen[screen] = 0
            yield "screens/screens-ricosca", _screen_row(screen, "unknown", "leaves", xml)
        for command in found:
            seen[screen] += 1
            row = {"id": f"{screen}-{seen[screen]}", "source": "ricosca", "screen": screen, "text": command.text}
            target = {"op": command.op, "node": command.node, "box": command.box}
            yield "tasks/single-ricosca", row | target | {"steps": [command.step.model_dump()], "split": _split(screen)}


def _rico_rows(paths: Sequence[Path]) -> Rows:
    """Among tens of thousands of captures some are broken. Those are left out, each with a warning."""
    seen = set()
    for path in paths:
        try:
            with opened(path) as stream:
                package, xml = rico_screen(stream.read())
                Screen(xml)
        except BadRecordError as error:
            logging.getLogger("tapwise").warning("Left out %s", error)
            continue
        if (screen := f"rico-{_digest(xml)}") not in seen:
            seen.add(screen)
            yield "screens/screens-rico", _screen_row(screen, package, "recorded", xml)
    if paths and not seen:
        raise BadRecordError("None of the files is one of Rico's view hierarchies. Give the folder of its JSON files.")


def _screen_row(screen: str, package: str, geometry: str, xml: str) -> dict[str, Any]:
    return {"id": screen, "package": package, "source": screen.partition("-")[0], "geometry": geometry, "xml": xml}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _split(key: str) -> str:
    return "train" if int(_digest(key), 16) % _DEV_ONE_IN else "dev"
