"""An article's blocks under their headings, each with the comments that hold for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from agent.articles.directions import Directions, directions_in
from agent.articles.procedures import Lines
from models.extractor.document import Block, Comment, Document

_LOWEST_HEADING = 6


@dataclass(slots=True)
class Section:
    heading: Block | None
    directions: Directions
    parent: Block | None = None
    """The heading that its own stands under."""
    blocks: list[Block] = field(default_factory=list)

    @property
    def whole(self) -> list[Block]:
        """With its heading in its place, which is not the first if the blocks begin with a feature's background."""
        return sorted([self.heading, *self.blocks], key=lambda block: block.start) if self.heading else self.blocks


def is_title(block: Block) -> bool:
    return block.kind == "heading" and not is_step_heading(block)


def is_step_heading(block: Block) -> bool:
    """A heading of the form "Step 2" is a part of a procedure, and opens no section."""
    return block.kind == "heading" and block.marker.startswith("Step")


def sections_of(document: Document, lines: Lines) -> Iterator[Section]:
    """A comment holds from where it stands to the end of its section. Just above a heading, it is that heading's.

    A heading with nothing but subsections under it is no section of its own.
    """
    outline: list[tuple[Block | None, Directions]] = [(None, Directions())]
    section, pending = Section(None, Directions()), None
    parts: list[Block | Comment] = [*_without_breaks_in_lists(document.blocks), *document.comments]
    for part in sorted(parts, key=lambda part: part.start):
        if isinstance(part, Comment):
            if found := directions_in(part.text, lines.at(part.start)):
                pending = found.over(pending or found)
            continue
        heading, directions = outline[-1]
        opens_subsection = is_title(part) and heading and part.level > heading.level and not section.blocks
        if pending and (opens_subsection or not is_title(part)):
            outline[-1], pending = (heading, pending.over(directions)), None
        if is_title(part):
            while (inner := outline[-1][0]) and inner.level >= part.level:
                outline.pop()
            outline.append((part, (pending or Directions()).over(outline[-1][1])))
            if section.blocks or (heading and not opens_subsection):
                yield section
            section, pending = Section(*outline[-1], outline[-2][0]), None
            continue
        if section.blocks and outline[-1][1] != section.directions and not _same_list(section.blocks[-1], part):
            yield section
            section = Section(*outline[-1], section.parent)
        section.directions = outline[-1][1]
        section.blocks.append(part)
    # A comment with nothing after it can only mean what came before.
    section.directions = pending.over(section.directions) if pending else section.directions
    if section.whole:
        yield section


def _without_breaks_in_lists(blocks: Sequence[Block]) -> Iterator[Block]:
    """From the last to the first. A line in bold, or a folded part, opens no section if a list goes on below it."""
    goes_on = False
    for block in reversed(blocks):
        if is_title(block) and goes_on and block.level > _LOWEST_HEADING:
            yield replace(block, kind="paragraph", level=0)
            continue
        goes_on = block.listing.resumed if block.listing else goes_on and not is_title(block)
        yield block


def _same_list(one: Block, other: Block) -> bool:
    return one.listing is not None and one.listing == other.listing
