"""Finds the items, titles and sentences that a text shows by its lines and numbers, where its markup does not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from models.english.documents import (
    ABOUT,
    GOVERNS,
    NAMES_NO_APP,
    NAVIGATES,
    NAVIGATING_VERB,
    NEW_COMMAND,
    OPENS,
    REMARK,
    STEP_NUMBER,
    UNFINISHED,
)
from models.english.flows.titles import starts_flow
from models.extractor.document import Block, Listing, Mark
from models.extractor.text.edited import Edit, Edited
from models.extractor.text.quotes import quoted_mask

ARROW = re.compile(r"[-=]{1,3}>{1,2}|>{2,3}|[→⇒⇨⇢⇾⟶⟹➔➙-➯➱-➾⮕⭢›»▸▶►▹▷〉⟩❯＞≫]")
FINISHED = re.compile(r"[.!?:;,][\"')]?$")

_LEFT_OVER_MARKS = re.compile(r"(?<![*\d#])\*{2,3}(?![*\d#])|(?<!\S)\\$|^[-=_*~ ]{3,}$", re.M)
_TIGHT_ARROW = re.compile(r"(?P<placeholder><[^<>\n]{1,40}>)|(?<=[^ \n])(?=>)|(?<=>)(?=[^ \n])")
_SPARE_SPACE = re.compile(r"(?<![^ \n]) +|\A\s+|(?<=\n)\s+")
_TRAILING_SPACE = re.compile(r" (?=\n|[.,;:](?:\s|\Z))|\s+\Z")
_LINE_MARKER = re.compile(
    rf"""(?:(?:
        {STEP_NUMBER}\ ?[-:.)]?
      | \(?\d{{1,3}}(?:\.\d{{1,2}}\.?(?=\ )|\.?\)|\ ?[.:](?!\d)|\ -(?=\ ))
      | \d{{1,2}}(?=\ (?:{NAVIGATING_VERB}|turn)\b)
      | \(?(?:[a-z]|[ivx]{{2,4}}|\#)[.)](?=\ )
      | \[(?:[\ x]|\d{{1,3}})\]
      | [-*+](?=\ ) | -(?=[a-z]) | [•◦▪▫‣⁃●○■□·∙◆◇✓✔✅☐☑👉①-⑳] | \d\u20e3
    )\ ?)+""",
    re.I | re.X,
)
_INLINE_MARKER = re.compile(
    rf"(?<= )(?:(?P<sure>{STEP_NUMBER} ?[:)-] ?|[•●] ?|(?<=[.:] )[-*] )"
    r"|(?:step |\()?(?P<number>\d{1,3})(?:\.\)?|\))(?: |(?=[a-z]{2})))"
    r"(?=[^\W\d]|[\"(])",
    re.I,
)
_LONGEST_TITLE, _NARROWEST_WRAP, _LOOSE_HEADING = 100, 55, 7


def laid_out(blocks: Sequence[Block], marks: bytes) -> list[Block]:
    """Each block on one line, without its number or bullet, and ended as a sentence."""
    numbered = any(block.marker == "2." for block in blocks)
    tidied = (replace(block, words=_tidied(block.words)) for block in blocks)
    split = [part for block in tidied for part in _split(block, marks, numbered=numbered)]
    split = _with_title(_listed(_with_step_headings(split)))
    if all(block.kind == "heading" for block in split):
        split = [replace(block, kind="paragraph", level=0) for block in split]
    return [replace(block, words=_as_sentences(block.words)) for block in split]


def _tidied(words: Edited) -> Edited:
    words = words.sub(_LEFT_OVER_MARKS, "").sub(ARROW, ">")
    tight = [found for found in _TIGHT_ARROW.finditer(words.text) if not found["placeholder"]]
    spaces = [(*found.span(), " ") for found in tight if not re.search("<[^<> ][^<>]*>$", _before(found))]
    return words.edit(spaces).sub(_SPARE_SPACE, "").sub(_TRAILING_SPACE, "")


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 42) : found.start()]


def _split(block: Block, marks: bytes, *, numbered: bool) -> Iterator[Block]:
    """A line with a marker of its own starts an item, and so does a number within a line.

    In a text whose markup has `numbered` items, a number within a line is far more likely a value.
    """
    text, quoted = block.words.text, quoted_mask(block.words.text)
    breaks = [-1, *(found.start() for found in re.finditer("\n", text) if not quoted[found.start()]), len(text)]
    cuts = [(0, 0, block.marker)]
    for before, end in pairwise(breaks):
        start = before + 1
        if found := _LINE_MARKER.match(text, start, end):
            cuts.append((start, found.end(), (not start and block.marker) or _marker(found[0])))
        elif start and (REMARK.match(text, start, end) or _is_bold(block.words.cut(0, before), marks)):
            cuts.append((start, start, ""))
        cuts += _inline_markers(text, found.end() if found else start, end, "" if numbered else cuts[-1][2], quoted)
    for (opening, start, marker), (end, _, _) in pairwise([*cuts, (len(text), 0, "")]):
        words = block.words.cut(start, start + len(text[start:end].rstrip()))
        if not words.text:
            continue
        part = replace(block, words=words, marker=marker)
        if block.kind in ("paragraph", "item"):
            if marker:
                nested = bool(opening and block.depth and marker[-1] != block.marker[-1:])
                part = replace(part, kind="item", depth=max(1, block.depth + nested))
            elif REMARK.match(words.text):
                part = replace(part, kind="note")
            elif not block.depth and _is_bold(words, marks):
                part = replace(part, kind="heading", level=_LOOSE_HEADING)
        yield part


def _marker(written: str) -> str:
    number = re.search(r"\d+", written)
    if written.casefold().startswith("step"):
        return f"Step {number[0] if number else 1}"
    return f"{number[0] if number else 1}." if number or written[0] in "#①" else "-"


def _is_bold(line: Edited, marks: bytes) -> bool:
    """Whether it is one short line that is all in bold, as people make a heading. A path in bold is a step."""
    if len(line.text) > _LONGEST_TITLE or "\n" in line.text or NAVIGATES.match(line.text):
        return False
    return all(
        marks[start] & Mark.BOLD for letter, start in zip(line.text, line.starts, strict=True) if letter.isalnum()
    )


def _with_step_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """A line such as "Step 2: Turn off location" heads the list below it. With nothing below it, it is an item."""
    for block, below in pairwise([*blocks, None]):
        assert block
        short = len(block.words.text) <= _LONGEST_TITLE and not re.search(r"[.:\n]", block.words.text)
        if block.marker.startswith("Step") and block.kind == "item" and below and below.marker == "1." and short:
            yield replace(block, kind="heading", depth=0, level=_LOOSE_HEADING)
        elif block.marker and block.kind == "heading" and (not below or 0 < below.level <= block.level):
            yield replace(block, kind="item", depth=1, level=0)
        else:
            yield block


def _listed(blocks: Iterable[Block]) -> list[Block]:
    """Gives a list to the items that the markup did not know for such."""
    listed: list[Block] = []
    for block in blocks:
        if block.depth and not block.listing:
            last = listed[-1].listing if listed and block.marker != "1." else None
            ordered = block.marker[-1:] not in ("", "-")
            own = Listing(-1 - len(listed), ordered, ordered and not block.marker.endswith((" 1", "1.")))
            block = replace(block, listing=last or own)
        listed.append(block)
    return listed


def _with_title(blocks: list[Block]) -> list[Block]:
    if not blocks or blocks[0].kind != "paragraph":
        return blocks
    first, rest = blocks[0], blocks[1:]
    line, _, below = first.words.text.partition("\n")
    if below:
        rest = [replace(first, words=first.words.cut(len(line) + 1, len(first.words.text))), *rest]
    if not rest or (below and _runs_on(line, below)) or not _is_title(line, rest, gap=not below):
        return blocks
    return [replace(first, words=first.words.cut(0, len(line)), kind="heading", level=_LOOSE_HEADING), *rest]


def _is_title(line: str, rest: Sequence[Block], *, gap: bool) -> bool:
    """A first line that is set apart from the others. Where it could as well be the first step, it is not."""
    second, lines = rest[0], [below for block in rest for below in block.words.text.split("\n")]
    if len(line) > _LONGEST_TITLE or ". " in line:
        return False
    if ABOUT.match(line):
        return True
    if GOVERNS.search(line) or starts_flow(line, lines[0], above_list=bool(second.marker)):
        return False
    if OPENS.match(second.words.text):
        repeated = line.rstrip(".:").casefold() in " ".join(lines).casefold()
        if repeated and (second.marker or not (line.endswith(".") or NAVIGATES.match(line))):
            return True
        if second.marker and not line.endswith(".") and (NAMES_NO_APP.match(line) or not OPENS.match(line)):
            return True
    if NAVIGATES.match(line) or line.endswith((".", ":")):
        return False
    return bool(second.marker) or (gap and "\n" in second.words.text) or all(map(FINISHED.search, lines))


def _as_sentences(words: Edited) -> Edited:
    text, quoted = words.text, quoted_mask(words.text)
    edits: list[Edit] = []
    start = 0
    for end in (found.start() for found in re.finditer("\n", text)):
        line, following = text[start:end], text[end + 1 : end + 40]
        if not (quoted[end] or FINISHED.search(line[-3:]) or _runs_on(line, following)):
            edits.append((end, end, "."))
        edits.append((end, start := end + 1, " "))
    return words.edit(edits if FINISHED.search(text[-3:]) else [*edits, (len(text), len(text), ".")])


def _runs_on(line: str, following: str) -> bool:
    """Whether the break between them is only the wrapping of a paragraph."""
    if UNFINISHED.search(line[-12:]) or following.startswith(">"):
        return True
    wide = len(line) >= _NARROWEST_WRAP and not line.islower() and not line.isupper()
    return wide and not NEW_COMMAND.match(following)


def _inline_markers(text: str, start: int, end: int, marker: str, quoted: bytearray) -> list[tuple[int, int, str]]:
    """List numbers within a line. With no full stop before it, a number is a value unless the count calls for it."""
    found = [match for match in _INLINE_MARKER.finditer(text, start, end) if not quoted[match.start()]]
    stopped = [bool(FINISHED.search(text[max(0, match.start() - 3) : match.start() - 1])) for match in found]
    numbers = [int(match["number"] or 0) for match in found]
    counted = re.search(r"\d+", marker)
    last, uses_stops = int(counted[0]) if counted else 0, False
    cuts: list[tuple[int, int, str]] = []
    for index, (match, number, stop) in enumerate(zip(found, numbers, stopped, strict=True)):
        following = numbers[index + 1 : index + 2]
        if uses_stops or last != 1:
            in_count = following == [number + 1] if uses_stops else bool(cuts) and following != [number]
        else:
            in_count = following != [number] and not text.startswith("\n2", end)
        after_list_comma = text[match.start() - 2] in ",:" and number not in (1, last + 1)
        if match["sure"] or (stop and not after_list_comma) or (number == last + 1 and in_count):
            cuts.append((*match.span(), _marker(match[0])))
            last, uses_stops = number, stop
    return cuts
