"""Marks the steps that a "Repeat …:" or an "until" reaches."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from models.extractor.branches import listed_below
from models.extractor.document import UnreadableError
from models.extractor.flows.found import Loop
from models.extractor.flows.stand_ins import in_source
from models.extractor.text.cleaning import Plain
from models.step import Plan

_BREAK = re.compile(r"[\r\n]\s*")
_DEEPEST = 5
_HOW = "Put the steps to repeat in the same sentence, or on indented lines below it."


def with_repeats(plan: Plan, plain: Plain, loops: Sequence[Loop]) -> Plan:
    steps = list(plan.steps)
    written = sorted(range(len(steps)), key=lambda index: steps[index].place)
    places = [steps[index].place for index in written]

    def within(start: int, end: int) -> list[int]:
        first, last = in_source(plain, start, end) if start < end else (0, 0)
        return written[bisect_left(places, first) : bisect_left(places, last)]

    for loop in loops:
        if loop.action is not None:
            body = within(loop.action, loop.start)[-1:]
        else:
            end, line_end = _end_of_body(plain, loop), _end_of_line(plain, loop.end)
            body = within(loop.end, end)
            if not body:
                raise _refusal(plain, loop, "has no steps")
            goes_on = any(steps[index].kind not in ("check", "wait") for index in within(end + 1, line_end))
            if goes_on and "\n" in plain.document.source.strip():
                raise _refusal(plain, loop, "may or may not reach the later sentences of its line")
        for index in body:
            steps[index] = replace(steps[index], repeats=(*steps[index].repeats, loop.repeat))
            if len(steps[index].repeats) > _DEEPEST:
                raise UnreadableError(f"Repetitions may be nested {_DEEPEST} deep at most.")
    return replace(plan, steps=steps)


def has_lines_below(plain: Plain, place: int) -> bool:
    """Whether the next line is set in, or begins a list."""
    if (below := _end_of_line(plain, place) + 1) >= len(plain.text):
        return False
    return _indent(plain, below) > _indent(plain, place) or plain.block_at(below).depth > plain.block_at(place).depth


def _end_of_body(plain: Plain, loop: Loop) -> int:
    """The rest of its sentence, or if it ends its line, the list or the indented lines below."""
    line_end, clause = _end_of_line(plain, loop.start), plain.clause_at(loop.start)
    if loop.end < line_end:
        while plain.text[plain.clauses[clause][1] - 1] == ";" and plain.clauses[clause][1] < line_end:
            clause += 1
        return plain.clauses[clause][1]
    if "," in plain.text[plain.clauses[clause][0] : loop.start]:
        raise _refusal(plain, loop, "follows other words that may govern the lines below it")
    end = line_end
    items = listed_below(plain, loop.start, end + 1) if end < len(plain.text) else []
    if items and plain.block_at(end + 1).depth > plain.block_at(loop.start).depth > 0:
        return items[-1][1] - 1
    while end < len(plain.text) and _indent(plain, end + 1) > _indent(plain, loop.start):
        end = _end_of_line(plain, end + 1)
    if end == line_end and not items:
        raise _refusal(plain, loop, "does not show which steps it is for")
    return end if end > line_end else items[-1][1] - 1


def _end_of_line(plain: Plain, place: int) -> int:
    """As it was written. The reader joins lines that seem to be wrapped."""
    line, starts = plain.line_at(place), plain.edited.starts
    end = plain.lines[line + 1] - 1 if line + 1 < len(plain.lines) else len(plain.text)
    if (
        place >= end
        or not plain.document.verbatim
        or not (broken := _BREAK.search(plain.document.source, starts[place]))
    ):
        return end
    below = bisect_left(starts, broken.end(), place, end)
    return end if below >= end else len(plain.text[:below].rstrip())


def _indent(plain: Plain, place: int) -> int:
    source, start = plain.document.source, plain.edited.starts[place]
    before = source[max(source.rfind("\n", 0, start), source.rfind("\r", 0, start)) + 1 : start].expandtabs(4)
    return len(before) - len(before.lstrip())


def _refusal(plain: Plain, loop: Loop, fault: str) -> UnreadableError:
    """It names the line and does not quote it, as that may hold a secret."""
    line = plain.document.source.count("\n", 0, loop.repeat.start) + 1
    return UnreadableError(f'The "Repeat" on line {line} {fault}. {_HOW}')
