"""Reads the files and folders of a `tapwise check` into its procedures."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from typer import BadParameter

from agent.articles.examples import read_with_examples
from agent.articles.files import articles_in, read_text
from agent.articles.including import BadRunStepError, Includer
from agent.articles.procedures import Procedure
from agent.articles.results import SkippedSection
from agent.articles.skipping import explained
from agent.articles.tags import known_tags, selected, tags_in
from agent.errors import NoStepsError
from agent.runs.request import Request
from api.commands.display import say
from models.extractor import Extractor


@dataclass(slots=True)
class Suite:
    procedures: list[Procedure] = field(default_factory=list)
    skipped: list[SkippedSection] = field(default_factory=list)

    def tagged(self, tags: Sequence[str], excluded: Sequence[str]) -> list[Procedure]:
        """The procedures to run, of which there is at least one."""
        if not self.procedures:
            raise NoStepsError("No procedure was found. `tapwise plan --file` shows how a file is read.")
        if not all(map(tags_in, tags)):
            raise BadParameter("Name a tag. An empty one would leave nothing out.", param_hint="--tag")
        wanted, unwanted = tags_in(",".join(tags)), tags_in(",".join(excluded))
        for tag in sorted(unwanted - known_tags(self.procedures)):
            say(f"No procedure has the tag {tag}, so it leaves none out.", to_stderr=True)
        return selected(self.procedures, wanted, unwanted)


def files_among(paths: Sequence[Path], is_no_article: Callable[[Path], bool]) -> dict[Path, Path]:
    """Each file, with the folder that it may run other files from."""
    roots: dict[Path, Path] = {}
    for path in paths:
        for file in articles_in(path) if path.is_dir() else [path]:
            if not is_no_article(file):
                roots.setdefault(file, path if path.is_dir() else path.parent)
    return roots


def read_suite(roots: dict[Path, Path], extractor: Extractor, settings: Request) -> Suite:
    """`settings` holds the secrets to mask."""
    suite, includers = Suite(), {root: Includer(root, extractor, settings) for root in roots.values()}
    # The network runs outside Python's lock.
    with ThreadPoolExecutor(2, "files") as threads:
        articles = list(threads.map(lambda file: read_with_examples(read_text(file), file, extractor), roots))
    for (file, root), article in zip(roots.items(), articles, strict=True):
        includer = includers[root]
        suite.procedures += [_expanded(procedure, includer) for procedure in article.procedures]
        suite.skipped += [*(explained(section, settings) for section in article.skipped), *includer.skipped]
        if not article.procedures:
            say(f"{file} has no procedure.", to_stderr=True)
    # A file may be run by several others, and be checked itself too.
    suite.skipped = list({section.model_dump_json(): section for section in suite.skipped}.values())
    return suite


def _expanded(procedure: Procedure, includer: Includer) -> Procedure:
    """A bad "Run" breaks its own procedure, and no other."""
    try:
        return includer.expand(procedure)
    except BadRunStepError as error:
        return replace(procedure, fault=error.fault)
