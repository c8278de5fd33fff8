"""The words that name a secret, and those that name a field which holds none."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from models.languages.secrets import HARMLESS, INSIDE_WORDS, WHOLE_WORDS


def _any_of(languages: Mapping[str, str]) -> str:
    return "|".join(" ".join(languages.values()).split())


_PHRASE = r"(?:recovery|seed|secret|backup|mnemonic|wallet)\ (?:phrase|words|seed) | mnemonic"
_SURE = rf"""pass[\s_-]?(?:word|phrase|code|key)s? | passwd | pwd? | pswd | psk | m?pins?(?:\ (?:code|number))? | puk
    | t?otps? | cv[vcn]2? | csc | ssn
    | (?:card|cc|social\ security)[\s_-]?(?:number|num|no\b\.?|\#) | (?:credit|debit)\ card
    | card\ (?:verification|security)\ (?:value|code|number)
    | {_PHRASE} | (?:encryption|security|unlock|login|access|master)\ (?:phrase|pattern)
    | (?:security|secret)\ (?:answer|question|word) | memorable\ (?:word|information) | maiden\ name
    | client[\s_-]?secret | digits\ on\ the\ back
    | (?:api|access|secret|private|licen[cs]e|product|recovery|network|security|encryption|activation|auth|setup|ssh
        |shared|wi-?fi|wpa\d?|wep|stream|backup|master)[\s_-]?keys?
    | (?:api|access|auth|bearer|refresh|session|bot)[\s_-]?tokens?
    | (?:verification|security|access|recovery|backup|confirmation|unlock|one-time|login|sms|2fa|auth\w*|door)
        \ codes?"""
_VAGUE = "codes? | secrets? | tokens? | keys? | seed | pass | combination | credentials?"
"""These have everyday meanings too."""
_NO_SECRET = r"""(?:zip|postal|post|country|area|dial(?:l?ing)?|qr|bar|source|colou?r|error|status|language|airport
        |currency|sort)[\s_-]?codes?
    | (?:enter|return|back|home|search|power|volume|up|down|menu|tab|space|shift|delete|backspace|arrow|done|go|next
        |side|recents?|number|sort|hot|shortcut)[\s_-]keys? | key\ ?(?:words?|in\b) | boarding\ pass"""
_NAME = re.compile(
    rf"""(?<![^\W_])(?:(?P<harmless>{_NO_SECRET}|{_any_of(HARMLESS)}) | (?P<sure>{_SURE})
        | (?P<vague>{_VAGUE}|{_any_of(WHOLE_WORDS)}))(?![a-zß-ɏа-яḀ-ỿ؀-ۿऀ-ॿ])
    | (?<=[぀-鿿])(?:pin|cv[vc]|otp)(?![a-z]) | (?:{_any_of(INSIDE_WORDS)})[a-zа-яışü]{{0,8}}""",
    re.I | re.X,
)
_PRIVATE_FIELD = re.compile(
    r"""\b(?:iban | (?:account|routing|passport|(?:national\ )?insurance|driver'?s\ licen[cs]e)\ (?:number|num|no)
        | tax\ id | number\ on\ (?:the|your)\ card | 2fa | mfa | connection\ string
        | (?:first|childhood)\ (?:pet|school|car|teacher|friend|nickname) | were\ you\ born)\b
    | ^(?:card|authenticator|\d[ -]digits?)$""",
    re.I | re.X,
)
"""What goes in such a field is secret, but the words beside its name in a text are not likely to be."""
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_SEARCH = re.compile(r"\s*(?:search|find|filter)\b", re.I)
_PLAIN_FIELD = re.compile(
    r"""\b(?:(?:user|nick|sur|file|host)?names?|user|e-?mail|(?:tele)?phone|mobile|address|street|city|town|state|country
        |zip|postal|postcode|company|title|subject|notes?|message|comment|description|caption|body|label|tag|search\w*
        |query|filter|url|website|link|server|port|ssid|date|day|month|year|time|hours?|minutes?|seconds|age|amount
        |price|quantity|weight|height|recipient|destination|location|task|reminder|event|folder|playlist|bio)\b""",
    re.I | re.X,
)


def secret_names(text: str) -> Iterator[re.Match[str]]:
    """One that has everyday meanings too is in the group `vague`."""
    return (name for name in _NAME.finditer(text) if not name["harmless"])


def names_secret(label: str) -> bool:
    """Whether a field of this label, hint or id is for a secret."""
    label = unicodedata.normalize("NFKC", label)
    forms = {label, _HUMP.sub(" ", label)}
    return not _SEARCH.match(label) and any(any(secret_names(form)) or _PRIVATE_FIELD.search(form) for form in forms)


def is_label_of_secret(label: str) -> bool:
    """Whether the text below it is surely one: "Hotspot password", but not "Password strength" or "Passwords"."""
    label = label.rstrip(": ")
    last = [name for name in secret_names(label) if name.end() == len(label) and not name["vague"]]
    return len(label.split()) <= 3 and bool(last) and not label.endswith("s")


def names_phrase(name: re.Match[str]) -> bool:
    """Whether a secret of this name is a list of words."""
    return re.fullmatch(_PHRASE, name[0], re.I | re.X) is not None


def addresses_reader(before: str) -> bool:
    """As "Your bank" does before "code"."""
    return "your" in before.casefold().split()[-3:]


def heads_secrets(heading: str) -> bool:
    """As `names_secret`, but a column of keys is nearly always one of settings or of a keyboard."""
    return names_secret(heading) and heading.strip().casefold() not in ("key", "keys", "pass")


def is_login(first: str, second: str) -> bool:
    """Whether two columns' headings are those of an account and its password: "User" and "Pass"."""
    return re.fullmatch(r"user ?(name|id)?|login|e-?mail|account|ssid|network", first.strip(), re.I) is not None and (
        names_secret(second)
    )


def names_plain_field(label: str) -> bool:
    return _PLAIN_FIELD.search(label) is not None and not names_secret(label)
