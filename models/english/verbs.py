"""The verbs that commands begin with, by what they ask for, and the verbs that labels begin with."""

import re

from models.wording import word_set

# Training draws from these by position, so a new order makes new training data from the same seed.
TAPPING = ("click", "tap", "choose", "press", "select")
OPENING = ("launch", "open")
GOING = ("go", "navigate")
TURNING = ("turn on", "turn off")
SWITCHING = (*TURNING, "enable", "disable", "uncheck")
TYPING = ("type", "enter")
TYPING_LOOSELY = ("input", "put", "write")
SWIPING = ("swipe", "scroll")

NAVIGATING = (*TAPPING, *OPENING, *GOING, *TYPING, *SWIPING, "touch", "long", "search", "wait")
"""The first words of a line that moves through an app, as against a title."""
COMMANDING = (*TAPPING, *TYPING, *SWITCHING, "swipe")
"""The first words of a sentence that is surely a step."""

_POINTING = "|".join((*TAPPING, "open", "go", "move", "touch", "hit"))
LEADING_COMMAND = re.compile(rf"(?:please )?(?:{_POINTING})(?: (?:on|to))? (?=\S)")
"""What comes before the name, in a target that is a whole command."""
VERB_WITH_OBJECT = re.compile(r"(\w+) (?:the|an?|your|this|that|all) ")

PLAIN_VERBS = word_set(
    " ".join((*TAPPING, *OPENING, *GOING, *SWITCHING, *TYPING, *TYPING_LOOSELY, *SWIPING))
) | word_set("touch hit hold long to pick switch toggle check find then down up double fill in")
"""The words of verbs that say nothing about their object, as "Tap" does not and "Delete" does."""

LABEL_VERBS = word_set(
    "add create new delete remove rename edit save share export import search find open close select choose set "
    "change copy move send forget start stop view see sort filter more reserve book buy get enter type pick play go "
    "manage mark toggle switch print scan record write compose apply confirm accept agree continue skip try "
    "hide show about"
)
"""The first words of a label that names an action."""
CHANGING_VERBS = LABEL_VERBS - word_set("about search more") | word_set(
    "reset clear erase wipe restore lock unlock allow block deny enable disable install uninstall update restart "
    "reload refresh split cast pin mute dismiss discard download upload force"
)
"""Those after which a noun is the verb's object: "Reset settings" is not the settings called Reset."""
MAIN_SWITCH_VERBS = ("use", "enable")
"""What the switch at the top of a setting's own page puts before the setting's name."""
