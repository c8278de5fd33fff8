"""An AndroidHowTo record: one annotator's phrase tuples for one instruction."""

from models.records.example import TfExample
from models.records.subtokens import Place, SubtokenVocabulary, place_of

Label = dict[str, str | Place | None]

_ACTIONS = {2: "click", 3: "input", 4: "swipe", 5: "check", 6: "uncheck", 7: "long_click"}
_SPANS = {"verb": "verb_str_position_seq", "target": "obj_desc_position_seq", "argument": "input_str_position_seq"}


def labelling(payload: bytes, vocabulary: SubtokenVocabulary) -> tuple[str, list[Label]]:
    example = TfExample(payload, "AndroidHowTo")
    (text,), verbs = example.strings("instruction_str", 1), example.integers("verb_id_seq")
    places = vocabulary.places(text, example.integers("instruction_word_id_seq"))
    return text, [
        {"action": _ACTIONS.get(verb, "other"), **{name: place_of(span, places, text) for name, span in spans.items()}}
        for verb, spans in zip(verbs, phrase_spans(example, len(verbs)), strict=True)
    ]


def phrase_spans(example: TfExample, count: int) -> list[dict[str, Place]]:
    """The verb, target and argument of each step, in subtokens."""
    columns = [example.pairs(feature, count) for feature in _SPANS.values()]
    return [dict(zip(_SPANS, spans, strict=True)) for spans in zip(*columns, strict=True)]
