"""The network's vote on a touch: which words it is shown, and how sure it must be."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from agent.safety.surroundings import SENTENCE_END, Surroundings, filled_field
from emulator.screen import Screen
from models.english.guards import answers
from models.risk import Use
from models.risk.judge import EVEN, KEEN, SURE, WARY, RiskJudge
from models.risk.prices import has_price
from models.screen.language import is_foreign
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, title
from models.wording import fold

Votes = Iterator[str | None]

_PASSAGE, _MOST_PASSAGES, _MOST_LABELS = 100, 5, 12
_PAGE_WIDE = ("reader", "link", "network", "grant")


def tap_risks(judge: RiskJudge, thing: ScreenObject, target: str, around: Surroundings, screen: Screen) -> Votes:
    """A button commits more often than a row, which mostly opens a page, so less doubt makes it a question.

    Still less does beside a price, and in a language other than English, where the rules have no vote.
    """
    is_button = _is_button(thing)
    label, *lines = _names(thing)
    use: Use = "label" if thing.source in ("text", "description", "caption") else "target"
    is_tense = use == "label" and (around.priced or is_foreign(screen))
    least = (KEEN if is_tense else WARY) if is_button else EVEN
    yield _told(judge.risk(label, use, least))
    yield from (_told(judge.risk(line, use)) for line in lines)
    if target and fold(target) != fold(label):
        # "The round button" says nothing, which matters only if the button says nothing either.
        yield _told(judge.risk(target, "target", SURE if use == "label" else EVEN))
        yield None if label else judge.risk(target, "target")
    if filled_field(screen) and judge.risk(label, "draft") == "send":
        yield "send"
    if not judge.refuses(label or target):
        yield from _confirmed(judge, thing, label or target, around, screen)
    elif around.holder and around.prose and _repeats(around.prose[0], label):
        # Below "Cancel your order?", nobody can tell which way Cancel goes.
        yield from message_risks(judge, around.prose[:1])
    if is_button and judge.may_discard(label):
        yield from _discarded(judge, thing, around, screen)
    if use == "label" and judge.is_foreign(label, _page(screen), alone=is_button):
        yield "unknown"


def switch_risks(judge: RiskJudge, thing: ScreenObject, target: str, screen: Screen, *, is_on: bool) -> Votes:
    """A page's first switch may be called just "On", and stand for the page."""
    use: Use = "off" if is_on else "on"
    yield _told(judge.risk(thing.label or target, use))
    first = next((one for one in app_objects(screen) if one.switch), thing)
    if first.node is thing.node and (risk := judge.risk(title(screen), use)) in _PAGE_WIDE:
        yield risk
    if judge.is_foreign(thing.label, _page(screen), alone=False):
        yield "unknown"


def purpose_risk(judge: RiskJudge, purpose: str) -> str | None:
    return _told(judge.risk(purpose, "purpose", SURE))


def message_risks(judge: RiskJudge, texts: Sequence[str]) -> Votes:
    """Of confirming these words. A long text has its warning at either end."""
    sentences = (sentence for text in _ends(texts) for sentence in _ends(SENTENCE_END.split(text)))
    passages = _ends([passage for sentence in sentences for passage in wrap(sentence[: 4 * _PASSAGE], _PASSAGE)])
    yield from (_told(judge.risk(passage, "message", SURE)) for passage in passages)
    if passages and judge.is_foreign(passages[0], passages, alone=False):
        yield "unknown"


def _confirmed(judge: RiskJudge, thing: ScreenObject, label: str, around: Surroundings, screen: Screen) -> Votes:
    """Any button of a dialog confirms it, unless it refuses. On a page, only one such as Continue does."""
    confirms = judge.confirms(label)
    if around.holder and (confirms or thing.role == "button" or not thing.listed):
        yield from message_risks(judge, around.prose)
    elif confirms:
        yield from message_risks(judge, [title(screen), *around.prose])
    elif _is_last_word(judge, screen):
        yield from message_risks(judge, around.prose[:1])
    if confirms and around.priced:
        yield "pay"


def _is_last_word(judge: RiskJudge, screen: Screen) -> bool:
    """Whether a dialog has no button to confirm a choice, so that its rows act at once."""
    if not (holder := dialog(screen)):
        return False
    buttons = (one for one in app_objects(screen) if holder.holds(one.node) and _is_button(one))
    return all(judge.refuses(one.label) for one in buttons)


def _discarded(judge: RiskJudge, thing: ScreenObject, around: Surroundings, screen: Screen) -> Votes:
    """A word for both Cancel and Discard is surely Cancel only as a dialog's one way out, or beside a form's Save."""
    holder = around.holder
    shown = (one for one in app_objects(screen) if not holder or holder.holds(one.node))
    others = [one.label for one in shown if one.touchable and one.label and one.node is not thing.node]
    if any(map(judge.refuses, others)) if holder else not any(judge.means(one, answers.SAVES) for one in others):
        yield "erase"


def _is_button(thing: ScreenObject) -> bool:
    return thing.role == "button" or (thing.role == "row" and not thing.listed)


def _names(thing: ScreenObject) -> list[str]:
    """A button does what any of its lines says, as in "2 items / Place order". A row's summary only informs."""
    commands = not thing.listed and (thing.role == "button" or has_price(thing.label))
    return [thing.label, *thing.details[:2]] if commands or not any(map(str.isalpha, thing.label)) else [thing.label]


def _page(screen: Screen) -> list[str]:
    shown = (one.label for one in app_objects(screen) if one.source in ("text", "description"))
    return [*dict.fromkeys(shown)][:_MOST_LABELS]


def _told(risk: str | None) -> str | None:
    return None if risk == "unknown" else risk


def _ends(texts: Sequence[str]) -> list[str]:
    return [*dict.fromkeys((*texts[:_MOST_PASSAGES], *texts[-_MOST_PASSAGES:]))]


def _repeats(question: str, label: str) -> bool:
    """Chinese, Japanese and Korean do not set a verb apart."""
    words = fold(question) if max(question) >= "\u3040" else fold(question).strip("¿?؟ ").split()
    return len(label) > 1 and fold(label) in words
