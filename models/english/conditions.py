"""What a condition says: which branch it is, and what it claims of the screen, if that is all that it does."""

import re
from dataclasses import dataclass

from models.english.expectations import ADVERBS, GONE, NEGATION, SHOWN, Claim, means_on
from models.english.flows.comparisons import COMPARISONS
from models.english.flows.parts import BY_ID
from models.english.instructions import naming_words
from models.step import ID_MARK
from models.wording import fold

_OTHERWISE = re.compile(r"(?:(?:but|or) )?(?:otherwise|else|if not(?=$|,))\b[, ]*(?:then$)?", re.I)
_LIKEWISE = re.compile(r"(?:and )?(?:if so|if yes|in (?:that|this|which) case)", re.I)
_LEAD = re.compile(r"(?:(?:and|but|only) )*(?:if|when|(?P<unless>unless|except if)|in case|provided(?: that)?) ", re.I)
_JOINT = re.compile(r',? (and|or) (?:if )?(?=(?:[^"]*"[^"]*")*[^"]*$)', re.I)
_NOT = r"(?P<not>n't| not| no longer|not)?"
_SUBJECT = r'(?P<subject>(?:"[^"]+"|[^"])+?)'
_COMES_OR_GOES = r"(?:dis)?appears?|shows? up|pops? up|exists?|go(?:es)? away"
_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"(?:you|i|we)(?: do| can| ca)?{_NOT} {ADVERBS}see {_SUBJECT}(?: on (?:the )?(?:screen|page))?",
        rf"there(?: is|'s| are)(?P<not> no|n't| not)? {ADVERBS}{_SUBJECT}",
        rf"(?:the )?(?:screen|page|app)(?: does)?{_NOT} (?:shows?|says?|displays?) {_SUBJECT}",
        rf"{_SUBJECT}(?: is| are|'s| has been)(?: still)?{_NOT} {ADVERBS}(?:set to )?(?P<state>.+?)(?: already| yet)?",
        rf"{_SUBJECT}(?:(?: does| do){_NOT})? {ADVERBS}(?P<state>{_COMES_OR_GOES})",
    )
]
_PRONOUN = re.compile(r"it|this|that|they|(?:the|this|that) (?:switch|toggle|setting|option|(?:check ?)?box)", re.I)
_PERSON = re.compile(r"you|i|we", re.I)
_MOST_WORDS = 40


@dataclass(frozen=True, slots=True)
class Statement:
    subject: str
    """Empty for "it"."""
    exact: bool
    claim: Claim


@dataclass(frozen=True, slots=True)
class ScreenTest:
    statements: tuple[Statement, ...]
    either: bool
    """One of them is enough."""
    inverted: bool
    """The steps are for when it does not hold."""


def is_likewise(condition: str) -> bool:
    return _LIKEWISE.fullmatch(_tidy(condition)) is not None


def after_otherwise(condition: str) -> str | None:
    """What follows "Otherwise", which is mostly nothing. None for a condition that does not start so."""
    found = _OTHERWISE.match(text := _tidy(condition))
    return text[found.end() :] if found else None


def screen_test(condition: str) -> ScreenTest | None:
    """None unless every word of it is understood."""
    text = _tidy(condition).removesuffix(" then").rstrip(",")
    if not (lead := _LEAD.match(text)) or len(text.split()) > _MOST_WORDS:
        return None
    pieces = _JOINT.split(text[lead.end() :])
    joints, statements = {joint.casefold() for joint in pieces[1::2]}, list(map(_statement, pieces[::2]))
    if sum(map(bool, statements)) == 1 and len(statements) > 1:
        # The joint may lie within the subject, as in "Date and time is shown".
        joints, statements = set(), [_statement(text[lead.end() :])]
    if len(joints) > 1 or not all(statements):
        return None
    return ScreenTest(tuple(filter(None, statements)), joints == {"or"}, bool(lead["unless"]))


def turning_words(condition: str) -> frozenset[str]:
    """Those without which it would say the opposite."""
    return naming_words(" ".join(re.findall(rf"{NEGATION.pattern}|\b(?:unless|except|without)\b", fold(condition))))


def _statement(text: str) -> Statement | None:
    if comparing := _comparison(text):
        return comparing
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found or _PERSON.fullmatch(subject := found["subject"]):
        return None
    state, denied = found.groupdict().get("state") or "", bool(found["not"])
    if _JOINT.search(state):
        return None
    if GONE.fullmatch(fold(state)):
        claim = Claim("", not denied)
    elif SHOWN.fullmatch(fold(state)):
        claim = Claim("", denied)
    else:
        claim = Claim(fold(state) if means_on(fold(state)) is not None else state.strip('"'), denied)
    return _about(subject, claim)


def _comparison(text: str) -> Statement | None:
    for plainly, denied, form in COMPARISONS:
        if (found := form.fullmatch(text)) and (comparison := denied if found.groupdict().get("not") else plainly):
            expected = found.groupdict().get("argument") or ""
            return _about(found["target"], Claim(re.sub(r'^"(.*)"$', r"\1", expected), comparison=comparison))
    return None


def _about(subject: str, claim: Claim) -> Statement:
    if by_id := BY_ID.fullmatch(subject):
        return Statement(ID_MARK + by_id["id"].strip('"'), False, claim)
    quoted = re.fullmatch(r'(?:(?:the|an?) )?(?:(?:text|label|message|word) )?"([^"]+)"(?: [a-z-]+)?', subject, re.I)
    return Statement("" if _PRONOUN.fullmatch(subject) else quoted[1] if quoted else subject, bool(quoted), claim)


def _tidy(condition: str) -> str:
    text = re.sub("[“”]", '"', re.sub("[‘’]", "'", " ".join(condition.split())))
    return re.sub(r"(?<!\w)'([^']+)'(?!\w)", r'"\1"', text).strip(" ,.:;()")
