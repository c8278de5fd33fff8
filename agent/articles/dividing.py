"""Divides a section where its layout alone shows that another procedure begins, so that each part is read once."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from agent.articles.asides import is_aside
from agent.articles.sections import Section, is_step_heading
from models.english.documents import BACKGROUND, BARE_STEP_HEADING, FEATURE, GOVERNS, NAVIGATES, OPENS, RULE
from models.english.flows.repeating import REPEAT_LEAD
from models.english.flows.titles import starts_flow
from models.english.meaning import COMMAND
from models.extractor.branches import announces_options
from models.extractor.document import Block, Listing

_LONGEST_TITLE = 70


def parts_of(section: Section, source: str) -> Iterator[Section]:
    return (part for titled in _at_titles(section) for part in _at_lists(titled, source))


def scenarios_of(sections: Iterable[Section]) -> Iterator[Section]:
    """Each scenario of a feature, after the feature's background and its rule's. Descriptions are no steps."""
    backgrounds: list[Section] = []
    for section in sections:
        title = section.heading.words.text if section.heading else ""
        if BACKGROUND.match(title):
            backgrounds.append(section)
        elif any(block.listing for block in section.blocks):
            shared = [one for one in backgrounds if one.parent is section.parent or not _is_rule(one.parent)]
            yield replace(section, blocks=[block for one in (*shared, section) for block in one.blocks])
        elif not (FEATURE.match(title) or RULE.match(title)):
            yield section


def _is_rule(heading: Block | None) -> bool:
    return bool(heading and RULE.match(heading.words.text))


def _at_titles(section: Section) -> Iterator[Section]:
    """A short line without a full stop, above words that open an app, is a heading in all but markup."""
    part = replace(section, blocks=[])
    for index, block in enumerate(section.blocks):
        words, end = block.words, block.words.text.find(".") + 1
        rest = [replace(block, words=words.cut(end + 1, len(words.text)))] if end < len(words.text) else []
        below = rest or section.blocks[index + 1 : index + 2]
        if below and _is_title(block, end, below[0]):
            if part.blocks:
                yield part
            part = replace(section, heading=replace(block, words=words.cut(0, end), kind="heading"), blocks=rest)
        else:
            part.blocks.append(block)
    yield part


def _is_title(block: Block, end: int, below: Block) -> bool:
    """Whether the block's first line, which ends here, is one. Among lines that all lack a full stop, none is."""
    line = block.words.text[: end - 1]
    if block.kind != "paragraph" or not 1 < end <= _LONGEST_TITLE or _is_written(block, end - 1):
        return False
    if NAVIGATES.match(line) or GOVERNS.search(line) or not OPENS.match(below.words.text):
        return False
    if starts_flow(line, below.words.text, above_list=bool(below.marker)):
        return False
    return below.marker == "1." or (_is_written(below, -1) and not COMMAND.match(line))


def _is_written(block: Block, index: int) -> bool:
    """The reader ends each line with a full stop, which has no place in the source."""
    return block.words.starts[index] < block.words.ends[index]


def _at_lists(section: Section, source: str) -> Iterator[Section]:
    """Each numbered list starts a procedure, unless it lists alternatives, is repeated or is under a "Step 2"."""
    blocks: list[Block] = []
    numbered = stepped = False
    repeated: Listing | None = None
    for block in section.blocks:
        last = blocks[-1] if blocks else None
        goes_on = last and (is_step_heading(last) or BARE_STEP_HEADING.search(source, last.words.ends[-1], block.start))
        numbered &= not goes_on
        if last and last.listing != block.listing and _ends_in_repeat(last):
            repeated = block.listing
        opens_list = block.listing and block.listing.ordered and not block.listing.resumed and not is_aside(block)
        opens_list = opens_list and block.listing != repeated
        new_list = opens_list and last and last.listing != block.listing and not announces_options(last.words.text)
        if (new_list and numbered) or (stepped and is_step_heading(block) and block.marker == "Step 1"):
            lead = [blocks.pop()] if last and last.kind == "paragraph" and last.words.text.endswith(":") else []
            yield replace(section, blocks=blocks)
            blocks, stepped = lead, False
        blocks.append(block)
        numbered, stepped = numbered or bool(opens_list), stepped or is_step_heading(block)
    yield replace(section, blocks=blocks)


def _ends_in_repeat(block: Block) -> bool:
    return any(lead.end() == len(block.words.text) for lead in REPEAT_LEAD.finditer(block.words.text))
