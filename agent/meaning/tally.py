"""Counts the rows of a list, or the things of one name or id, over the whole page."""

from collections.abc import Callable, Iterator

from agent.finding.lists import scrollables
from agent.finding.rows.counting import series
from agent.finding.rows.survey import LostError, Survey
from agent.steps.moves import Moves
from agent.steps.view import View
from emulator.screen import Node
from models.english.flows.comparisons import ROWS
from models.screen.layers import is_list
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, front_nodes
from models.screen.resource_ids import has_id, nodes_with_id
from models.step import resource_id


def tally(view: View, is_named: Callable[[ScreenObject], bool], *, taps: bool) -> Moves[int | None]:
    """None if that can't be told: the list has no end, or some of the page may be hidden to the side."""
    screen, wanted = view.screen, resource_id(view.step)
    counts_rows = not view.step.exact and ROWS.fullmatch(view.target) is not None
    lists = scrollables(screen, sideways=False)
    if counts_rows and not lists:
        lists = [node for node in front_nodes(screen) if is_list(node)]
    if len(lists) > 1 or scrollables(screen, sideways=True) or (counts_rows and not lists):
        return None
    if not lists:
        return len(nodes_with_id(screen, wanted)) if wanted else sum(map(is_named, app_objects(screen)))
    holder = lists[0]
    if wanted:
        outside = sum(node is holder or not holder.holds(node) for node in nodes_with_id(screen, wanted))
    else:
        outside = sum(is_named(thing) for thing in app_objects(screen) if not holder.holds(thing.node))
    survey = Survey(view, holder, taps=taps)
    try:
        yield from survey.jump("up")
        if not (yield from survey.walk("down")):
            return None
    except LostError:
        return None
    if counts_rows:
        return len(series(survey.rows)) or (None if survey.rows else 0)
    if not wanted:
        return outside + sum(is_named(row.thing) for row in survey.rows)
    # A view that holds several of a row's objects is met once for each.
    places = {
        (node.bounds.left, node.depth, round((row.top + node.bounds.top - row.thing.bounds.top) / 16))
        for row in survey.rows
        for node in _in_row(row.thing.node, holder.depth)
        if has_id(node, wanted)
    }
    return outside + len(places)


def _in_row(node: Node, list_depth: int) -> Iterator[Node]:
    """The views inside it and around it, up to the list."""
    waiting = [node]
    while waiting:
        yield (inner := waiting.pop())
        waiting += inner.children
    while node.parent and node.parent.depth > list_depth:
        yield (node := node.parent)
