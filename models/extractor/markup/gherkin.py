"""Gherkin as HTML. Its lines are matched one by one, since a pasted scenario is seldom a whole feature."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Literal, NamedTuple

LineKind = Literal[
    "feature", "rule", "background", "scenario", "examples", "step", "row", "tags", "quoted", "prose", "silent"
]
"""`quoted` is inside a step's doc string. `silent` is a comment, a blank line or the edge of a doc string."""

_HEADING = re.compile(r"^[ \t]*(?:Feature|Background|Scenario(?: Outline)?):", re.M)
_STEP = re.compile(r"^[ \t]*(?:Given|When|Then|And|But) ", re.M)
_TWO_STEPS = re.compile(r"^[ \t]*(?:Given|When|Then) .*\n[ \t]*(?:When|Then|And) ", re.M)
_OTHER_MARKUP = re.compile(r"~~\S|</(?:li|p|del|s)>|^[ \t]*\d+[.)] ", re.M)
_BULLET = re.compile(r"^[ \t]*[-*+] ", re.M)
_COMMENT = re.compile(r"^[ \t]*#", re.M)
_TAGS = re.compile(r"(?P<tags>@[^\s@]+(?:\s*@[^\s@]+)*)(?:\s+#.*)?")
_LEVELS = {"feature": 1, "rule": 1, "background": 2, "scenario": 2}


class Line(NamedTuple):
    kind: LineKind
    text: str
    items: Sequence[str] = ()
    """The tags, without their @, or a row's cells, without their escapes."""


def is_gherkin(text: str) -> bool:
    """Its keywords are ordinary words, so they are not enough where that reading would hide or show a step."""
    if _OTHER_MARKUP.search(text):
        return False
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] not in "#@|"]
    if _HEADING.search(text):
        return bool(_STEP.search(text)) or (lines[0].startswith("Feature:") and not _BULLET.search(text))
    return bool(_TWO_STEPS.search(text)) and (all(map(_STEP.match, lines)) or not _COMMENT.search(text))


def as_html(source: str) -> str:
    """A step keeps its keyword, which tells a precondition from an action and from an expectation."""
    return "".join(_tagged(source))


def _tagged(source: str) -> Iterator[str]:
    listing = False
    for line in lines_of(source):
        text = escape(line.text.strip())
        if line.kind in ("row", "examples", "quoted"):
            yield f"<pre>{text}</pre>"
        elif line.kind == "step":
            yield f"{'' if listing else '<ol>'}<li>{text}</li>"
            listing = True
        elif line.kind not in ("tags", "silent"):
            level = _LEVELS.get(line.kind)
            yield "</ol>" * listing + (f"<h{level}>{text}</h{level}>" if level else f"{text}\n")
            listing = False


def lines_of(source: str) -> Iterator[Line]:
    """Every line, with its line break."""
    from gherkin.gherkin_line import GherkinLine
    from gherkin.token import Token
    from gherkin.token_matcher import TokenMatcher

    matcher, listing, quoting = TokenMatcher(), False, False
    matches: dict[LineKind, Callable[[Token], bool]] = {
        "silent": matcher.match_Comment,
        "step": matcher.match_StepLine,
        "row": matcher.match_TableRow,
        "examples": matcher.match_ExamplesLine,
        "feature": matcher.match_FeatureLine,
        "rule": matcher.match_RuleLine,
        "background": matcher.match_BackgroundLine,
        "scenario": matcher.match_ScenarioLine,
    }
    for number, text in enumerate(io.StringIO(source, newline=""), 1):
        token = Token(GherkinLine(text, number), {"line": number})
        if matcher.match_DocStringSeparator(token):
            quoting = not quoting
            yield Line("silent", text)
        elif quoting and listing:
            yield Line("quoted", text)
        elif not text.strip():
            yield Line("silent", text)
        elif tags := _TAGS.fullmatch(text.strip()):
            yield Line("tags", text, tags["tags"].replace("@", " ").split())
        else:
            kind: LineKind = next((kind for kind, match in matches.items() if match(token)), "prose")
            listing = kind == "step" or (listing and kind in ("silent", "row", "examples"))
            yield Line(kind, text, [cell["text"] for cell in token.line.table_cells] if kind == "row" else ())
