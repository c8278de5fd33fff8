"""What a step says of which row it means: a name, a count, and the heading or row that it belongs to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from agent.finding.rows.row_map import Row
from agent.steps.view import View
from models.english.lists import (
    ANY_ROW,
    AT_AN_END,
    ENDS_IN_PLACE,
    HIGH_OR_LOW,
    NAMES_SECTION,
    OF_THE_REMARK,
    ONE_OF,
    OWNER,
    PLACE_AS_CONDITION,
    SINGLES_OUT,
    UNDER_HEADING,
)
from models.english.numbers import FROM_THE_END, counted
from models.english.sentences import LEADING_DETERMINER
from models.english.targets import CALLED, FIRST_THING, NOUN, RELATION, SECTION_NOUN, THINGS
from models.grounder.query import Query, query_of
from models.grounder.translation import Translation
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_heading
from models.step import SWITCH_KINDS, Span, Step, words
from models.wording import Wording, fold, wording

_CONTROLS = ("switch", "checkbox", "radio", "field", "slider")
_TICKED = ("switch", "checkbox")


@dataclass(frozen=True, slots=True)
class Name:
    """A target without the words that place it: the "John Smith" of "the second John Smith under Work"."""

    text: str
    query: Query
    ordinal: int
    """From 1; negative from the end; 0 for none."""
    is_label: bool
    """It is written as a label is, with a capital or in quotes."""
    translation: Translation
    count_may_be_label: bool = False
    """The word that counts is written as the start of a label is: "Last Quarter Moon", "1st Floor"."""

    @property
    def is_any_row(self) -> bool:
        return ANY_ROW.fullmatch(self.text) is not None

    @property
    def is_any_control(self) -> bool:
        return self.query.noun in _CONTROLS and NOUN.fullmatch(self.text) is not None

    def is_borne_by(self, thing: ScreenObject) -> bool:
        names = [reading.name.plain for reading in self.query.readings if reading.strictness]
        labels = (thing.label, thing.node.description, thing.caption if thing.role == "field" else "")
        return any(self.translation.is_name(name, label) for name in names for label in labels)

    def bearers(self, rows: Iterable[Row]) -> list[Row]:
        """The rows of this very name that can do what the step asks. A wrapper and its button are one."""
        kind, noun = self.query.kind, self.query.noun
        if self.is_any_control:
            roles = _TICKED if noun in _TICKED else (noun,)
            return [row for row in rows if row.thing.role in roles]
        named = [row for row in rows if self.is_borne_by(row.thing)]
        if kind == "type":
            named = [row for row in named if row.thing.role == "field"] or [row for row in named if row.thing.touchable]
        elif kind in SWITCH_KINDS:
            named = [row for row in named if row.thing.switch] or [row for row in named if row.thing.touchable]
        elif kind in ("tap", "hold"):
            named = [row for row in named if row.thing.touchable and (row.thing.role != "field" or noun == "field")]
        return outermost(named)


@dataclass(frozen=True, slots=True)
class Aim:
    name: Name
    whole: Name
    """The target as it is written. "Last name" and "Add to list" may be labels."""
    heading: Wording | None = None
    place: str = ""
    """All the words that name the heading, folded."""
    firm: bool = False
    """The text says that it is a heading, with "under" or "section". Otherwise it may be a page or an app."""
    faint: bool = False
    """Nothing in the text marks it as a name, so it counts only in a list that has headings: "for calls"."""
    implied: bool = False
    """The step before went to that heading: "Scroll to SIM 2. Turn on Roaming."."""
    row: Name | None = None
    """The counted row that it is in: "next to the second John Smith"."""

    def is_its_place(self, label: str) -> bool:
        return self.heading is not None and self.name.translation.is_name(self.heading.plain, label)


def aim_of(view: View) -> Aim:
    step = view.step
    query, written = query_of(step), words(step.target)
    target, place = fold(written), words(step.context) or _dropped_place(view)
    whole = Name(target, query, 0, written[:1].isupper(), view.translation)
    if (end := AT_AN_END.search(fold(f"{written} {place}"))) and not (step.exact or query.ordinal):
        said = f"{written} {place}".strip()
        target = f"{'first' if end['top'] else 'last'} {target[: end.start()].strip()}"
        whole = replace(_name(view, step, fold(said), said, may_count=False), is_label=False) if place else whole
        return Aim(_name(view, step, target, written, may_count=True), whole)
    if not (place or step.exact) and (count := _as_count(written)):
        return Aim(_name(view, step, fold(count), written, may_count=True), whole)
    if not place and not step.exact and query.anchor:
        splits = [found for found in RELATION.finditer(target) if found.start()]
        if split := next((one for one in reversed(splits) if query.anchor.plain in target[one.end() :]), None):
            target, place = target[: split.start()], written[split.start() - len(target) :].strip()
    from_end = bool(FROM_THE_END.search(fold(place or view.quote.partition(written)[2])))
    name = _name(view, step, target, written, may_count=not step.exact, from_end=from_end)
    if not name.ordinal and (ordinal := _dropped_ordinal(view)):
        name = replace(name, ordinal=-abs(ordinal) if from_end else ordinal)
        whole = replace(_name(view, step, fold(view.quote), view.quote, may_count=False), is_label=False)
    if not place and (passed := _heading_just_reached(view)):
        return Aim(name, whole, wording(passed), fold(passed), firm=True, implied=True)
    if not place and (owner := _owner(view)):
        return Aim(name, whole, wording(owner), fold(owner), faint=True)
    placed = query_of(Step("tap", target=Span("it"), context=Span(place)))
    if not placed.anchor or placed.relation not in ("below", "within", "beside"):
        return Aim(name, whole)
    if (row := _name(view, Step("find"), placed.anchor.plain, place, may_count=True)).ordinal:
        return Aim(name, whole, row=row)
    # "Below the sliders" describes a thing, where "under calls" names one.
    is_named = _is_label(placed.anchor.plain, place) or f"the {placed.anchor.plain}" not in fold(place)
    firm = (placed.relation == "below" and is_named) or bool(NAMES_SECTION.search(fold(place)))
    if placed.relation == "beside":
        return Aim(name, whole)
    return Aim(name, whole, placed.anchor, fold(place), firm, faint=not (firm or _is_label(placed.anchor.plain, place)))


def singles_out(view: View) -> bool:
    """Whether the text takes it for one of several, as in "Invoice (June)" or "It is the last one"."""
    remark = view.remark if OF_THE_REMARK.match(view.remark) else ""
    labels = [thing.label for thing in app_objects(view.screen) if thing.label and thing.label in view.clause]
    return SINGLES_OUT.search(f"{view.clause.replace(max(labels, key=len, default='it'), 'it')} {remark}") is not None


def outermost(rows: list[Row]) -> list[Row]:
    def holds(outer: Row, inner: Row) -> bool:
        box, other = outer.thing.bounds, inner.thing.bounds
        level = outer.top <= inner.top and inner.bottom <= outer.bottom
        return level and box.left <= other.left and other.right <= box.right

    return [
        row
        for row in rows
        if not any(other.thing.node.depth < row.thing.node.depth and holds(other, row) for other in rows)
    ]


def _name(view: View, step: Step, target: str, written: str, *, may_count: bool, from_end: bool = False) -> Name:
    target = LEADING_DETERMINER.sub("", target)
    ordinal, text = counted(target) if may_count else (0, target)
    leading = FIRST_THING.fullmatch(target) if may_count and not (ordinal or target.startswith("main")) else None
    if leading and leading["thing"] in THINGS and not _is_label(target, written):
        ordinal, text = 1, leading["thing"]
    if ordinal and (called := CALLED.fullmatch(text)) and not called["loosely"]:
        text = called["name"]
    is_label = _is_label(text, written)
    text = text.strip('"') if text.count('"') == 2 and text[0] == text[-1] == '"' else text
    query = query_of(Step(step.kind, target=Span(text.replace('"', ""))))
    word = target.partition(" ")[0]
    begins_label = (
        is_label if word[:1].isdigit() else any(fold(one) == word for one in written.split() if one[0].isupper())
    )
    ordinal = -ordinal if from_end and ordinal > 0 else ordinal
    return Name(text, query, ordinal, is_label, view.translation, bool(ordinal) and begins_label)


def _as_count(written: str) -> str:
    """ "The last of the Invoice rows" and "the lower Invoice" are both the last Invoice."""
    if found := HIGH_OR_LOW.fullmatch(written):
        return f"{'first' if found['high'] else 'last'} {found['name']}"
    found = ONE_OF.fullmatch(written)
    return f"{found['nth']} {found['name']}" if found and counted(f"{found['nth']} one")[0] else ""


def _is_label(folded: str, written: str) -> bool:
    at = written.casefold().rfind(folded[:8]) if folded else -1
    return at >= 0 and (written[at].isupper() or '"' in fold(written) or any(map(str.isdigit, folded)))


def _heading_just_reached(view: View) -> str:
    before = view.step_before
    if not before or before.kind not in ("find", "open", "tap"):
        return ""
    target = LEADING_DETERMINER.sub("", fold(words(before.target)))
    names = (target, SECTION_NOUN.sub("", target))
    headings = (thing.label for thing in app_objects(view.screen) if thing.listed and is_heading(thing))
    # A page often begins with its own name.
    named = (label for label in headings if any(view.translation.is_name(name, label) for name in names))
    return next((label for label in named if fold(label) not in view.touched), "")


def _dropped_ordinal(view: View) -> int:
    """The reader may take only the quoted words for the target, of 'the second "John Smith"'."""
    _, determiner, between = fold(view.clause).partition(fold(view.target))[0].rpartition("the ")
    said = between.strip(' "')
    ordinal, rest = counted(said if " " in said else f"{said} one")
    if not determiner or fold(view.target) not in fold(view.clause):
        return 0
    return ordinal if ANY_ROW.fullmatch(rest) and said not in fold(words(view.step.context)) else 0


def _owner(view: View) -> str:
    """The reader may take "SIM 2:" for a condition, and a reading may have left "(SIM 2)" out."""
    if found := PLACE_AS_CONDITION.fullmatch(words(view.step.condition)):
        return found["place"]
    found = OWNER.search(view.quote.replace(view.target, " ", 1))
    return (found["aside"] or found["owner"]) if found else ""


def _dropped_place(view: View) -> str:
    """The reader may leave "under X" out of a step, or make a tap of its X. That tap is passed over at a heading."""
    before = view.step_before
    if before and not before.verb and (said := ENDS_IN_PLACE.search(view.clause)):
        return "" if fold(words(before.target)) in view.touched else f"{said[0]} {words(before.target)}"
    if before and before.unsure and not before.verb and before.target and fold(before.target.text) not in view.touched:
        follows = any(0 <= span.start - before.target.end <= len('", ') for span in view.step.spans)
        return f"for {before.target.text}" if follows else ""
    rest = view.clause
    for span in view.step.spans:
        rest = rest.replace(span.text, ",", 1)
    return found[0] if (found := UNDER_HEADING.search(rest)) else ""
