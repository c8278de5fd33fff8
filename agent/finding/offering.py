"""Which objects of a page to offer, when the text leaves the choice to the person: "the network that you want"."""

from collections import Counter
from collections.abc import Callable

from agent.steps.view import View
from models.english.instructions import CHOICE_BREAK
from models.english.lists import SERVES_THE_LIST
from models.english.prompts import NAVIGATE_UP
from models.languages.labels import may_say
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_heading
from models.step import SWITCH_KINDS
from models.wording import fold, wording


def labels_to_offer(view: View) -> list[str]:
    """Each test narrows the choice, unless it would leave nothing. The person can still name any other label."""
    everything = app_objects(view.screen)
    things = view.named([one for one in everything if one.touchable and one.enabled])
    things = [one for one in things if one.label and not may_say(NAVIGATE_UP, one.label)]
    named = {fold(part) for part in CHOICE_BREAK.split(view.target)}

    def is_named(label: str) -> bool:
        return fold(label) in named or any(view.translation.translates(name, label) for name in named)

    if len(said := _labels([one for one in things if is_named(one.label)])) > 1:
        return said
    sort, flips = wording(view.target), view.step.kind in SWITCH_KINDS

    def narrow(fits: Callable[[ScreenObject], object], least: int = 1) -> None:
        if len(fitting := [one for one in things if fits(one)]) >= least:
            things[:] = fitting

    def is_under_its_heading(thing: ScreenObject) -> bool:
        above = [one for one in everything if one.listed and is_heading(one) and one.bounds.top < thing.bounds.top]
        return bool(above and set(wording(above[-1].label).stems) & set(sort.stems))

    def leads_to_more(thing: ScreenObject) -> bool:
        """As "Saved networks" does, where one network is wanted."""
        label = wording(thing.label)
        return bool(label.words) and label.stems[-1] in sort.stems and label.words[-1] not in sort.words

    narrow(lambda one: one.role in sort.words)
    narrow(lambda one: flips and one.switch)
    narrow(lambda one: one.listed, least=2)
    narrow(lambda one: not (SERVES_THE_LIST.fullmatch(fold(one.label)) or leads_to_more(one)))
    roles = Counter(one.role for one in things)
    narrow(lambda one: one.role != "field" and (one.role != "switch" or 2 * roles["switch"] > len(things)))
    # The network in use stands above "Available networks".
    first_heading = next((one.bounds.top for one in everything if one.listed and is_heading(one)), 0)
    if any(map(is_under_its_heading, things)):
        narrow(lambda one: is_under_its_heading(one) or one.bounds.top < first_heading)
    return _labels(things)


def _labels(things: list[ScreenObject]) -> list[str]:
    return list(dict.fromkeys(thing.label for thing in things))
