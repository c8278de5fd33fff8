"""Judges a claim about a target by the page. Only the target's own words count, and nobody is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.finding.rows.aim import aim_of
from agent.finding.rows.deciding import decide
from agent.finding.rows.namesakes import Signs
from agent.finding.rows.scope import Scope
from agent.finding.sweep import look_for
from agent.meaning.holding import holdings
from agent.meaning.tally import tally
from agent.steps.moves import Moves, changes_by
from agent.steps.view import View
from emulator.screen import Node
from models.controls import switches
from models.controls.claims import has_value
from models.controls.named import controls_of
from models.english import expectations
from models.english.expectations import Claim
from models.english.flows.comparisons import ROWS, amount_fits, compares
from models.english.instructions import parts_of
from models.english.targets import OR
from models.languages.labels import keeps_no_work, says_on
from models.languages.names import english_keys
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import is_loading
from models.screen.resource_ids import nodes_with_id, object_of
from models.step import Comparison, Span, resource_id, words
from models.wording import fold, wording

_MOST_PARTS = 6


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool | None
    """None if the screen does not tell."""
    seen: bool = False
    """The target is on the page."""
    sure: bool = True
    """If not, it is good enough to fail on, but not to pass or to act on."""
    shows: str = ""
    """The screen's words that decided it."""

    @property
    def passes(self) -> bool:
        return bool(self.holds) and self.sure


def judge(view: View, claim: Claim, *, patience: float = 0.0, taps: bool = True) -> Moves[Verdict]:
    """By the whole page. A target such as "A and B" that is not there as one label is judged part by part."""
    if claim.comparison == "count":
        return (yield from _by_count(view, claim, patience, taps=taps))
    view.keep_scope(None)
    scope = yield from _scope_of(view, taps=taps)
    best = glance(view, claim)
    if scope and (scope.lost or scope.doubtful or scope.is_empty):
        return best

    def is_settled() -> bool:
        nonlocal best
        best = max(glance(view, claim), best, key=lambda one: (one.seen, one.holds is not None, one.sure))
        return best.seen and best.holds is not None and best.sure

    yield from look_for(view, is_settled, patience=patience, taps=taps)
    if not scope and (yield from _scope_of(view, taps=taps)):
        best = glance(view, claim)
    either = len(alternatives := OR.split(view.target)) > 1
    one_label = view.step.exact and not (either and '" or "' in fold(view.target))
    one_label = one_label or view.step.kind == "save" or bool(resource_id(view.step))
    parts = [] if best.seen or one_label else alternatives if either else parts_of(view.target)
    verdicts = []
    for part in parts if len(parts) <= _MOST_PARTS else ():
        verdicts.append((yield from judge(view.of(replace(view.step, target=Span(part))), claim, taps=taps)))
    if not any(verdict.seen for verdict in verdicts):
        return best
    return joined(verdicts, either=either and not claim.denied)


def _by_count(view: View, claim: Claim, patience: float, *, taps: bool) -> Moves[Verdict]:
    """A count that is wrong is taken again if the screen changes in time."""
    names = [wording(name).plain for name in expectations.names_of(view.target, exact=view.step.exact)]

    def is_named(thing: ScreenObject) -> bool:
        return thing.source != "identifier" and any(_bears(view, thing, name, Claim()) for name in names if name)

    deadline = view.now + patience
    while True:
        count = None if is_loading(view.screen) else (yield from tally(view, is_named, taps=taps))
        holds = None if count is None else amount_fits(claim.state, count)
        if holds or not (yield from changes_by(deadline)):
            # "3 Alarms" may describe rows, and name none.
            is_label = view.step.exact or resource_id(view.step) or ROWS.fullmatch(view.target)
            return Verdict(holds if count or is_label else None, seen=bool(count), shows=str(count))


def _scope_of(view: View, *, taps: bool) -> Moves[Scope | None]:
    """What "the last item" says or is, is no state of a row, so only named rows are counted."""
    name = aim_of(view).name
    return None if name.ordinal and not name.is_label else (yield from decide(view, Signs(), taps=taps))


def joined(verdicts: Sequence[Verdict], *, either: bool) -> Verdict:
    """One that holds decides an "or", and one that fails an "and"."""
    deciding = [one for one in verdicts if one.holds == either] or [one for one in verdicts if one.holds is None]
    if deciding:
        return max(deciding, key=lambda one: (one.sure, one.seen))
    return min(verdicts, key=lambda one: (one.sure, one.seen))


def glance(view: View, claim: Claim) -> Verdict:
    """By what is in view."""
    step = view.step
    scope = view.scope if view.scope and (view.scope.map or view.scope.lost) else None
    if scope and (scope.lost or scope.doubtful):
        return Verdict(None)
    target = expectations.awaited_name(view.target)
    if claim.comparison == "count":
        return Verdict(None)
    if (wanted := resource_id(step)) and not claim.comparison:
        return _of_id(view, wanted, claim)
    is_of_state = claim.state and not claim.comparison
    controls = [one for one in controls_of(view.screen) if one.is_called(target)] if is_of_state else []
    if len(controls) == 1 and not (scope or step.context) and expectations.means_on(fold(claim.state)) is None:
        has = has_value(controls[0], claim.state)
        return Verdict(None if has is None else has != claim.denied, seen=True)
    names = [wording(name) for name in expectations.names_of(target, exact=step.exact)]
    things = [thing for thing in objects_of(view.screen) if thing.place == "app" and thing.source != "identifier"]
    if scope:
        things, names = scope.things_on(view.screen), [*names, wording(words(scope.name))]
    said = [name.plain for name in names if name.plain]
    bearers = [thing for thing in things if any(_bears(view, thing, name, claim) for name in said)]
    bearers = (things if scope.rows else bearers) if scope else _in_place(view, bearers)
    if claim.comparison:
        held = holdings(view, bearers, [] if step.context else things, said)
        is_label = step.exact or resource_id(step) or expectations.is_written_as_label(target)
        return _compared(claim, held) if held else Verdict(False if is_label else None, sure=False)
    if claim.state and claim.on is None and not (scope or step.context) and not any(map(_says_more, bearers)):
        # The value may follow the name in one text, as in "Count 4", or stand beside it.
        held = holdings(view, bearers, things, said)
        if len(held) == 1 and held[0] and any(map(str.isdigit, held[0])) and any(map(str.isdigit, claim.state)):
            has = expectations.affirms(fold(held[0]), fold(claim.state))
            return Verdict(has != claim.denied, seen=True, shows=held[0])
    if bearers and not claim.state:
        return Verdict(not claim.denied, seen=True)
    if bearers:
        verdicts = [_state_of(view, thing, claim) for thing in bearers]
        telling = [one for one in verdicts if one.holds is not None and one.sure] or verdicts[:1]
        return telling[0] if len({one.holds for one in telling}) == 1 else Verdict(None, seen=True)
    if not step.exact and not claim.state and (verdict := _of_spinner(view, target, claim)):
        return verdict
    if claim.denied and not claim.state and not step.exact and not step.context:
        stems = f" {' '.join(names[-1].stems)} "
        for text in (text for thing in things for text in _texts(thing)):
            if stems.strip() and stems in f" {' '.join(wording(text).stems)} ":
                return Verdict(False, seen=True, sure=False, shows=text)
    if (untold := view.may_be_translated(names[-1].plain)) and view.may_see(step):
        return Verdict(None, seen=True)
    if not (step.exact or (scope and scope.is_empty)) and not expectations.is_written_as_label(target):
        return Verdict(None)
    return Verdict(claim.denied and not claim.state, sure=not (claim.state or untold))


def _says_more(thing: ScreenObject) -> bool:
    return bool(thing.details or thing.switch or thing.node.editable or ": " in thing.label)


def _compared(claim: Claim, held: list[str | None]) -> Verdict:
    """Namesakes must agree. For a step that saves, they must hold the same."""
    assert claim.comparison
    if None in held or (not claim.state and claim.comparison == "containing" and len(set(held)) > 1):
        return Verdict(None, seen=True)
    fitting = {compares(claim.comparison, value or "", claim.state) for value in held}
    return Verdict(fitting.pop(), seen=True, shows=held[0] or "") if len(fitting) == 1 else Verdict(None, seen=True)


def _of_id(view: View, wanted: str, claim: Claim) -> Verdict:
    nodes = nodes_with_id(view.screen, wanted)
    if not nodes or not claim.state:
        return Verdict(bool(nodes) != claim.denied and not claim.state, seen=bool(nodes), sure=not claim.state)
    if (on := claim.on) is None:
        comparison: Comparison = "unequal" if claim.denied else "equal"
        return _compared(Claim(claim.state, comparison=comparison), holdings(view, [], [], []))
    states = {_is_view_on(view, node, fold(claim.state)) for node in nodes}
    return Verdict(states == {on} if len(states) == 1 and None not in states else None, seen=True)


def _is_view_on(view: View, node: Node, state: str) -> bool | None:
    thing = object_of(view.screen, node)
    if thing and thing.switch:
        return switches.is_on(thing.switch)
    if state in expectations.BUTTON_STATES:
        return node.enabled and (not thing or thing.enabled)
    return node.selected if state in expectations.SELECTED else None


def _of_spinner(view: View, target: str, claim: Claim) -> Verdict | None:
    if not expectations.SPINNER.fullmatch(fold(target)):
        return None
    awaits_end = view.step.kind == "wait" and expectations.AWAITS_END.search(fold(target))
    return Verdict(is_loading(view.screen) != bool(claim.denied or awaits_end), seen=True)


def _texts(thing: ScreenObject) -> list[str]:
    """A search box that holds the very words is not the result that shows them."""
    node = thing.node
    holds_text = node.editable and not node.password and not keeps_no_work(f"{node.resource_id} {thing.label}")
    return [
        thing.label,
        *thing.details,
        node.description,
        node.content if holds_text else "",
        node.text * (not node.editable),
    ]


def _bears(view: View, thing: ScreenObject, name: str, claim: Claim) -> bool:
    translation = view.translation
    if claim.comparison:
        return any(translation.is_name(name, one) for one in (thing.label, thing.node.description, thing.caption))
    if claim.state:
        # The text above a field that has a name of its own may be the page's title.
        caption = "" if thing.node.editable and expectations.means_on(fold(claim.state)) is not None else thing.caption
        labels = (thing.label, thing.label.partition(": ")[0], thing.node.description, caption)
        return translation.is_main_switch(name, thing.label) or any(translation.is_name(name, one) for one in labels)
    texts = list(filter(None, _texts(thing)))
    return any(
        translation.is_name(name, text) or (claim.in_part and expectations.affirms(fold(text), name)) for text in texts
    )


def _in_place(view: View, bearers: list[ScreenObject]) -> list[ScreenObject]:
    """Where the step says "next to X", the grounder tells which of its namesakes is meant, if any."""
    if not bearers or not view.step.context:
        return bearers
    grounding = view.ground()
    best = next((one.object for one in grounding.candidates[:1] if one.named), None)
    if not best or grounding.status == "ambiguous":
        return bearers
    if view.may_see(view.step):
        return [best]
    # "In the search results" describes a place that no label need name.
    names_place = any(map(str.isupper, view.step.context.text[1:])) or '"' in view.step.context.text
    return [] if names_place else bearers


def _state_of(view: View, thing: ScreenObject, claim: Claim) -> Verdict:
    content = "" if thing.node.password or not thing.node.editable else thing.node.content
    said = list(filter(None, (*thing.details, content, thing.label.partition(": ")[2])))
    shows, state = said[0] if said and not thing.switch else "", fold(claim.state)
    sure = True
    if (on := expectations.means_on(state)) is not None:
        is_on = _is_on(thing, state, said)
        has = None if is_on is None else is_on == on
    elif state in expectations.EMPTY and thing.node.editable:
        has = not thing.node.content
    elif said or (thing.node.editable and not thing.node.password):
        has = any(expectations.affirms(fold(text), state) for text in said)
        if not has and not content and any(map(view.translation.is_foreign, said)) and view.may_be_translated(state):
            return _of_translated_value(view, said, claim)
        # "80%" does not say whether the battery is low.
        denied = any(expectations.denies(fold(text), state) for text in said)
        sure = has or denied or thing.node.editable or expectations.is_written_as_label(claim.state)
    else:
        has = None
    return Verdict(None if has is None else has != claim.denied, seen=True, sure=sure, shows=shows)


def _of_translated_value(view: View, said: list[str], claim: Claim) -> Verdict:
    """Words that are not known to be the value differ from it only if they are another known name or number."""
    has, numbers = any(view.translation.translates(claim.state, text) for text in said), wording(claim.state).numbers
    differs = all(english_keys(text) or (numbers and wording(text).numbers - numbers) for text in said)
    return Verdict(has != claim.denied if has or differs else None, seen=True, sure=has, shows=said[0])


def _is_on(thing: ScreenObject, state: str, said: list[str]) -> bool | None:
    if thing.switch:
        return switches.is_on(thing.switch)
    if state in expectations.BUTTON_STATES and (thing.role in ("button", "icon", "field", "tab") or not thing.enabled):
        return thing.enabled
    if stated := {says_on(text) for text in said} - {None}:
        return True in stated
    # Many apps mark no tab as selected.
    siblings = thing.node.parent.children if thing.node.parent else [thing.node]
    return thing.node.selected if state in expectations.SELECTED and any(one.selected for one in siblings) else None
