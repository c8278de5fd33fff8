"""Answers as people say them aloud, and as a speech recogniser writes them down."""

import re

from models.english.numbers import counted, with_figures
from models.wording import fold

_PUNCTUATION = re.compile(r"""(?<!\d)[.,:]|[.,:](?!\d)|-(?!\d)|[!?;"()。]""")
_COURTESY = r"please|thanks(?: a lot)?|thank you(?: very much)?|u+m+|u+h+|e+r+m?|oh|well"
_AROUND = re.compile(rf"^(?:(?:{_COURTESY})(?: |$))+|(?: (?:{_COURTESY}))+$")
_IT = r"(?: (?:it|that|this)(?: one| step)?| the step)?"
_PHRASES = {
    "stop": rf"(?:stop|cancel|abort|quit)(?: the run| everything|{_IT})(?: now)?|never ?mind|forget it",
    "no": rf"(?:absolutely|certainly|definitely|of course) not|no way|nope|nah|no|(?:dont|do not)(?: do{_IT})?$",
    "skip": rf"skip{_IT}",
    "done": rf"(?:(?:im|i am|ive|i have|its|it is|thats|that is|all) )?(?:done|finished){_IT}(?: now)?|i did{_IT}",
    "yes": r"yes|yeah|yep|yup|sure|of course|certainly|absolutely|definitely|correct|thats (?:right|correct)|go ahead"
    r"|go on|go for it|proceed|continue|do (?:it|that)|please do(?! not)|i (?:agree|approve|confirm)",
    "okay": r"ok|okay|all right|alright",
    "courtesy": _COURTESY,
}
_PHRASE = re.compile("(?:" + "|".join(f"(?P<{name}>{said})" for name, said in _PHRASES.items()) + ")(?: |$)")
_TOGETHER = {frozenset(pair): pair[1] for pair in (("no", "stop"), ("no", "skip"), ("yes", "done"))}
_PICKS = re.compile(r"^(?:(?:yes|ok|okay) )?(?:(?:ill|i will) )?(?:(?:take|choose|pick|tap|i want|i mean) )?(?:the )?")
_NUMBERED = re.compile(r"(?:(?:option|choice) )?(?:number )?([1-9]\d?)(?:st|nd|rd|th)?")
_NO_PLACE = re.compile(r"(?:(?:just|give me) )?(?:a|one) (?:second|sec|moment)|the one")
"""These ask for time, or break off."""
_HESITANT = re.compile(
    r"^(?:yes|yeah|yep|nope|not|i|im|dont|can you|could you)\b"
    rf"|^(?:no|okay|ok) (?:not|the|that|i|{'|'.join(_PHRASES.values())})\b"
    rf"|^(?:{_NO_PLACE.pattern})$"
    r"|^(?:h+m+|m+h?m*|huh|eh|what|pardon|sorry|repeat|again|either|neither|both|whatever|whichever)$"
    r"|\b(?:unsure|not sure|i (?:guess|think|suppose)|maybe|perhaps|probably|dunno|no idea|wait|(?:hold|hang) on|but"
    r"|(?:that|this|other|which|any) one|(?:say|repeat) (?:that|it)|come again|what (?:was|were|did|are)"
    r"|of (?:them|those)|or (?:the )?(?:second|third|fourth|last))\b"
)


def as_said(text: str) -> str:
    """Folded, and without the marks that can't be heard."""
    return " ".join(_PUNCTUATION.sub(" ", fold(text).replace("'", "")).split())


def without_courtesy(text: str) -> str:
    return _AROUND.sub("", as_said(text))


def spoken_reply(text: str) -> str | None:
    """yes, no, skip, done or stop. Every word must be known, and none may contradict another."""
    said, place, heard = as_said(text), 0, []
    while place < len(said):
        if not (phrase := _PHRASE.match(said, place)):
            return None
        place = phrase.end()
        heard += [str(phrase.lastgroup)] if phrase.lastgroup != "courtesy" else []
    # "Okay, stop" begins with a nod, which is a yes only where nothing follows.
    replies = frozenset(
        "yes" if one == "okay" else one for one in (heard[1:] if heard[:1] == ["okay"] else ()) or heard
    )
    reply = next(iter(replies)) if len(replies) == 1 else _TOGETHER.get(replies)
    return None if reply == "yes" and "?" in fold(text) else reply


def spoken_place(text: str) -> tuple[int, str]:
    """The place in a list that it names, negative from the end, and its word for that. 0 if it names none."""
    if _NO_PLACE.fullmatch(said := without_courtesy(text)):
        return 0, ""
    said = _PICKS.sub("", said)
    if numbered := _NUMBERED.fullmatch(with_figures(said)):
        return int(numbered[1]), numbered[1]
    place, name = counted(said)
    return (place, said.split()[0]) if place and name in ("one", "option", "choice") else (0, "")


def is_bare_number(text: str) -> bool:
    return with_figures(without_courtesy(text)).isdecimal()


def is_hesitant(text: str) -> bool:
    """Whether it is talk about the question, and no name of a thing."""
    said = without_courtesy(text)
    return bool(_HESITANT.search(said)) or not said or (text.rstrip().endswith("?") and spoken_reply(said) is not None)
