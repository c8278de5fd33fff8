"""Makes the step of a flow's comparison."""

import re
from dataclasses import replace

from models.english.expectations import is_written_as_label
from models.english.flows.comparisons import COMPARISONS, MODAL, OPENING, ROWS
from models.english.instructions import WHOLE_SCREEN
from models.english.verbs import NAVIGATING
from models.extractor.flows.clause import Clause
from models.extractor.flows.found import Phrase
from models.step import Comparison, Step, resource_id, words
from models.wording import fold

_COMMANDS_TOO = re.compile(rf"(?:{'|'.join(NAVIGATING)}|turn) .* and ", re.I)
_LIST = re.compile("list", re.I)
_SEES = re.compile(r"I (?:should |must )?see ", re.I)


def comparison_at(clause: Clause, at: int, joint: int, *, goes_on: bool) -> Phrase | None:
    """`goes_on`: it follows another check, or a "Then". `joint` is where it starts with its "Then I"."""
    opening = OPENING.match(clause.text, at)
    if not (opening or goes_on or MODAL.search(clause.text, at)):
        return None
    if not opening and (sees := _SEES.search(clause.text, joint)) and sees.start() == at - len("I "):
        at = sees.start()
    fitting = [
        (said, denied if said.groupdict().get("not") else plainly)
        for plainly, denied, form in COMPARISONS
        if (said := form.match(clause.text, opening.end() if opening else at))
        if opening or goes_on or (said.groupdict().get("modal") and not _COMMANDS_TOO.match(said["target"]))
    ]
    # A longer match has taken in the next check.
    for said, expect in sorted(fitting, key=lambda one: one[0].end()):
        if expect and (step := _step(clause, said, expect, opening)):
            return Phrase(clause.start + at, clause.start + said.end(), (step,))
    return None


def _step(clause: Clause, said: re.Match[str], expect: Comparison, opening: re.Match[str] | None) -> Step | None:
    target, exact = clause.target(*said.span("target"))
    argument = clause.literal(*said.span("argument")) if said.groupdict().get("argument") else None
    verb = opening and clause.span(*opening.span("verb"))
    waits = opening and opening["waits"]
    step = Step("wait" if waits else "check", verb=verb, target=target, argument=argument, expect=expect, exact=exact)
    timed = next((one for one in (said, opening) if one and one["time"]), None)
    if timed and not waits:
        return None
    step = replace(step, context=timed and clause.span(*timed.span("time")))
    if expect in ("empty", "filled") and not exact and _LIST.fullmatch(target.text):
        amount = replace(target, text="no" if expect == "empty" else "at least 1")
        return replace(step, target=replace(target, text="rows"), argument=amount, expect="count")
    if expect == "count":
        is_label = is_written_as_label(target.text) and not target.text.isupper()
        return step if exact or resource_id(step) or ROWS.fullmatch(target.text) or is_label else None
    if not exact and WHOLE_SCREEN.fullmatch(fold(words(target))):
        if expect not in ("containing", "lacking"):
            return None
        return Step(
            step.kind, verb=verb, target=argument, expect="shown" if expect == "containing" else "absent", exact=True
        )
    return step
