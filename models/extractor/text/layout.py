"""Turns lines, lists and titles into running sentences."""

import re
from dataclasses import dataclass

from models.extractor.text.edited import Edit, Edited, Range
from models.extractor.text.quotes import quoted_mask

VERBS = "open|launch|go|navigate|tap|click|press|select|choose|touch|long|swipe|scroll|type|enter|search|wait"
STEP_NUMBER = r"step\ ?(?:\#?\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten)\b(?:\ of\ \d+)?"
LINE_MARKER = re.compile(
    rf"""(?:(?:
        {STEP_NUMBER}\ ?[-:.)]?
      | \(?\d{{1,3}}(?:\.\d{{1,2}}\.?(?=\ )|\.?\)|\ ?[.:](?!\d)|\ -(?=\ ))
      | \d{{1,2}}(?=\ (?:{VERBS}|turn)\b)
      | \(?(?:[a-z]|[ivx]{{2,4}})[.)](?=\ )
      | \[(?:[\ x]|\d{{1,3}})\]
      | [-*+](?=\ ) | -(?=[a-z]) | [>•◦▪▫‣⁃●○■□·∙◆◇✓✔✅☐☑👉①-⑳] | \d\u20e3
    )\ ?)+""",
    re.I | re.X,
)
INLINE_MARKER = re.compile(
    rf"(?<= )(?:(?P<sure>{STEP_NUMBER} ?[:)-] ?|[•●] ?|(?<=[.:] )[-*] )"
    r"|(?:step |\()?(?P<number>\d{1,3})(?:\.\)?|\))(?: |(?=[a-z]{2})))"
    r"(?=[^\W\d]|[\"(])",
    re.I,
)
HEADING = re.compile(r"#{1,6} |title: ", re.I)
RULE = re.compile(r"[-=_*~ ]{3,}")
SENTENCE_END = re.compile(r"[.!?:;,][\"')]? ?$")
UNFINISHED = re.compile(r"(?:[,>&]| (?:the|an|your|and|or|then|to|of|into)|(?:,| and| then) (?:tap|click|select))$")
ABOUT = re.compile(r"how (?:to|do|can)\b|(?:steps|guide|instructions|tutorial)\b", re.I)
OPENS = re.compile(r"(?:(?:on|from) [^,]{1,40}, )?(?:open|launch|go to|start)\b", re.I)
NAVIGATES = re.compile(rf"(?:[^,]{{1,40}}, )?(?:{VERBS})\b|.*>", re.I)
GOVERNS = re.compile(r"\b(?:if|optional|either|one of|following)\b", re.I)
NAMES_NO_APP = re.compile(r"\w+ an? ", re.I)
CHOICE = re.compile(r"\b(?:do|perform|try|complete) (?:one|either|any) of (?:the following|these)[\w ]{0,20}:", re.I)
OPTION = r"(?:[^.\n]|\.(?=\S)){2,300}\.?"
TWO_OPTIONS = re.compile(rf"\s*{OPTION}\s+{OPTION}(?: [-*•] {OPTION}){{0,20}}")
LONGEST_TITLE, WRAP_WIDTH = 100, 60


@dataclass(frozen=True, slots=True)
class Line:
    start: int
    end: int
    marker: str
    words: str
    heading: bool
    after_gap: bool


def as_sentences(source: Edited) -> Edited:
    """`source` has single spaces, and none at the ends of a line."""
    text, quoted = source.text, quoted_mask(source.text)
    lines = _lines(text, quoted)
    body = [line for line in lines if line.marker or not line.heading] or lines
    if len(body) > 1 and body[0] is lines[0] and _is_title(body[0], body[1:]):
        body = body[1:]
    edits: list[Edit] = []
    done = 0
    for line, following in zip(body, [*body[1:], None], strict=False):
        edits.append((done, line.start, " " if done else ""))
        edits += _inline_markers(text, line, quoted)
        if not SENTENCE_END.search(line.words[-3:]) and not (following and _runs_on(line, following)):
            edits.append((line.end, line.end, "."))
        done = line.end
    return source.edit([*edits, (done, len(text), "")])


def find_alternatives(source: Edited) -> list[Range]:
    """What follows "Do one of the following:" in the original: its list, or else the least that makes a choice."""
    text, found = source.text, []
    lines = _lines(text, quoted_mask(text))
    styles = [re.sub(r"\d+", "0", re.sub("[a-zA-Z]+", "a", line.marker)) for line in lines] + [""]
    listed_to = 0
    for index, line in enumerate(lines):
        for cue in CHOICE.finditer(text, max(line.start, listed_to), line.end):
            if cue.end() == line.end and styles[index + 1] not in ("", styles[index]):
                last = index + 1
                while styles[last + 1] == styles[last]:
                    last += 1
                listed_to = lines[last].end
                found.append((source.ends[cue.end() - 1], source.ends[listed_to - 1]))
            elif options := TWO_OPTIONS.match(text, cue.end()):
                found.append((source.ends[cue.end() - 1], source.ends[options.end() - 1]))
    return found


def _lines(text: str, quoted: bytearray) -> list[Line]:
    lines: list[Line] = []
    start, gap, marker = 0, False, ""
    for end in [*(match.start() for match in re.finditer("\n", text) if not quoted[match.start()]), len(text)]:
        if heading := HEADING.match(text, start, end):
            start = heading.end()
        if RULE.fullmatch(text, start, end):
            if lines and not gap and text[start] == "=":
                last = lines.pop()
                lines.append(Line(last.start, last.end, last.marker, last.words, True, last.after_gap))
            start = end
        if found := LINE_MARKER.match(text, start, end):
            start, marker = found.end(), found[0]
        if start < end:
            lines.append(Line(start, end, marker, text[start:end], bool(heading), gap))
            marker = ""
        start, gap = end + 1, start == end
    return lines


def _is_title(first: Line, rest: list[Line]) -> bool:
    """A first line that is set apart from the others. Where it could as well be the first step, it is kept."""
    words, second = first.words, rest[0]
    if first.marker or len(words) > LONGEST_TITLE or ". " in words or _runs_on(first, second):
        return False
    if ABOUT.match(words):
        return True
    if OPENS.match(second.words) and not GOVERNS.search(words):
        repeated = words.rstrip(".:").casefold() in " ".join(line.words for line in rest).casefold()
        if repeated and (second.marker or not (words.endswith(".") or NAVIGATES.match(words))):
            return True
        if second.marker and not words.endswith(".") and (NAMES_NO_APP.match(words) or not OPENS.match(words)):
            return True
    if NAVIGATES.match(words) or words.endswith((".", ":")):
        return False
    set_apart = second.after_gap and len(rest) > 1 and not rest[1].after_gap
    return bool(second.marker) or set_apart or all(SENTENCE_END.search(line.words[-3:]) for line in rest)


def _runs_on(line: Line, following: Line) -> bool:
    """Whether the break between them is only the wrapping of a paragraph."""
    if following.marker or following.after_gap:
        return False
    lower = following.words[0].islower() and not line.words.islower()
    return bool(UNFINISHED.search(line.words[-12:])) or (lower and len(line.words) >= WRAP_WIDTH)


def _inline_markers(text: str, line: Line, quoted: bytearray) -> list[Edit]:
    """List numbers within a line. With no full stop before it, a number is a value unless the count calls for it."""
    found = [match for match in INLINE_MARKER.finditer(text, line.start, line.end) if not quoted[match.start()]]
    stopped = [bool(SENTENCE_END.search(text[max(0, match.start() - 3) : match.start()])) for match in found]
    numbers = [int(match["number"] or 0) for match in found]
    counted = re.search(r"\d+", line.marker)
    last, uses_stops = int(counted[0]) if counted else 0, False
    edits: list[Edit] = []
    for index, (match, number, stop) in enumerate(zip(found, numbers, stopped, strict=True)):
        following = numbers[index + 1 : index + 2]
        if uses_stops or last != 1:
            in_count = following == [number + 1] if uses_stops else bool(edits) and following != [number]
        else:
            in_count = following != [number] and not text.startswith(("\n2", "\n\n2"), line.end)
        after_list_comma = text[match.start() - 2] in ",:" and number not in (1, last + 1)
        if match["sure"] or (stop and not after_list_comma) or (number == last + 1 and in_count):
            if not stop:
                edits.append((match.start() - 1, match.start() - 1, "."))
            edits.append((match.start(), match.end(), ""))
            last, uses_stops = number, stop
    return edits
