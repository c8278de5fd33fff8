"""The how-tos of a file: each titled part that gives directions. They are told by layout alone, which is quick."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from agent.articles.excerpts import Excerpt
from agent.articles.reading import Outline, title_of
from agent.articles.sections import Section
from agent.runs.request import MAX_CHARACTERS, Request
from agent.safety.secrets import planned_secrets
from models.english.goals import GIVES_DIRECTIONS
from models.goals.phrasings import Phrasing, phrasing_of
from models.goals.values import PLACEHOLDER

_GOALS = re.compile(r"\s*goals?:(.*)", re.I | re.S)
_BETWEEN_WORDS = re.compile(r"[-_]+")


class HowTo(NamedTuple):
    title: str
    text: str
    """Without markup or title, and with its secrets masked. A run reads the file itself."""
    goals: list[str]
    """Other ways to ask for it."""
    part: int
    """Which part of its file it is."""

    @property
    def value_names(self) -> list[str]:
        """What it takes from a goal."""
        return list(dict.fromkeys(PLACEHOLDER.findall(self.title)))


def how_tos_in(outline: Outline) -> Iterator[HowTo]:
    return filter(None, (how_to_of(outline, number) for number in range(len(outline.parts))))


def how_to_of(outline: Outline, number: int) -> HowTo | None:
    part, comments = outline.parts[number], outline.document.comments
    text = _text_of(part)
    if not GIVES_DIRECTIONS.search(text) or len(text) > MAX_CHARACTERS:
        return None
    ends = part.heading.start if part.heading else 0, part.blocks[-1].words.ends[-1]
    first, last = (bisect_left(comments, place, key=lambda comment: comment.start) for place in ends)
    listed = (said[1] for comment in comments[first:last] if (said := _GOALS.match(comment.text)))
    goals = [" ".join(goal.split()) for goals in listed for goal in goals.split("|") if goal.strip()]
    title = title_of(part.heading) or _BETWEEN_WORDS.sub(" ", outline.file.stem)
    secrets = planned_secrets(Request((), text))
    return HowTo(secrets.mask(title), secrets.mask(text), goals, number)


def phrasings_of(how_to: HowTo) -> list[Phrasing]:
    """The title's comes first. One that points no way points as the title does."""
    title = phrasing_of(how_to.title, how_to.text, is_title=True)
    others = (phrasing_of(goal, how_to.text) for goal in how_to.goals)
    return [title, *(one if any(one.direction) else one._replace(direction=title.direction) for one in others)]


def _text_of(part: Section) -> str:
    start = part.directions.start
    return Excerpt(part.blocks, (), f"{start.text}\n" if start else "").text if part.blocks else ""
