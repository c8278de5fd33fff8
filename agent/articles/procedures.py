"""Finds the procedures of an article: which passages are steps, and where one procedure ends and the next begins."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

from agent.articles import HTML, MARKDOWN, markup
from agent.articles.passages import Passage, parts_of
from agent.articles.sections import Section, sections_of
from agent.errors import BadFileError, InstructionTooLongError
from agent.runs.planning import plan
from models.english.instructions import app_name
from models.extractor import Extractor
from models.extractor.branches import announces_options
from models.extractor.text.layout import ARROW, NAVIGATES, STEP_NUMBER
from models.step import Step, words

_AS_HTML: dict[str, Callable[[str], str]] = dict.fromkeys(MARKDOWN, markup.from_markdown) | dict.fromkeys(HTML, str)
_STEP_HEADING = re.compile(rf"{STEP_NUMBER}[\s:.)–—-]*", re.I)
_GOES_ON = re.compile(r"(then|next|now|finally|lastly|after(wards| that)|(when|once) (you're |you are )?done)\b", re.I)
_CLAUSE_START = re.compile(r"(?:^|[^\w\s]|\n|\b(?:then|and|now|first|next|just|simply|please))\s*$", re.I)
_LONGEST_TITLE = 70
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?]) ")
_QUOTE_REACH = 300

Passages = list[Passage]


@dataclass(frozen=True, slots=True)
class Procedure:
    file: str
    line: int
    title: str
    text: str
    """As the extractor read it. The steps' spans are places in this."""
    steps: Sequence[Step]
    lines: Sequence[int]
    """The line of the file for each step."""
    approach: int
    """How many of the first steps only lead to the starting page that a comment gives."""
    android: str | None
    unread: Sequence[int]
    """The lines of numbered items in which no step was seen."""


def procedures_in(source: str, file: Path, extractor: Extractor) -> list[Procedure]:
    html = _AS_HTML.get(file.suffix.lower(), markup.from_text)(re.sub(r"\r\n?", "\n", source))
    finder, found, titles = _Finder(extractor), [], Counter[str]()
    try:
        for section, passages in finder.find(sections_of(parts_of(html))):
            title = " ".join(section.headings[-1].text.split()) if section.headings else file.stem
            titles[title] += 1
            title += f" ({titles[title]})" * (titles[title] > 1)
            found.append(finder.procedure(str(file), title, section, passages))
    except BadFileError as error:
        raise BadFileError(f"{file}, {error}") from error
    return [procedure for procedure in found if len(procedure.steps) > procedure.approach]


def sentence_around(text: str, step: Step) -> str:
    start = min((span.start for span in step.spans), default=0)
    end = max((span.end for span in step.spans), default=0)
    before = _SENTENCE_BREAK.split(text[max(0, start - _QUOTE_REACH) : start])[-1]
    after = _SENTENCE_BREAK.split(text[end : end + _QUOTE_REACH])[0]
    return " ".join((before.lstrip("- ") + text[start:end] + after).split())


def _app(step: Step) -> str:
    return re.sub(r"^(phone|device) (?=settings$)", "", app_name(words(step.target)))


def _place(step: Step) -> int:
    return next((span.start for span in (step.target, *step.spans) if span), 0)


def _joined(passages: Sequence[Passage]) -> Passage:
    """As a person would paste them: one a line, with their numbers, bullets and indents."""
    texts, lines = [], list[int]()
    for passage in passages:
        lead = "   " * (passage.depth - bool(passage.marker)) + passage.marker
        texts.append(lead + passage.text)
        lines += [passage.lines[0]] * len(lead) + [*passage.lines, passage.lines[-1]]
    return Passage("\n".join(texts), lines)


class _Finder:
    def __init__(self, extractor: Extractor) -> None:
        self._plan = cache(lambda text: plan(extractor, text))

    def procedure(self, file: str, title: str, section: Section, passages: Passages) -> Procedure:
        start = section.directions.start
        whole = [start, *passages] if start and self._starts(passages) != self._origin([start]) else passages
        joined, steps = _joined(whole), self._steps(whole)
        approach = sum(_place(step) < len(whole[0].text) for step in steps) if whole is not passages else 0
        lines = [joined.lines[_place(step)] for step in steps]
        first = passages[0].lines[0]
        read, numbered = set(lines), [item for item in _items(passages) if item[0].marker[:1].isdigit()]
        unread = [item[0].lines[0] for item in numbered if all(read.isdisjoint(one.lines) for one in item)]
        return Procedure(file, first, title, joined.text, steps, lines, approach, section.directions.android, unread)

    def find(self, sections: Iterator[Section]) -> list[tuple[Section, Passages]]:
        """Headings of the form "Step 2" go on with one procedure, unless the text under them starts afresh."""
        found: list[tuple[Section, Passages]] = []
        chained = False
        for section in (part for whole in sections for part in self._titled(whole)):
            own = self._in_section(section.passages)
            numbered = section.headings and _STEP_HEADING.match(section.headings[-1].text)
            if numbered and not own and (said := section.headings[-1].cut(numbered.end())).text:
                own = [[said]] if self._steps([said]) else []
            if numbered and own and chained and not self._starts(own[0]):
                first, passages = found[-1]
                outer = section.headings[:-1] or first.headings
                found[-1] = (replace(first, headings=outer), passages + own.pop(0))
            found += [(section, passages) for passages in own]
            chained = bool(numbered and (own or chained))
        return found

    def _titled(self, section: Section) -> Iterator[Section]:
        """A short line without a full stop, above text that starts a procedure, is a heading in all but markup."""
        part, passages = replace(section, passages=[]), section.passages
        for index, passage in enumerate(passages):
            line, _, rest = passage.text.partition("\n")
            below = [passage.cut(len(line) + 1)] if rest else passages[index + 1 : index + 2]
            plain = not passage.listing and len(line) <= _LONGEST_TITLE and not re.search(r"[.!:,;]( |$)", line.strip())
            if plain and below and not NAVIGATES.match(line) and self._starts(below):
                yield part
                headings = (*section.headings, passage.cut(0, len(line)))
                part = replace(section, headings=headings, passages=below if rest else [])
            else:
                part.passages.append(passage)
        yield part

    def _in_section(self, passages: Passages) -> list[Passages]:
        """Beside a list of steps, prose only comments, unless it leads into the list or is a procedure of its own."""
        found: list[Passages] = []
        prose: Passages = []
        last_numbered: Passages | None = None
        listed = False
        for listing, grouped in groupby(passages, lambda passage: passage.listing):
            group = list(grouped)
            if not listing:
                prose += group
                continue
            if listing.resumed and last_numbered:
                last_numbered += group
                prose = []
                continue
            lists = [group] * bool(self._steps(group)) if listing.ordered else self._split(_items(group), keep=True)
            if not lists:
                continue
            before, lead = self._beside_list(prose, found[-1] if listed else None), prose[-1:]
            choice = bool(lead) and announces_options(lead[0].text)
            leads_in = bool(before) and not self._starts(lists[0])
            if choice or leads_in:
                earlier = before.pop() if before else found.pop() if listed else []
                lead = [one for one in lead if one not in earlier] if choice else []
                lists = [earlier + lead + group]
            elif before and before[-1] == lead and lead[0].text.endswith(":"):
                before.pop()
            elif listed and not listing.ordered:
                lists = [one for one in lists if self._starts(one)]
            found += before + lists
            last_numbered, prose, listed = found[-1] if listing.ordered else last_numbered, [], True
        if listed:
            return found + self._beside_list(prose, found[-1])
        return self._split([[passage] for passage in prose], keep=False)

    def _beside_list(self, prose: Passages, above: Passages | None) -> list[Passages]:
        """The procedures of its own. A "Then tap Save" right after a list is added to that list."""
        if above and prose and _GOES_ON.match(prose[0].text) and self._steps(prose[:1]):
            above.append(prose[0])
            prose = prose[1:]
        return [one for one in self._split([[passage] for passage in prose], keep=False) if self._starts(one)]

    def _split(self, blocks: list[Passages], *, keep: bool) -> list[Passages]:
        """Paragraphs or bullets follow on from each other until one sets out from the same place again.

        With `keep`, a block in which no step is seen stays, as a bullet may be a step only among the others.
        """
        found: list[Passages] = []
        origin, firm = None, False
        for block in blocks:
            opened, own_origin = self._starts(block), self._origin(block)
            is_path = ">" in block[0].text or ARROW.search(block[0].text)
            again = (opened or is_path) and own_origin and own_origin == origin
            if again or opened == "settings" or (opened and not firm) or (not found and (keep or self._is_firm(block))):
                found.append([])
                origin, firm = None, False
            if found and (keep or self._steps(block)):
                found[-1] += block
                origin, firm = origin or own_origin, firm or self._is_firm(block)
        # "To turn on Wi-Fi:" before the steps that do it only says what they are for.
        return [
            one
            for one in found
            if self._starts(one) or (self._is_firm(one) and (one is found[-1] or not one[-1].text.endswith(":")))
        ]

    def _is_firm(self, passages: Passages) -> bool:
        """Whether it tells the reader to do something on the screen, rather than describing or suggesting."""
        text = _joined(passages).text
        return any(
            _CLAUSE_START.search(text[max(0, span.start - 20) : span.start])
            for step in self._steps(passages)
            if step.when == "always" and step.kind != "manual"
            for span in step.spans[:1]
        )

    def _origin(self, passages: Passages) -> str | None:
        return next((_app(step) for step in self._steps(passages) if step.target), None)

    def _starts(self, passages: Passages) -> str | None:
        """The app that it opens first of all, which means that it can be followed from the home screen."""
        for step in self._steps(passages):
            name = _app(step)
            if step.kind == "open" or name == "settings":
                return name
            if step.kind not in ("manual", "key", "swipe"):
                break
        return None

    def _steps(self, passages: Sequence[Passage]) -> list[Step]:
        try:
            return self._plan(_joined(passages).text)
        except InstructionTooLongError as error:
            raise BadFileError(f"line {passages[0].lines[0]}: {error}") from error


def _items(passages: Passages) -> list[Passages]:
    """Those of the outermost list, each with all that is nested in it."""
    items: list[Passages] = []
    for passage in passages:
        if not items or (passage.marker and passage.depth == 1):
            items.append([])
        items[-1].append(passage)
    return items
