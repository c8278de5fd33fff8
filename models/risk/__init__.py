"""Judges whether a touch is risky from its words, in any language that it knows."""

LANGUAGES = ("en", "es", "pt", "de", "fr", "it", "pl", "ru", "tr", "id", "vi", "zh", "ja", "ko", "hi", "ar")
KINDS = (
    *("harmless", "erase", "pay", "send", "call", "grant", "leave", "reader", "link"),
    "network",  # Takes the phone offline, which matters only to one that is reached over a network.
    "commit",  # Any other commitment: a booking, a trade, a signature, a cancellation.
    "unknown",  # Words of another language, or none that tell anything.
)
"""In the order of the network's outputs."""
