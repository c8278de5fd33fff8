"""Finds the quoted stretches of a text, whose words are a label or a value and never a step."""

import re

from models.extractor.text.edited import Range

LONGEST = 5000
MARKS = re.compile(r"""["']|\n\n""")


def find_quotes(text: str) -> list[Range]:
    """The outermost pairs, marks included, in order. A mark with no partner in its paragraph is ignored."""
    opened: dict[str, list[int]] = {'"': [], "'": []}
    pairs: list[Range] = []
    for match in MARKS.finditer(text):
        at, mark = match.start(), match[0]
        if mark not in opened:
            opened = {'"': [], "'": []}
            continue
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        may_open = before in " \n([:>" and (mark == '"' or not after.isspace())
        may_close = not after.isalnum() and (mark == '"' or not before.isspace())
        nests = before.isspace() and not after.isspace() and after not in ".,;"
        if may_close and opened[mark] and not nests:
            start = opened[mark].pop()
            if at - start <= LONGEST:
                while pairs and pairs[-1][0] > start:
                    pairs.pop()
                if not pairs or pairs[-1][1] <= start:
                    pairs.append((start, at + 1))
        elif may_open:
            opened[mark].append(at)
    return pairs


def quoted_mask(text: str) -> bytearray:
    """1 for each character after an opening mark, up to and with the closing one."""
    mask = bytearray(len(text) + 1)
    for start, end in find_quotes(text):
        mask[start + 1 : end] = b"\1" * (end - start - 1)
    return mask
