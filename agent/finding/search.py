"""Brings a step's target into reach: waits for it, scrolls to it, uncovers it, or finds that it is not there."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.choosing import (
    choose_among_equals,
    choose_part,
    confirm_label,
    is_other_model,
    is_part,
    leave_counting,
)
from agent.finding.closeness import is_good_enough, may_be_label_elsewhere
from agent.finding.covers import outlast_cover, wait_out_alert, wait_out_notice, wait_out_panel
from agent.finding.landmarks import Direction
from agent.finding.lists import is_sideways, scrollable_around, scrollables
from agent.finding.popups import decline_popups, is_nagging, prompt_in_front, refer_dialog
from agent.finding.rows.deciding import decide, settle_doubt
from agent.finding.rows.namesakes import Signs
from agent.finding.scrolling import Scroller
from agent.finding.sweep import LOAD_TIME, OPTIONAL_TIME, SPINNER_TIME, Sweep
from agent.steps.moves import ON_THE_WAY, Depart, Moves, Settle, changes_by, press
from agent.steps.view import View
from emulator.screen import Node, Screen
from models.controls.widgets import may_be_dummy
from models.english.prompts import is_main_switch_of
from models.grounder.grounding import Candidate
from models.grounder.paraphrases import Paraphrase, likeliest
from models.screen.language import is_english
from models.screen.layers import keyboard_box
from models.screen.pages import is_loading
from models.step import Step
from models.wording import fold, wording

_MOST_ROUNDS = 12


class Search:
    """A skill's own search for its target. It outlasts the skill's attempts, and so keeps what they found out."""

    def __init__(self, view: View) -> None:
        self.view = view
        """Its step is the one sought, which differs from the plan's once the person has named another label."""
        self._searched = view.sought_in_vain
        """The whole page has been searched, so a loose match that is in view is the best there is."""
        self._adopted = ""
        """The text's words, once a paraphrase has taken their place. There is no paraphrase of a paraphrase."""
        self._paraphrases: set[Paraphrase] = set()
        """What the page has shown that may be meant, should the target itself not be there."""
        self._signs = Signs()
        self._noticed = False
        """A notification has been waited for. One that stays is not waited for again."""
        self._begin()

    def locate(self) -> Moves[Candidate]:
        """The step's object, with a departure if the screen has other words for it."""
        found = yield from self.reach()
        yield from self.report_renaming(found)
        return found

    def reach(self) -> Moves[Candidate]:
        """The step's object, still and uncovered."""
        self._begin()
        if (scope := self.view.scope) and scope.looks != self.view.looks:
            self.view.keep_scope(None)
        for _ in range(_MOST_ROUNDS):
            if (yield from self._wait_out_system()):
                continue
            if not (yield from self._may_be_in_list()):
                break
            if self._in_view():
                if found := (yield from self._approach()):
                    self.view.keep_scope(self.view.scope)
                    return found
            elif not (yield from self._uncover()):
                if not (paraphrase := likeliest(self._paraphrases)):
                    break
                yield from self._adopt(paraphrase)
        nearest = sorted(self._nearest, key=lambda label: -self._nearest[label])[:3]
        raise NotFoundError(Reason(Cause.NOT_FOUND, target=self._adopted or self.view.target, nearest=tuple(nearest)))

    def report_renaming(self, found: Candidate) -> Moves[None]:
        """A paraphrase that only leaves words out is no other name."""
        thing, target = found.object, self.view.target
        if self._adopted and wording(thing.label).key not in wording(self._adopted).key:
            target = self._adopted
        as_written = (found.named and target == self.view.target) or is_main_switch_of(fold(thing.label), fold(target))
        # A translation that is loose can't be told from a new name.
        as_written = as_written or (self.view.translation.is_foreign(thing.label) and is_english(target) is not False)
        unwritten = thing.role in ("field", "icon", "image") or thing.source == "picture"
        if target and not as_written and thing.label and not unwritten:
            yield Depart(Reason(Cause.RENAMED, target=target, label=thing.label))

    def forget_page(self) -> None:
        """The phone is going to another page, which has not been searched."""
        self._searched, self._signs = False, Signs()
        self._paraphrases.clear()
        self.view.keep_scope(None)

    def _wait_out_system(self) -> Moves[bool]:
        """Tells whether one of Android's own windows was in the way. Its time is not the target's."""
        if not ((yield from wait_out_alert(self.view)) or (yield from wait_out_panel(self.view))):
            if self._noticed or not (yield from wait_out_notice(self.view)):
                return False
            self._noticed = True
        self._searched, self._start = False, self.view.now
        return True

    def _may_be_in_list(self) -> Moves[bool]:
        """Has the whole list say which row is meant, where that is called for. False if it has no such row."""
        view, known, began = self.view, self.view.scope, self.view.now
        scope = yield from decide(view, self._signs)
        if scope and (scope.doubtful or len(scope.rows) > 1) and (label := (yield from settle_doubt(view, scope))):
            self._aim(view.step.aimed_at(label))
        elif view.scope and view.scope.lost:
            self._aim(view.step.aimed_at((yield from leave_counting(view))))
        elif scope and not known:
            # The list has moved, and the time to wait for its row starts now.
            self._searched, self._start = self._searched and view.now == began and not scope.map, view.now
        return not (self.view.scope and self.view.scope.is_empty)

    def _adopt(self, paraphrase: Paraphrase) -> Moves[None]:
        view, label = self.view, paraphrase.label
        if not paraphrase.sure and (choice := (yield from confirm_label(view, label))) != label:
            return self._aim(view.step.aimed_at(choice))
        self._aim(paraphrase.step)
        self._adopted = view.target

    def _aim(self, step: Step) -> None:
        self.view = self.view.of(step)
        self.forget_page()
        self._begin_sweep()

    def _begin(self) -> None:
        self._start = self.view.now
        self._nearest: dict[str, float] = {}
        self._begin_sweep()

    def _begin_sweep(self) -> None:
        self._loose: Candidate | None = None
        self._sweep = Sweep(
            self.view, self._in_view, on_expand=self._forget_loose, has_second_best=lambda: bool(self._loose)
        )

    def _forget_loose(self) -> None:
        self._loose = None

    def _in_view(self) -> bool:
        """A loose match in a list does not count until the rest of the list is known to hold no exact one."""
        view = self.view
        grounding = view.ground()
        self._signs.note(view.screen)
        for one in grounding.candidates:
            if one.object.label:
                self._nearest[one.object.label] = max(one.score, self._nearest.get(one.object.label, 0))
        if not self._adopted:
            self._paraphrases.update(view.paraphrases(view.step))
        if grounding.status == "absent" and not grounding.blocked:
            return False
        best = grounding.candidates[0]
        if best.named and best.object.touchable:
            return True
        if view.step.kind == "find" and best.named:
            return True
        if not best.named and (is_nagging(view) or (not self._searched and self._sweep.folded_row())):
            return False
        if is_good_enough(view.step, view.quote, grounding):
            return True
        if self._searched:
            return not self._loose or best.object.label == self._loose.object.label
        is_apart = best.object.role in ("field", "icon") or not (scrollable_around(best.object.node) or best.named)
        if is_apart and not may_be_label_elsewhere(view, best):
            return True
        if not self._loose or (best.named, best.score) > (self._loose.named, self._loose.score):
            self._loose = best
        return False

    def _approach(self) -> Moves[Candidate | None]:
        """The object, or None after doing something about what is in its way."""
        view = self.view
        grounding = view.ground()
        best: Candidate | str = grounding.candidates[0]
        if is_part(view, grounding.candidates[0]):
            best = yield from choose_part(view, grounding.candidates[0])
        elif grounding.status == "ambiguous":
            paraphrase = likeliest(self._paraphrases)
            if paraphrase and paraphrase.sure and paraphrase.label == grounding.candidates[0].object.label:
                yield from self._adopt(paraphrase)
                return None
            best = yield from choose_among_equals(view, grounding)
        elif is_other_model(view, grounding.candidates[0]):
            best = yield from confirm_label(view, grounding.candidates[0].object.label)
        if isinstance(best, str):
            self._aim(view.step.aimed_at(best))
            return None
        thing, only_seen = best.object, view.step.kind == "find"
        name = thing.label or view.target
        keyboard = keyboard_box(view.screen)
        if thing.obstacle and keyboard and keyboard.overlap(thing.bounds).area:
            yield press("back", does=ON_THE_WAY)
        elif thing.obstacle or _is_behind_prompt(view.screen, thing.node):
            if not (yield from self._clear_way(best)):
                raise StopError(Reason(Cause.COVERED, label=name))
        elif not (thing.enabled or only_seen or may_be_dummy(thing.node)):
            if not (yield from changes_by(self._start + LOAD_TIME)):
                raise StopError(Reason(Cause.DISABLED, label=name))
        elif view.holds_still(thing.node):
            return best
        elif view.now > self._start + SPINNER_TIME:
            raise StopError(Reason(Cause.UNSTEADY, label=name))
        else:
            yield Settle()
        return None

    def _clear_way(self, best: Candidate) -> Moves[bool]:
        view, thing = self.view, best.object
        if (yield from decline_popups(view)):
            return True
        if _is_behind_prompt(view.screen, thing.node):
            yield from refer_dialog(view)
            return True
        if holder := scrollable_around(thing.node):
            ways: tuple[Direction, Direction] = ("left", "right") if is_sideways(holder) else ("up", "down")
            axis = 0 if is_sideways(holder) else 1
            towards = ways[thing.bounds.centre[axis] > holder.bounds.centre[axis]]
            if (yield from Scroller(view, holder, stride=0.3).scroll(towards)):
                return True
        return (yield from outlast_cover(view, thing))

    def _uncover(self) -> Moves[bool]:
        """Try the next thing that may show the target. False once nothing is left to try."""
        view = self.view
        if (yield from decline_popups(view)):
            return True
        while is_loading(view.screen) and not self._in_view() and (yield from changes_by(self._start + SPINNER_TIME)):
            pass
        if self._in_view():
            return True
        optional = view.step.when == "if_shown"
        prompt = prompt_in_front(view.screen)
        if not self._searched and not prompt:
            yield from self._sweep.over_page()
            if self._in_view() or is_nagging(view) or prompt_in_front(view.screen):
                return True
            if self._loose and self._loose.object.role == "field" and self._sweep.came_down:
                # A form's end may have a field of the same name.
                yield from self._sweep.came_down.go_back()
            self._searched = True
            if self._loose and not self._in_view():
                yield from self._sweep.back_over_page()
            return True
        while (yield from changes_by(self._start + (OPTIONAL_TIME if optional else LOAD_TIME))):
            if not self._loose:
                self._searched = False
            if self._in_view() or scrollables(view.screen, sideways=False) or is_nagging(view):
                return True
        if prompt and self._loose and not self._searched:
            self._searched = True
            return True
        # In another language the dialog may well hold the optional target, in words that were not recognised.
        if prompt and (not optional or view.translation.needed) and not likeliest(self._paraphrases):
            yield from refer_dialog(view)
            self._start = view.now
            return True
        return False


def _is_behind_prompt(screen: Screen, node: Node) -> bool:
    """A touch beside a dialog does not reach the page: it closes the dialog."""
    prompt = prompt_in_front(screen)
    return prompt is not None and not prompt.holds(node)
