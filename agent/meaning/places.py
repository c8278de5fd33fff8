"""A place that the text names and does not say to open: "From the main menu, choose Import"."""

from dataclasses import replace

from agent.codes import Cause, Reason
from agent.finding.sweep import look_for
from agent.meaning.paths import leads_on
from agent.speech import describe_step
from agent.steps.moves import Depart, Moves, attempt
from agent.steps.view import Skill, View
from models.english.targets import INSIDE
from models.grounder.paraphrases import likeliest
from models.step import Span, Step, words
from models.wording import fold


def within_place(view: View, skill: Skill) -> Moves[View]:
    """Taps the row that the context names, if the page has nothing like the target. The context is then spent."""
    step, inside = view.step, INSIDE.fullmatch(words(view.step.context))
    if not inside or step.when == "if_shown" or step.needs_input or step.kind in ("check", "open"):
        return view
    bare = replace(step, context=None)
    if not (hop := (yield from attempt(_hop_to, view.of(bare), inside["place"].strip('",')))):
        return view
    yield Depart(Reason(Cause.REREAD, target=view.target, detail=", then ".join(map(describe_step, (hop, step)))))
    yield from skill(replace(view.of(hop), input=None))
    return view.of(bare)


def _hop_to(view: View, name: str) -> Moves[Step | None]:
    """Only by its very name, and never to one that the run has touched already."""
    place = Step("tap", target=Span(name))
    plainer = likeliest(view.paraphrases(place))
    for hop in (place, *([plainer.step] if plainer and plainer.sure else [])):
        if leads_on(view, hop) and fold(view.ground(hop).candidates[0].object.label) not in view.touched:
            return None if (yield from look_for(view, lambda: view.may_see(view.step), taps=False)) else hop
    return None
