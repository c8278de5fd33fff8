"""Saves a run that succeeded to the library, as a Markdown file of its own."""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from agent.articles.excerpts import Excerpt
from agent.articles.reading import Outline, read_parts
from agent.articles.sections import is_title
from agent.errors import AlreadySavedError, BadFileError, NoLibraryError, NotSavedError
from agent.library.how_tos import HowTo, how_tos_in
from agent.library.library import LONGEST_GOAL, Library
from agent.runs.record import Run
from agent.runs.request import Request
from agent.safety.secrets import MASK, planned_secrets
from models.extractor import Extractor
from models.extractor.markup import read_markup
from models.step import Step, words
from models.wording import wording

_MARKUP = re.compile(r"[\\`*_\[\]<>#&~|{}]")
_BREAKS_COMMENT = re.compile(r"[|<>]|--|\$\{")
_BULLET = re.compile(rf"^\s*{MASK}\s(?!\s*{MASK})", re.M)
_ONE_AT_A_TIME = threading.Lock()


def check_names(library: Library, title: str, goals: Sequence[str] = ()) -> Path:
    """The folder to save in, if a run could be saved under this title."""
    if not library.folder:
        raise NoLibraryError("There is no folder to save in. Start tapwise with --library DIR.")
    for name in (title, *goals):
        if not (any(map(str.isalpha, name)) and name.isprintable()) or len(name) > LONGEST_GOAL:
            raise NotSavedError(f"A title or a goal is one line of words, with at most {LONGEST_GOAL} characters.")
        if planned_secrets(Request((), name)).mask(name) != name:
            raise NotSavedError("The title or a goal seems to hold a secret. Word it without.")
    if "${" in title or any(map(_BREAKS_COMMENT.search, goals)):
        raise NotSavedError("A title can't hold ${, nor a goal any of | < > -- ${.")
    if any(wording(title).key == wording(known).key for known in library.own_titles()):
        raise AlreadySavedError("The library has a how-to of that title already. Give another.")
    return library.folder


def save(run: Run, title: str, goals: Sequence[str], library: Library, extractor: Extractor) -> tuple[Path, HowTo]:
    """Only the run's text is saved, and none of its inputs or answers. The file is named after the run."""
    if run.status != "succeeded" or not run.instruction:
        raise NotSavedError("Only a run that was given as a text, and has succeeded, can be saved.")
    if MASK in _BULLET.sub("", run.instruction):
        raise NotSavedError('The text holds a secret. Write "Enter your password", and give the value as a secret.')
    with _ONE_AT_A_TIME:
        file = check_names(library, title, goals) / f"run-{run.id}.md"
        source, how_to = _written(run, file, title, goals, extractor)
        try:
            with file.open("x", encoding="utf-8") as new:
                new.write(source)
        except FileExistsError:
            raise AlreadySavedError(f"That run is in the library already, as {file.name}.") from None
        except OSError as error:
            with suppress(OSError):
                file.unlink()
            raise BadFileError(f"{file} can't be written: {error.strerror}.") from error
        library.load()
    return file, how_to


def _written(run: Run, file: Path, title: str, goals: Sequence[str], extractor: Extractor) -> tuple[str, HowTo]:
    """The first way of writing it that is read back as the very steps of the run."""
    text, steps = run.instruction or "", [step.to_step() for step in run.steps]
    head = "# " + _MARKUP.sub(r"\\\g<0>", title.strip()) + "\n" + f"<!-- goals: {' | '.join(goals)} -->\n" * bool(goals)
    plain = Excerpt((block for block in read_markup(text).blocks if not is_title(block)), steps).text
    for body in (text, plain):
        with suppress(BadFileError):
            outline = Outline(source := f"{head}\n{body.strip()}\n", file)
            how_tos, procedures = list(how_tos_in(outline)), read_parts(outline, outline.parts, extractor).procedures
            if len(how_tos) == len(outline.parts) == 1 and [_said(one.steps) for one in procedures] == [_said(steps)]:
                return source, how_tos[0]
    raise NotSavedError("Under a title, the text would not be read as the same steps. Write it as a numbered list.")


def _said(steps: Iterable[Step]) -> list[object]:
    return [(one.kind, one.when, one.expect, *map(words, (one.target, one.argument, one.condition))) for one in steps]
