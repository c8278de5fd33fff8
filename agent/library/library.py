"""The built-in how-tos and those of the user's folder, and the search among them."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from agent.articles.files import articles_in, read_text
from agent.articles.reading import Outline
from agent.errors import BadFileError, EmptyInstructionError, InstructionTooLongError
from agent.library.how_tos import HowTo, how_tos_in, phrasings_of
from agent.library.index import Index, open_index
from models.english import goals as goal_words
from models.goals import direction, phrasings, values
from models.goals.matching import Matcher
from models.goals.phrasings import Phrasing, phrasing_of
from models.goals.values import text_pattern, worded_like
from models.grounder.grounding import Status
from models.grounder.names import Names
from models.grounder.placement import Floats
from models.runtime.tokens import WIDTH

BUILT_IN = Path(__file__).with_name("built_in.md")
LONGEST_GOAL = 300
_MOST_TOKENS, _THREADS = 48, 4
_PROBE = "Turn on dark theme"


@dataclass(frozen=True, slots=True)
class Candidate:
    file: Path
    how_to: HowTo
    score: float
    opposite: bool
    """It would do the contrary of the goal."""


@dataclass(frozen=True, slots=True)
class Search:
    status: Status
    candidates: list[Candidate]
    """The best first, whatever the status."""


@dataclass(frozen=True, slots=True)
class _Shelf:
    how_tos: list[tuple[Path, HowTo]]
    matcher: Matcher
    with_text: list[str]
    """The phrasings that take a text from the goal."""


class Library:
    """Nothing is read until a folder is opened, or until the first search. The index is kept in `data`."""

    def __init__(self, names: Names, data: Path) -> None:
        self._names, self._data = names, data
        self.folder: Path | None = None
        self._lock = threading.RLock()
        self._shelf: _Shelf | None = None

    def open(self, folder: Path) -> int:
        self.folder = folder
        return self.load()

    def search(self, goal: str, most: int = 5) -> Search:
        if not goal.lstrip("\ufeff").strip():
            raise EmptyInstructionError('The goal is empty. Say what you want, as in "make the text bigger".')
        if len(goal) > LONGEST_GOAL:
            raise InstructionTooLongError(f"A goal may have at most {LONGEST_GOAL} characters. Say it in a sentence.")
        shelf = self._shelf or self._first_load()
        # What the person's own text says must not count in the match.
        status, matches = shelf.matcher.match(worded_like(goal, shelf.with_text) or goal, self._encode)
        return Search(
            status, [Candidate(*shelf.how_tos[one.how_to], one.score, one.opposite) for one in matches[:most]]
        )

    def named(self, goal: str) -> Search | None:
        """The built-in how-to that has this very phrasing, if there are no others. This needs no encoding."""
        if self.folder:
            return None
        worded = worded_like(goal, _with_text(_built_in().values())) or goal
        how_to = _built_in().get(phrasing_of(worded).key)
        return how_to and Search("found", [Candidate(BUILT_IN, how_to, 1, opposite=False)])

    def gives_text(self, goal: str) -> bool:
        """Whether the goal is a phrasing with a text of its own in it. This needs no encoding."""
        return bool(worded_like(goal, self._shelf.with_text if self._shelf else _with_text(_built_in().values())))

    def own_titles(self) -> list[str]:
        return [one.title for file, one in (self._shelf or self._first_load()).how_tos if file != BUILT_IN]

    def load(self) -> int:
        """Read the files as they are now, and count the user's how-tos. A bad file is logged and left out."""
        with self._lock, open_index(self._data) as index, ThreadPoolExecutor(_THREADS) as threads:
            # A vector tells one set of weights from another.
            encode = partial(self._encode_once, index, threads, self._encode([_PROBE]).round(2).tobytes().hex()[:512])
            files = [BUILT_IN, *(articles_in(self.folder) if self.folder else ())]
            read = [(file, *one) for file in files for one in self._read(file, index)]
            owners = _owners(read)
            built_in = sum(len(own) for file, _, own in read if file == BUILT_IN)
            matcher = Matcher([one for _, _, own in read for one in own], owners, built_in, encode)
            with_text = _with_text(one for _, one, _ in reversed(read))
            self._shelf = _Shelf([(file, one) for file, one, _ in read], matcher, with_text)
            index.prune()
            return len(self.own_titles())

    def _first_load(self) -> _Shelf:
        with self._lock:
            if not self._shelf:
                self.load()
        assert self._shelf
        return self._shelf

    def _read(self, file: Path, index: Index) -> Iterator[tuple[HowTo, list[Phrasing]]]:
        try:
            source = read_text(file)
            (stored,) = index.made(
                [f"{_code()}\n{file.name}\n{source}"], lambda new: [_parsed(source, file) for _ in new]
            )
        except BadFileError as error:
            return logging.getLogger("tapwise").warning("Left out of the library: %s", error)
        how_tos, faults = json.loads(stored)
        for fault in faults or ["It has no titled part with steps."] * (not how_tos):
            logging.getLogger("tapwise").warning("Left out of the library: %s: %s", file, fault)
        for how_to, own in how_tos:
            yield HowTo(*how_to), [Phrasing(*one) for one in own]

    def _encode(self, texts: Sequence[str]) -> Floats:
        return np.array([_vector(self._names, text) for text in texts])

    def _encode_once(self, index: Index, threads: Executor, weights: str, texts: Sequence[str]) -> Floats:
        def packed(place: int) -> bytes:
            return self._encode([texts[place]]).astype("<f2").tobytes()

        stored = index.made([weights + text for text in texts], partial(threads.map, packed))
        return np.frombuffer(b"".join(stored), "<f2").reshape(-1, WIDTH).astype(np.float32)


@lru_cache(maxsize=2048)
def _vector(names: Names, text: str) -> Floats:
    """The grounder's encoder, which here reads further than a label is long."""
    return names.encode_together([text], _MOST_TOKENS)[0]


def _owners(read: Sequence[tuple[Path, HowTo, list[Phrasing]]]) -> list[int]:
    """Each phrasing's how-to. A user's how-to whose title asks for a built-in one takes its place and its phrasings."""
    titled = {own[0].key: number for number, (file, _, own) in enumerate(read) if file != BUILT_IN}
    owners = []
    for number, (file, how_to, own) in enumerate(read):
        yields = file == BUILT_IN and not how_to.value_names
        owners += [next((titled[one.key] for one in own if yields and one.key in titled), number)] * len(own)
    return owners


def _with_text(how_tos: Iterable[HowTo]) -> list[str]:
    return [goal for one in how_tos for goal in (one.title, *one.goals) if "${" in goal and text_pattern(goal)]


@cache
def _built_in() -> dict[str, HowTo]:
    """By the key of each phrasing."""
    how_tos = how_tos_in(Outline(read_text(BUILT_IN), BUILT_IN))
    return {phrasing.key: how_to for how_to in how_tos for phrasing in phrasings_of(how_to)}


def _parsed(source: str, file: Path) -> bytes:
    outline = Outline(source, file)
    how_tos = [(one, phrasings_of(one)) for one in how_tos_in(outline)]
    return json.dumps([how_tos, [f"line {one.line}: {one.cause}" for one in outline.unreadable]]).encode()


@cache
def _code() -> str:
    """Another version of tapwise may make something else of the same file."""
    modules = (goal_words, direction, phrasings, values)
    sources = [*(Path(str(one.__file__)) for one in modules), Path(__file__).with_name("how_tos.py")]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
