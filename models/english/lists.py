"""How a text places a row in a list, and what a list's own words say of its rows."""

import re

from models.english.numbers import ORDINAL

ANY_ROW = re.compile(r"(list |menu )?(item|row|entry|option|one|element|line)")
FOUND_BY_TYPING = re.compile(r"result|suggestion|match|hit")
AT_AN_END = re.compile(r"(?:at|on) the (?:very )?(?:(?P<top>top|start|beginning)|bottom|end) of the (?:\w+ )?list")
NAMES_SECTION = re.compile(r"\b(section|category|heading|group)\b")
UNDER_HEADING = re.compile(r"\b[Uu]nder (the )?[\"“]?[A-Z\d][^,.;:]*|\b[Ii]n the [^,.;:]+ section|^For [A-Z][^,.;:]*")
OWNER = re.compile(r"\((?P<aside>[^()]{2,30})\)|(?P<owner>\b[A-Z][\w-]*(?: [A-Z\d][\w-]*)*)['’]s? ")
"""The section of "Roaming (SIM 2)" and of "SIM 2's Roaming"."""
PLACE_AS_CONDITION = re.compile(
    r"(?:(?:[Ff]or|[IiOo]n) (?:the |your )?)?(?!If |When |Unless )(?P<place>[A-Z]\S*(?: \S+){0,2})"
)
ENDS_IN_PLACE = re.compile(r"\b(under|in|within)(?=( the)?$)")
ONE_OF_SEVERAL = re.compile(
    r"(?!Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[^\W\d]+ #?(\d\d?|[A-Z])\b.*|\S+@\S+|(Work|Personal)( \w+)?"
)
"""A heading that is likely to have a sibling with the same rows."""
PERSONAL_NAME = re.compile(r"[A-Z][a-z]+( [A-Z]\.?)? (Mc|O')?[A-Z][a-z]+")
SERVES_THE_LIST = re.compile(
    r"(add|create|manage|pair|scan|search|use|sort|filter|(see|show|view) (all|more))\b.*"
    r"|.* (settings|preferences|options)|advanced|more|refresh|help|learn more"
)
"""A row that stands among a list's items, and is none."""
SINGLES_OUT = re.compile(
    rf"(?i:\bthe (?:{ORDINAL.pattern}|lower|upper|other|end)\b(?! (?:time|step|screen|page)))"
    r"|#\d|\b(?:that|which) (?:says|shows|reads|has)\b|\bdated\b|\([A-Z\d][^()]{1,30}\)"
)
OF_THE_REMARK = re.compile(r"(?:It|That|This)(?: is|['’]s) ")
ONE_OF = re.compile(r"(?P<nth>\S+) (?:one )?of (?:the|your) (?:two |three )?(?P<name>.+?)(?: rows| items| entries)?")
HIGH_OR_LOW = re.compile(r'(?:(?P<high>upper|higher)|lower|lowest) (?P<name>["A-Z].*)')
ONE_CASE = re.compile(
    r"(Private|Business|Billing|Shipping|Incoming|Outgoing|Primary|Secondary|Front|Rear|Left|Right|Outbound|Indoor"
    r"|Outdoor|Morning|Weekdays?|Weekends?|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)( \w+)?"
    r"|(When|While) .+|(\w+ )?([Mm]essages?|[Gg]roups?|[Cc]alls?|[Cc]hats?)( notifications)?"
)
"""A heading whose rows are likely to recur for another case."""
