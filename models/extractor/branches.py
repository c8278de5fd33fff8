"""Marks the steps of a how-to that are alternatives to each other, or fallbacks for a missing target."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from models.step import Span, Step, words
from models.wording import fold

_LEAD = re.compile(
    r"\b(?:(?:one|any|either)\s+of\s+(?:the\s+following|these)|from\s+the\s+following"
    r"|(?:choose|pick|select)\s+(?:an|one|your)\s+(?:option|action|method)|choose\s+what\s+you\s+want)",
    re.I,
)
_MISSING = re.compile(
    r"""\bif\s++(?:you\s++(?:do\s?n.?t|do\s++not|can.?t|can\s?not)\s++(?:see|find|have)\s++(?:the\s++|an?\s++)?
            ["“'‘*]{0,4}(?P<unseen>[^,.:\r\n]{1,80}?)
        |(?:the\s++)?["“'‘*]{0,4}(?P<absent>[^,.:\r\n]{1,80}?)["”'’*\s]{0,6}(?:is\s++not|isn.?t|['’]s\s++not|is\s++missing)
            (?:\s++(?:there|shown|listed|visible|available))?
        )["”'’*\s]{0,6}(?:[,:]|(?=\s(?:then\s++)?(?:tap|click|select|go|open)\b))""",
    re.I | re.X,
)
_PIECE_END = re.compile(r"(?<![\d.!?])[.!?]++[\"”'’]?\s+|[\r\n]+|\s(?=•)")
_BULLET = re.compile(r"[^\S\r\n]*(?:[-*•◦▪–]|[a-z][.)])\s+")
_OPENS_OPTION = re.compile(r"(?:to|or|for|if\s+you)\b|[^.:\r\n]{1,60}:", re.I)
_PRONOUN = re.compile(r"(it|them|one|(this|that|these|the)( \w+)?|option|setting|button)")


def announces_options(text: str) -> bool:
    return _LEAD.search(text) is not None


def refers_back(unless: str, earlier: Step) -> bool:
    """Whether the X of "If you don't see X" is that step's target."""
    name, target = fold(unless), fold(words(earlier.target))
    return bool(target) and (_PRONOUN.fullmatch(name) is not None or name in target or target in name)


def mark_branches(text: str, steps: Sequence[Step]) -> list[Step]:
    written = sorted(range(len(steps)), key=lambda index: steps[index].place)
    marked = dict(zip(written, _mark(text, [steps[index] for index in written]), strict=True))
    return [marked[index] for index in range(len(steps))]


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


def _mark(text: str, steps: Sequence[Step]) -> list[Step]:
    marked, places = list(steps), [step.place for step in steps]
    starts = [0, *(match.end() for match in _PIECE_END.finditer(text)), len(text) + 1]
    for lead in _LEAD.finditer(text):
        colon = text.find(":", lead.end(), lead.end() + 60)
        opening = min(starts[bisect_right(starts, lead.end())], colon + 1 if colon > 0 else len(text))
        first = bisect_right(places, opening - 1)
        if first == len(steps) or marked[first].option:
            continue
        count = next(
            (index for index, step in enumerate(steps[first:]) if step.when != "if_wanted"), len(steps) - first
        )
        # "Select one of the following" may list only labels, but "Do one of the following" lists two ways at least.
        count = max(count, 2) if text[max(lead.start() - 3, 0) : lead.start()].casefold().strip() == "do" else count
        options = _bulleted(text, opening) or _in_prose(text, opening, starts, places[first : first + count])
        members = {index: option for option, end in options for index in _within(places, option.start, end)}
        if len(set(members.values())) > 1:
            for index, option in members.items():
                marked[index] = replace(marked[index], option=option)
    for missing in _MISSING.finditer(text):
        name = "unseen" if missing["unseen"] else "absent"
        unless = Span(missing[name], *missing.span(name))
        for index in _within(places, missing.end(), starts[bisect_right(starts, missing.end())]):
            marked[index] = replace(marked[index], unless=unless)
    return marked


def _within(places: Sequence[int], start: int, end: int) -> range:
    return range(bisect_right(places, start - 1), bisect_right(places, end - 1))


def _bulleted(text: str, opening: int) -> list[tuple[Span, int]]:
    """Each item of the list that starts here, with where it ends. Lines indented under an item belong to it."""
    options: list[tuple[Span, int]] = []
    indent = None
    for line in re.compile(r"[^\r\n]+").finditer(text, opening):
        if line[0].isspace():
            continue
        depth = len(line[0]) - len(line[0].lstrip())
        bullet = _BULLET.match(line[0])
        if indent is not None and depth > indent:
            options[-1] = (options[-1][0], line.end())
        elif bullet:
            indent = depth
            options.append((_name(text, line.start() + bullet.end(), line.end()), line.end()))
        else:
            break
    return options


def _in_prose(text: str, opening: int, starts: Sequence[int], places: Sequence[int]) -> list[tuple[Span, int]]:
    """Without bullets, the list reaches to the sentence of the last of these steps."""
    if not places:
        return []
    last = places[-1]
    pieces = [opening, *starts[bisect_right(starts, opening) : bisect_right(starts, last)]]
    pieces = sorted({match.end() for piece in pieces if (match := re.compile(r"[\s•*-]*").match(text, piece))})
    heads = [piece for piece in pieces if piece == pieces[0] or _OPENS_OPTION.match(text, piece)]
    heads = heads if len(heads) > 1 else pieces
    ends = [*heads[1:], min(starts[bisect_right(starts, last)], len(text))]
    return [(_name(text, start, end), end) for start, end in zip(heads, ends, strict=True)]


def _name(text: str, start: int, end: int) -> Span:
    """What to call an alternative: its heading or purpose if it has one, and else its first sentence."""
    piece = text[start : min(end, start + 200)]
    head = re.match(r"(?i)(?:to|for)\b[^,.:]+(?=,)|[^.:\r\n]{1,60}(?=:)|.+?(?=[.!?](?:\s|$)|$)", piece, re.M)
    name = (head[0] if head else piece).rstrip()
    return Span(name, start, start + len(name))
