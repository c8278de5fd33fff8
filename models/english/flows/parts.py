"""The parts that the sentences of flows share. Their patterns see each quoted character as `HIDDEN`."""

import re

from models.english.numbers import CARDINAL
from models.english.verbs import NAVIGATING

HIDDEN = "§"
VALUE = r"\$[{^][\w^]{1,100}\}"
"""`${NAME}` in plain text, where a brace or an underscore may have been shielded from the markup's parser."""
LITERAL = rf'(?:"[^"]*"|{HIDDEN}+)'
NUMBER = rf"(?:\d{{1,9}}|{CARDINAL.pattern}|{VALUE})"
NAME = r"(?:(?! (?:is|are|should|must|then|until|if) )[^,;]){1,200}?"
"""A label or a description, as short as the words after it allow."""

_THING = r"element|view|button|field|text field|input|item|row|switch|checkbox|text|label|icon|image|picture"
_ID = rf"(?:{LITERAL}|{VALUE}|[a-z][\w^]*(?:[.:/-][\w^]+)*)"
_AFTER_COMMAND = "|".join(
    rf"(?<=\b{word}\s)" for word in ["tap", "click", "press", "hold", "on", "off", "in", "into", "of", "sure", "that"]
)
BY_ID = re.compile(
    rf"""(?:(?:\b(?:the|an?)\ )?\b(?:{_THING})s?\ (?:with|whose|having)\ (?:the\ )?
            (?:(?:resource|test)[- ]?)?id(?:\ is|:)?\ ?
        | (?:\bthe\ )?\bresource[- ]?id[:= ]\ ?
        | (?<![^\s(])(?-i:id[:=])(?=\S)
        | (?:^|{_AFTER_COMMAND})id[: ]\ ?(?={LITERAL}|(?-i:[a-z]+[_^])\w)
        | (?:{_AFTER_COMMAND})(?-i:id\ (?!field|box|card|number|tab|button)(?=[a-z]+[.;]?$))
        | (?<![\w.])(?=[\w.]{{1,200}}:id/)
    )(?P<id>{_ID})""",
    re.I | re.X,
)

NAMED_BY_VALUE = re.compile(rf"(?:the )?(?P<name>{VALUE})(?: (?:{_THING}|tab|option|link|app))?", re.I)

LEAD = re.compile(r"(?:(?:given|when|then|and|but|now|next|first|finally|please|also|I|we|the user),? )*", re.I)
"""What may stand before a command and changes nothing."""
JOINT = re.compile(r",? and |,? (?=then )|[,:] ", re.I)
CHECKING = r"(?:make sure|ensure|verify|validate|check|assert|confirm|expect)s?(?: that| if| whether)?"
_COMMANDING = "|".join(NAVIGATING)
_COMMANDING += (
    "|turn|make sure|ensure|verify|check|assert|double|hold|drag|clear|hide|dismiss|close|rotate|take|save|run"
    "|stop|force|kill|restart|reopen|relaunch|grant|revoke|repeat"
)
END = rf"(?=[.!;]?$|,? (?:and )?then |(?:,? and|,) (?:I |the user )?(?:{_COMMANDING})s?\b|,? (?:if|unless) )"
"""After a command: the end of its clause, the next command, or a condition."""
