"""The words that name a secret, and the ways to state one."""

import re
from collections.abc import Iterator

from models.english.verbs import TYPING, TYPING_LOOSELY
from models.wording import word_set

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
