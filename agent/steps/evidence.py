"""In guide mode, tells a change of the screen that the person's touch made from one that came of something else."""

from agent.finding.popups import decline_button, gist, prompt_in_front
from agent.safety.rules import asks_permission
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import Move
from agent.steps.view import View
from emulator.screen import Node, Screen
from models.english.prompts import TAKES_BACK
from models.english.sentences import SMALL_WORDS
from models.languages.labels import may_say
from models.screen.pages import app_objects, front_package, objects_in, system_alert, texts_in, title
from models.wording import fold, wording


def astray(view: View, move: Move, before: Screen) -> str:
    """What to tell the person, if the screen is not one that the move would have brought up."""
    screen, prompt = view.screen, prompt_in_front(view.screen)
    if prompt and not _is_same(prompt, screen, before) and not _follows_from(view, move, prompt, before):
        return f"A dialog says {quoted(gist(screen, prompt), LONG_QUOTE)}. Deal with it first."
    page = title(screen)
    if move.object and page != title(before) and not _shares_words(move, [page]) and not view.sees_next_step():
        others = {fold(thing.label) for thing in app_objects(before) if thing.touchable and thing.role == "row"}
        if fold(page) in others and prompt_in_front(before) is None:
            return f"That opened {quoted(page)}. Go back first."
    return ""


def _is_same(prompt: Node, screen: Screen, before: Screen) -> bool:
    earlier = prompt_in_front(before)
    return earlier is not None and gist(before, earlier) == gist(screen, prompt)


def _follows_from(view: View, move: Move, prompt: Node, before: Screen) -> bool:
    screen = view.screen
    if system_alert(screen):
        return False
    if prompt_in_front(before) or asks_permission(screen, prompt) or _shares_words(move, texts_in(screen, prompt)):
        return True
    if prompt.package != front_package(before) or decline_button(screen):
        return view.sees_next_step()
    return view.sees_next_step() or any(may_say(TAKES_BACK, one.label) for one in objects_in(screen, prompt))


def _shares_words(move: Move, texts: list[str]) -> bool:
    own = " ".join((move.label or "", *(move.object.details if move.object else ())))
    return any(set(wording(text).stems) & set(wording(own).stems) - SMALL_WORDS for text in texts)
