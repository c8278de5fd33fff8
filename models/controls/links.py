"""Links inside a text. A dump gives the sentence, but not where in it a link lies."""

import re
from collections.abc import Iterable

from models.english.controls.links import is_agreement, is_prose, opens_sentence
from models.screen.grouping import kind_of
from models.screen.objects import ScreenObject
from models.wording import fold, wording


def sentence_with_link(thing: ScreenObject, names: Iterable[str], *, called_link: bool = False) -> str | None:
    """The object's text in which one of the names seems to be a link. A touch elsewhere does something else."""
    names, node = list(names), thing.node
    texts = [text for text in (node.text, thing.label, *thing.details) if text]
    if (
        thing.role in ("field", "icon", "image")
        or kind_of(node) in ("Button", "ImageButton")
        or _keys(names) & _keys(texts)
    ):
        return None
    takes_touch_itself = node.clickable and not node.children and not node.checkable
    for text in texts:
        links = [name for name in names if re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", fold(text))]
        if not links or (not called_link and all(opens_sentence(name, text) for name in links)):
            continue
        is_sentence = is_prose(text) and (takes_touch_itself or (called_link and not node.children))
        if is_sentence or (is_agreement(text) and (text == thing.label or thing.switch)):
            return text
    return None


def _keys(texts: Iterable[str]) -> set[str]:
    return {wording(text).key for text in texts}
