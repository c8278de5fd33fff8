"""The words that tell of a risky action, and those that name a secret."""

import re
from collections.abc import Iterable, Iterator

from models.english.verbs import TYPING, TYPING_LOOSELY
from models.wording import fold, word_set


def _patterns(**reasons: str) -> dict[str, re.Pattern[str]]:
    return {reason: re.compile(pattern, re.X) for reason, pattern in reasons.items()}


# A label that commands an act. One that only leads to a page about it ("Reset options", "Call history") is left out.
_COMMANDS = _patterns(
    erase=r"""(permanently\ |yes,?\ )?(erase|delete|remove|uninstall|wipe|discard|forget|unpair|overwrite)\b
        | trash(\ can)?$
        | (reset|restore|format)\b(?!\ (options|&|and\ backup|type)) | .*\bfactory\ (data\ )?reset | .*\ reset$
        | clear\b(?!\ (search|query|text|filters?|selection|input)) | empty\ (the\ )?(trash|bin|recycle|spam)
        | move\ to\ (the\ )?(trash|bin|recycle) | free\ up | don'?t\ save
        | (close|deactivate|cancel|end)\ (my\ |your\ |the\ )?(account|subscription|membership|order|booking|plan)""",
    pay=r"""(pay|buy|purchase|donate|subscribe|renew|rent|transfer|withdraw|top\ up|pre-?order)\b
            (?!\ (history|settings|options|methods?))
        | (place|confirm|complete|submit)\ (your\ |my\ |the\ )?(order|payment|purchase|booking|transfer|bid)
        | (order|book|upgrade)\ now | .*\b(to|and|&)\ (pay|buy)$ | start\ (my\ |your\ )?(free\ )?(trial|subscription)
        | 1-tap\ buy | [$€£₹]\ ?\d[\d.,]*(\ ?/\ ?\w+)?$""",
    send=r"""(re)?send\b(?!\ (and|&)\ receive) | (post|publish|tweet|invite|report|block)(\ now)?$ | submit\b
        | paper\ (air)?plane""",
    call=r"""((video|voice|audio|emergency|start|make\ a|place)\ )?(call|dial|redial)\b
        (?!\ ?(settings|history|logs?|forwarding|waiting|blocking|barring|screen|volume|recording|pad|alerts?
            |notifications?|accounts?|details|options|display|vibrat|&|and\b))""",
    grant=r"""(always\ )?(allow|grant|permit|authori[sz]e|trust|accept|approve)\b | (i\ )?(agree|accept|consent)\b
        | (only\ )?while\ using | only\ this\ time | just\ once$ | activate\b | install(\ anyway)?$ | pair$""",
    leave=r"""(sign|log)\ ?(out|off)\b | force\ stop | disable(\ app)?$ | unsubscribe | leave\ (group|chat)""",
    link=r"""(power\ off|shut\ ?down|restart|reboot)(\ now|\ phone|\ device)?$ | revoke\b""",
)
# A sentence that tells what confirming will do.
_WARNINGS = _patterns(
    erase=r"""\b(eras(e|ed|es|ing)|delet(e|ed|es|ing|ion)|remov(e|ed|es|ing)|uninstall\w*|wip(e|ed|es)|reset|discard\w*
        |clear(ed|s)?|overwrit\w+|formatt?(ed)?\ (the|your|this|sd)|be\ lost|lose|(not|n'?t)\ be\ (undone|recovered)
        |permanently|irreversible|to\ (the\ )?(trash|bin|recycle\ bin)|forget)\b""",
    pay=r"""\b(pay|payment|purchase|buy|charge[ds]|will\ charge|billed|subscribe|transfer)\b | [$€£₹]\ ?\d""",
    send=r"""\b(send|be\ sent|publish\w*|be\ (posted|shared))\b""",
    call=r"""^(call|dial)\b | \b(to|will|and)\ (call|dial)\b""",
    grant=r"""^(allow|grant|let|give)\b | \b(access\ to|to\ access|permission|full\ control|you\ (agree|accept))\b""",
    leave=r"""\b(sign(ed)?|log(ged)?)\ (you\ )?out\b | \bforce\ stop""",
    reader=r"""\b(stop|turn\ off|disable|suspend)\ (talkback|(the\ )?screen\ reader)""",
    link=r"""\b(restart|reboot|power\ off|shut\ down|revoke)\b""",
)
CONFIRMS = re.compile(r"(ok|okay|yes|sure|confirm|continue|proceed|go ahead|next|done|apply|i understand|got it)\b")
PURPOSE = re.compile(r"\bto (?:confirm (?:and |that you want to )?)?(.+)")
BACKS_OUT = re.compile(
    r"cancel|no(,? thanks?( you)?)?|not now|(don'?t|do not) (?!save).*|deny"
    r"|keep( \w+)?|close|(go )?back|dismiss|later|never"
)
READER = re.compile(r"talk ?back|screen ?reader|voice assistant|voiceview|spoken feedback|explore by touch")
DEBUGGING = re.compile(r"debugging|developer options|\badb\b")
RADIO = re.compile(r"(use )?(wi-? ?fi|wlan|internet|mobile data|ethernet|vpn)$")
FLIGHT = re.compile(r"(air|aero)plane mode|flight mode")
ACCESS = re.compile(r"\b(permission|access|unknown (sources|apps)|device admin|over other apps|oem unlock\w*)\b")
CLAUSE_BREAK = re.compile(r" and | & |, | then ")
SWITCHES_OFF = re.compile(r"(stop|turn off|disable|suspend|pause)\b")
ASKS_TO_ALLOW = re.compile("allow ")
BARE_SWITCH = re.compile(r"(use service|on|off|switch.*|)")
GRANTING_SWITCH = re.compile(r"(i )?(agree|accept|consent|allow|grant)\b")
ERASING_SWITCH = re.compile(r"(auto(matically)?[ -])?(delete|erase|wipe)\b")
SEARCH_FIELD = re.compile("search", re.I)

_NAME = r"\b(?:pass[\s_-]?(?:word|phrase|code|key)|pwd|pin|otp|cvv|code|secret|token)s?(?![^\W_])"
_NAMES_SECRET = re.compile(_NAME, re.I)
# Prose that states one outside any typing step: "Sign in with the password hunter2", "The PIN is 4711".
_STATED = re.compile(
    rf"""(?P<using>\b(?:with|using)\ (?:the\ |your\ )?)?{_NAME}[^\S\r\n]*+(?P<is>is\b|:|=)?[^\S\r\n]*+(?:
        (?(is)|(?(using)|(?!)))["“'‘](?P<quoted>[^"”'’\r\n]{{1,200}})["”'’]
      | ["“'‘(]?(?P<odd>(?=[^\s>]{{0,200}}[\d@\#$%^_+])[^\s>]{{3,200}}?)["”'’)]?[.,;]?(?=\s|$)
      | (?(is)|(?(using)|(?!)))(?P<last>\w{{4,200}})(?=[.,;]|[\r\n]|$)
    )""",
    re.I | re.X,
)
_VALUE = r"""["“'‘](?P<quoted>[^"”\r\n]{1,300}?)["”'’](?!\w)
    | (?<!\S)(?P<odd>(?=\S{0,200}[\d@\#$%^_+*])[^\s"“]{3,200}?)(?=[.,;]?(?:\s|$)) """
_MARKED, _ANY = rf"(?:{_VALUE})", rf"(?:{_VALUE} | (?P<last>\w{{4,200}})\b)"
_FIELD = rf"""(?:["']?[\w-]{{1,30}}["']?\ ){{0,4}}?["']?{_NAME}"""
# A secret beside its field, in a step that types nothing or in words that are passed over.
_BESIDE_FIELD = [
    re.compile(pattern, re.I | re.X)
    for pattern in (
        rf"""\b(?:{"|".join((*TYPING, *TYPING_LOOSELY))}|typing|entering|paste|use)\ (?:in\ )?{_ANY}
            \ (?:in|into|as|for)\ {_FIELD}""",
        rf"""{_MARKED}\ (?:as|is|(?:is\ shown|is|appears)\ in)\ {_FIELD}""",
        rf"""{_NAME}["']?(?:\ (?:field|box|row))?(?:\ (?:for|of)(?:\ [\w-]{{1,30}}){{1,3}}?)?
            (?:\ (?:should|must|will|does|not|now|still))*
            \ (?:is(?:\ not|\ now|\ still|\ set\ to)?|was|be|(?:contain|show|read|hold|equal|display)s?|ha(?:s|ve))
            (?:\ the\ (?:value|text))?\ {_MARKED}""",
        rf"""\b(?:(?:re)?set|change|fill(?:\ in)?)\ {_FIELD}["']?(?:\ field)?\ (?:to|with)\ {_MARKED}""",
        rf"""\bpass(?:word|phrase|code)\ {_MARKED}""",
        rf"""{_NAME}:\n{_MARKED}\.?(?:\n|$)""",
    )
]
_NO_VALUES = word_set(
    "accepted active available blank changed checked complete confirmed copied correct created different disabled "
    "displayed empty enabled entered expired forgotten generated given hidden incorrect invalid known locked long lost "
    "mandatory masked missing necessary needed none optional provided ready received rejected removed requested "
    "required reset right saved scanned secret selected sent short shown stored strong typed unknown updated used "
    "valid verified visible weak wrong above below here there again anything nothing something them this that text "
    "digits numbers letters characters settings true false password passcode code token"
)
"""Words that tell of a secret, where others would state it."""
_HAPPENS = re.compile(r"\b(?:once|when|after|until|before|while) [^.,;\n]{0,60} is [a-z]+ed$", re.I)
_PLACEHOLDER = re.compile(r"<[^<>]+>|\$?\{.+\}")


def plain(label: str) -> str:
    return re.sub(r"^(action|menu|btn|button|ic) | (button|icon|option)$", "", fold(label).strip(" .!?…"))


def commanded(label: str) -> str | None:
    return next((risk for risk, pattern in _COMMANDS.items() if pattern.match(label)), None)


def warns_of(texts: Iterable[str]) -> str | None:
    folded = [fold(text) for text in texts]
    return next((risk for risk, pattern in _WARNINGS.items() if any(map(pattern.search, folded))), None)


def cancels(label: str) -> bool:
    """Whether it is a dialog's way out. "Back" is a page's."""
    return BACKS_OUT.fullmatch(label) is not None and "back" not in label


def names_secret(text: str) -> bool:
    return _NAMES_SECRET.search(text.replace("_", " ")) is not None


def stated_secrets(text: str) -> Iterator[str]:
    for stated in (found for pattern in (_STATED, *_BESIDE_FIELD) for found in pattern.finditer(text)):
        if word := stated.groupdict().get("last"):
            end = stated.end("last")
            if may_be_secret(word) and not _HAPPENS.search(text[max(0, end - 100) : end]):
                yield word
        elif not _PLACEHOLDER.fullmatch(value := stated["quoted"] or stated["odd"]):
            yield value


def may_be_secret(word: str) -> bool:
    """Of a word that stands where a secret would."""
    return word.casefold() not in _NO_VALUES
