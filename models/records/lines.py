"""JSON lines, each checked against a model."""

import codecs
from collections.abc import Iterator
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from models.records.errors import BadRecordError

MAX_LINE = 64 * 2**20

Model = TypeVar("Model", bound=BaseModel)


def rows(stream: IO[bytes], model: type[Model]) -> Iterator[tuple[str, Model]]:
    """Each with its place in the file, in words."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE), b""), 1):
        if len(line) == MAX_LINE:
            raise BadRecordError(f"line {number}: It has over {MAX_LINE // 2**20} MiB. Write one JSON object a line.")
        if line := line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield f"line {number}", model.model_validate_json(line)
            except ValidationError as error:
                raise BadRecordError(f"line {number}: {explain(error)}") from error


def explain(error: ValidationError) -> str:
    first = error.errors(include_input=False)[0]
    if not first["loc"]:
        return f"{first['msg'].replace('at line 1 ', 'at ')}. Write one whole JSON object a line, in UTF-8."
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}. docs/replay.md describes the format."
