"""Waits out the page that an app shows while it starts, which loses touches and on which Back ends the app."""

from agent.steps.moves import Moves, changes_by
from agent.steps.settle import is_bare
from agent.steps.view import View

START_TIME = 10.0


def has_started(view: View) -> Moves[bool]:
    """A game may never show more than a splash page does."""
    deadline = view.now + START_TIME
    while is_bare(view.screen):
        if not (yield from changes_by(deadline)):
            return False
    return True
