"""A RicoSCA record: one screen, and single-step commands for it."""

import re
from dataclasses import dataclass

from emulator.action import TaskOp
from emulator.geometry import Box
from models.records.androidhowto import phrase_spans
from models.records.example import TfExample
from models.records.leaves import leaf_screens
from models.records.subtokens import Place, SubtokenVocabulary, place_of
from models.records.tasks import LabelledStep
from models.step import Kind

_DISPLAY = Box(0, 0, 1440, 2560)
_VERBS: dict[int, tuple[TaskOp, Kind]] = {2: ("CLICK", "tap"), 3: ("TEXT", "type"), 4: ("SWIPE", "find")}
_PLACING_RULES = (1, 2)
_ARTICLE = re.compile(r"the\s+(?=\S)")
_WHERE = re.compile(
    r"\b(?:(?:at|on) the (?:top|bottom|left|right|center)|above|below|to the (?:left|right) of|next to)\b"
)


@dataclass(frozen=True, slots=True)
class RicoScaCommand:
    text: str
    op: TaskOp
    step: LabelledStep
    node: int
    box: Box


def commands(payload: bytes, vocabulary: SubtokenVocabulary) -> tuple[str, list[RicoScaCommand]]:
    """The screen's XML, and its commands."""
    example = TfExample(payload, "RicoSCA")
    texts, (screen,) = example.strings("instruction_str"), leaf_screens(example, 1, _DISPLAY)
    columns = (
        example.integers(name, len(texts)) for name in ("verb_id_seq", "ui_target_id_seq", "instruction_rule_id")
    )
    ids, spans = example.integers("instruction_word_id_seq"), phrase_spans(example, len(texts))
    found = []
    for index, (text, verb, target, rule) in enumerate(zip(texts, *columns, strict=True)):
        if verb not in _VERBS or target not in screen.targets:
            raise example.fault(f"Its command {index + 1} has the verb {verb} and the target {target}: one is unknown.")
        width, (op, kind) = len(ids) // len(texts), _VERBS[verb]
        places = vocabulary.places(text, ids[index * width : (index + 1) * width])
        said = {name: place_of(span, places, text) for name, span in spans[index].items()}
        name, where = _cut(text, said["target"], placed=rule in _PLACING_RULES)
        step = LabelledStep(kind=kind, verb=said["verb"], target=name, argument=said["argument"], context=where)
        found.append(RicoScaCommand(text, op, step, *screen.targets[target]))
    return screen.xml, found


def _cut(text: str, description: Place | None, *, placed: bool) -> tuple[Place | None, Place | None]:
    """A description holds its article and its location. A step has no article, and the location is its context."""
    if not description:
        return None, None
    start, end = description
    if article := _ARTICLE.match(text, start, end):
        start = article.end()
    if not placed or not (where := _WHERE.search(text, start, end)):
        return (start, end), None
    name = text[start : where.start()].rstrip()
    return (start, start + len(name)) if name else None, (where.start(), end)
