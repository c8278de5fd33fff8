"""Waits for what typing brings up. Until then, "the first result" would be one of the recent searches."""

from agent.finding.rows.aim import aim_of
from agent.finding.sweep import LOAD_TIME, OPTIONAL_TIME
from agent.runs.questions import Asking
from agent.steps.moves import Moves, ask, attempt, changes_by, press
from agent.steps.view import View
from models.english.controls.answers import RESULT
from models.english.instructions import searches
from models.screen.pages import app_objects, focused_field
from models.step import words
from models.wording import fold


def offered(view: View) -> frozenset[str]:
    """The labels under the field. A Clear button that comes with the first letter is beside it."""
    top = field.bounds.bottom if (field := focused_field(view.screen)) else 0
    things = (one for one in app_objects(view.screen) if one.role != "field" and one.bounds.centre.y > top)
    return frozenset(one.label for one in things if one.label)


def await_results(view: View, before: frozenset[str], text: str) -> Moves[None]:
    """For a next step that takes one. A search that brings up nothing by itself is sent with Enter."""
    following, is_search = view.later_steps[0], searches(words(view.step.verb))
    if following.kind not in ("tap", "hold") or not following.target or view.sees(following):
        return
    is_counted = bool(aim_of(view.of(following)).name.ordinal and (is_search or RESULT.search(following.target.text)))

    def has_come() -> bool:
        return offered(view) != before or any(fold(text) in fold(label) for label in before)

    def comes_within(seconds: float) -> Moves[bool]:
        deadline = view.now + seconds
        while not has_come() and (yield from changes_by(deadline)):
            pass
        return has_come()

    def send() -> Moves[None]:
        if focused_field(view.screen) and not has_come():
            yield press("enter", does=view.step)

    def refer() -> Moves[None]:
        message = "Nothing new has come up for what I typed. Say done when it has."
        if not has_come():
            yield from ask(Asking("manual", "unclear", message, foreseen=False))

    may_need_enter = is_search and (is_counted or not view.may_see(following))
    if may_need_enter and not (yield from attempt(comes_within, OPTIONAL_TIME)):
        yield from attempt(send)
    if is_counted and before and not (yield from attempt(comes_within, LOAD_TIME)):
        yield from attempt(refer)
