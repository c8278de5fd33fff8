"""Finds a flow's sentences in a text, at the places where a command may begin."""

import re
from collections.abc import Set

from models.english.flows.comparisons import OPENING, OUTCOME
from models.english.flows.parts import BY_ID, JOINT, LEAD, VALUE
from models.english.flows.repeating import BARE_LEAD, LOOSE_REPEAT, REPEAT_LEAD, TRAILING_COUNT, UNTIL
from models.english.verbs import TAPPING
from models.extractor.flows.clause import Clause
from models.extractor.flows.commands import command_at
from models.extractor.flows.comparisons import comparison_at
from models.extractor.flows.found import Found, Loop, Name, Phrase
from models.extractor.flows.repeats import has_lines_below
from models.extractor.text.cleaning import Plain
from models.step import Step

_WITH_VALUE = re.compile(rf'(?<![^\s(])[^\s"(]{{0,200}}?{VALUE}(?:{VALUE}|[^\s"])*?(?=[.,;:!)]*(?:\s|$))')
_VALUE = re.compile(VALUE)
_ID = re.compile(r"id\b", re.I)
_LONGEST_CLAUSE = 2_000
_FINDS = re.compile(r"swip", re.I)


def find_phrases(plain: Plain, declined: Set[int]) -> Found:
    """`declined` has the starts of those that are left to the network."""
    found = Found(has_values=_VALUE.search(plain.text) is not None)
    for start, end in plain.clauses:
        if plain.block_at(start).kind != "heading":
            clause = Clause(plain, start, end)
            taken = _add_phrases(clause, declined, found) if end - start < _LONGEST_CLAUSE else []
            _add_names(clause, taken, found)
    return found


def _add_phrases(clause: Clause, declined: Set[int], found: Found) -> list[Phrase | Loop]:
    text, done, offset = clause.text, 0, clause.start
    taken: list[Phrase | Loop] = []
    checks = bool(OUTCOME.match(text)) and _is_outcome(clause)
    for joint in (0, *(one.end() for one in JOINT.finditer(text))):
        lead = LEAD.match(text, joint)
        assert lead
        if (at := lead.end()) < done:
            continue
        goes_on = checks and (not joint or text[:joint].casefold().endswith((" and ", ", ")))
        checks = goes_on or OPENING.match(text, at) is not None
        one: Phrase | Loop | None = None
        if repeat := _lead(clause, at):
            said = clause.span(*repeat.span("repeat" if repeat["repeat"] else "when"))
            one = Loop(offset + at, offset + repeat.end(), said)
        elif loose := LOOSE_REPEAT.match(text, at) or TRAILING_COUNT.match(text, at):
            one = Phrase(offset + at, offset + loose.end(), (Step("manual", verb=clause.span(*loose.span())),))
        elif offset + at not in declined:
            command = None if _is_next_label(text, joint, at) else command_at(clause, at)
            one = command or comparison_at(clause, at, joint, goes_on=goes_on) or _until(clause, at)
        if one:
            taken.append(one)
            done = one.end - offset
    found.phrases += [one for one in taken if isinstance(one, Phrase)]
    found.loops += [one for one in taken if isinstance(one, Loop)]
    return taken


def _is_next_label(text: str, joint: int, at: int) -> bool:
    """As in "Tap Storage and then Clear app data", where the capital marks a button."""
    return (
        bool(joint) and text[at : at + 2].istitle() and any(word in TAPPING for word in text[:joint].casefold().split())
    )


def _lead(clause: Clause, at: int) -> re.Match[str] | None:
    bare = BARE_LEAD.match(clause.text, at)
    return bare if bare and has_lines_below(clause.plain, clause.start + at) else REPEAT_LEAD.match(clause.text, at)


def _is_outcome(clause: Clause) -> bool:
    """Whether it is a line of a scenario at or below a "Then"."""
    plain, line = clause.plain, clause.plain.line_at(clause.start)
    if plain.lines[line] != clause.start:
        return clause.text.casefold().startswith("then ")
    keywords = (OUTCOME.match(plain.text, start) for start in reversed(plain.lines[max(0, line - 30) : line + 1]))
    for keyword in keywords:
        if not keyword or keyword[0].casefold() == "then ":
            return keyword is not None
    return False


def _until(clause: Clause, at: int) -> Loop | None:
    """ "Swipe until you see X" is a search, "Tap X seven times until …" has its count, and "Tap X while" is once."""
    said = UNTIL.match(clause.text, at)
    if not said or re.search(r"\b(?:times|twice|hold)\b", said["target"], re.I):
        return None
    if _FINDS.match(said["verb"]) and not re.search(r"\btimes\b", said["repeat"], re.I):
        return None
    if said["repeat"].casefold().startswith("while") and not said["keeps"]:
        return None
    offset = clause.start
    return Loop(offset + said.end("target"), offset + said.end(), clause.span(*said.span("repeat")), offset + at)


def _add_names(clause: Clause, taken: list[Phrase | Loop], found: Found) -> None:
    offset, plain = clause.start, clause.plain
    ids = BY_ID.finditer(clause.text) if _ID.search(clause.text) else ()
    names = [Name(offset + one.start(), offset + one.end(), clause.by_id(one)) for one in ids]
    with_values = _WITH_VALUE.finditer(clause.text) if found.has_values else ()
    values = (Name(offset + one.start(), offset + one.end()) for one in with_values)
    busy = bytearray(len(clause.text))
    for one in (*taken, *names, *(value for value in values if not plain.quote_at(value.start))):
        first, last = one.start - offset, one.end - offset
        if busy.find(1, first, last) < 0:
            busy[first:last] = b"\1" * (last - first)
            found.names += [one] if isinstance(one, Name) else []
