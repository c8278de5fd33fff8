"""The inputs of a check that are for one step, which they name by its file and line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from agent.articles.procedures import Procedure
from agent.errors import BadAnswerError
from agent.runs.inputs import is_index
from agent.runs.planning import request_for
from agent.runs.request import Request
from models.extractor.markup import SUFFIXES

_PLACE = re.compile(r"(?P<file>.+?):(?P<line>\d{1,9})(?::(?P<nth>\d{1,9}))?", re.S)
_RESOLVED = re.compile(r".+, line \d+, step \d+", re.S)


def place_of(procedure: Procedure, index: int) -> str:
    """What a person writes for the step: FILE:LINE, and its count within the line if that has others."""
    line = procedure.lines[index]
    return f"{procedure.file}:{line}" + f":{_nth(procedure, index)}" * (procedure.lines.count(line) > 1)


def resolved(given: Mapping[str, str], procedures: Sequence[Procedure]) -> dict[str, str]:
    """The same values, with each key that is a place made exact. One that names no single step is refused."""
    return {_resolve(key, procedures): value for key, value in given.items()}


def keys_in(procedure: Procedure) -> dict[str, str]:
    """The run's key, which is an index, for each resolved key that may name one of its steps."""
    return {_key(procedure, index): str(index) for index in range(len(procedure.steps))}


def settings_for(keys: Mapping[str, str], settings: Request) -> Request:
    """Without the inputs for other procedures. Their secrets stay, under keys that name no step, to be masked."""
    inputs = {key: value for key, value in settings.inputs.items() if key in keys or not _RESOLVED.fullmatch(key)}
    inputs, secrets = ({keys.get(key, key): value for key, value in one.items()} for one in (inputs, settings.secrets))
    return replace(settings, inputs=inputs, secrets=secrets)


def request_of(procedure: Procedure, settings: Request) -> Request:
    """A secret cell of its row is among the secrets too, under a key that names no step, to be masked."""
    own = settings_for(keys_in(procedure), settings)
    values = {cell.name: cell.text for cell in procedure.row}
    hidden = {f"{procedure.file}, cell {index}": one.text for index, one in enumerate(procedure.row) if one.secret}
    own = replace(own, values={**own.values, **values}, secrets={**own.secrets, **hidden})
    return request_for(procedure.text, procedure.plan, own)


def _nth(procedure: Procedure, index: int) -> int:
    return procedure.lines[: index + 1].count(procedure.lines[index])


def _key(procedure: Procedure, index: int) -> str:
    return f"{procedure.file}, line {procedure.lines[index]}, step {_nth(procedure, index)}"


def _resolve(key: str, procedures: Sequence[Procedure]) -> str:
    if is_index(key):
        example = f"{procedures[0].file}:{procedures[0].lines[0]}"
        raise BadAnswerError(
            f'The index "{key}" would reach that step of every procedure. Name the step by its file and line, as in '
            f"{example}=VALUE. `tapwise plan --file` shows the lines."
        )
    if not (place := _PLACE.fullmatch(key)):
        return key
    path = Path(place["file"])
    files = _files_named(path, {one.file for one in procedures})
    if not files and path.suffix.lower() not in SUFFIXES:
        # Words, such as "Alarm 7:00".
        return key
    if len(files) != 1:
        raise BadAnswerError(f'"{key}" must name exactly one of the files that have a procedure. Give its whole path.')
    steps = {
        _key(one, index): (one, index)
        for one in procedures
        if one.file in files
        for index, line in enumerate(one.lines)
        if line == int(place["line"]) and int(place["nth"] or _nth(one, index)) == _nth(one, index)
    }
    asking = [name for name, (one, index) in steps.items() if one.steps[index].needs_input]
    if len(steps) == 1 or len(asking) == 1:
        return next(iter(asking or steps))
    if not steps:
        raise BadAnswerError(f'No step stands at "{key}". `tapwise plan --file` shows the line of each.')
    raise BadAnswerError(f'"{key}" has several steps. Name one: {", ".join(place_of(*one) for one in steps.values())}.')


def _files_named(path: Path, files: set[str]) -> set[str]:
    same = {file for file in files if Path(file).resolve() == path.resolve()}
    return same or {file for file in files if Path(file).parts[-len(path.parts) :] == path.parts}
