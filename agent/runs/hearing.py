"""What a person's answer means, when it may have been spoken. One that is given in advance is taken as written."""

from collections.abc import Collection, Sequence

from agent.runs.questions import Answer, Asking, understand
from models.english.answers import as_said, is_bare_number, is_hesitant, spoken_place, spoken_reply, without_courtesy
from models.english.instructions import reply_in
from models.english.numbers import with_figures
from models.wording import fold

STOP = Answer("stop")
_LONGEST_SPOKEN = 300


def hear(asking: Asking, text: str, shown: Sequence[str], in_view: Collection[str]) -> Answer | None:
    """None if it is unclear. `shown` are the options as they were shown, masked. `in_view` are the screen's labels."""
    names = shown[: len(asking.options)]
    if asking.kind == "text" or fold(text) in map(fold, (*asking.options, *names)):
        return understand(asking, text, shown)
    if len(text) > _LONGEST_SPOKEN:
        return None
    # The "yes" of "Say yes, or name another" is no label.
    labels = [name for name in names if name != "yes"]
    if named := _named(text, labels):
        return Answer(value=asking.options[names.index(named[0])]) if len(named) == 1 else None
    reply = spoken_reply(text)
    if written := reply_in(text):
        return understand(asking, written, shown) if written == "yes" else _replying(asking, written)
    if asking.kind == "choose" and (named := _named(text, in_view)) and (reply != "stop" or text in named):
        return Answer(value=named[0]) if len(named) == 1 else Answer(value=text.strip())
    if reply:
        return _replying(asking, reply)
    place, word = spoken_place(text)
    # Among "2 minutes" and "5 minutes", a bare "two" is no place.
    is_amount = is_bare_number(text) and (place > len(labels) or any(map(str.isdigit, "".join(labels))))
    if place and labels and not is_amount:
        index = _counted(place, word, labels)
        return None if index is None else Answer(value=asking.options[names.index(labels[index])])
    if asking.kind != "choose" or is_hesitant(text):
        return None
    if asking.code == "alternatives":
        fitting = [option for option in asking.options if without_courtesy(text) in as_said(option)]
        return Answer(value=fitting[0]) if len(fitting) == 1 else None
    return Answer(value=text.strip())


def _named(text: str, labels: Collection[str]) -> list[str]:
    """The labels that sound like it. "Wi-Fi" sounds like "wifi, please", and "2" like "two"."""

    def sound(said: str) -> str:
        return "".join(f" {word} " if word[-1].isdigit() else word for word in with_figures(said).split())

    for said in filter(None, (as_said(text), without_courtesy(text))):
        if fitting := [label for label in dict.fromkeys(labels) if sound(as_said(label)) == sound(said)]:
            return fitting
    return []


def _replying(asking: Asking, reply: str) -> Answer | None:
    if reply == "yes" and asking.kind != "approve":
        # To a step that is the person's, "okay" says that they will do it, and not that they have.
        return Answer(value="yes") if asking.kind == "choose" and "yes" in asking.options else None
    return None if (reply, asking.kind) == ("done", "approve") else Answer(reply)


def _counted(place: int, word: str, labels: Sequence[str]) -> int | None:
    """None where the word may as well name another option, as "first" does among "Last name" and "First name"."""
    if abs(place) > len(labels):
        return None
    index = place - 1 if place > 0 else len(labels) + place
    others = (label for other, label in enumerate(labels) if other != index)
    return None if any(word in with_figures(as_said(label)).split() for label in others) else index
