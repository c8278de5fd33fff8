"""Decides which result of Settings' search to go on from, and asks where none is sure."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.finding.settings.names import Likeness, Names
from agent.finding.settings.results import Hit
from agent.finding.settings.search_page import SearchPage
from agent.finding.settings.ways import fits, is_among, leads_past, places_before
from agent.runs.questions import Asking
from agent.speech import listed, quoted
from agent.steps.moves import Moves, ask_for_value, attempt
from agent.steps.view import View
from models.step import SWITCH_KINDS, Step, words
from models.wording import fold

_MOST_OFFERED = 5


@dataclass(frozen=True, slots=True)
class Landing:
    hit: Hit
    ahead: int
    """How many steps of the way come before the one that it is for."""


class Lookup:
    """`behind` are the hops that the text has taken, and `way` the steps from the one that is not there."""

    def __init__(self, view: View, behind: Sequence[Step], way: Sequence[Step]) -> None:
        self._view, self._behind, self._way = view, behind, way
        self._page = SearchPage(view)
        self._offers: dict[int, list[Hit]] = {}

    def sure_landing(self) -> Moves[Landing | None]:
        """As far along the way as is sure."""
        for ahead in reversed(range(len(self._way))):
            if landing := (yield from self._seek(ahead)):
                return landing
        return None

    def chosen_landing(self) -> Moves[Landing | None]:
        """The person's pick among the results for the way's end, or for the last step that had any."""
        ahead = max((ahead for ahead, offers in self._offers.items() if offers), default=None)
        if ahead is None:
            return None
        target = words(self._way[ahead].target)
        offers = {_named(hit): hit for hit in self._offers[ahead][:_MOST_OFFERED]}
        options = (*offers, "yes") if len(offers) == 1 else tuple(offers)
        request = "Say yes if that is it." if len(offers) == 1 else "Which one?"
        message = f"For {quoted(target)}, the search in Settings has {listed(list(offers))}. {request}"
        choice = yield from attempt(ask_for_value, Asking("choose", "which_setting", message, options, about=options))
        named = [hit for name, hit in offers.items() if choice in (name, "yes") or fold(choice) == fold(hit.label)]
        named = named or [hit for name, hit in offers.items() if fold(choice) in fold(name)]
        return Landing(named[0], ahead) if len(named) == 1 else None

    def open(self, landing: Landing) -> Moves[bool]:
        return self._page.open(landing.hit, is_switch=self._way[landing.ahead].kind in SWITCH_KINDS)

    def _seek(self, ahead: int) -> Moves[Landing | None]:
        view, step = self._view, self._way[ahead]
        passed, is_switch = self._way[:ahead], step.kind in SWITCH_KINDS
        names, hops = Names.of(step), places_before(step, [*self._behind, *passed])
        likeness: dict[Hit, Likeness] = {}
        for query in names.queries:
            for hit in (yield from attempt(self._page.look_up, query)):
                likeness[hit] = names.likeness(hit.label, view.translation)
            if max(likeness.values(), default=0) >= Likeness.OTHER_NAME:
                break
        # With no way to go by, what the search itself takes for the name is worth offering.
        least = Likeness.PARTLY if hops or len(self._way) > 1 else Likeness.NONE
        ranked = sorted((hit for hit in likeness if likeness[hit] >= least), key=lambda hit: -likeness[hit])
        best = [hit for hit in ranked if likeness[hit] == likeness[ranked[0]] >= Likeness.OTHER_NAME]
        best = _one_for_each_setting(best, deepest=is_switch)
        self._offers[ahead] = [hit for hit in best or ranked if is_switch or leads_past(view, hit, passed)]
        if len(best) > 1:
            best = [hit for hit in best if hops and is_among(view, hops[-1], hit.place)]
        is_sure = len(best) == 1 and fits(view, best[0], names, hops) and leads_past(view, best[0], passed)
        return Landing(best[0], ahead) if is_sure else None


def _one_for_each_setting(hits: Sequence[Hit], *, deepest: bool) -> list[Hit]:
    """A page and the switch of its name on it are one setting."""
    pairs = [(page, inner) for page in hits for inner in hits if page != inner and page.leads_to(inner)]
    spare = {page if deepest else inner for page, inner in pairs if not inner.leads_to(page)}
    return [hit for hit in hits if hit not in spare]


def _named(hit: Hit) -> str:
    return f"{hit.label} ({hit.where})" if hit.place else hit.label
