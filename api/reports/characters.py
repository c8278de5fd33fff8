"""Text that any XML or HTML parser reads back as text."""

import re

from api.commands.display import printable

_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def legible(text: object) -> str:
    return _NOT_XML.sub("\ufffd", printable(str(text)))
