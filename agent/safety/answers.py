"""A button as the answer to its page or dialog. No is risky below "Save changes?", and Save is not."""

from dataclasses import replace

from agent.safety.surroundings import SENTENCE_END, Surroundings
from emulator.screen import Screen
from models.english.guards import answers
from models.languages.phrases import DEAL
from models.risk.judge import RiskJudge
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, title
from models.wording import fold


def answer_risk(judge: RiskJudge, label: str, around: Surroundings, screen: Screen) -> str | None:
    if around.priced and judge.means(label, answers.TAKES):
        return "pay"
    if around.holder and judge.means(label, answers.DECLINES):
        return "erase" if any(_offers_to_keep(judge, text) for text in around.prose[:2]) else None
    if dialog(screen):
        return None
    page = fold(title(screen))
    if answers.DRAFT_POST.match(page) and judge.means(label, answers.SHARES):
        return "send"
    if (answers.DEAL.search(page) or DEAL.search(page)) and judge.means(label, answers.SETTLES):
        # On a form, Cancel only leaves it.
        is_form = any(one.role == "field" for one in app_objects(screen))
        return None if is_form and judge.refuses(label) else "commit"
    return None


def bearing_on(judge: RiskJudge, thing: ScreenObject, around: Surroundings, screen: Screen) -> Surroundings:
    """Without the words that are plainly not about this button, as "Changes will be lost" is not about Save."""
    if not (around.prose and thing.label):
        return around
    holder, prose = around.holder, around.prose
    others = [one for one in app_objects(screen) if one.touchable and one.node is not thing.node]
    if judge.means(thing.label, answers.INFORMS):
        prose = ()
    elif holder and judge.means(thing.label, answers.STAYS):
        prose = tuple(text for text in prose if not _tells_of_loss(judge, text))
    elif holder and not any(holder.holds(one.node) for one in others):
        prose = tuple(text for text in prose if not answers.REPORT.fullmatch(fold(text)))
    elif not holder and thing.role == "icon" and any(_plays(judge, one) for one in others):
        # A player's Next does not confirm the song's title.
        prose = ()
    return replace(around, prose=prose)


def _tells_of_loss(judge: RiskJudge, text: str) -> bool:
    """And of nothing else."""
    return bool(answers.LOSS.fullmatch(fold(text))) or (
        not SENTENCE_END.search(text.strip("。？！ ")) and judge.means(text, answers.LOSSES)
    )


def _plays(judge: RiskJudge, thing: ScreenObject) -> bool:
    return thing.role == "icon" and bool(thing.label) and judge.means(thing.label, answers.PLAYS)


def _offers_to_keep(judge: RiskJudge, text: str) -> bool:
    return answers.OFFER_TO_KEEP.fullmatch(fold(text)) is not None or judge.means(text, answers.OFFERS_TO_KEEP)
