"""The words that give a document its shape: step numbers, titles, remarks and lines that run on."""

import re

from models.english.numbers import UP_TO_TEN
from models.english.sentences import STOPS
from models.english.verbs import COMMANDING, NAVIGATING, TYPING, TYPING_LOOSELY

NAVIGATING_VERB = "|".join(NAVIGATING)
STEP_NUMBER = rf"step\ ?(?:\#?\d{{1,3}}|{'|'.join(UP_TO_TEN[1:])})\b(?:\ of\ \d+)?"
"""Both are parts for patterns."""

NAVIGATES = re.compile(rf"(?:[^,]{{1,40}}, )?(?:{NAVIGATING_VERB})\b|.*>", re.I)
OPENS = re.compile(r"(?:(?:on|from) [^,]{1,40}, )?(?:open|launch|go to|start)\b", re.I)
NAMES_NO_APP = re.compile(r"\w+ an? ", re.I)
ABOUT = re.compile(r"how (?:to|do|can)\b|(?:steps|guide|instructions|tutorial)\b|title: ", re.I)
"""The start of a line that says what the text is about."""
GOVERNS = re.compile(r"\b(?:if|unless|optional|either|one of|following)\b", re.I)
"""A word by which a line has a say in the steps below it."""

UNFINISHED = re.compile(
    r"(?:[,>&]| (?:the|an|your|and|or|then|to|of|into)|(?:[,.]| and| then) (?i:tap|click|select))$",
)
"""The end of a line that can't be the end of its sentence."""
NEW_COMMAND = re.compile(rf"(?=[A-Z])(?i:{NAVIGATING_VERB}|{'|'.join(COMMANDING)}|given|when|then|and|verify)\b")
"""The start of a line that begins a sentence, whatever the line before it."""

REMARK = re.compile(
    r"[^\w\n]{0,4}(?:pro )?(?:note|tip|hint|warning|caution|important|n\.?b\.?)s? ?(?::|[-–—] |!|\])", re.I
)
REMARK_CLASS = re.compile(
    r"(?:^|\s)(?:theme-|markdown-|md-)?(?:notes?|tips?|hint|info|important|warning|caution|danger|seealso|aside"
    r"|(?:admonition|alert|callout|notice|footnote)s?(?:[-_]\S*)?)(?:\s|$)",
    re.I,
)
SITE_CLASS = re.compile(
    r"(?:^|\s)(?:theme-|md-)?(?:sidebar|toc|(?P<trail>breadcrumb)|(?P<anchor>headerlink))s?(?P<part>[-_]\S*)?(?:\s|$)",
    re.I,
)
"""The classes that web pages give to their notes, and to what belongs to the site and not to the article."""

HOP_PICTURE = re.compile(r"and then|then|>|(right )?arrow( right)?|arrow right thin|chevron right", re.I)
"""The name of a picture that stands between two hops of a path."""
BEFORE_VALUE = re.compile(
    rf"\b(?:{'|'.join((*TYPING, *TYPING_LOOSELY))}|append|paste|search for)\b[^{STOPS}\"\n]{{0,30}}$", re.I
)
"""What comes before a quoted text to type."""
BEFORE_SET_VALUE = re.compile(
    rf"\b(?:(?:set|change|rename)\b[^{STOPS}\n]{{0,40}} to|(?:fill|replace)\b[^{STOPS}\n]{{0,40}} with|name it) $", re.I
)
"""What comes before a text to type, or else before the label of a choice."""
BEFORE_LONE_VALUE = re.compile(rf"\b(?:(?P<surely>type)|{'|'.join((*TYPING, *TYPING_LOOSELY))}|paste|to|with) $", re.I)
INTO_FIELD = re.compile(r" (?:in|into|as|for) ")
"""What stands on either side of a text to type that has no quotation marks."""
CAPITAL_LINK = re.compile(r"\w,? (?:The|And|Then|To|In|On|Your) ")
"""A sign that each word of a text has a capital."""

BARE_STEP_HEADING = re.compile(rf"(?:^[#=]+ |<h\d[^<>]{{0,200}}>)(?!step ?(?:1|one)\b){STEP_NUMBER}", re.I | re.M)
"""In a source: the heading of a later step. One that has no other words leaves no block."""
DEVICE_BEFORE_SETTINGS = re.compile(r"^(?:phone|device) (?=settings$)")

FEATURE, RULE, BACKGROUND = (re.compile(f"{keyword}:") for keyword in ("Feature", "Rule", "Background"))
OUTLINE = re.compile(r"Scenario (?:Outline|Template):")
SCENARIO_STEP = re.compile(r"(?:Given|When|Then|And|But)\b")
GIVEN = re.compile(r"Given\b")
GOES_ON_IN_SCENARIO = re.compile(r"(?:And|But)\b")
"""Gherkin's keywords, at the start of a heading or a line."""
