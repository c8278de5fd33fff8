"""All that a skill may see: its step, the text around it, and the phone. It changes neither run nor phone."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial

from agent.finding.apps import is_name_of, package_named
from agent.finding.bearings import Bearings
from agent.finding.rows.scope import Scope, ScopeKey, scope_key
from agent.runs.inputs import Input
from agent.runs.phone import Phone, Whereabouts
from agent.steps.looks import Looks
from agent.steps.moves import Moves
from agent.steps.settle import Watcher
from emulator.screen import Node, Screen
from models.grounder.grounder import Grounder
from models.grounder.grounding import Grounding, held_to_name
from models.grounder.paraphrases import Paraphrase, paraphrases
from models.grounder.translation import Translation
from models.screen.grouping import LETTERS
from models.screen.language import is_english
from models.screen.objects import ScreenObject
from models.screen.pages import front_package
from models.screen.windows import once_per_screen
from models.step import SWITCH_KINDS, VALUE, Step, resource_id, words
from models.wording import fold, wording


@once_per_screen
def _groundings(_: Screen) -> dict[Step, Grounding]:
    return {}


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """`screen` is always the latest, so that no skill can aim at an old one. It changes only across a `yield`."""

    step: Step
    index: int
    quote: str = field(repr=False)
    """The step in the text's own words."""
    clause: str = field(repr=False)
    """All the words around it, up to the neighbouring steps."""
    remark: str = field(repr=False)
    """The clause after it, if that gave no step: "It is the last one"."""
    text_so_far: Callable[[], str] = field(repr=False)
    """The words of the last few steps, and of this one."""
    step_before: Step | None
    later_steps: tuple[Step, ...]
    """The next few, in the order of doing."""
    input: Input | None
    """The answer that was given in advance for this step."""
    types_secret: bool
    """By the text's words. The screen may yet show a password field."""
    may_decline_popup: Callable[[], bool]
    touched: Set[str] = field(repr=False)
    """The labels that the run's steps have acted on, folded."""
    has_adb: bool
    """tapwise itself acts on the phone, and can do more than touch it."""
    fill: Callable[[str], str] = field(repr=False)
    """Puts in the values of a text's `${NAME}`s."""
    written: Step = field(repr=False)
    """The step as it was planned, without those values."""
    bearings: Bearings = field(repr=False)
    _watcher: Watcher
    _grounder: Grounder
    _phone: Phone
    sought_in_vain: bool = False
    """The whole page has just been searched for this step's target, and holds nothing like it."""
    _scopes: dict[ScopeKey, Scope] = field(default_factory=dict, repr=False)

    def of(self, step: Step) -> "View":
        """The same view, for another reading of the step."""
        return replace(self, step=step, sought_in_vain=False)

    @property
    def target(self) -> str:
        return words(self.step.target)

    @property
    def screen(self) -> Screen:
        return self._watcher.screen

    @property
    def looks(self) -> Looks:
        return self._watcher.looks

    @property
    def now(self) -> float:
        return self._phone.clock.monotonic()

    @property
    def sought(self) -> int:
        """Stands for this target from this very screen."""
        return hash((*self.looks, fold(self.target)))

    def whereabouts_of(self, sought: int) -> Whereabouts | None:
        return self._phone.whereabouts.get(sought)

    def holds_still(self, node: Node) -> bool:
        return self._watcher.holds_still(node)

    def ground(self, step: Step | None = None) -> Grounding:
        """A step that is given goes by the hierarchy alone. The view's own may cost a screenshot.

        Once the whole list has told which row a step means, no other is an answer.
        """
        on_screen, step = self._by_words if step else self._by_sight, step or self.step
        scope = self._scopes.get(scope_key(step))
        return scope.grounding(step, self.screen, on_screen) if scope and scope.map else on_screen(step)

    def named(self, things: Sequence[ScreenObject]) -> list[ScreenObject]:
        """With those that have no words called after their pictures."""
        return self._grounder.pictures.named(things, self._watcher.glimpse)

    @property
    def scope(self) -> Scope | None:
        return self._scopes.get(scope_key(self.step))

    def keep_scope(self, scope: Scope | None) -> None:
        """For every view of this step, from this screen on. None forgets it."""
        if scope:
            self._scopes[scope_key(self.step)] = replace(scope, looks=self.looks)
        else:
            self._scopes.pop(scope_key(self.step), None)

    def _by_sight(self, step: Step) -> Grounding:
        by_words = self._by_words(step)
        return (
            by_words
            if self.is_to_the_letter(step)
            else self._grounder.pictures.ground(step, by_words, self._watcher.glimpse)
        )

    def _by_words(self, step: Step) -> Grounding:
        known = _groundings(self.screen)
        if step not in known:
            known[step] = self._grounder.ground(step, self.screen)
        if not self.is_to_the_letter(step) or resource_id(step):
            return known[step]
        return held_to_name(known[step], partial(self.translation.is_name, wording(words(step.target)).plain))

    def is_to_the_letter(self, step: Step) -> bool:
        """Whether its target is a resource id or a value, for which nothing like it will do."""
        own = self.written.target
        from_value = step.exact and step.target and own and VALUE.search(own.text) and step.target.end == own.end
        return bool(from_value or resource_id(step))

    @property
    def translation(self) -> Translation:
        return self._grounder.translation(self.screen)

    def may_be_translated(self, name: str) -> bool:
        """Whether the phone may have other words for it. It has none for a label that the run has touched as it is."""
        may_be_english = LETTERS.search(name) is not None and is_english(name) is not False
        return self.translation.needed and may_be_english and fold(name) not in self.touched

    def sees(self, step: Step) -> bool:
        """Whether the step's target is here by its very name, in English or in the phone's language."""
        grounding = self.ground(step) if step.target else Grounding("absent", ())
        return (grounding.status != "absent" or grounding.blocked) and grounding.candidates[0].named

    def sees_next_step(self) -> bool:
        return any(map(self.sees, self.later_steps[:1]))

    def can_tap(self, step: Step) -> bool:
        return self.sees(step) and self.ground(step).candidates[0].object.touchable

    def bears_out(self, step: Step) -> bool:
        """Whether the step can be done here, on an object of its very name or on the main switch of that name."""
        if step.kind in ("find", "check", "wait"):
            return self.sees(step)
        grounding = self.ground(step)
        label = grounding.candidates[0].object.label if grounding.status == "found" else ""
        return self.can_tap(step) or (
            step.kind in SWITCH_KINDS and self.translation.is_main_switch(words(step.target), label)
        )

    def may_see(self, step: Step) -> bool:
        """Whether anything here could be the step's target."""
        grounding = self.ground() if step == self.step else self.ground(step)
        return grounding.status != "absent" or grounding.blocked or bool(self.paraphrases(step))

    def paraphrases(self, step: Step) -> list[Paraphrase]:
        """The labels here that the step's target may stand for."""
        return [] if self.is_to_the_letter(step) else paraphrases(step, self.screen, self.is_in_app)

    def is_in_app(self, name: str) -> bool:
        return is_name_of(front_package(self.screen), name, self._phone)

    def focused_text(self) -> str | None:
        return self._phone.device.focused_text()

    def package(self) -> str | None:
        """The installed app that the target surely names."""
        return package_named(self.target, self._phone)

    def main_page(self, package: str) -> object:
        """The outline of the app's first page, if a run has learned it."""
        return self._phone.main_pages.get(package)


Skill = Callable[[View], Moves[None]]
