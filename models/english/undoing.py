"""What a label says of its tap: that it only leads somewhere, that it does something, or that it keeps a change."""

import re

from models.english.verbs import CHANGING_VERBS
from models.wording import word_set

OPENS_MENU = re.compile(
    r"(?:open|show) (?:navigation|menu|drawer|settings).*"
    r"|(?:more(?: options)?|(?:main |navigation |overflow )?menu|options|settings|preferences|gear)(?: icon| button)?"
)
LEADS_ON = re.compile(rf"(?:see|view|go to|manage|edit|search)\b.*|{OPENS_MENU.pattern}")
MAKES = re.compile(r"(?:add|new|create|compose|write|record|duplicate|clone|copy)\b")
"""Its page makes one more thing each time, whatever it is called."""
ANY_THINGS_PAGE = re.compile(r"\b(?:info(?:rmation)?|details?|settings|options|preferences|properties|edit)\b")
"""In the title of a page that only shows the thing whose row was tapped."""
ACTING_VERBS = CHANGING_VERBS | word_set("turn sign log connect disconnect activate deactivate join pair next finish")
SAVES = re.compile(r"ok(?:ay)?|save(?: \w+)?|done|apply(?: \w+)?|set|confirm|update|submit")
HANDS_IN = re.compile(r"confirm|submit")
"""Those of SAVES that may count once more each time, as in a poll."""
