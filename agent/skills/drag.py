"""Drags one object onto another."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.search import Search
from agent.skills.device import command
from agent.steps.moves import Depart, Move, Moves, attempt
from agent.steps.view import View
from emulator.action import Action
from models.step import ID_MARK, Span, Step, words


def drag(view: View) -> Moves[None]:
    yield from attempt(_drag, view, Search(view.of(Step("find", target=view.step.target, exact=view.step.exact))))


def _drag(view: View, search: Search) -> Moves[None]:
    """Nothing scrolls while the finger is down, so both must be in view. Only its very name will do for the place."""
    held = (yield from search.locate()) if view.has_adb else None
    name = words(view.step.context)
    place = Step("find", target=Span(name), exact=not name.startswith(ID_MARK))

    def move() -> Move:
        assert held
        grounding = view.ground(place)
        if grounding.status == "ambiguous":
            raise StopError(Reason(Cause.SEVERAL, target=name))
        if grounding.status != "found" or not grounding.candidates[0].named:
            raise NotFoundError(Reason(Cause.NO_PLACE_TO_DROP, target=name, label=held.object.label))
        action = Action("DRAG", held.point, grounding.candidates[0].point)
        return Move(action, held.object.label, held.object, does=view.step)

    if (result := (yield from command(view, move))) and not result.changed:
        yield Depart(Reason(Cause.NO_VISIBLE_EFFECT))
