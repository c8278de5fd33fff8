"""Replaces each "Run login.txt" of a procedure by the steps of that file."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from agent.articles.excerpts import moved
from agent.articles.files import read_text
from agent.articles.procedures import Fault, Omission, Procedure
from agent.articles.reading import Outline
from agent.articles.results import SkippedSection
from agent.articles.single import as_procedure, read_single
from agent.errors import BadFileError
from agent.runs.request import MAX_CHARACTERS, MAX_STEPS, Request
from emulator.errors import TapwiseError
from models.english.sentences import SENTENCE_END
from models.extractor import Extractor
from models.extractor.markup import SUFFIXES
from models.step import Plan, Span, Step, words

_DEEPEST = 20
_BREAK = "\n\n"


class BadRunStepError(BadFileError):
    def __init__(self, file: str, fault: Fault) -> None:
        super().__init__(f"{file}, line {fault.line}: {fault.message}")
        self.fault = fault


def with_included(procedure: Procedure, root: Path, extractor: Extractor) -> Procedure:
    return Includer(root, extractor, Request(())).expand(procedure)


def plain_with_included(text: str, planned: Plan, file: Path, extractor: Extractor) -> tuple[str, Plan]:
    """The same for the text and plan of a plain file, within its own folder. One that runs no other stays as it is."""
    if all(step.kind != "run" for step in planned.steps):
        return text, planned
    procedure = with_included(as_procedure(text, planned, file), file.parent, extractor)
    return procedure.text, procedure.plan


class Includer:
    """No file outside the folder `root` is read. `settings` holds the secrets to mask."""

    def __init__(self, root: Path, extractor: Extractor, settings: Request) -> None:
        self._root, self._extractor, self._settings = root, extractor, settings
        self.skipped: list[SkippedSection] = []
        """The sections of the files it has read that gave no steps, and may hold some."""
        self._read = cache(self._read_anew)
        self._expanded: dict[Path, Procedure] = {}
        """Within one procedure, so that files which run each other many times over reach a limit at once."""

    def expand(self, procedure: Procedure, callers: tuple[Path, ...] = ()) -> Procedure:
        """The steps of a file are put down to the line that runs it."""
        if not callers:
            self._expanded.clear()
        running = (*callers, Path(procedure.file).resolve())
        # From the last, so that the indexes of the others hold.
        for index in reversed([index for index, step in enumerate(procedure.steps) if step.kind == "run"]):
            try:
                file = self._file_named(words(procedure.steps[index].argument), Path(procedure.file).parent)
                procedure = _spliced(procedure, index, self._included(file, running))
            except TapwiseError as error:
                raise BadRunStepError(procedure.file, Fault(procedure.lines[index], str(error))) from error
        return procedure

    def _file_named(self, written: str, folder: Path) -> Path:
        if "${" in written:
            raise BadFileError(f"{written} can't be run, as a path takes no value. Write the file's name.")
        if Path(written).anchor:
            raise BadFileError(f"{written} is an absolute path. Write it from the folder of this file.")
        try:
            file, root = (folder / written).resolve(), self._root.resolve()
            if not file.is_relative_to(root):
                raise BadFileError(f"{written} lies outside {root}. Only the files in that folder can be run.")
            if file.suffix.lower() not in SUFFIXES:
                raise BadFileError(f"{written} is no how-to. Only these can be run: {', '.join(SUFFIXES)}.")
            if not file.is_file():
                raise BadFileError(f"{written} is not a regular file." if file.exists() else f"There is no {written}.")
        except (OSError, RuntimeError, ValueError) as error:
            raise BadFileError(f"{written} is no path that can be followed.") from error
        return self._root / file.relative_to(root)

    def _included(self, file: Path, running: tuple[Path, ...]) -> Procedure:
        if file.resolve() in running:
            raise BadFileError(f"{file} is being run already, so this would never end.")
        if len(running) > _DEEPEST:
            raise BadFileError(f"Files may run each other at most {_DEEPEST} deep.")
        if file not in self._expanded:
            self._expanded[file] = self.expand(self._read(file), running)
        return self._expanded[file]

    def _read_anew(self, file: Path) -> Procedure:
        skipped: list[SkippedSection] = []
        procedure = read_single(file, self._extractor, self._settings, skipped.append)
        _refuse_directions(file)
        unread = [section for section in skipped if section.may_hold_steps]
        self.skipped += unread
        return replace(procedure, passed_over=[*procedure.passed_over, *map(_omission, unread)])


def _refuse_directions(file: Path) -> None:
    """They are about a whole procedure, and this file's steps are only a part of one."""
    if any(part.directions.android or part.directions.start for part in Outline(read_text(file), file).parts):
        raise BadFileError(f"{file} has an android or start comment. Move that to the flow that runs it.")


def _omission(section: SkippedSection) -> Omission:
    said = Span(f"{section.title}: {section.message}")
    return Omission(said, "step", section.line, f"a section of {section.file} that gave no steps")


def _spliced(outer: Procedure, index: int, inner: Procedure) -> Procedure:
    """The inner text goes right after the "Run" step, as a run tells the order of fallbacks by their places."""
    line, cut = outer.lines[index], _end_of_step(outer, index)
    inserted = _BREAK + inner.text + _BREAK
    if len(outer.steps) - 1 + len(inner.steps) > MAX_STEPS or len(outer.text) + len(inserted) > MAX_CHARACTERS:
        limits = f"{MAX_STEPS:,} steps or {MAX_CHARACTERS:,} characters"
        raise BadFileError(f"With {inner.file}, the how-to has more than {limits}. Split it.")
    move_out, move_in = _shift(cut, len(inserted)), _shift(0, cut + len(_BREAK))
    steps = [moved(step, move_out) for step in outer.steps]
    steps[index : index + 1] = [_under(steps[index], moved(step, move_in), inner.file) for step in inner.steps]
    passed_over = [replace(one, span=move_out(one.span)) for one in outer.passed_over]
    passed_over += [replace(one, span=move_in(one.span), line=line) for one in inner.passed_over]
    return replace(
        outer,
        text=outer.text[:cut] + inserted + outer.text[cut:],
        steps=steps,
        lines=[*outer.lines[:index], *[line] * len(inner.steps), *outer.lines[index + 1 :]],
        approach=outer.approach + (len(inner.steps) - 1) * (index < outer.approach),
        passed_over=sorted(passed_over, key=lambda one: one.span.start),
    )


def _end_of_step(procedure: Procedure, index: int) -> int:
    """The end of its sentence, or the start of the next step in that."""
    end = max(span.end for span in procedure.steps[index].spans)
    stop = SENTENCE_END.search(procedure.text, end)
    following = (span.start for step in procedure.steps[index + 1 : index + 2] for span in step.spans)
    return min([stop.end() if stop else len(procedure.text), *(start for start in following if start >= end)])


def _shift(first: int, distance: int) -> Callable[[Span], Span]:
    return lambda span: span if span.start < first else Span(span.text, span.start + distance, span.end + distance)


def _under(run: Step, step: Step, file: str) -> Step:
    """The step of a file, to be done as often and on the same terms as the "Run" step."""
    step = replace(step, repeats=(*run.repeats, *step.repeats), unsure=step.unsure or run.unsure)
    if run.when == "always" and not _is_branch(run):
        return step
    # Under a condition, a step may still be optional.
    if _is_branch(step) or (step.when not in ("always", run.when) and (run.option or not run.condition)):
        raise BadFileError(
            f"{file} is run only in some cases, and has conditions or alternatives of its own. "
            "Keep them on one side: here, or in that file."
        )
    # "If you see X, run …" asks about X, and must not excuse each missing target of the file.
    inherited = "if_true" if run.condition and run.when == "if_shown" else run.when
    when = inherited if step.when == "always" else step.when
    return replace(step, when=when, condition=run.condition, option=run.option, unless=run.unless)


def _is_branch(step: Step) -> bool:
    return bool(step.condition or step.option or step.unless or step.when == "if_true")
