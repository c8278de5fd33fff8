"""Where a secret has shown, which lets a new process find it again without ever having stored it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from emulator.screen import Node, Screen
from models.english.guards.ordinary import is_ordinary
from models.english.guards.secrets import addresses_reader, is_label_of_secret, names_phrase, names_secret, secret_names
from models.english.guards.statements import Evidence, looks_made_up, statements
from models.extractor.text.edited import Range
from models.screen.pages import title
from models.screen.windows import once_per_screen

_CONTEXT, _LONGEST_SEARCHED, _MOST_LEVELS = 60, 2000, 3
_SHORTEST_MADE_UP, _SHORTEST_LABELLED = 6, 4
_IN_GROUPS = re.compile(r"(?=.*\d)(?:[A-Z]-)?(?:[A-Z\d]{3,6}(?: [A-Z\d]{3,6})+|[a-z\d]{4}(?: [a-z\d]{4}){3,})")
_LISTED_WORD = re.compile(r"(?:\d\d?[.):]?\s*)?([a-z]{3,8})")
_LISTED_CODE = re.compile(r"(?:\d\d?[.)]\s+)?((?=.*\d)(?:\w{4,6}(?:-\w{4,6})+|\d{3,5}(?: \d{3,5})+|\w{6,16}))", re.A)


@dataclass(frozen=True, slots=True)
class Place:
    """All its words are outlines, so a neighbour that later proves secret is not in it either."""

    package: str
    length: int
    """The secret's, which its mask tells anyway."""
    view: str = ""
    """The resource id or the class. Empty if it was typed in this app, and may show on any page."""
    before: str = ""
    after: str = ""
    neighbour: str = ""
    """The nearest other text, such as the title of the row."""
    page: str = ""
    left: int = 0
    top: int = 0


def place_of(screen: Screen, node: Node, text: str, start: int, end: int) -> Place:
    around = _before(text, start), _after(text, end), _outline(_neighbour(screen, node)), _outline(title(screen))
    return Place(node.package, end - start, _view(node), *around, node.bounds.left, node.bounds.top)


def found_again(places: Iterable[Place], screen: Screen, node: Node, text: str) -> Iterator[Range]:
    """The stretches of the view's text that stand where a secret stood. `places` are those of its app."""
    for place in places:
        if place.length > len(text):
            continue
        if not place.view:
            yield from _like_typed(place.length, screen, node, text)
        elif place.view == _view(node) and (fitting := list(_fitting(place, text))) and _is_at(place, screen, node):
            yield from fitting


def labelled_secrets(screen: Screen, node: Node, text: str) -> Iterator[Range]:
    """What the page itself calls a secret, such as a hotspot's password or a code in a message."""
    if text == node.text and (place := _listed_secrets(screen).get(node.number)):
        yield place
    if node.editable or not _SHORTEST_LABELLED <= len(text) <= _LONGEST_SEARCHED:
        return
    if " " in text:
        yield from _stated_values(text)
    if _may_be_value(node, text):
        before = (one for one in reversed(screen.nodes[max(0, node.number - 3) : node.number]) if one.text)
        label = next(before, None)
        if label and not label.editable and not label.clickable and is_label_of_secret(label.text):
            yield 0, len(text)


def _may_be_value(node: Node, text: str) -> bool:
    """A word with a capital may be the next row's title."""
    if " " in text:
        return _IN_GROUPS.fullmatch(text) is not None
    is_summary = node.resource_id.endswith("summary") and not text.endswith("ed")
    return looks_made_up(text) or ((text.islower() or is_summary) and text.isalpha() and not is_ordinary(text))


@once_per_screen
def _listed_secrets(screen: Screen) -> dict[int, Range]:
    """By view, the words of a recovery phrase or the backup codes of a page that speaks of them."""
    listed: dict[int, Range] = {}
    for window in screen.windows:
        nodes = [node for node in screen.subtree(window) if node.text and len(node.text) <= _LONGEST_SEARCHED]
        for pattern, fewest, is_name in ((_LISTED_WORD, 6, names_phrase), (_LISTED_CODE, 2, _is_of_several)):
            found = {node.number: one.span(1) for node in nodes if (one := pattern.fullmatch(node.text))}
            if len(found) >= fewest and any(is_name(name) for node in nodes for name in secret_names(node.text)):
                listed |= found
    return listed


def _is_of_several(name: re.Match[str]) -> bool:
    return not name["vague"] and name[0].casefold().endswith(("codes", "keys"))


@lru_cache(maxsize=4096)
def _stated_values(text: str) -> tuple[Range, ...]:
    """An error has a code too, so a name with everyday meanings counts only if it is the reader's own."""
    if not any(map(looks_made_up, text.split())) or not any(
        not name["vague"] or addresses_reader(text[: name.start()]) for name in secret_names(text)
    ):
        return ()
    stated = ((one.start, one.end) for one in statements(text) if one.evidence is Evidence.STATED)
    return tuple(
        (start, end)
        for start, end in stated
        if (_IN_GROUPS.fullmatch(text, start, end) if " " in text[start:end] else looks_made_up(text[start:end]))
    )


def _fitting(place: Place, text: str) -> Iterator[Range]:
    last = len(text) - place.length
    starts = range(min(last, _LONGEST_SEARCHED) + 1) if place.before and place.after else [last * bool(place.before)]
    for start in starts:
        end = start + place.length
        if _before(text, start) == place.before and _after(text, end) == place.after:
            yield start, end


def _is_at(place: Place, screen: Screen, node: Node) -> bool:
    """Words before it or beside it still hold once the list has scrolled, and its position once they have changed."""
    if len(re.findall("[a-z]", place.before + place.after)) > 3:
        return True
    if place.neighbour and place.neighbour == _outline(_neighbour(screen, node)):
        return True
    return (place.left, place.top) == (node.bounds.left, node.bounds.top) and place.page == _outline(title(screen))


def _like_typed(length: int, screen: Screen, node: Node, text: str) -> Iterator[Range]:
    """What has a typed secret's length, and is made up or called a secret."""
    if len(text) == length and not is_ordinary(text):
        made_up = (
            length >= (_SHORTEST_MADE_UP if text.isdecimal() else _SHORTEST_LABELLED)
            and " " not in text
            and looks_made_up(text)
        )
        is_title = text.istitle() and not node.resource_id.endswith("summary")
        if made_up or (not is_title and names_secret(_neighbour(screen, node))):
            yield 0, length
    text = text[:_LONGEST_SEARCHED]
    yield from ((one.start, one.end) for one in statements(text) if one.end - one.start == length)
    for word in re.finditer(r"\S+", text) if length >= _SHORTEST_MADE_UP else ():
        fits = length in (len(word[0]), len(word[0].rstrip(".,")))
        if fits and looks_made_up(word[0]) and re.search(r"[a-z]", word[0]):
            yield word.start(), word.start() + length


def _view(node: Node) -> str:
    return node.resource_id or node.class_name or "view"


def _neighbour(screen: Screen, node: Node) -> str:
    if node.hint:
        return node.hint
    holder = node.parent
    for _ in range(_MOST_LEVELS):
        if not holder:
            break
        near = screen.nodes[max(holder.number, node.number - 20) : min(holder.end, node.number + 20)]
        if others := [one for one in near if one is not node and (one.text or one.description)]:
            nearest = min(others, key=lambda one: (one.number > node.number, abs(one.number - node.number)))
            return nearest.text or nearest.description
        holder = holder.parent
    return ""


def _before(text: str, start: int) -> str:
    return "".join(_parts(text[max(0, start - _CONTEXT) : start])[-6:])


def _after(text: str, end: int) -> str:
    return "".join(_parts(text[end : end + _CONTEXT])[:2])


def _outline(text: str) -> str:
    return "".join(_parts(text[:_CONTEXT]))


def _parts(text: str) -> list[str]:
    """Everyday words and the spaces between them. Of any other word, only its length is left."""
    return [
        " " if part.isspace() else part.casefold() if len(part) > 1 and is_ordinary(part) else f"<{len(part)}>"
        for part in re.findall(r"\s+|\S+", text)
    ]
