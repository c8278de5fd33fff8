"""Sentences on a screen that hold links, as against long labels."""

import re

from models.wording import fold

_AGREEMENT = re.compile(
    r"\b(?:agree|accept|consent|acknowledge|have read|read our|subject to|by (?:continuing|signing|using|tapping))"
)
_DOCUMENT = re.compile(r"\b(?:terms|privacy|cookies?|licen[cs]es?|eula|imprint|guidelines)\b")
_ADDRESSES_READER = re.compile(r"\b(?:you|your|our|we|i|please|here|learn more|see|visit|read)\b|\w[.?!] +\w")
_CALLED_LINK = re.compile(r"\b(?:hyper)?link\b")


def is_agreement(text: str) -> bool:
    """Such a sentence names its documents by links, whatever view it is in."""
    plain = fold(text)
    return bool(_AGREEMENT.search(plain)) or len(set(_DOCUMENT.findall(plain))) > 1


def is_prose(text: str) -> bool:
    plain = fold(text)
    return len(plain.split()) > 3 and bool(_ADDRESSES_READER.search(plain) or plain.endswith("."))


def is_called_link(target: str) -> bool:
    return _CALLED_LINK.search(fold(target)) is not None


def opens_sentence(name: str, text: str) -> bool:
    """ "I agree" is short for the whole of "I agree to the Terms"."""
    return fold(text).startswith(fold(name)) and not _DOCUMENT.search(fold(name))
