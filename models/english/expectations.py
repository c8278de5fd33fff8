"""What a check or a wait expects of its target. All take folded text, but for `awaited_name`."""

import re

_ON = re.compile(r"(turned |switched |set to )?(on|enabled|checked|ticked|active|activated|selected)")
_OFF = re.compile(r"(turned |switched |set to )?(off|disabled|unchecked|unticked|inactive|deactivated|unselected)")
SHOWN = re.compile(r"|shown|showing|visible|displayed|present|listed|there|appears?|(on|in) the (screen|list|page)")
_GONE = re.compile(r"\b(gone|hidden|absent|disappears?|go(es)? away|vanish(es)?)\b")
_NEGATION = re.compile(r"\b(not|no longer|no|isn'?t|aren'?t|doesn'?t|don'?t|can'?t)\b")
_REASON = re.compile(
    r"[,;(]|\b(?:so|because|before|otherwise|or else|in order|if|since|as|to (?:avoid|keep|prevent))\b"
)
BUTTON_STATES = ("enabled", "disabled")
SELECTED = "selected"


def expected(claim: str, state: str) -> tuple[str, bool]:
    """The bare state, and whether it is denied. `claim` is the step's words without its target."""
    claim = _REASON.split(claim)[0]
    negated = bool(_NEGATION.search(claim) or _NEGATION.search(state))
    if _GONE.search(claim):
        return "", not negated
    return re.sub(r"^(is |are )?(set to )?", "", _NEGATION.sub("", state).strip()), negated


def awaited_name(target: str) -> str:
    return re.sub(r" to (disappear|go away|vanish|appear)$", "", target)


def awaits_absence(claim: str) -> bool:
    claim = _REASON.split(claim)[0]
    return bool(_GONE.search(claim)) != bool(_NEGATION.search(claim))


def means_on(state: str) -> bool | None:
    """None for words that are neither on nor off."""
    return True if _ON.fullmatch(state) else False if _OFF.fullmatch(state) else None


def affirms(text: str, state: str) -> bool:
    return re.search(rf"(?<!\w)(?<!not ){re.escape(state)}(?!\w)", text) is not None
