"""Splits the steps that were read in a section into procedures: a new one begins where the text sets out afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.articles.attributing import Passage, steps_of
from agent.articles.sections import is_step_heading
from models.english.documents import DEVICE_BEFORE_SETTINGS
from models.english.instructions import app_name
from models.english.meaning import COMMAND
from models.step import Step, words

PRELIMINARY = ("manual", "key", "swipe", "stop", "clear_data", "grant", "revoke", "rotate")
"""The kinds of step that may come before the app is opened."""
_OF_A_TEST = ("stop", "clear_data", "grant", "revoke", "rotate", "link", "save", "run")
_IN_PROSE = "in the prose beside the procedure"


@dataclass(slots=True)
class _Stretch:
    """Passages that stay together."""

    passages: list[Passage] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    listed: bool = False
    """Some of its steps are in a list, and `numbered` if that has numbers."""
    numbered: bool = False

    def add(self, passages: list[Passage]) -> None:
        listings = [one.block.listing for one in passages if one.found and not one.beside and one.block.listing]
        self.passages += passages
        self.steps += steps_of(passages)
        self.listed |= bool(listings)
        self.numbered |= any(listing.ordered for listing in listings)

    @property
    def leads_in(self) -> bool:
        return self.passages[-1].block.words.text.endswith(":")

    @property
    def only_suggests(self) -> bool:
        if self.listed or any(COMMAND.match(one.block.words.text) for one in self.passages if not one.beside):
            return False
        return all(step.unsure or (step.when == "if_wanted" and not step.option) for step in self.steps)


def procedures_among(passages: list[Passage]) -> list[list[Passage]]:
    """Prose that only introduces the next procedure stays with it, and is marked as standing beside it.

    A test opens its app again as a part of what it tests, so steps that only a test has keep all of them together.
    """
    done, current, whole = [], _Stretch(), _is_test(steps_of(passages))
    for unit in _units(passages):
        if current.steps and unit.steps and not _is_test(current.steps) and _sets_out_afresh(unit, current):
            if _introduces(current, unit):
                _set_aside(current)
                current = _Stretch(current.passages)
            elif not whole:
                lead = [current.passages.pop()] if current.leads_in and not current.passages[-1].found else []
                done.append(current.passages)
                current = _Stretch(lead)
        current.add(unit.passages)
    if current.only_suggests and not app_opened(current.steps):
        _set_aside(current)
    return [*done, current.passages]


def app_opened(steps: Sequence[Step]) -> str | None:
    """The app that they open first of all, which means that they can be followed from the home screen."""
    for step in steps:
        if step.kind == "open" or _app(step) == "settings":
            return _app(step)
        if step.kind not in PRELIMINARY:
            break
    return None


def origin(steps: Sequence[Step]) -> str | None:
    return next((_app(step) for step in steps if step.target), None)


def _is_test(steps: Sequence[Step]) -> bool:
    return any(step.kind in _OF_A_TEST or step.repeats for step in steps)


def _app(step: Step) -> str:
    return DEVICE_BEFORE_SETTINGS.sub("", app_name(words(step.target)))


def _units(passages: list[Passage]) -> list[_Stretch]:
    """A paragraph, a bullet with all that is nested in it, a whole numbered list, or all under a "Step 2"."""
    groups: list[list[Passage]] = []
    for passage in passages:
        block, listing = passage.block, passage.block.listing
        head = groups[-1][0].block if groups else None
        in_list = (
            head and listing and listing == head.listing and (listing.ordered or block.depth > 1 or not block.marker)
        )
        under_step = head and is_step_heading(head) and not is_step_heading(block)
        if head and (in_list or under_step or (listing and listing.resumed)):
            groups[-1].append(passage)
        else:
            groups.append([passage])
    units = [_Stretch() for _ in groups]
    for unit, group in zip(units, groups, strict=True):
        unit.add(group)
    return units


def _sets_out_afresh(unit: _Stretch, current: _Stretch) -> bool:
    first, block = unit.steps[0], unit.passages[0].block
    governed = first.condition and current.steps[-1].condition == first.condition
    if first.option or governed:
        return False
    if not (opened := app_opened(unit.steps)):
        return (
            " > " in block.words.text and origin(unit.steps) is not None and origin(unit.steps) == origin(current.steps)
        )
    if all(step.kind in PRELIMINARY for step in current.steps):
        return unit.listed and not current.listed
    again = opened in ("settings", origin(current.steps))
    return again or (not is_step_heading(block) and (unit.numbered or current.numbered or current.only_suggests))


def _introduces(prose: _Stretch, unit: _Stretch) -> bool:
    if prose.listed or not app_opened(unit.steps):
        return False
    if prose.leads_in and prose.passages[-1].found and len([one for one in prose.passages if one.found]) == 1:
        # "To open Settings quickly:" before the steps that do it only says what they are for.
        return True
    return not app_opened(prose.steps) and (unit.listed or prose.only_suggests)


def _set_aside(stretch: _Stretch) -> None:
    for passage in stretch.passages:
        passage.beside = passage.beside or (_IN_PROSE if passage.found else None)
