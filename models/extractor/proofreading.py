"""Two misreadings that would do harm, mended whatever the extractor says."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from models.extractor.text.cleaning import clean
from models.step import Span, Step

_COMMAND = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:then|next|now|finally),? )?"
    r"(?P<verb>tap|click|press|type|enter|select|choose|turn on|turn off|swipe|uncheck|enable|disable) [^.!?]{2,}",
    re.I,
)


def proofread(text: str, steps: Sequence[Step]) -> list[Step]:
    """Only the last hop of a path is a switch, and a plain command that gave no step becomes one for the person."""
    cleaned = clean(text)
    plain, starts, ends = cleaned.edited.text, cleaned.edited.starts, cleaned.edited.ends
    arrows = [starts[arrow.start()] for arrow in re.finditer(">", plain)]
    mended = list(steps)
    for index, following in enumerate(steps[1:]):
        step = mended[index]
        if step.kind not in ("on", "off", "toggle") or not (step.target and following.target):
            continue
        between = bisect_left(arrows, following.target.start) - bisect_left(arrows, step.target.end)
        if following.verb in (None, step.verb) and following.kind in ("tap", step.kind) and between > 0:
            mended[index : index + 2] = replace(step, kind="tap"), replace(following, kind=step.kind, verb=step.verb)
    read = sorted(span.start for step in steps for span in step.spans)
    quotes = sorted(place for quote in cleaned.quotes for place in quote)
    places = sorted(step.place for step in steps)
    for command in reversed(list(_COMMAND.finditer(plain))):
        start, end = starts[command.start("verb")], ends[command.end() - 1]
        if bisect_left(read, start) == bisect_left(read, end) and bisect_left(quotes, start + 1) % 2 == 0:
            verb_end = ends[command.end("verb") - 1]
            mended.insert(bisect_left(places, start), Step("manual", verb=Span(text[start:verb_end], start, verb_end)))
    return mended
