"""A screen without its secrets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lxml import etree

from agent.safety.secrets.masking import MASK, Secrets, masked
from agent.safety.secrets.phone import PhoneSecrets
from agent.safety.secrets.places import Place, found_again, labelled_secrets, place_of
from agent.safety.secrets.shapes import secret_shapes
from emulator.screen import Node, Screen
from models.english.guards.ordinary import is_ordinary
from models.english.guards.secrets import names_secret
from models.extractor.text.edited import Range
from models.screen.objects import objects_of
from models.screen.pages import dialog, texts_in, title
from models.screen.windows import windows_of

_OTHER_WORDS = re.compile(r""" (?:tooltip|error|state-?desc|pane-?title|title|label|value)[\w-]*=["'][^"']""", re.I)
_OPAQUE = re.compile(r"(Image|Surface|Texture|Web|view\.)View$|\.Image$")
_SMALLEST_OPAQUE = 0.03
"""Of the screen. An icon is smaller, and a QR code larger."""


@dataclass(frozen=True, slots=True)
class Sight:
    """A screen as it may be stored."""

    xml: str
    changes: dict[str, str] = field(repr=False)
    """Each text of a view that held a secret, and what it has become."""
    learnt: bool
    """It showed a secret whose value was not known."""
    may_show_secret: bool
    """If so, no picture of it may be kept, as that can't be masked."""


def masked_xml(screen: Screen, phone: PhoneSecrets) -> str:
    sight = sight_of(screen, phone)
    phone.save()
    return sight.xml


def sight_of(screen: Screen, phone: PhoneSecrets, run: Secrets | None = None, doubtful: Secrets | None = None) -> Sight:
    """The phone learns the secrets that the screen gives away, and their places. `doubtful` ones are only masked."""
    places = {package: phone.places_in(package) for package in {node.package for node in screen.nodes}}
    learnt = sum(map(phone.add, list(_given_away(screen, places, phone)))) > 0
    known, boxes = [one for one in (phone, run) if one], _code_boxes(screen, phone)
    changes: dict[tuple[int, str], tuple[str, str]] = {}
    for node in screen.nodes:
        for name, text in _texts(node):
            content = name == "text" and node.editable and text != node.hint
            ranges = [(0, len(text))] if name == "text" and node in boxes else _shown(phone, node, text)
            for start, end in _merged(ranges) if not node.password else ():
                phone.note(place_of(screen, node, text, start, end))
            ranges += _shown(run, node, text) if run else []
            if content and node.password and not _is_prompt(node):
                ranges = [(0, len(text))]
                # An eye icon may show it in this very field.
                phone.note(place_of(screen, node, text, 0, len(text)))
            ranges += doubtful.places(text) if doubtful else []
            if (hidden := masked(text, ranges)) != text:
                changes[node.number, name] = (text, hidden)
    xml = _rewritten(screen, changes, known) if changes or (known and _OTHER_WORDS.search(screen.xml)) else screen.xml
    filled = any(node.password and node.content for node in screen.nodes)
    opaque = any(_is_opaque(node, screen) for node in screen.nodes if run or places[node.package])
    return Sight(xml, dict(changes.values()), learnt, bool(changes) or filled or opaque)


def is_for_secret(screen: Screen, field: Node) -> bool:
    """By the field's own words, or where it has none by its dialog's or page's."""
    if field.password or names_secret(field.resource_id.rpartition("/")[2]):
        return True
    thing = next((one for one in objects_of(screen) if one.node is field), None)
    own = [field.hint, field.description, *([thing.caption, thing.label] if thing else [])]
    own = [text for text in own if text and text != field.content]
    if not own or (thing and thing.source == "identifier"):
        own += texts_in(screen, holder)[:2] if (holder := dialog(screen)) else [title(screen)]
    return any(map(names_secret, own))


def _texts(node: Node) -> Iterator[tuple[str, str]]:
    named = (("text", node.text), ("content-desc", node.description), ("hint", node.hint))
    return ((name, text) for name, text in named if text)


def _shown(secrets: Secrets, node: Node, text: str) -> list[Range]:
    if not secrets:
        return []
    fills = text != node.hint and secrets.fills(text, field=node.editable and text == node.text)
    return [(0, len(text))] if fills else secrets.places(text)


def _given_away(screen: Screen, places: dict[str, list[Place]], known: Secrets) -> Iterator[str]:
    for node in screen.nodes:
        if node.editable and (content := node.content) and MASK not in content and not _is_prompt(node):
            cut_short = len(content) > 3 and known.fills(content, field=True)
            if (cut_short or is_for_secret(screen, node)) and re.search(r"\w", content):
                yield content
        for name, text in _texts(node):
            if name != "hint" and text != node.hint:
                again = found_again(places[node.package], screen, node, text)
                for start, end in (*secret_shapes(text), *labelled_secrets(screen, node, text), *again):
                    if MASK not in text[start:end]:
                        yield text[start:end]


def _is_prompt(field: Node) -> bool:
    """Before Android 8, an empty field gives its hint as its text."""
    worded = is_ordinary(field.text) or (field.text[:1].isupper() and field.text.replace(" ", "").isalpha())
    return not field.hint and worded and names_secret(field.text)


def _code_boxes(screen: Screen, known: Secrets) -> list[Node]:
    """Fields of one character each that spell a secret together."""
    boxes = [node for node in screen.nodes if node.editable and len(node.content) == 1]
    return boxes if len(boxes) > 2 and known.fills("".join(node.content for node in boxes), field=True) else []


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            start, last = merged.pop()
            end = max(end, last)
        merged.append((start, end))
    return merged


def _is_opaque(node: Node, screen: Screen) -> bool:
    """A picture or a canvas, whose content the hierarchy does not tell."""
    large = not node.children and not node.text and node.bounds.area >= _SMALLEST_OPAQUE * screen.bounds.area
    return large and bool(_OPAQUE.search(node.class_name)) and any(one.holds(node) for one in windows_of(screen).apps)


def _rewritten(screen: Screen, changes: dict[tuple[int, str], tuple[str, str]], known: list[Secrets]) -> str:
    root = etree.fromstring(screen.xml.lstrip("\ufeff \t\r\n").encode())
    for number, element in enumerate(root.iter("node")):
        for name, value in element.items():
            if (number, name) in changes:
                element.set(name, changes[number, name][1])
            elif _OTHER_WORDS.match(f' {name}="{value}"'):
                element.set(name, masked(value, (place for secrets in known for place in secrets.places(value))))
    return etree.tostring(root, encoding="unicode")
