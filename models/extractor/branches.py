"""Marks the steps of a how-to that are alternatives to each other, or fallbacks for a missing target."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from models.english.meaning import ANNOUNCES_OPTIONS, IF_MISSING, OPENS_OPTION, OPTION_NAME, PRONOUN
from models.extractor.text.cleaning import Plain
from models.extractor.text.edited import Range
from models.step import Span, Step, words
from models.wording import fold


def announces_options(text: str) -> bool:
    return ANNOUNCES_OPTIONS.search(text) is not None


def refers_back(unless: str, earlier: Step) -> bool:
    """Whether the X of "If you don't see X" is that step's target."""
    name, target = fold(unless), fold(words(earlier.target))
    return bool(target) and (PRONOUN.fullmatch(name) is not None or name in target or target in name)


def mark_branches(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    written = sorted(range(len(steps)), key=lambda index: steps[index].place)
    marked = dict(zip(written, _mark(plain, [steps[index] for index in written]), strict=True))
    return _fallbacks_first([marked[index] for index in range(len(steps))])


def _fallbacks_first(steps: list[Step]) -> list[Step]:
    """A plan has the B of "Tap A. If you don't see it, tap B" before A."""
    refers = [step.unless is not None and PRONOUN.fullmatch(fold(step.unless.text)) is not None for step in steps]
    written = sorted((step.place, index) for index, step in enumerate(steps) if not step.unless)

    def turn(index: int) -> tuple[int, int]:
        before = bisect_left(written, (steps[index].place, 0)) - 1
        return (written[before][1], -1) if refers[index] and before >= 0 else (index, 0)

    return [steps[index] for index in sorted(range(len(steps)), key=turn)]


def order_of_doing(steps: Sequence[Step]) -> list[int]:
    """A plan has the B of "Tap A. If you don't see it, tap B first" before A. A run must look for A to know of B."""
    order: list[int] = []
    waiting: list[int] = []
    for index, step in enumerate(steps):
        if step.unless:
            waiting.append(index)
        else:
            written_before = waiting and 0 < step.place < steps[waiting[0]].place
            order += [index, *waiting] if written_before else [*waiting, index]
            waiting = []
    return order + waiting


def _mark(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    text, marked, places = plain.text, list(steps), [step.place for step in steps]
    for lead in ANNOUNCES_OPTIONS.finditer(text):
        end = plain.clauses[plain.clause_at(lead.start())][1]
        colon = text.find(":", lead.end(), min(end, lead.end() + 60))
        opening = colon + 2 if colon > 0 else end + 1
        first = bisect_left(places, opening)
        if first == len(steps) or marked[first].option or plain.quote_at(lead.start()):
            continue
        count = next((at for at in range(first, len(steps)) if steps[at].when != "if_wanted"), len(steps)) - first
        # "Select one of the following" may list only labels, but "Do one of the following" lists two ways at least.
        count = max(count, 2) if lead["doing"] else count
        options = listed_below(plain, lead.start(), opening) or _in_prose(plain, opening, places[first : first + count])
        members = {index: _name(plain, *option) for option in options for index in _within(places, *option)}
        if len(set(members.values())) > 1:
            for index, name in members.items():
                when = "if_wanted" if marked[index].when == "always" else marked[index].when
                marked[index] = replace(marked[index], option=name, when=when, unsure=False)
    for missing in IF_MISSING.finditer(text):
        unless = plain.span(*missing.span("unseen" if missing["unseen"] else "absent"))
        for index in _within(places, missing.end(), plain.clauses[plain.clause_at(missing.end())][1]):
            marked[index] = replace(marked[index], unless=unless, when="if_shown", condition=None, unsure=False)
    return marked


def _within(places: Sequence[int], start: int, end: int) -> range:
    return range(bisect_left(places, start), bisect_left(places, end))


def listed_below(plain: Plain, lead: int, opening: int) -> list[Range]:
    """Each item of the list that starts here. What is nested in an item belongs to it."""
    line, blocks = plain.line_at(opening), plain.document.blocks
    first, above = blocks[line], plain.block_at(lead)
    goes_on = first.depth == above.depth and first.marker[-1:] == above.marker[-1:]
    if plain.lines[line] != opening or not first.marker or goes_on:
        return []
    options: list[Range] = []
    for at in range(line, len(blocks)):
        block, end = blocks[at], plain.lines[at + 1] if at + 1 < len(blocks) else len(plain.text)
        if block.depth > first.depth or (block.depth == first.depth and not block.marker):
            options[-1] = options[-1][0], end
        elif (block.depth, block.marker[-1:]) == (first.depth, first.marker[-1:]):
            options.append((plain.lines[at], end))
        else:
            break
    return options


def _in_prose(plain: Plain, opening: int, places: Sequence[int]) -> list[Range]:
    """Without a list, the alternatives reach to the clause of the last of these steps."""
    if not places:
        return []
    clauses = plain.clauses[plain.clause_at(opening) : plain.clause_at(places[-1]) + 1]
    starts = [max(start, opening) for start, _ in clauses]
    heads = [start for start in starts if start == starts[0] or OPENS_OPTION.match(plain.text, start)]
    heads = heads if len(heads) > 1 else starts
    return list(zip(heads, [*heads[1:], clauses[-1][1]], strict=True))


def _name(plain: Plain, start: int, end: int) -> Span:
    name = OPTION_NAME.match(plain.text, start, min(end, start + 200))
    return plain.span(start, name.end() if name else end)
