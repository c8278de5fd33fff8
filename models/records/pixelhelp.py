"""A PixelHelp record as a task."""

from emulator.action import TaskOp
from emulator.geometry import Box
from models.records.example import TfExample
from models.records.leaves import leaf_screens
from models.records.subtokens import SubtokenVocabulary, place_of
from models.records.tasks import PIXELHELP, RecordedAction, Task

_DISPLAY = Box(0, 0, 540, 960)
_MOST_STEPS = 200
_KEYS = {9: "home", 10: "back"}
_OPS: dict[int, TaskOp] = {2: "CLICK", 3: "TEXT", 4: "SWIPE", 5: "CLICK", 6: "CLICK", 7: "LONG_CLICK", 8: "CLICK"}


def pixelhelp_task(payload: bytes, vocabulary: SubtokenVocabulary | None = None) -> Task:
    """Typed text is a span of subtokens, so without the vocabulary it stays unknown."""
    example = TfExample(payload, "PixelHelp")
    (text,), verbs = example.strings("instruction_str", 1), example.integers("verb_id_seq")
    if not 0 < len(verbs) <= _MOST_STEPS:
        raise example.fault(f"It has {len(verbs)} steps, and a task has 1 to {_MOST_STEPS}.")
    targets = example.integers("ui_target_id_seq", len(verbs))
    screens = leaf_screens(example, len(verbs), _DISPLAY)
    typed = _typed(example, text, len(verbs), vocabulary) if vocabulary and 3 in verbs else {}
    actions = []
    for step, (verb, target, screen) in enumerate(zip(verbs, targets, screens, strict=True)):
        if verb not in _OPS and verb not in _KEYS:
            raise example.fault(f"The verb of its step {step + 1} is {verb}, which is no operation.")
        op = _OPS.get(verb, "KEY")
        if op not in ("KEY", "SWIPE") and target not in screen.targets:
            raise example.fault(f"The target of its step {step + 1} is object {target}, which that screen lacks.")
        node, box = screen.targets.get(target, (None, None)) if op != "KEY" else (None, None)
        words = typed.get(step) if op == "TEXT" else None
        actions.append(RecordedAction(screen=str(step), op=op, node=node, box=box, text=words, key=_KEYS.get(verb)))
    names = example.strings("task_id") or list(map(str, example.integers("task_id"))) if "task_id" in example else []
    xml = {str(step): screen.xml for step, screen in enumerate(screens)}
    return Task(id="".join(names[:1]), text=text, actions=actions, source=PIXELHELP, screens=xml)


def _typed(example: TfExample, text: str, steps: int, vocabulary: SubtokenVocabulary) -> dict[int, str]:
    if "input_str_position_seq" not in example:
        return {}
    ids = example.integers("instruction_word_id_seq") if "instruction_word_id_seq" in example else ()
    places = vocabulary.places(text, ids)
    found = (place_of(span, places, text) for span in example.pairs("input_str_position_seq", steps))
    return {step: text[slice(*place)] for step, place in enumerate(found) if place}
