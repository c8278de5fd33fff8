"""Gherkin as HTML. Its lines are matched one by one, since a pasted scenario is seldom a whole feature."""

import re
from collections.abc import Iterator
from html import escape

SIGN = re.compile(
    r"^[ \t]*(?:Feature|Background|Scenario(?: Outline)?):|^[ \t]*(?:Given|When|Then) .*\n[ \t]*(?:When|Then|And) ",
    re.M,
)


def as_html(source: str) -> str:
    """A step keeps its keyword, which tells a precondition from an action and from an expectation."""
    return "".join(_lines(source))


def _lines(source: str) -> Iterator[str]:
    from gherkin.token_matcher import TokenMatcher
    from gherkin.token_scanner import TokenScanner

    scanner, matcher, listing = TokenScanner(source), TokenMatcher(), False
    while not (token := scanner.read()).eof():
        line = escape(token.line.get_line_text().strip())
        if not line or line.startswith("@") or matcher.match_Comment(token) or matcher.match_DocStringSeparator(token):
            continue
        if matcher.match_StepLine(token):
            yield f"{'' if listing else '<ol>'}<li>{line}</li>"
            listing = True
        elif matcher.match_TableRow(token) or matcher.match_ExamplesLine(token):
            yield f"<pre>{line}</pre>"
        else:
            scenario = matcher.match_ScenarioLine(token) or matcher.match_BackgroundLine(token)
            level = 1 if matcher.match_FeatureLine(token) or matcher.match_RuleLine(token) else 2 * scenario
            yield "</ol>" * listing + (f"<h{level}>{line}</h{level}>" if level else f"{line}\n")
            listing = False
