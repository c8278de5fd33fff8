"""What a check, a wait or a condition claims of its target, and by which names that target may be on the screen."""

import re
from dataclasses import dataclass, replace

from models.english.prompts import LOADING
from models.english.sentences import LEADING_DETERMINER
from models.english.targets import LEADING_NOUN, NOUN, THINGS
from models.step import Comparison, Expect
from models.wording import fold, word_set

_SET = r"(?:turned |switched |toggled |set to )?"
_ON = re.compile(rf"{_SET}(?:on|enabled|checked|ticked|active|activated|selected|chosen)")
_OFF = re.compile(rf"{_SET}(?:off|disabled|unchecked|unticked|inactive|deactivated|unselected|deselected)")
_PLACE = r"(?:on|in) (?:the )?(?:screen|list|page)"
_THERE = r"shown|show(?:s|ing)?(?: up)?|visible|displayed|present|listed|there|appears?|exists?|pops? up|loaded|opened"
SHOWN = re.compile(rf"|{_PLACE}|(?:{_THERE})(?: {_PLACE})?")
GONE = re.compile(r"\b(?:gone|hidden|absent|missing|invisible|disappear(?:s|ed)?|go(?:es)? away|vanish(?:es|ed)?)\b")
NEGATION = re.compile(r"\b(?:not|no longer|no|never|neither|nor|cannot|\w+n't|(?:is|are|does|do|should|ca)nt)\b")
ADVERBS = r"(?:(?:already|still|now|currently|yet|also) )*"
"""A part for patterns: what may stand before a state and changes nothing."""
_IS = r"is|are|be|been|was|were|becomes?|remains?|stays?|turns?|gets?|shows?|says?|reads?"
_LINK = re.compile(
    rf"^(?:(?:{_IS}|should|must|will|has|have|does|do|to)\b ?|{NEGATION.pattern} ?)*{ADVERBS}(?:set to )?"
)
_SEEN = re.compile(rf"\b(?:should|must|can|will|i|you|we) {ADVERBS}see\b|\bthere (?:is|are)\b")
_BREAK = re.compile(
    r"[,;(.]|\b(?:and|but|then|so|because|before|after|when|otherwise|or else|in order|if|since|that|which"
    r"|as(?! (?:on|off|enabled|disabled))|to (?:avoid|keep|prevent))\b"
)
_AWAITED = re.compile(r" to (?:disappear|go away|vanish|appear)$")
_CONTAINS = re.compile(r"\b(?:contain(?:s|ing)?|(?:start|begin)(?:s|ing|ning)? with)\b")
_SORTS = THINGS | word_set("message dialog popup pop-up notification toast snackbar title banner prompt window")
_WIDGETS = _SORTS | word_set("keyboard keypad cursor")
_VAGUE = re.compile(r"(?:any|some|all|every|each|other|no)(?:thing)?\b(?! [A-Z])", re.I)
SPINNER = re.compile(rf"(?:the )?{LOADING}")
AWAITS_END = re.compile(r"\b(?:load(?:s|ed)?|finish(?:es|ed)?|ends?|stops?|completes?|done)\b|^(?:loading|progress)$")
_SOME_VALUE = "…"
BUTTON_STATES = ("enabled", "disabled")
SELECTED = ("selected", "chosen")
EMPTY = ("empty", "blank", "cleared")


@dataclass(frozen=True, slots=True)
class Claim:
    state: str = ""
    """A word for on or off, or a value. Empty for being shown."""
    denied: bool = False
    in_part: bool = False
    """The target may be a part of a longer text."""
    comparison: Comparison | None = None
    """With one, `state` is what the target's value or count is compared with."""

    @property
    def on(self) -> bool | None:
        """The state that a switch must be in, if it is about that."""
        said = None if self.comparison else means_on(self.state)
        return None if said is None else said != self.denied


def claim_of(clause: str, target: str, argument: str, expect: Expect | None) -> Claim | None:
    """What `expect` says, or without it the words. None where the two plainly disagree."""
    argument = argument.strip('"')
    clause, target = fold(clause), fold(awaited_name(target))
    if _is_literal(argument, expect):
        # The words of a value such as "Never" or "Not connected" say nothing about the claim.
        around, plainly = _worded(clause.replace(fold(argument), _SOME_VALUE), target, _SOME_VALUE)
        worded = replace(around, state=argument)
    else:
        worded, plainly = _worded(clause, target, fold(argument))
    if expect is None:
        return worded
    if expect in ("on", "off"):
        if worded.on is not None:
            return worded if worded.on == (expect == "on") else None
        contrary = plainly and (not worded.state or (worded.denied and expect == "on"))
        return None if contrary else Claim(expect)
    if (plainly and worded.denied != (expect == "absent")) or (worded.state and not argument):
        return None
    return Claim(worded.state, expect == "absent", worded.in_part)


def _is_literal(argument: str, expect: Expect | None) -> bool:
    bare = _bare(fold(argument))
    if not bare:
        return fold(argument) in ("never", "no")
    return _is_value(bare) and (argument[0].isupper() or (expect == "shown" and bool(NEGATION.match(argument))))


def _worded(clause: str, target: str, stated: str) -> tuple[Claim, bool]:
    """The claim by the words alone, and whether they say it in so many words."""
    first, *rest = re.split(rf'"?(?<!\w){re.escape(target)}(?!\w)"?', clause, maxsplit=1)
    before, tails = _BREAK.split(first)[-1], _BREAK.split("".join(rest))
    after = next((tail for tail in tails if stated and stated in tail), tails[0]).strip()
    said = f"{before} {after if stated in after else f'{after} {stated}'}"
    state = _bare(stated) if stated else _state_in(after)
    gone = GONE.search(said if not _is_value(state) else said.replace(state, ""))
    negated = NEGATION.search(said)
    plainly = bool(gone or negated or _SEEN.search(before) or (state and not _is_value(state)))
    if not _is_value(state):
        state = state if means_on(state) is not None else ""
    return Claim(state, bool(gone) != bool(negated), bool(_CONTAINS.search(before))), plainly


def _bare(state: str) -> str:
    return _LINK.sub("", state).strip('" ')


def _state_in(predicate: str) -> str:
    """The word for on, off or shown that follows a target. A bare "on" may be that of "on the first page"."""
    bare = re.sub(rf"^(?:{_THERE}) as | (?:again|now|too|by default)$", "", _bare(predicate))
    if means_on(bare) is not None:
        return bare
    found = re.match(rf"(?:{_THERE}|(?!on\b){_ON.pattern}|{_OFF.pattern})\b", bare)
    return found[0] if found else ""


def _is_value(state: str) -> bool:
    return means_on(state) is None and not SHOWN.fullmatch(state) and not GONE.fullmatch(state)


def awaited_name(target: str) -> str:
    return _AWAITED.sub("", target)


def is_awaited_state(clause: str, argument: str) -> bool:
    """Whether a duration is a value, as in "until Timeout is 5 minutes", and not how long to wait."""
    return re.search(rf'\b(?:{_IS}|set to) "?{re.escape(fold(argument))}', fold(clause)) is not None


def means_on(state: str) -> bool | None:
    """None for words that are neither on nor off."""
    return True if _ON.fullmatch(state) else False if _OFF.fullmatch(state) else None


def affirms(text: str, state: str) -> bool:
    """Both are folded. "1.5 hours" does not say "5 hours"."""
    return (
        re.search(
            rf"(?<!\w)(?<!\d[.,:])(?<!(?<!\w)-)(?<!-[$€£])(?<!not )(?<!n't ){re.escape(state)}(?!\w|[.,:]\d)", text
        )
        is not None
    )


def denies(text: str, state: str) -> bool:
    return re.search(rf"\b(?:not |un|dis){re.escape(state)}(?!\w)", text) is not None


def names_of(target: str, *, exact: bool) -> list[str]:
    """The labels that are the target by its own words: itself, and unless it is quoted, itself without type nouns."""
    *before, tail = fold(target).split('"')
    only_nouns = len(before) == 1 or (len(before) == 2 and not exact and not before[0].removeprefix("the "))
    if only_nouns and (not tail or NOUN.search(tail) or tail.strip() in _SORTS):
        return [target, before[-1]]
    if exact:
        return [target]
    names = [fold(target), name := LEADING_DETERMINER.sub("", fold(target))]
    if leading := LEADING_NOUN.match(name):
        names.append(name[leading.end() :])
    for _ in range(2):
        head, _, last = name.rpartition(" ")
        name = name[: noun.start()] if (noun := NOUN.search(name)) else head if last in _SORTS else ""
        names.append(name)
    return list(filter(None, names))


def is_written_as_label(words: str) -> bool:
    """As against a description, such as "keyboard" or "any errors", which no label need repeat."""
    name = re.sub(r"^(?:the|an?) ", "", words, flags=re.I)
    marked = not name[:1].islower() or any(map(str.isupper, name.partition(" ")[0]))
    return marked and not _VAGUE.match(name) and name.casefold().removesuffix("s") not in _WIDGETS
