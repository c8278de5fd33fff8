"""What is known of where in a list a step's object is. The grounder's answer on any screen is held to it."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.finding.rows.row_map import Row, RowMap
from agent.steps.looks import Looks
from emulator.screen import Screen
from models.grounder.grounding import Candidate, Grounding
from models.grounder.query import query_of
from models.grounder.verdict import touch_point
from models.icons.sights import unpictured
from models.screen.objects import ScreenObject
from models.step import Span, Step

ScopeKey = tuple[Span | None, Span | None]
EVERYWHERE = range(-(10**9), 10**9)
_ABSENT = Grounding("absent", ())


def scope_key(step: Step) -> ScopeKey:
    """A switch is read back under another kind of step."""
    return step.target, step.context


@dataclass(frozen=True, slots=True)
class Scope:
    """With no map it leaves the step to the grounder, and only says that the list has been looked through."""

    map: RowMap | None = None
    rows: tuple[Row, ...] = ()
    """Those that it may mean. The person has to choose, if there are several or `doubtful`."""
    span: range = range(0)
    """Without such rows, the part of the list that it must be in: a section, or one row."""
    name: Span | None = None
    """The target, without the words that say where it is."""
    doubtful: bool = False
    lost: bool = False
    """The rows could not be counted."""
    looks: Looks | None = None
    """The screen that it was last true of."""

    @property
    def is_empty(self) -> bool:
        return self.map is not None and not (self.rows or self.span)

    def things_on(self, screen: Screen) -> list[ScreenObject]:
        if not self.map or (offset := self.map.offset_of(screen)) is None:
            return []
        shown = self.map.in_view(screen, offset).items()
        if not self.rows:
            return [thing for row, thing in shown if row.top in self.span]
        # Should the map have lost its place, another of its rows lies there.
        others = {row.thing.label for row in self.map.rows} - {row.thing.label for row in self.rows}
        return [thing for row, thing in shown if row in self.rows and thing.label not in others]

    def grounding(self, step: Step, screen: Screen, ground: Callable[[Step], Grounding]) -> Grounding:
        if not (things := self.things_on(screen)):
            return _ABSENT
        bare = Step(step.kind, verb=step.verb, target=self.name, argument=step.argument)
        if self.rows:
            thing, point = things[0], touch_point(query_of(bare), things[0])
            only = (Candidate(thing, point or thing.bounds.centre, 1.0, literal=True),)
            return Grounding("found", only) if point and thing.enabled else Grounding("absent", only, blocked=True)
        whole = ground(bare)
        inside = tuple(one for one in whole.candidates if unpictured(one.object, screen) in things)
        if not inside or inside[0].score < whole.candidates[0].score / 2:
            return Grounding("absent", inside)
        return Grounding(whole.status, inside, whole.blocked)
