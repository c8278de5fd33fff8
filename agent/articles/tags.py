"""Picks procedures by their tags."""

import re
from collections.abc import Sequence

from agent.articles.procedures import Procedure
from emulator.errors import TapwiseError


class SelectionError(TapwiseError):
    code = "bad_selection"


def tags_in(text: str) -> frozenset[str]:
    """They are parted by commas or spaces, and each may have Gherkin's @."""
    return frozenset(re.findall(r"[^\s,@]+", text))


def known_tags(procedures: Sequence[Procedure]) -> frozenset[str]:
    return frozenset(tag for procedure in procedures for tag in procedure.tags)


def selected(procedures: Sequence[Procedure], wanted: frozenset[str], unwanted: frozenset[str]) -> list[Procedure]:
    """Those with any wanted tag and no unwanted one. A mistyped tag is refused, lest a check pass with less run."""
    known = known_tags(procedures)
    listed = f"The tags are: {', '.join(sorted(known))}." if known else "None has a tag."
    if unknown := wanted - known:
        raise SelectionError(f"No procedure has the tag {' or '.join(sorted(unknown))}. {listed}")
    if not (kept := [one for one in procedures if (one.tags & wanted or not wanted) and not one.tags & unwanted]):
        raise SelectionError(f"These tags leave no procedure to run. {listed}")
    return kept
