"""Where a text states a secret: beside a name for one, any word that is not an everyday one is taken for its value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from models.english.guards.ordinary import LINKING, STATES, is_ordinary
from models.english.guards.secrets import secret_names
from models.english.numbers import UP_TO_TEN
from models.english.verbs import LABEL_VERBS, TYPING, TYPING_LOOSELY


class Evidence(IntEnum):
    NEARBY = 1
    """It looks like a value, in a sentence about a secret."""
    BESIDE = 2
    """It follows the name, as the rest of a label might: "password swordfish"."""
    STATED = 3
    """"The password is swordfish"."""


@dataclass(frozen=True, slots=True)
class Statement:
    start: int
    end: int
    evidence: Evidence


_REACH = 400
_MOST_EVERYDAY_WORDS = 4
_SENTENCE = re.compile(
    r"""(?:[^.!?\n] | [.!?](?![ \t]+[A-Z\d]) | (?<=[:=])\n+ | (?<=\bis)\n+)+ [.!?]?
    (?:\s(?:It|Mine|Ours|Yours|That|This|The\ default)(?:\ is|['’]s)\ [^\n]{1,200}?(?:[.!?](?=\s|$)|$|(?=\n))
      |\s(?:Use|Try)\ \S+)?""",
    re.X,
)
_TOKEN = re.compile(r"\S+")
_QUOTE = re.compile(r"""(?<!\w)(?:["“„«`]([^"”“»`\n]{1,300})["”“»`]|['‘]([^\n]{1,300}?)['’])(?!\w)""")
_PLACEHOLDER = re.compile(r"<[^<>]+>|\$?\{.+\}|[•*x.…-]+", re.I)
_NO_VALUE = re.compile(
    r"""[^@\s]+@[\w-]+(?:\.[a-z]{2,})+ | \w+://\S+ | www\.\S+ | [\w/-]*\.(?:png|jpg|txt|json|p12|pem|ovpn|conf|zip)
    | \d+(?:[.:]\d+)+\+? | \d{1,3}[-–]\d{1,3} | \#\d\d? | e2ee? | 1password | f\d\d?
    | \d+(?:[-–]\d+)?-?(?:digit|character|char|word|letter|bit|step|factor|day|hour|minute|second)s?
    | \d+(?:st|nd|rd|th|[gmk]hz|[gmk]b|g|fa|x)
    | (?:wpa|oauth|fido|sha|aes|base|ipv|utf|pkcs|v|sim|pin|cv[vc])-?[\d.]{1,4}(?:[-/][\w/-]+)?""",
    re.I | re.X,
)
_LOOKS_MADE_UP = re.compile(r"\d.*[^\W\d]|[^\W\d].*\d|\d.*\d.*\d|\w[@#$%^&*_+=!~>]+\w|^[@#$%^*_+!~]+\w|\w[@#$%^*_+~]$")
_QUANTITY = re.compile(r" (?:digit|character|word|bit|second|minute|time|iteration|day)s?\b", re.I)
_FIELD = r"""["'”’)]?(?:\ (?:field|box|row|value))?"""
_IS = r"""(?:,?\ (?:which|that|it|should|must|will|would|does|not|now|still|currently|has|have|been|by\ default))*
    (?:\ (?:is|are|was|be|being|remains|(?:contain|show|read|hold|equal|display)s?|has
        |(?:set|changed|reset|defaults)\ to)\b|['’]s\b)
    (?:\ (?:not|now|still|just|simply|always|currently|usually|probably|(?:set|changed|reset)\ to
        |the\ (?:value|text|word)|as\ follows)\b)*:?"""
_WHOSE = r"""(?:\ (?:for|of|on|to|in|at|from|that|you|we|I|they)(?:\ [^\s:=]+){1,8}? | \ \([^()]{1,40}\)
    | ,\ [^,]{1,60}, | (?:\ [a-z]+){1,2}?)??"""
_STATES = re.compile(rf"{_FIELD}{_WHOSE}(?:{_IS}|\ ?[:=：]+|\ ?[は是为為])\s*", re.I | re.X)
_BECOMES = re.compile(rf"{_FIELD}{_WHOSE}(?:\ from\ (?P<old>\S+))?\ (?:to|with|as)\ ", re.I | re.X)
_SETTING = re.compile(r"\b(?:(?:re)?set|chang|updat|fill|mak|replac)\w*(?: (?!an? )\S+){0,5} [\"“']?$", re.I)
_FOLLOWS = re.compile(
    rf"{_FIELD}(?:\ ?(?P<mark>-+>|=>|[→>|,(–—]|-\ )\ ?|\ )(?:(?:e\.g\.|i\.e\.|namely|like|such\ as|of),?\ )?",
    re.I | re.X,
)
_GIVING = "|".join(
    (*TYPING, *TYPING_LOOSELY, "typing|entering|paste|use|using|try|fill|key(?= in)|give|provide|supply|submit")
)
_GIVES = re.compile(rf"\b(?:{_GIVING})(?: in)? ", re.I)
_HANDS_OVER = re.compile(rf"\b(?:{_GIVING}|with)(?: in)? (?:(?:the|your|my|our) (?:\S+ )?)?$", re.I)
_WHICH = r"""(?:["“']?[\w'’-]{1,30}["”']?\ ){0,4}?["“']?$"""
_GOES_IN = re.compile(rf"\ (?:in|into|for|as|under|at)\ {_WHICH}", re.I | re.X)
_IS_THE = re.compile(
    rf"\ (?:(?:is|was|be)\ (?=the|my|our|your|his|her)|as\ |(?:goes|is\ shown|appears)\ in){_WHICH}", re.X
)
_SIGNS_IN = re.compile(
    r"\b(?:(?:log|sign)(?:ged|ed|ging|ing|s)?[ -]?(?:in|on)(?:to)?|unlock|authenticate|logins?)\b", re.I
)
_JOINS = re.compile(r"\b(?:connect|join|pair)\b", re.I)
_BY_MEANS_OF = re.compile(r"\b(?:with|using|use|as \S+(?: and| /|,)) |\bas [^\s/]+/", re.I)
_LAST_WORD = re.compile(
    r"(?:\b(?:is|was|be|being|to|it|uses?|enter|type|try|says?|namely|just)\s|[/:=,]\s|\()([a-z]{4,})"
    r"(?=[.;)!](?!\w)|$| and | then )"
)
_CAPITALISED_LAST = re.compile(r"[A-Z][a-z]{3,}(?=[.;)]?$|,? and |,? then )")
_USER_AND_PASSWORD = re.compile(r"(?<!\S)[\w.@-]{2,40}:([a-z]{4,})(?![\w/:])")
_PRODUCT = re.compile(r"[a-z,] [A-Z][a-z]+ $")
_IT_IS = re.compile(r"[.!?,;]\s(?:(?:it|mine|ours|yours|that|this|the default)(?: is|['’]s)|use|try) ", re.I)
_IN_ADDRESS = re.compile(
    r"://[^\s/:@]{1,99}:([^\s/]{1,99})@|[?&#]\w{0,30}(?:pass|pwd|token|key|secret)\w{0,9}=([^\s&)>\"]+)"
    r"|\bWIFI:(?:[A-Z]:[^;\n]{0,99};){0,4}P:((?:\\.|[^;\n\\]){1,99})"
)
_DIGIT = rf"(?:\d|oh|{'|'.join(UP_TO_TEN[:10])})"
_DICTATED = re.compile(rf"(?<![\w.-]){_DIGIT}(?:(?:,? |-){_DIGIT}){{3,}}(?![\w-])", re.I)
"""A number that is given digit by digit."""
_KEYED_IN = re.compile(r"\b(?:punch|key|tap|bang) in (\d{4,})\b", re.I)
_ON_ITS_OWN_LINE = re.compile(r"[:.]?\n+(\S{4,99}?)\.?$", re.M)
_SHOWS = re.compile(rf"(?:[:=：]|\bis now|\b(?:{_GIVING}|entered|typed))\s*[\"“']?$", re.I)
_AFTER_VALUE = re.compile(r"[\"”']?(?:$|[.,;!)\n]| (?:in|into|as|and)\b)")
_NEVER_ALONE = STATES | LINKING | LABEL_VERBS
_EDGES = "\"'“”‘’()[].,;:"


def looks_made_up(word: str) -> bool:
    """Whether it mixes letters, digits or symbols as no word, address or measure does."""
    word = word.strip(_EDGES)[:_REACH]
    return bool(_LOOKS_MADE_UP.search(word)) and not (_NO_VALUE.fullmatch(word) or _PLACEHOLDER.fullmatch(word))


def stands_as_value(text: str, start: int, end: int) -> bool:
    """Whether everyday words are given as a value here, as in "Password: admin"."""
    before = text[max(0, start - 80) : start]
    if not _AFTER_VALUE.match(text, end):
        return False
    if not any(secret_names(text[start:end])) and _SHOWS.search(before):
        return True
    return any(_STATES.fullmatch(before.rstrip("\"“'"), name.end()) for name in secret_names(before))


def statements(text: str) -> Iterator[Statement]:
    for found in _IN_ADDRESS.finditer(text):
        yield Statement(*found.span(found.lastindex or 0), Evidence.STATED)
    yield from (Statement(*found.span(1), Evidence.BESIDE) for found in _KEYED_IN.finditer(text))
    for name in secret_names(text):
        if _is_one(name) and (line := _ON_ITS_OWN_LINE.match(text, name.end())) and looks_made_up(line[1]):
            yield Statement(*line.span(1), Evidence.BESIDE)
    for sentence in _SENTENCE.finditer(text):
        for one in _in_sentence(sentence[0]):
            yield Statement(sentence.start() + one.start, sentence.start() + one.end, one.evidence)


def value_end(text: str, start: int) -> int:
    """Where a value that begins here ends: at a stop, or where everyday words take the sentence up again."""
    tokens = list(_TOKEN.finditer(text[start : start + _REACH].partition("\n")[0]))
    end = 0
    for place, token in enumerate(tokens):
        word, ahead = token[0].strip(_EDGES), [one[0] for one in tokens[place + 1 : place + 3]]
        ahead = ahead[:1] if ahead and ahead[0][-1] in ".,;" else ahead
        goes_on = all(_is_prose(one) or one[0].isupper() or one[0] in "\"“'" for one in ahead)
        if (word.casefold() in LINKING and goes_on) or word in (">", "->", "-->", "→", "-", "–", "—", "|"):
            break
        other_thing = token[0][0] in "(<" or token[0][-1] == ":"
        if place and (other_thing or (looks_made_up(tokens[0][0]) and not looks_made_up(word) and _is_prose(word))):
            break
        end = token.start() + len(token[0].rstrip(".,;:)"))
        listed = token[0][-1] == "," and ahead and ahead[0].islower() and not _is_prose(ahead[0])
        if token[0][-1] in ".,;)" and not listed:
            break
    return start + end


def _word_at(sentence: str, start: int) -> str:
    return next(iter(sentence[start : start + _REACH].split()), "")


def _is_prose(word: str) -> bool:
    word = word.strip(_EDGES)
    return is_ordinary(word) or bool(
        _NO_VALUE.fullmatch(word) or _PLACEHOLDER.fullmatch(word) or re.fullmatch(r"\d\d?", word)
    )


def _in_sentence(sentence: str) -> Iterator[Statement]:
    names, signs_in = list(secret_names(sentence)), _SIGNS_IN.search(sentence)
    for name in names:
        yield from _after(sentence, name)
        yield from _before(sentence, name)
    if cue := signs_in or _JOINS.search(sentence):
        for means in _BY_MEANS_OF.finditer(sentence, max(0, cue.start() - 40), cue.end() + 80):
            word = _word_at(sentence, means.end())
            if word.islower() or looks_made_up(word):
                yield from _value(sentence, means.end(), Evidence.BESIDE)
    if signs_in or not all(name["vague"] for name in names):
        for last in _LAST_WORD.finditer(sentence):
            if not (is_ordinary(last[1]) or last[1].endswith("ed")):
                yield Statement(*last.span(1), Evidence.NEARBY)
        for pair in _USER_AND_PASSWORD.finditer(sentence):
            if not is_ordinary(pair[1]):
                yield Statement(*pair.span(1), Evidence.NEARBY)
    if names:
        for link in _IT_IS.finditer(sentence, names[0].end()):
            yield from _value(sentence, link.end(), Evidence.BESIDE)
        for quote in _QUOTE.finditer(sentence):
            said = quote[1] or quote[2]
            if " " not in said and said.islower() and not _is_prose(said):
                yield Statement(quote.start() + 1, quote.end() - 1, Evidence.NEARBY)
    if names or signs_in:
        yield from (Statement(*number.span(), Evidence.BESIDE) for number in _DICTATED.finditer(sentence))
        for token in _TOKEN.finditer(sentence):
            word = token[0].strip(_EDGES)
            if not names and re.fullmatch(r"\d{3}", word) and _PRODUCT.search(sentence[: token.start()][-40:]):
                continue
            if looks_made_up(word) and not any(secret_names(word)) and not _QUANTITY.match(sentence, token.end()):
                start = token.start() + token[0].index(word)
                yield Statement(start, start + len(word), Evidence.NEARBY)


def _after(sentence: str, name: re.Match[str]) -> Iterator[Statement]:
    limit, vague = name.end() + _REACH, bool(name["vague"])
    if link := _STATES.match(sentence, name.end(), limit):
        yield from _value(sentence, link.end(), Evidence.STATED, vague=vague)
    if _SETTING.search(sentence[max(0, name.start() - 80) : name.start()]) and (
        link := _BECOMES.match(sentence, name.end(), limit)
    ):
        yield from _value(sentence, link.end(), Evidence.STATED, vague=vague)
        if link["old"]:
            yield from _value(sentence[: link.end("old")], link.start("old"), Evidence.STATED, vague=vague)
    if not name.start() and _is_one(name) and sentence.startswith(". ", name.end()):
        # The name had a line to itself, and the reader has ended that with a stop.
        yield from _value(sentence, name.end() + 2, Evidence.BESIDE)
    if not (link := _FOLLOWS.match(sentence, name.end(), limit)):
        return
    word, mark = _word_at(sentence, link.end()), link["mark"] or ""
    given = _HANDS_OVER.search(sentence[max(0, name.start() - 40) : name.start()])
    if looks_made_up(word) or (mark in ("(", "->", "→", ">") and word.islower() and not vague):
        yield from _value(sentence, link.end(), Evidence.STATED, plainly=False)
    elif _is_one(name) and name[0].islower() and not mark and _CAPITALISED_LAST.match(sentence, link.end()):
        yield Statement(link.end(), link.end() + len(word.rstrip(_EDGES)), Evidence.BESIDE)
    elif (given and mark != "," and (word.islower() or not vague)) or (
        _is_one(name) and (word.islower() or mark.strip() in ("-", "–", "—"))
    ):
        yield from _value(sentence, link.end(), Evidence.BESIDE)


def _is_one(name: re.Match[str]) -> bool:
    """Whether it surely names a secret, and only one."""
    return not name["vague"] and not name[0].endswith("s")


def _before(sentence: str, name: re.Match[str]) -> Iterator[Statement]:
    """As in "Type swordfish in Password" and "swordfish is the password"."""
    offset = max(0, name.start() - _REACH)
    before = sentence[offset : name.start()]
    near = max(0, len(before) - 100)
    if (link := _GOES_IN.search(before, near)) and (verbs := list(_GIVES.finditer(before, 0, link.start()))):
        start = offset + verbs[-1].end()
        said = before[verbs[-1].end() : link.start()].casefold().split()
        for one in (
            _value(sentence[: offset + link.start()], start, Evidence.BESIDE) if said and said[0] not in LINKING else ()
        ):
            whole = one.start == start and not LINKING & set(said)
            yield Statement(start, offset + link.start(), one.evidence) if whole else one
    if link := _IS_THE.search(before, near):
        quotes = [quote for quote in _QUOTE.finditer(before) if quote.end() == link.start()]
        start = quotes[0].start() if quotes else link.start()
        for token in [] if quotes else reversed(list(_TOKEN.finditer(before, 0, link.start()))):
            if _is_prose(token[0]) or token[0][-1] in ",;:":
                break
            start = token.start()
        yield from _value(sentence[: offset + link.start()], offset + start, Evidence.STATED, plainly=False)


def _value(
    sentence: str, start: int, evidence: Evidence, *, vague: bool = False, plainly: bool = True
) -> Iterator[Statement]:
    """The value that begins here, if any does. One that is `plainly` stated may be a few everyday words."""
    plainly = plainly and evidence is Evidence.STATED
    if quote := _QUOTE.match(sentence, start):
        said = quote[1] or quote[2]
        if not _PLACEHOLDER.fullmatch(said) and (plainly or not is_ordinary(said)):
            yield Statement(quote.start() + 1, quote.end() - 1, evidence)
        return
    start += sentence.startswith("(", start)
    end = value_end(sentence, start)
    said = sentence[start:end].split()
    if sentence[start - 1 : start] == "\n" and len(said) > 1 and not said[0].islower():
        return
    if not said or re.match(r"<[\w ]+>", sentence[start:end]):
        return
    if (said[0].isdecimal() or _is_prose(said[0])) and _QUANTITY.match(sentence, start + len(said[0])):
        return
    first, is_last = said[0].casefold(), sentence[end : end + 1] != " "
    if first.endswith("ed") and (is_ordinary(first) or len(said) > 1 or not is_last) and not looks_made_up(said[-1]):
        return
    if all(map(_is_prose, said)):
        alone = len(said) <= _MOST_EVERYDAY_WORDS and (is_last or sentence.startswith((" and ", " then "), end))
        tells = any(word.casefold() in _NEVER_ALONE for word in said) or (
            len(said) > 1 and any(word.endswith(("ed", "ly", "ing", "s")) for word in said)
        )
        if not (plainly and alone and not vague and first.isalpha()) or tells:
            return
    elif (
        _is_prose(first) and (vague or not plainly) and (first in LINKING or sum(map(_is_prose, said)) > len(said) - 2)
    ):
        return
    yield Statement(start, end, evidence)
