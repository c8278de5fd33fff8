"""A path that was read as one target: "Display - Advanced - Font size"."""

from collections.abc import Sequence
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip, StopError
from agent.finding.sweep import look_for
from agent.skills.switch import is_split
from agent.skills.tap import may_mean_settings
from agent.speech import describe_step
from agent.steps.moves import Depart, Moves, attempt
from agent.steps.view import Skill, View
from models.english.targets import MAY_BE_OR, PATH_BREAK
from models.step import Span, Step

_MOST_HOPS = 8
_HOP_IS_BEHIND = (Cause.ON_THE_PAGE, Cause.MISSING_ROW, Cause.DONE_BY_PERSON)


def hops_of(view: View) -> Moves[list[Step]]:
    """Empty unless the page lacks the whole target, and has its first hop by its very name."""
    step, names = view.step, [name.strip() for name in PATH_BREAK.split(view.target)]
    if step.needs_input or not 1 < len(names) <= _MOST_HOPS or not all(names):
        return []
    first, *between = (Step("tap", verb=step.verb, target=Span(name)) for name in names[:-1])
    last = replace(step.aimed_at(names[-1]), kind="tap" if step.kind == "open" else step.kind, when="always")
    first = replace(first, kind="open" if step.kind == "open" else "tap", context=step.context)
    hops = [first, *between, last]
    return hops if (yield from attempt(_is_path, view, hops)) else []


def follow(view: View, hops: Sequence[Step], skill: Skill) -> Moves[None]:
    yield Depart(Reason(Cause.REREAD, target=view.target, detail=", then ".join(map(describe_step, hops))))
    for place, hop in enumerate(hops, 1):
        later, is_last = (*hops[place:], *view.later_steps), place == len(hops)
        here = replace(
            view.of(hop), index=view.index + place - 1, later_steps=later, input=view.input if is_last else None
        )
        try:
            yield from skill(here)
        except Skip as skip:
            if is_last or skip.reason.cause not in _HOP_IS_BEHIND:
                raise
        except NotFoundError as missing:
            # Half a path is not an optional step that was left out.
            raise StopError(missing.reason) from None


def _is_path(view: View, hops: Sequence[Step]) -> Moves[bool]:
    """In "A / B", the two are alternatives or a pair if both are on the page."""
    first, second = replace(hops[0], kind="tap"), hops[1]
    goes_on = side_by_side = False

    def has_whole() -> bool:
        nonlocal goes_on, side_by_side
        goes_on = goes_on or leads_on(view, first)
        side_by_side = side_by_side or bool(MAY_BE_OR.search(view.target) and view.can_tap(second))
        return view.sees(view.step)

    if (yield from look_for(view, has_whole, taps=False)) or side_by_side:
        return False
    start = view.of(hops[0])
    return goes_on or (bool(start.package()) if hops[0].kind == "open" else may_mean_settings(start))


def leads_on(view: View, hop: Step) -> bool:
    """A tap on a plain switch would flip it."""
    if not view.can_tap(hop):
        return False
    thing = view.ground(hop).candidates[0].object
    return not thing.switch or is_split(thing)
