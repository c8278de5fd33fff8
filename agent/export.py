"""Runs from the journal as tasks, which replay scores and training reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from agent.codes import Cause
from agent.runs.journal import Journal
from agent.runs.record import Run, RunAction, RunStep
from agent.safety.secrets import MASK
from emulator.geometry import Point
from emulator.screen import Node, Screen
from models.english.instructions import TOUCHING
from models.english.numbers import ORDINAL_WORDS
from models.records.tasks import LabelledStep, Place, RecordedAction, Task
from models.screen.objects import ScreenObject, objects_of
from models.screen.pages import focused_field, front_package, is_launcher
from models.step import Kind, words
from models.wording import fold, wording

SOURCE = "tapwise"

_PAGE = 500
_SPANS = ("verb", "target", "argument", "context")
_KINDS: dict[str, tuple[Kind, ...]] = {
    "CLICK": ("tap", "on", "off", "toggle"),
    "LONG_CLICK": ("hold",),
    "TEXT": ("type",),
    "KEY": ("key",),
    "SWIPE": ("swipe",),
    "LAUNCH": ("open",),
}
_VERBS: dict[Kind, str] = {"on": "Turn on", "off": "Turn off", "hold": "Touch and hold", "key": "Press"}


@dataclass(frozen=True, slots=True)
class _Mention:
    """An action that a text must mention, with the scrolls that led up to it."""

    action: RunAction
    step: RunStep
    screen: Screen
    scrolls: Sequence[RunAction]
    renamed: bool
    reread: bool = False
    """The screen bore out another reading than the step's own."""

    @property
    def thing(self) -> ScreenObject | None:
        there = [thing for thing in objects_of(self.screen) if thing.bounds == self.action.bounds]
        return next((thing for thing in there if thing.label == self.action.label), there[0] if there else None)

    @property
    def kind(self) -> Kind:
        by_icon = self.step.kind == "open" and is_launcher(self.screen)
        fits = by_icon or self.step.kind in _KINDS[self.action.op]
        return self.step.kind if fits and not (self.action.aside or self.reread) else _KINDS[self.action.op][0]

    @property
    def named_by_step(self) -> bool:
        """False if a person, or an input, chose the object."""
        action, step, thing = self.action, self.step, self.thing
        if action.aside or self.reread or (step.needs_input and step.kind != "type") or not step.target:
            return False
        if action.op in ("KEY", "LAUNCH", "TEXT"):
            return action.op != "KEY" or step.kind == "key"
        ranked = action.candidates
        if ranked and (
            ranked[0].bounds != action.bounds or any(2 * one.score >= ranked[0].score for one in ranked[1:])
        ):
            return False
        said, shown = wording(step.target.text).key, wording(action.label or "").key
        return self.renamed or said in shown or shown in said or not thing or thing.role in ("icon", "image", "field")

    @property
    def as_written(self) -> bool:
        if self.kind != self.step.kind or self.step.needs_input:
            return False
        if self.action.op == "LAUNCH" and fold(words(self.step.verb)) in TOUCHING:
            return False
        if self.kind == "type":
            return self.action.text == words(self.step.argument)
        return self.kind == "swipe" or self.named_by_step


def succeeded_runs(journal: Journal) -> list[str]:
    """Their ids, the oldest first."""
    ids: list[str] = []
    while page := journal.runs(_PAGE, ids[-1] if ids else None, "succeeded"):
        ids += [run.id for run in page]
    return ids[::-1]


def task_of(journal: Journal, run_id: str, split: str | None = None) -> Task | None:
    """It has the run's text, if that says what was done.

    None for a run that only pressed keys, tapped a PIN in, or did what no task can hold, such as a rotation.
    """
    run, screen = journal.run(run_id), cache(lambda screen_id: Screen(journal.screen(screen_id)))
    chosen = _dialog_answers(journal, run)
    renamed = {departure.step for departure in run.departures if departure.code == Cause.RENAMED.code}
    reread = {departure.step for departure in run.departures if departure.code == Cause.REREAD.code}
    mentions, scrolls = list[_Mention](), list[RunAction]()
    for action in run.actions:
        if action.step == (run.error and run.error.step):
            break
        if not action.aside and action.op not in _KINDS:
            return None
        if not action.aside or (action.op == "CLICK" and (action.step, action.screen) in chosen):
            step, seen_on = run.steps[action.step], screen(action.screen)
            mentions.append(_Mention(action, step, seen_on, scrolls, action.step in renamed, action.step in reread))
            scrolls = []
        elif action.op == "SWIPE":
            scrolls.append(action)
    if all(one.action.op == "KEY" for one in mentions) or any(one.action.label == MASK for one in mentions):
        return None
    if run.instruction and _tells_all(run, mentions) and all(_is_plain(step, run.instruction) for step in run.steps):
        text, steps = run.instruction, [_labelled(step) for step in run.steps]
        served = [mention.action.step for mention in mentions]
    else:
        (text, steps), served = _retold(mentions), list(range(len(mentions)))
    actions = [one for mention, index in zip(mentions, served, strict=True) for one in _recorded(mention, index)]
    end = mentions[-1].action.after
    seen = dict.fromkeys(filter(None, [*(action.screen for action in actions), end]))
    apps = (
        mention.action.text if mention.action.op == "LAUNCH" else front_package(mention.screen) for mention in mentions
    )
    homes = {front_package(mention.screen) for mention in mentions if is_launcher(mention.screen)}
    return Task(
        id=run.id,
        text=text,
        actions=actions,
        steps=steps,
        package=next((app for app in apps if app not in homes), None),
        source=SOURCE,
        split=split,
        end=end,
        screens={screen_id: journal.screen(screen_id) for screen_id in seen},
    )


def demonstration_of(journal: Journal, run_id: str) -> Task:
    """A run with its own text and steps, and every action just as it was sent, for a policy to imitate."""
    run, actions = journal.run(run_id), list[RecordedAction]()
    for action in run.actions:
        mention = _Mention(action, run.steps[action.step], Screen(journal.screen(action.screen)), (), renamed=False)
        actions += _recorded(mention, action.step)
    end = run.actions[-1].after
    seen = dict.fromkeys(filter(None, [*(action.screen for action in actions), end]))
    return Task(
        id=run.id,
        text=run.instruction or "",
        actions=actions,
        steps=list(map(_labelled, run.steps)),
        source=SOURCE,
        end=end,
        screens={screen_id: journal.screen(screen_id) for screen_id in seen},
    )


def _dialog_answers(journal: Journal, run: Run) -> set[tuple[int, str]]:
    """The step and screen of each tap that a person chose in a dialog which the text does not mention."""
    if not any(departure.code == Cause.DIALOG_IN_THE_WAY.code for departure in run.departures):
        return set()
    chosen, buttons = set(), list[str]()
    for event in journal.events(run.id):
        if event.question:
            buttons = event.question.options if event.question.code in ("unexpected_dialog", "unsaved_work") else []
        elif event.action:
            if event.action.label in buttons:
                chosen.add((event.action.step, event.action.screen))
            buttons = []
    return chosen


def _tells_all(run: Run, mentions: Sequence[_Mention]) -> bool:
    """Whether each step is one action, as replay expects. Only a swipe may take several."""
    swipes = {mention.action.step for mention in mentions if mention.kind == "swipe"}
    others = [mention.action.step for mention in mentions if mention.kind != "swipe"]
    return sorted([*swipes, *others]) == list(range(len(run.steps))) and all(mention.as_written for mention in mentions)


def _is_plain(step: RunStep, text: str) -> bool:
    """A task's steps are only places in its text, so they can hold neither a condition nor markup."""
    spans = step.to_step().spans
    return step.when != "if_true" and not step.condition and all(text[one.start : one.end] == one.text for one in spans)


def _labelled(step: RunStep) -> LabelledStep:
    places = {name: (span.start, span.end) for name in _SPANS if (span := getattr(step, name))}
    return LabelledStep(kind=step.kind, when=step.when, **places)


def _retold(mentions: Sequence[_Mention]) -> tuple[str, list[LabelledStep]]:
    text, steps = "", []
    for mention in mentions:
        places: dict[str, Place] = {}
        for name, before, said, after in _sentence(mention):
            text += before if name != "verb" or not text else " "
            places[name] = (len(text), len(text) + len(said))
            text += said + after
        text += "."
        steps.append(LabelledStep.model_validate({"kind": mention.kind} | places))
    return text, steps


def _sentence(mention: _Mention) -> Iterator[tuple[str, str, str, str]]:
    """Each span with its name, and what stands before and after it."""
    action, step, kind = mention.action, mention.step, mention.kind
    yield "verb", "", _VERBS.get(kind, kind.capitalize()), ""
    lead = {"type": " in ", "swipe": " on "}.get(kind, " ")
    if kind == "type":
        yield "argument", ' "', action.text or "", '"'
    elif kind == "swipe":
        yield "argument", " ", _finger(action), ""
    if kind == "key":
        yield "target", " the ", f"{(action.text or '').replace('_', ' ').capitalize()} key", ""
    elif mention.named_by_step or (step.target and not action.label):
        # Quotation marks would claim that a description, such as "three dots", is on the screen.
        mark = '"' * (kind != "open" and fold(words(step.target)) == fold(action.label or ""))
        yield "target", lead + mark, words(step.target), mark
        if step.context:
            yield "context", " ", step.context.text[:1].lower() + step.context.text[1:], ""
    elif action.label:
        twins = [thing for thing in objects_of(mention.screen) if thing.label == action.label and thing.touchable]
        if len(twins) > 1 and mention.thing in twins[: len(ORDINAL_WORDS)]:
            yield "target", f"{lead}the ", f"{ORDINAL_WORDS[twins.index(mention.thing)]} {action.label}", ""
        else:
            yield "target", f'{lead}"', action.label, '"'


def _finger(swipe: RunAction) -> str:
    assert swipe.point and swipe.end
    across, down = swipe.end[0] - swipe.point[0], swipe.end[1] - swipe.point[1]
    return ("left", "right")[across > 0] if abs(across) > abs(down) else ("up", "down")[down > 0]


def _recorded(mention: _Mention, index: int) -> Iterator[RecordedAction]:
    for scroll in mention.scrolls:
        yield RecordedAction(screen=scroll.screen, op="SWIPE", direction=_finger(scroll), step=index)
    action, node = mention.action, _touched_node(mention)
    yield RecordedAction(
        screen=action.screen,
        op=action.op,
        node=node.number if node else None,
        box=node.bounds if node and action.op == "TEXT" else action.bounds,
        # A mask is not what was typed, so a secret counts as unknown.
        text=action.text if action.op != "KEY" and MASK not in (action.text or "") else None,
        key=action.text if action.op == "KEY" else None,
        direction=_finger(action) if action.op == "SWIPE" else None,
        step=index,
    )


def _touched_node(mention: _Mention) -> Node | None:
    """Text goes to the focused field, which the tap that gave it the focus may have moved."""
    if mention.action.op == "TEXT":
        return focused_field(mention.screen)
    thing, point = mention.thing, mention.action.point
    if thing and thing.switch and thing.switch.clickable and point and thing.switch.bounds.holds(Point(*point)):
        return thing.switch
    return thing.node if thing else None
