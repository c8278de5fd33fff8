"""What a procedure passes over, why, and whether it can be said to work without that."""

from collections.abc import Iterator

from agent.articles.attributing import Passage
from agent.articles.procedures import Doubt, Lines, Omission
from agent.articles.sections import is_step_heading
from agent.runs.planning import WHY_PASSED_OVER
from models.english.documents import GIVEN, GOES_ON_IN_SCENARIO, OPENS, REMARK
from models.english.meaning import COMMAND
from models.english.sentences import SENTENCE_BREAK
from models.step import PassedOver, Span


def omissions_in(passages: list[Passage], lines: Lines, *, scenario: bool = False) -> Iterator[Omission]:
    """Their spans are places in the source."""
    unread_items, given = _items_without_steps(passages), False
    for index, passage in enumerate(passages):
        block = passage.block
        given = bool(GIVEN.match(block.words.text) or (given and GOES_ON_IN_SCENARIO.match(block.words.text)))
        commands = any(map(_is_command, SENTENCE_BREAK.split(block.words.text)))
        forbids = any(clause.role == "prohibition" for clause in passage.passed_over)
        if passage.beside and (passage.found or (commands and not forbids)):
            span = Span(block.words.text, block.start, block.words.ends[-1])
            doubt: Doubt | None = "unread_item" if index in unread_items and block.kind == "note" else None
            yield Omission(span, "step", lines.at(block.start), f"a command {passage.beside}", doubt)
            continue
        for clause in passage.passed_over:
            if passage.beside or given:
                doubt = None
            elif scenario and block.listing and not passage.found:
                doubt = "unjudged"
            else:
                doubt = doubt_about(clause, whole_item=index in unread_items)
            why = "a precondition, taken as given" if given else WHY_PASSED_OVER[clause.role]
            yield Omission(clause.span, clause.role, lines.at(clause.span.start), why, doubt)


def holds_command(omission: Omission) -> bool:
    return omission.role == "step" or (omission.role == "remark" and _is_command(omission.span.text))


def doubt_about(clause: PassedOver, *, whole_item: bool = False) -> Doubt | None:
    if clause.role == "condition":
        return "unjudged"
    if whole_item and clause.role != "prohibition" and _is_command(clause.span.text):
        return "unread_item"
    return "unread" if clause.role == "remark" and COMMAND.match(clause.span.text) else None


def _is_command(sentence: str) -> bool:
    label = REMARK.match(sentence)
    said = sentence[label.end() if label else 0 :].lstrip('" ')
    return bool(COMMAND.match(said) or OPENS.match(said))


def _items_without_steps(passages: list[Passage]) -> set[int]:
    """Where each begins, in the lists that have steps or under a "Step 2". One above its own paragraphs is a title."""
    live = {one.block.listing for one in passages if one.found and not one.beside} - {None}
    found = set()
    for index, passage in enumerate(passages):
        block = passage.block
        if not (is_step_heading(block) or (block.marker and block.listing in live)):
            continue
        end = index + 1
        while end < len(passages) and _is_nested(passages[end], passage):
            end += 1
        titled = any(clause.role == "title" for clause in passage.passed_over)
        heads = (
            titled
            and not is_step_heading(block)
            and end < len(passages)
            and passages[end].block.listing != block.listing
        )
        if not heads and not any(one.found and not one.beside for one in passages[index:end]):
            found.add(index)
    return found


def _is_nested(passage: Passage, item: Passage) -> bool:
    block = passage.block
    if is_step_heading(item.block):
        return not is_step_heading(block)
    return block.listing == item.block.listing and block.depth + (not block.marker) > item.block.depth
