"""The screen's vote: of the ways to read a step, the one is taken that the page bears out by its very name."""

from collections.abc import Sequence
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError
from agent.finding.closeness import is_good_enough
from agent.finding.rows.aim import aim_of
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME, OPTIONAL_TIME, look_for
from agent.meaning.hops import pass_over_heading
from agent.meaning.paths import follow, hops_of
from agent.meaning.places import within_place
from agent.meaning.pronouns import is_switch, with_antecedent
from agent.skills.open import may_be_row
from agent.skills.switch import is_split, worded_switch
from agent.speech import describe_step
from agent.steps.fallbacks import has_fallback
from agent.steps.moves import Depart, Moves, attempt
from agent.steps.view import Skill, View
from models.english.instructions import parts_of
from models.english.numbers import counted
from models.english.targets import NOUN
from models.grounder.query import query_of
from models.screen.objects import ScreenObject
from models.step import Kind, Reading, Step, words
from models.wording import fold, wording

TOUCHING: tuple[Kind, ...] = ("open", "tap", "hold", "on", "off", "toggle")
_STATES: tuple[Kind, ...] = ("on", "off")


def as_the_screen_reads(view: View, skill: Skill) -> Moves[None]:
    """Plays the skill on the reading that wins. If its target is not there, one that asks the person stands in."""
    step = view.step
    if not step.target or step.kind not in (*TOUCHING, "type", "find", "check") or view.is_to_the_letter(step):
        return (yield from skill(view))
    yield from attempt(pass_over_heading, view)
    if step.kind == "open" and _is_placed_row(view):
        view = view.of(step := replace(step, kind="tap", readings=()))
    if (named := (yield from with_antecedent(view))).step != step:
        return (yield from _play(view, named, skill))
    if step.kind != "check" and (hops := (yield from hops_of(view))):
        return (yield from follow(view, hops, skill))
    view = yield from within_place(view, skill)
    step = view.step
    if not step.readings:
        return (yield from skill(view))
    rivals = rivals_of(step)
    try:
        chosen = (yield from attempt(_vote, view, rivals)) if _are_at_odds(view, rivals) else view
        chosen = yield from attempt(_by_its_object, chosen, rivals)
        yield from _play(view, chosen, skill)
    except NotFoundError:
        if not (standing_in := _key(step) or _asking(step)) or step.when == "if_shown" or has_fallback(view):
            raise
        return (yield from _play(view, view.of(standing_in), skill))
    # The row that was tapped in place of a switch may have opened the page that has the switch.
    as_switch = replace(chosen.step, kind=step.kind)
    if step.kind in _STATES and chosen.step.kind == "tap" and not view.sees_next_step() and is_switch(view, as_switch):
        yield from skill(view.of(as_switch))


def _is_placed_row(view: View) -> bool:
    """No app is opened by a count, as in "Open the second message", nor from under a heading."""
    aim = aim_of(view)
    return bool(aim.name.ordinal or aim.firm) and may_be_row(view) and not view.step.needs_input and not view.package()


def _key(step: Step) -> Step | None:
    """ "Tap Back" may mean the key, on a page that has no such button."""
    keys = (one for one in step.readings if one.kind == "key" and step.kind == "tap" and _name(one) == _name(step))
    return next((_as_step(step, reading) for reading in keys), None)


def rivals_of(step: Step) -> list[Step]:
    """The step, and then those of its readings that a label on the screen may put in its place."""
    return [step, *(_as_step(step, reading) for reading in step.readings if _may_stand_in(step, reading))]


def _may_stand_in(step: Step, reading: Reading) -> bool:
    """No reading may do the opposite of the step, nor half of it, nor make an expectation easier to meet."""
    name, own = _name(reading), _name(step)
    if not name or (reading.needs_input and step.kind != "type") or {step.kind, reading.kind} == {"on", "off"}:
        return False
    if reading.kind != step.kind and (step.argument or step.kind not in TOUCHING or reading.kind not in TOUCHING):
        return False
    if name == own or step.exact:
        return name == own
    if _extends(name, own):
        return True
    if _drops_place(step, name):
        return False
    is_part = any(wording(part).key == wording(name).key for part in parts_of(own))
    return not (is_part or step.kind == "check" or _leaves_target_open(step))


def _drops_place(step: Step, name: str) -> bool:
    """Whether the name leaves out what tells the step's row from its namesakes: "second", or "for SIM 2"."""
    anchor = query_of(replace(step, context=None)).anchor
    by_anchor = anchor and anchor.plain not in name and anchor.plain not in words(step.target)
    return bool(by_anchor or (anchor and anchor.numbers - wording(name).numbers)) or (
        counted(_name(step))[0] not in (0, counted(name)[0])
    )


def _as_step(step: Step, reading: Reading) -> Step:
    needs_input = step.needs_input if reading.kind == "type" else reading.needs_input
    return replace(step, kind=reading.kind, target=reading.target, needs_input=needs_input, readings=())


def _asking(step: Step) -> Step | None:
    """The likeliest reading that leaves the target, or the whole step, to the person."""
    for reading in step.readings if step.kind != "check" else ():
        if reading.kind == "manual":
            return replace(step, kind="manual", readings=())
        if reading.needs_input and reading.kind == step.kind != "type":
            return _as_step(step, reading)
    return None


def _are_at_odds(view: View, rivals: Sequence[Step]) -> bool:
    """Whether there is a choice of target, or between an app and a row. An input settles an open target."""
    if _leaves_target_open(view.step):
        return len(rivals) > 1 and not view.input
    kinds = {rival.kind for rival in rivals}
    return len(set(map(_name, rivals))) > 1 or ("open" in kinds and len(kinds) > 1) or bool(view.input)


def _vote(view: View, rivals: Sequence[Step]) -> Moves[View]:
    """One search serves them all. It ends when no reading that is still unseen could win."""
    step = view.step
    named = [rival for rival in rivals if not _leaves_target_open(rival)]
    apps = [rival for rival in named if _is_app(view, rival)]
    if step.kind == "open" and step in named and (not may_be_row(view) or (step in apps and not view.index)):
        return view.of(_longest(step, apps))
    worth_seeking = [rival for rival in named if not _runs_into_next_step(view, rival)]
    seen: set[Step] = set()
    alike = False

    def is_settled() -> bool:
        nonlocal alike
        seen.update(rival for rival in named if _is_borne_out(view, rival))
        alike = alike or view.may_see(step)
        longest = _longest(named[0], worth_seeking)
        if longest == step and step.kind != "open" and is_good_enough(step, view.quote, view.ground(step)):
            return True
        return named[0] in seen and longest in seen

    if not is_settled():
        patience = 0 if seen or alike or apps else OPTIONAL_TIME if step.when == "if_shown" else LOAD_TIME
        yield from look_for(view, is_settled, patience=patience, taps=not seen, has_second_best=lambda: alike)
    borne_out = [rival for rival in named if rival in seen]
    if first := next((rival for rival in named if rival in seen or _name(rival) in map(_name, apps)), None):
        winner = _longest(first, borne_out)
        return view.of(replace(winner, kind="open" if winner not in seen else _on_page(winner)))
    if view.input and (asking := _asking(step)) and asking.needs_input:
        return view.of(asking)
    return replace(view, sought_in_vain=not alike and step in named)


def _runs_into_next_step(view: View, rival: Step) -> bool:
    """Such a reading counts if it is in view, but is too unlikely to scroll for."""
    name, following = rival.target, next((later.target for later in view.later_steps), None)
    return bool(name and following and name.start < following.start < name.end)


def _is_borne_out(view: View, rival: Step) -> bool:
    """A placeholder gives way only to the very same words: "your account" is not "Account", but "Account field" is."""
    rival = replace(rival, kind=_on_page(rival))
    if not view.bears_out(rival):
        return False
    label = view.ground(rival).candidates[0].object.label
    names = (_name(rival), NOUN.sub("", _name(rival)) if words(rival.target).startswith(label) else "")
    return not _leaves_target_open(view.step) or wording(label).key in (wording(name).key for name in names if name)


def _is_app(view: View, rival: Step) -> bool:
    """A shorter name is no evidence: the package of "Google Maps" may be unknown, and that of "Google" known."""
    return rival.kind == "open" and not _extends(_name(view.step), _name(rival)) and bool(view.of(rival).package())


def _by_its_object(view: View, rivals: Sequence[Step]) -> Moves[View]:
    """A switch is given the state that may have been asked for, and a plain row is tapped."""
    step = view.step
    namesakes = [rival.kind for rival in rivals if _name(rival) == _name(step)]
    state = next((kind for kind in (*namesakes, *(rival.kind for rival in rivals)) if kind in _STATES), None)
    may_tap = "tap" in namesakes
    if not state or step.needs_input or not (step.kind in ("tap", "toggle") or (step.kind in _STATES and may_tap)):
        return view
    if worded_switch(view):
        return view.of(replace(step, kind=state))
    search = Search(view)
    try:
        found = yield from search.reach()
    except NotFoundError:
        return replace(search.view, sought_in_vain=True)
    view, thing = search.view, found.object
    if not thing.switch and not worded_switch(view):
        return view.of(replace(view.step, kind="tap")) if may_tap and found.named and thing.touchable else view
    keeps_tap = rivals[0].kind == "tap" and (thing.role == "radio" or _leads_on(view, thing))
    return view if keeps_tap else view.of(replace(view.step, kind=state))


def _leads_on(view: View, thing: ScreenObject) -> bool:
    """Whether it is a row that opens a page beside having a switch, and the next step needs another page."""
    return is_split(thing) and bool(view.later_steps) and not view.sees_next_step()


def _play(planned: View, chosen: View, skill: Skill) -> Moves[None]:
    old, new = planned.step, chosen.step
    if (old.kind, _name(old), old.needs_input) != (new.kind, _name(new), new.needs_input):
        yield Depart(Reason(Cause.REREAD, target=planned.target, detail=describe_step(new)))
    yield from skill(replace(chosen, quote=chosen.clause) if new.kind == "manual" else chosen)


def _longest(step: Step, others: Sequence[Step]) -> Step:
    longer = [other for other in others if _extends(_name(other), _name(step))]
    return max(longer, key=lambda other: len(_name(other)), default=step)


def _on_page(step: Step) -> Kind:
    return "tap" if step.kind == "open" else step.kind


def _leaves_target_open(step: Step) -> bool:
    """In a step that types, it is the text that is open."""
    return step.needs_input and step.kind != "type"


def _name(step: Step | Reading) -> str:
    return fold(words(step.target))


def _extends(longer: str, shorter: str) -> bool:
    return longer != shorter and shorter in longer
