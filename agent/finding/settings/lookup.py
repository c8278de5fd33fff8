"""Decides which result of Settings' search to go on from, and asks where none is sure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.finding.settings.names import MOST_QUERIES, Likeness, Names, is_page
from agent.finding.settings.results import Hit
from agent.finding.settings.search_page import SearchPage
from agent.finding.settings.ways import fits, is_among, is_anothers, leads_past, limit_of, places_before
from agent.runs.questions import Asking
from agent.speech import listed, quoted
from agent.steps.moves import Moves, ask_for_value, attempt
from agent.steps.view import View
from models.english.instructions import reply_in
from models.english.labels import FILLERS
from models.languages.names import likeliest_labels
from models.step import SWITCH_KINDS, Step, words
from models.wording import fold, wording

_MOST_OFFERED = 5


@dataclass(frozen=True, slots=True)
class Landing:
    hit: Hit
    ahead: int
    """How many steps of the way come before the one that it is for."""


class Lookup:
    """`behind` are the hops that the text has taken, and `way` the steps from the one that is not there."""

    def __init__(self, view: View, page: SearchPage, behind: Sequence[Step], way: Sequence[Step]) -> None:
        self._view, self._page, self._behind, self._way = view, page, behind, way
        self._namesakes: dict[int, list[Hit]] = {}
        """For each step of the way, the results that have its name and are not sure."""
        self._alike: list[Hit] = []
        """The results for the way's end that are only like its name."""

    def sure_landing(self) -> Moves[Landing | None]:
        """As far along the way as is sure."""
        for ahead in reversed(range(len(self._way))):
            if landing := (yield from self._seek(ahead)):
                return landing
        return None

    def chosen_landing(self, *, by_name_only: bool) -> Moves[Landing | None]:
        """The person's pick among the results for the farthest step that had any."""
        unsure = {len(self._way) - 1: [] if by_name_only else self._alike}
        unsure |= {ahead: hits for ahead, hits in self._namesakes.items() if hits}
        if (ahead := max((ahead for ahead, hits in unsure.items() if hits), default=None)) is None:
            return None
        target = words(self._way[ahead].target)
        offers = {_named(hit): hit for hit in unsure[ahead][:_MOST_OFFERED]}
        options = (*offers, "yes") if len(offers) == 1 else tuple(offers)
        request = "Say yes if that is it." if len(offers) == 1 else "Which one?"
        unknown = [name for hop in self._way[:ahead] if not is_page(name := words(hop.target))]
        unknown += filter(None, [self._left_out(ahead, unsure[ahead][0])])
        loss = f" To go there, I would leave out {listed(unknown)}." if unknown else ""
        message = f"For {quoted(target)}, the search in Settings has {listed(list(offers))}.{loss} {request}"
        # A yes that was given in advance was meant for the text's own setting.
        foreseen = not (self._view.input and reply_in(self._view.input.value))
        asking = Asking("choose", "which_setting", message, options, about=options, foreseen=foreseen)
        choice = yield from attempt(ask_for_value, asking)
        named = [hit for name, hit in offers.items() if choice in (name, "yes")]
        named = named or [hit for hit in offers.values() if fold(choice) == fold(hit.label)]
        named = named or [hit for name, hit in offers.items() if _is_part(choice, name)]
        return Landing(named[0], ahead) if len(named) == 1 else None

    def open(self, landing: Landing) -> Moves[bool]:
        return self._page.open(landing.hit, is_switch=self._way[landing.ahead].kind in SWITCH_KINDS)

    def _seek(self, ahead: int) -> Moves[Landing | None]:
        view, step = self._view, self._way[ahead]
        passed, is_switch = self._way[:ahead], step.kind in SWITCH_KINDS
        names, hops = Names.of(step), places_before(step, [*self._behind, *passed])
        likeness: dict[Hit, Likeness] = {}
        anothers: dict[Hit, Likeness] = {}
        for query in self._queries(names):
            for hit in (yield from attempt(self._page.look_up, query)):
                likeness[hit] = names.likeness(hit.label, self._page.translation)
                if is_switch and likeness[hit] > Likeness.PARTLY and is_anothers(view, hit, hops, exact=step.exact):
                    anothers[hit], likeness[hit] = likeness[hit], Likeness.PARTLY
            if max(likeness.values(), default=0) >= Likeness.OTHER_NAME:
                break
        most = max(likeness.values(), default=Likeness.NONE)
        # A tap that is not known to be a hop is left out only for a switch, and only if the person agrees.
        hits = [hit for hit in likeness if likeness[hit] == most and (is_switch or leads_past(view, hit, passed))]
        if most < Likeness.OTHER_NAME:
            # With no way to go by, what the search itself takes for the name is worth offering.
            if ahead == len(self._way) - 1 and (most or (is_switch and not hops)):
                self._alike = [hit for hit in hits if not (is_switch and names.is_contrary(hit.label))]
            return None
        # Between the phone's switch under another name, and a mode's under the very one, only the person can choose.
        hits += [hit for hit in anothers if anothers[hit] > most]
        hits = self._namesakes[ahead] = _one_for_each_setting(hits, deepest=is_switch)
        if len(hits) > 1:
            hits = [hit for hit in hits if hops and is_among(view, hops[-1], hit.place)]
        is_distinct = most is Likeness.SAME and not names.is_one_word
        is_sure = len(hits) == 1 and fits(view, hits[0], hops, is_distinct=is_distinct)
        is_sure = is_sure and not self._left_out(ahead, hits[0])
        return Landing(hits[0], ahead) if is_sure and leads_past(view, hits[0], passed) else None

    def _left_out(self, ahead: int, hit: Hit) -> str:
        """What the text says of a switch, and the result does not bear out."""
        limit = limit_of(self._view) if not ahead and self._way[0].kind in SWITCH_KINDS else ""
        return "" if is_among(self._view, limit.partition(" ")[2] or limit, (*hit.place, hit.label)) else limit

    def _queries(self, names: Names) -> Iterator[str]:
        """The first opens the search, and so shows whether Settings is in another language."""
        first, *rest = names.queries
        yield first
        if self._page.translation.needed:
            yield from likeliest_labels([*names.own, *names.others], self._page.labels)[:MOST_QUERIES]
        else:
            yield from rest


def _one_for_each_setting(hits: Sequence[Hit], *, deepest: bool) -> list[Hit]:
    """A page and the switch of its name on it are one setting."""
    pairs = [(page, inner) for page in hits for inner in hits if page != inner and page.leads_to(inner)]
    spare = {page if deepest else inner for page, inner in pairs if not inner.leads_to(page)}
    return [hit for hit in hits if hit not in spare]


def _is_part(choice: str, name: str) -> bool:
    """In whole words, of which one tells something: "the" does not choose "Dark theme"."""
    said = set(wording(choice).stems)
    return bool(said - FILLERS) and said <= set(wording(name).stems)


def _named(hit: Hit) -> str:
    if hit.number > 1:
        return f"{hit.label}, number {hit.number}"
    return f"{hit.label} ({hit.where})" if hit.place else hit.label
