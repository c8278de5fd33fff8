"""Gherkin as HTML. Its lines are matched one by one, since a pasted scenario is seldom a whole feature."""

import re
from collections.abc import Iterator
from html import escape

_HEADING = re.compile(r"^[ \t]*(?:Feature|Background|Scenario(?: Outline)?):", re.M)
_STEP = re.compile(r"^[ \t]*(?:Given|When|Then|And|But) ", re.M)
_TWO_STEPS = re.compile(r"^[ \t]*(?:Given|When|Then) .*\n[ \t]*(?:When|Then|And) ", re.M)
_OTHER_MARKUP = re.compile(r"~~\S|</(?:li|p|del|s)>|^[ \t]*\d+[.)] ", re.M)
_BULLET = re.compile(r"^[ \t]*[-*+] ", re.M)
_COMMENT = re.compile(r"^[ \t]*#", re.M)
_TAGS = re.compile(r"@[^\s@]+(?:\s+@[^\s@]+)*(?:\s+#.*)?")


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
    return "".join(_lines(source))


def _lines(source: str) -> Iterator[str]:
    from gherkin.token_matcher import TokenMatcher
    from gherkin.token_scanner import TokenScanner

    scanner, matcher, listing, quoting = TokenScanner(source), TokenMatcher(), False, False
    while not (token := scanner.read()).eof():
        line = escape(token.line.get_line_text().strip())
        if matcher.match_DocStringSeparator(token):
            quoting = not quoting
        elif quoting and listing:
            yield f"<pre>{line}</pre>"
        elif not line or _TAGS.fullmatch(line) or matcher.match_Comment(token):
            continue
        elif matcher.match_StepLine(token):
            yield f"{'' if listing else '<ol>'}<li>{line}</li>"
            listing = True
        elif matcher.match_TableRow(token) or matcher.match_ExamplesLine(token):
            yield f"<pre>{line}</pre>"
        else:
            scenario = matcher.match_ScenarioLine(token) or matcher.match_BackgroundLine(token)
            level = 1 if matcher.match_FeatureLine(token) or matcher.match_RuleLine(token) else 2 * scenario
            yield "</ol>" * listing + (f"<h{level}>{line}</h{level}>" if level else f"{line}\n")
            listing = False
