"""Where sentences end, and the small words that hold them together."""

import re

STOPS = ".!?"
"""The marks that end a sentence. They need no escaping inside a pattern's brackets."""
SENTENCE_END = re.compile(rf"[{STOPS}](?=\s|$)|[\r\n]")
"""The last character of a sentence or a line."""
SENTENCE_BREAK = re.compile(rf"\n|(?<=[{STOPS}]) ")
"""What lies between two sentences."""

DETERMINERS = ("the", "a", "an", "your", "my")
LEADING_DETERMINER = re.compile(rf"^(?:{'|'.join(DETERMINERS)}) (?=\S)")
VAGUE_REFERENCE = re.compile(r"\b(the|your?|an?|each|any|it|its)\b")
"""A sign that words describe a thing and do not quote its label, as in "next to your account"."""

SILENT_WORDS = frozenset({"and", "the"})
"""Those that labels are compared without."""
SMALL_WORDS = frozenset(
    {"a", "an", "your", "my", "you", "it", "this", "that", "is", "or"}
    | {"of", "to", "for", "in", "on", "at", "by", "with", "from"}
)
"""Those that are no evidence when two labels share them."""
