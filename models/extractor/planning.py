"""From what the network found to a plan that accounts for every clause: a step, the person's, or passed over."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from models.english.meaning import COMMAND, SAYS_LATER
from models.extractor.branches import mark_branches
from models.extractor.decoding import FIELDS, LIKELY, ROLES, Floats, Found, written_order
from models.extractor.leftovers import with_leftovers
from models.extractor.proofreading import proofread
from models.extractor.text.cleaning import Plain
from models.step import Convention, PassedOver, Plan, Role, Span, Step, words

SURE = 0.6
"""A step that is less likely than this is kept as unsure."""
MAYBE_REQUIRED, SURELY_REQUIRED = 0.15, 0.9
"""Between these, it is unsure whether a step is optional."""
UNREAD, UNREAD_COMMAND = 0.2, 0.05
"""A clause without a step that is this likely to be a step or an expectation goes to the person. The second
is for one that starts like a command."""
UNREAD_ALONE = 0.9
"""The same in a text that gave no step. Such a text is refused, so nothing is lost in silence."""
OTHER_LANGUAGE = 0.7

_HARMLESS: tuple[Role, ...] = ("condition", "prohibition", "title", "remark")


def plan_of(plain: Plain, found: Sequence[Found], roles: Floats, convention: Convention) -> Plan:
    """`roles` has the likelihood of each role for each clause."""
    if convention == "seq2act":
        likely = _in_order(plain, [one for one in found if one.weight > LIKELY], convention)
        return Plan([_in_source(plain, one.step) for one in likely], [])
    if foreign := [clause for clause in range(len(roles)) if _is_foreign(plain, clause, roles[clause])]:
        return Plan([], [PassedOver(_clause(plain, clause), "other_language") for clause in foreign])
    kept = _in_order(plain, _below_title(plain, _outside_values(found)), convention)
    steps = proofread(plain, [_with_doubt(one) for one in kept])
    steps, unread = with_leftovers(plain, steps)
    spans = [span for step in (*steps, *unread) for span in (*step.spans, step.condition) if span]
    read = {at for span in spans for at in range(plain.clause_at(span.start), plain.clause_at(span.end - 1) + 1)}
    passed_over = []
    for clause in range(len(roles)):
        if clause in read:
            continue
        if _may_be_a_step(plain, clause, roles[clause], UNREAD if steps else UNREAD_ALONE):
            unread.append(Step("manual", verb=plain.span(*plain.clauses[clause])))
        else:
            role = max(_HARMLESS, key=lambda role: roles[clause, ROLES.index(role)])
            heading = plain.block_at(plain.clauses[clause][0]).kind == "heading"
            passed_over.append(PassedOver(_clause(plain, clause), "title" if heading else role))
    steps = mark_branches(plain, _merged(steps, sorted(unread, key=lambda step: step.place)))
    return Plan([_in_source(plain, step) for step in steps], passed_over)


def _is_foreign(plain: Plain, clause: int, roles: Floats) -> bool:
    start, end = plain.clauses[clause]
    worded = plain.block_at(start).kind not in ("heading", "code") and any(map(str.isalpha, plain.text[start:end]))
    return worded and roles[ROLES.index("other_language")] > OTHER_LANGUAGE


def _may_be_a_step(plain: Plain, clause: int, roles: Floats, bar: float) -> bool:
    start, end = plain.clauses[clause]
    block = plain.block_at(start)
    leads_in = plain.text.startswith(":\n", end - 1)
    if leads_in or _is_title(plain, start) or not any(map(str.isalpha, plain.text[start:end])):
        return False
    harmless = sum(roles[ROLES.index(role)] for role in _HARMLESS)
    commands = block.kind in ("paragraph", "item") and COMMAND.match(plain.text, start)
    return 1 - harmless > (UNREAD_COMMAND if commands else bar)


def _is_title(plain: Plain, place: int) -> bool:
    """Whether it lies in a heading at the top, with no number, above other words."""
    first = plain.document.blocks[0]
    return plain.line_at(place) == 0 and first.kind == "heading" and not first.marker


def _below_title(plain: Plain, found: list[Found]) -> list[Found]:
    return [one for one in found if not _is_title(plain, one.anchor)] or [one for one in found if one.weight > SURE]


def _outside_values(found: Sequence[Found]) -> list[Found]:
    """No word of a text to type is a step."""
    values = sorted((span.start, span.end) for one in found if one.step.kind == "type" and (span := one.step.argument))

    def is_inside(place: int) -> bool:
        before = bisect_left(values, (place, 0)) - 1
        return before >= 0 and place < values[before][1]

    return [one for one in found if not is_inside(one.anchor)]


def _in_order(plain: Plain, found: list[Found], convention: Convention) -> list[Found]:
    """As written, but for a step that waits for a later one, as in "Enable X in A > B"."""

    def written(one: Found) -> tuple[int, ...]:
        return written_order(one.step, one.anchor, one.slot, convention)

    at = {one.anchor: one for one in found if convention == "steps"}

    def done(one: Found) -> tuple[int, ...]:
        if one.after in at and not SAYS_LATER.match(plain.text, one.anchor, one.after):
            return (*done(at[one.after]), *written(one))
        return written(one)

    return sorted(found, key=done)


def _with_doubt(one: Found) -> Step:
    """A step that would act, and is more likely none, is not called required."""
    step = one.step
    unsure = (one.weight < SURE or MAYBE_REQUIRED < one.required < SURELY_REQUIRED) and step.when != "if_true"
    acts = step.kind not in ("manual", "check", "find", "wait", "swipe")
    return replace(step, unsure=unsure, when="if_wanted" if unsure and acts and one.weight < LIKELY else step.when)


def _merged(steps: Sequence[Step], unread: Sequence[Step]) -> list[Step]:
    """Each unread clause goes before the first step that is written after it."""
    merged: list[Step] = []
    taken = 0
    for step in steps:
        while taken < len(unread) and unread[taken].place < step.place:
            merged.append(unread[taken])
            taken += 1
        merged.append(step)
    return [*merged, *unread[taken:]]


def _clause(plain: Plain, clause: int) -> Span:
    return plain.in_source(plain.span(*plain.clauses[clause]))


def _in_source(plain: Plain, step: Step) -> Step:
    spans = {
        name: plain.in_source(span, value=(name, step.kind) == ("argument", "type"))
        for name in (*FIELDS, "option", "unless")
        if (span := getattr(step, name))
    }
    if step.kind == "type" and not words(spans.get("argument")):
        spans.pop("argument", None)
        step = replace(step, argument=None)
    readings = tuple(replace(one, target=one.target and plain.in_source(one.target)) for one in step.readings)
    return replace(step, readings=readings, **spans)  # type: ignore[arg-type]
