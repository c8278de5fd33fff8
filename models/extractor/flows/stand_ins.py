"""Shows the network plain words in place of a flow's own."""

import re
from collections.abc import Iterator
from itertools import cycle

from models.extractor.flows.found import Found
from models.extractor.text.cleaning import Plain, rewritten
from models.extractor.text.edited import Edit, Range

_COUNTS = re.compile(r" ?(?:%|times\b|(?:milli)?sec|ms\b|min)", re.I)
_LABELS = ("Done", "Profile", "Library", "Weather", "Music", "Photos", "Garden", "Travel", "Books", "Sports", "Recipes")
_NAMES = ("Robin", "Morgan", "Taylor", "Jordan", "Casey", "Parker", "Riley")
"""They take turns, as the network mixes up steps that are alike."""
_KEEPS = re.compile(r"keep (?:on )?(?P<verb>tap|click|press|hit|touch|swip|go)\w*", re.I)


def with_stand_ins(plain: Plain, found: Found) -> Plain:
    return rewritten(plain, sorted(_edits(plain, found)))


def _edits(plain: Plain, found: Found) -> Iterator[Edit]:
    labels = cycle(_LABELS)
    for phrase in found.phrases:
        looks = phrase.steps[0].kind in ("check", "wait")
        command = f'make sure "{next(labels)}" is shown' if looks else f'tap "{next(labels)}"'
        opens = plain.clauses[plain.clause_at(phrase.start)][0] == phrase.start
        yield phrase.start, phrase.end, command[0].upper() + command[1:] if opens else command
    for name, word in zip(found.names, cycle(_NAMES)):
        value = "3" if _COUNTS.match(plain.text, name.end) else word
        yield name.start, name.end, f'"{next(labels)}"' if name.by_id else value
    for loop in found.loops:
        if loop.action is not None and (keeps := _KEEPS.match(plain.text, loop.action)):
            yield *keeps.span(), keeps["verb"] + "e" * (keeps["verb"].casefold() == "swip")
        yield loop.start, loop.end, ""


def in_source(plain: Plain, start: int, end: int) -> Range:
    return plain.edited.starts[start], plain.edited.ends[end - 1]
