"""An article's passages under their headings, each with the comments that hold for it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent.articles.directions import Directions, directions_in
from agent.articles.passages import Comment, Heading, Part, Passage


@dataclass(slots=True)
class Section:
    headings: tuple[Passage, ...]
    """The outermost first."""
    directions: Directions
    passages: list[Passage] = field(default_factory=list)


def sections_of(parts: Iterable[Part]) -> Iterator[Section]:
    """A comment holds from where it stands to the end of its section. Just above a heading, it is that heading's."""
    outline: list[tuple[Heading | None, Directions]] = [(None, Directions())]
    section, pending = Section((), Directions()), None
    for part in parts:
        if isinstance(part, Comment):
            if found := directions_in(part):
                pending = found.over(pending or found)
            continue
        heading, directions = outline[-1]
        under_own_heading = isinstance(part, Heading) and heading and part.level > heading.level
        if pending and (isinstance(part, Passage) or (under_own_heading and not section.passages)):
            outline[-1], pending = (heading, pending.over(directions)), None
        if isinstance(part, Heading):
            while (inner := outline[-1][0]) and inner.level >= part.level:
                outline.pop()
            outline.append((part, (pending or Directions()).over(outline[-1][1])))
            pending = None
            yield section
            section = Section(tuple(one.passage for one, _ in outline if one), outline[-1][1])
            continue
        if section.passages and outline[-1][1] != section.directions and not _same_list(section.passages[-1], part):
            yield section
            section = Section(section.headings, outline[-1][1])
        section.directions = outline[-1][1]
        section.passages.append(part)
    # A comment with nothing after it can only mean what came before.
    section.directions = pending.over(section.directions) if pending else section.directions
    yield section


def _same_list(one: Passage, other: Passage) -> bool:
    return one.listing is not None and one.listing == other.listing
