"""Buttons whose risk lies in their page or dialog. The encoder compares a label with these, in any language."""

import re

TAKES = ("get", "join", "select", "choose", "start", "unlock", "try", "claim")
"""Harmless, but not beside a price."""
SETTLES = ("cancel", "confirm")
"""What may be done to the deal that a page is about."""
DEAL = re.compile(
    r"\b((?<!sort )(?<!display )order(?! by)|booking|reservation|subscription|membership|appointment|trip|ride|flight"
    r"|ticket|transfer|(your|my|current|manage) plan)s?\b"
)
SHARES, DRAFT_POST = ("share",), re.compile(r"(new|create( a)?|your) (post|story|reel|thread|status)\b")
DECLINES = ("no", "don't keep")
OFFERS_TO_KEEP = ("save changes?", "save draft?", "keep your files?", "do you want to save your changes?")
OFFER_TO_KEEP = re.compile(r"(do you want to |would you like to )?(save|keep) (?!.*\b(password|login|me)\b).*\?")
SAVES = ("save", "save changes", "save draft")
STAYS = (*SAVES, "stay", "keep editing")
"""Answers by which no unsaved work is lost."""
LOSSES = ("discard changes?", "unsaved changes will be lost", "your changes will be lost if you leave")
LOSS = re.compile(r"(you have )?unsaved \w+\.?|(\w+ ){0,3}changes( you made)? will be (lost|discarded)\b[^.]*\.?")
INFORMS = ("learn more", "more information")
PLAYS = ("play", "pause")
REPORT = re.compile(
    r"(\S+ ){1,5}(was|were|has been|have been) (successfully )?(\w+ed|sent|reset|paid)( successfully)?[.!]?"
)
"""Of something that is over."""
