"""Which switch is meant by "it", "the toggle" or "the setting"."""

from dataclasses import replace

from agent.finding.sweep import look_for
from agent.steps.moves import Moves, attempt
from agent.steps.view import View
from models.english.targets import BARE_SWITCH
from models.grounder.paraphrases import likeliest
from models.grounder.query import query_of
from models.screen.pages import app_objects, title
from models.step import SWITCH_KINDS, Step, words
from models.wording import fold, wording


def with_antecedent(view: View) -> Moves[View]:
    """The view, aimed at the switch that its context or the step before names, if the page has one of that name."""
    step, bare = view.step, BARE_SWITCH.fullmatch(fold(view.target))
    if not bare or step.needs_input or step.exact:
        return view
    if step.kind not in SWITCH_KINDS and not (step.kind == "tap" and bare["control"] and not step.argument):
        return view
    if not (name := _antecedent(view)):
        return view
    named = replace(step.aimed_at(name), kind="toggle" if step.kind == "tap" else step.kind)
    return view.of((yield from attempt(_seek, view, named)) or step)


def is_switch(view: View, step: Step) -> bool:
    return view.bears_out(step) and view.ground(step).candidates[0].object.switch is not None


def _antecedent(view: View) -> str:
    query, before = query_of(view.step), view.step_before
    if any(wording(thing.label).key == query.whole.key for thing in app_objects(view.screen) if thing.source == "text"):
        return ""
    if query.anchor and not BARE_SWITCH.fullmatch(query.anchor.plain):
        return "" if query.relation in ("above", "below") else query.anchor.plain
    if not before or before.needs_input or before.kind not in ("tap", "open", "find", "check", *SWITCH_KINDS):
        return ""
    name = words(before.target)
    # The step before may have flipped it already, unless it only looked or opened the page of that name.
    opened = view.translation.is_name(name, title(view.screen))
    return name if view.step.kind in ("on", "off") or before.kind in ("find", "check") or opened else ""


def _seek(view: View, named: Step) -> Moves[Step | None]:
    plainer: list[Step] = []

    def is_here() -> bool:
        if (one := likeliest(view.paraphrases(named))) and one.sure and is_switch(view, one.step):
            plainer.append(one.step)
        return is_switch(view, named)

    return named if (yield from look_for(view, is_here, taps=False)) else next(iter(plainer), None)
