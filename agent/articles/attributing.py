"""Reads a section once, and gives each block the steps and the passed-over clauses that lie in it."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from agent.articles.asides import places_beside
from agent.articles.sections import Section, is_title
from models.extractor import Extractor
from models.extractor.document import Block, Document
from models.extractor.text.tables import with_data_tables
from models.step import PassedOver, Step


@dataclass(slots=True)
class Passage:
    block: Block
    beside: str | None
    """Where it stands, in words, if its steps are not to be run."""
    found: dict[int, Step] = field(default_factory=dict)
    """By their turn in the section's plan, which is not always the order of writing."""
    passed_over: list[PassedOver] = field(default_factory=list)


def passages_of(section: Section, document: Document, extractor: Extractor) -> list[Passage]:
    blocks = section.whole
    part = replace(document, blocks=blocks)
    plan = with_data_tables(extractor.read(part), part)
    passages = [Passage(*pair) for pair in zip(blocks, places_beside(blocks, document), strict=True)]
    starts = [block.start for block in blocks]
    for turn, step in enumerate(plan.steps):
        passage = passages[max(0, bisect_right(starts, step.place) - 1)]
        if not is_title(passage.block):
            passage.found[turn] = step
    for clause in plan.passed_over:
        passages[max(0, bisect_right(starts, clause.span.start) - 1)].passed_over.append(clause)
    return [passage for passage in passages if not is_title(passage.block)]


def steps_of(passages: list[Passage]) -> list[Step]:
    found = {turn: step for passage in passages if not passage.beside for turn, step in passage.found.items()}
    return [found[turn] for turn in sorted(found)]
