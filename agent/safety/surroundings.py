"""What the screen says around an object, by its shape and not by its language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from emulator.screen import Node, Screen
from models.english.guards import risks
from models.languages.labels import without_countdown
from models.risk.prices import has_price, recurs
from models.screen.layers import app_windows
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, focused_field, front_window, texts_in

SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n")
_MOST_DIALOG_TEXTS, _MOST_DIALOG_NODES = 6, 40
_QUESTION_MARKS = ("?", "？", "؟")
_CLOCK = re.compile(r"(?<!\d)\d+(?::\d\d)+(?:\.\d+)?")
_CLOCK_OR_PROGRESS = re.compile(rf"{_CLOCK.pattern}|(?<![\d.])[\d.]+ ?(?:%|[kKMG]B)")
_SENTENCE = re.compile(r"(?<!\S)(?:\S+\s+){3}\S|[\u3040-\u9fff\uac00-\ud7af]{6}")


@dataclass(frozen=True, slots=True)
class Surroundings:
    holder: Node | None
    """The dialog that the object answers, if any."""
    prose: tuple[str, ...]
    """A dialog's words or a page's sentences, without those of other controls."""
    priced: bool
    """Whether a sum is shown that confirming would commit to."""


def surroundings_of(thing: ScreenObject, screen: Screen) -> Surroundings:
    holder = dialog(screen) or _drawn_dialog(thing.node, screen)
    if not (whole := holder or front_window(screen)):
        return Surroundings(None, (), priced=False)
    said = list(_prose(screen, whole, thing.node))
    priced = any(map(has_price, said)) or any(_is_chosen_price(one) for one in app_objects(screen) if one is not thing)
    told = (text for text in said if holder or _SENTENCE.search(text) or text.endswith(_QUESTION_MARKS))
    return Surroundings(holder, tuple(dict.fromkeys(told)), priced)


def terms(screen: Screen) -> tuple[tuple[str, bool], ...]:
    """The words and ticks that a yes is given to. Left out is what runs by itself: clocks, and a bar's progress."""
    nodes = [node for window in app_windows(screen) for node in screen.subtree(window)]
    shown = [node for node in nodes if not node.class_name.endswith("ProgressBar")]
    running = _CLOCK if len(shown) == len(nodes) else _CLOCK_OR_PROGRESS
    said = ((node, node.text + node.description) for node in shown)
    return tuple(
        (words if node.editable else without_countdown(running.sub("#", words)), node.checked)
        for node, words in said
        if words or node.checkable
    )


def filled_field(screen: Screen) -> Node | None:
    """The focused field, if it holds something other than a search. One at the very top is a search box."""
    field = message_field(screen)
    return field if field and field.content and field.bounds.top > screen.bounds.height // 10 else None


def message_field(screen: Screen) -> Node | None:
    field = focused_field(screen)
    return field if field and not risks.SEARCH_FIELD.search(f"{field.resource_id} {field.hint}") else None


def is_beside(thing: ScreenObject, field: Node) -> bool:
    return thing.node is not field and field.bounds.top <= thing.bounds.centre.y <= field.bounds.bottom


def enter_buttons(screen: Screen) -> list[ScreenObject]:
    """What Enter may stand for: the focused control, or the buttons beside the focused field and the next one below."""
    things = [one for one in app_objects(screen) if one.touchable and one.role != "field"]
    if not focused_field(screen):
        return [one for one in things if one.node.focused]
    if not (field := message_field(screen)):
        return []
    buttons = [one for one in things if one.role in ("button", "icon") or (one.role == "row" and not one.listed)]
    below = [one for one in buttons if one.bounds.centre.y > field.bounds.bottom]
    return [one for one in buttons if is_beside(one, field)] + below[:1]


def _is_chosen_price(thing: ScreenObject) -> bool:
    """Such as a plan above Continue, or an amount that has been typed. The prices of a catalogue are none."""
    chosen = thing.node.selected or bool(thing.switch and thing.switch.checked) or thing.role == "field"
    texts = (thing.label, *thing.details, thing.node.text)
    return any(has_price(text) and (chosen or recurs(text) or not thing.listed) for text in texts)


def _drawn_dialog(node: Node, screen: Screen) -> Node | None:
    """Flutter and web pages draw a dialog inside the app's window: a few words, with a Cancel or a question."""
    holder, found = node.parent, None
    while holder and holder.end - holder.number < _MOST_DIALOG_NODES:
        if len(texts := texts_in(screen, holder)) > _MOST_DIALOG_TEXTS:
            break
        asks = any(text.endswith(_QUESTION_MARKS) for text in _prose(screen, holder, node))
        if asks or any(risks.cancels(risks.plain(text)) for text in texts):
            found = holder
        holder = holder.parent
    return found


def _prose(screen: Screen, holder: Node, touched: Node) -> Iterator[str]:
    skip_to = 0
    for node in screen.subtree(holder):
        if node.number < skip_to:
            continue
        if node is touched or node.editable or (node.clickable and not node.holds(touched)):
            skip_to = node.end
        elif text := (node.text or node.description).strip():
            yield text
