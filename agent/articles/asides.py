"""Tells which blocks stand beside a procedure, so that a command in them is pointed out and not run."""

import re
from collections.abc import Iterator, Sequence

from models.english.documents import REMARK
from models.extractor.document import Block, Document, Mark

_PLACES = {"note": "in a note or quotation", "code": "in a code block", "caption": "in a caption"}
_LINK_INTO_PAGE = re.compile(r"\]\(#|href=[\"']?#")
_TAG_REACH = 80


def is_aside(block: Block) -> bool:
    return block.kind in _PLACES


def places_beside(blocks: Sequence[Block], document: Document) -> Iterator[str | None]:
    """For each block that stands beside the procedure, where it stands, in words."""
    labelled: Block | None = None
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before and before.kind == "note" and not before.depth and REMARK.fullmatch(before.words.text):
            # A bare "Tips:" stands for the paragraph or the bullets below it.
            labelled = None if block.kind == "heading" or (block.listing and block.listing.ordered) else block
        elif labelled and not (block.listing and block.listing == labelled.listing):
            labelled = None
        yield _PLACES.get("note" if labelled else block.kind) or _by_marks(block, document)


def _by_marks(block: Block, document: Document) -> str | None:
    """A block that is all a link leads to another how-to, and one that is all code is for a shell."""
    words, shared = block.words, Mark.LINK | Mark.CODE
    for letter, start in zip(words.text, words.starts, strict=True):
        if letter.isalpha() and not (shared := shared & document.marks[start]):
            return None
    if shared & Mark.CODE:
        return None if words.text.lstrip('"')[:1].isupper() else _PLACES["code"]
    line = document.source[max(0, block.start - _TAG_REACH) : block.start].rpartition("\n")[2]
    contents = _LINK_INTO_PAGE.search(line + document.source[words.ends[-1] : words.ends[-1] + len("**](#")])
    return "in a link" if contents or not (block.listing and block.listing.ordered) else None
