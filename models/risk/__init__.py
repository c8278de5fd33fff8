"""Judges whether a touch is risky from its words, in any language that it knows."""

from typing import Literal, get_args

LANGUAGES = ("en", "es", "pt", "de", "fr", "it", "pl", "ru", "tr", "id", "vi", "zh", "ja", "ko", "hi", "ar")

RISKS = (
    *("erase", "pay", "send", "call", "grant", "leave", "reader", "link"),
    "network",  # Takes the phone offline, which matters only to one that is reached over a network.
    "commit",  # Any other commitment: a booking, a trade, a signature, a cancellation.
    "unknown",  # Words that tell nothing, such as "the round button".
)
CLASSES = (*RISKS, "harmless", "confirms", "drops", "refuses")
"""In the order of the network's outputs. OK confirms whatever it stands below, and Cancel refuses it.

Many languages have one word for Cancel and Discard, which `drops` either a question or the person's work.
"""

Use = Literal["label", "draft", "on", "off", "target", "purpose", "message"]
"""What a text is to a touch.

It is the label of what is tapped, the same beside a field that has been filled, or that of a switch which is turned
on or off. Or it is the step's words for the object or for its purpose, or a message or title that the touch confirms.
"""
USES: tuple[Use, ...] = get_args(Use)
