"""How a text speaks of what the phone comes up with: a question, or the results of a search."""

import re

WHEN_ASKED = re.compile(r"(?:when|once) (?:you are |you're |it )?(?:asked|prompted|asks)\b[^,]*, (?P<command>.+)")
RESULT = re.compile(r"\b(?:results?|suggestions?|match(?:es)?|hits?)\b", re.I)
