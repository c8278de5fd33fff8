"""How a run has come to its page of Settings."""

from dataclasses import dataclass

from agent.finding.apps import is_settings
from agent.finding.settings.search_page import is_main_page
from agent.finding.settings.ways import is_hop
from agent.steps.moves import Move
from emulator.screen import Screen
from models.screen.pages import front_package
from models.step import Step

_MOST_HOPS = 12


@dataclass(frozen=True, slots=True)
class Trail:
    hops: tuple[Step, ...] = ()
    """What the text has said to tap."""
    rows: tuple[str, ...] | None = None
    """The labels that lead here from the main page. None if anything else was done, which must not be done twice."""

    @staticmethod
    def starting_on(screen: Screen) -> "Trail | None":
        """None outside Settings."""
        return Trail(rows=() if is_main_page(screen) else None) if is_settings(front_package(screen)) else None

    def after(self, step: Step, move: Move | None, screen: Screen, *, searched: bool) -> "Trail | None":
        """`move` is the last of the step's own. A row may lead to a page of another package, as Digital Wellbeing's."""
        on_row = bool(move and move.object and move.object.role == "row")
        stays = not move or on_row or (move.object and move.object.switch)
        if not stays and (is_main_page(screen) or not is_settings(front_package(screen))):
            return Trail.starting_on(screen)
        hops = (*self.hops, step) if step.kind in ("open", "tap") else self.hops
        if self.rows is None or searched or step.kind == "manual" or (move and not (on_row and is_hop(step))):
            return Trail(hops[-_MOST_HOPS:])
        return Trail(hops[-_MOST_HOPS:], (*self.rows, move.label or "") if move else self.rows)
