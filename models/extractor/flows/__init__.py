"""Reads the sentences of flows, which the network was not taught.

Each is shown to it as a plain command. So it still judges what is around one: a condition, a "Don't", a note.
"""

from collections.abc import Callable

from models.extractor.flows.naming import with_names_checked
from models.extractor.flows.repeats import with_repeats
from models.extractor.flows.restoring import restored
from models.extractor.flows.searching import find_phrases
from models.extractor.flows.stand_ins import with_stand_ins
from models.extractor.text.cleaning import Plain
from models.step import Plan


def read_with_flows(plain: Plain, read: Callable[[Plain], Plan]) -> Plan:
    declined: set[int] = set()
    while found := find_phrases(plain, declined):
        plan = restored(read(with_stand_ins(plain, found)), plain, found)
        plan, doubtful = with_names_checked(plan, found.phrases, plain.document.source)
        if not doubtful:
            return with_repeats(plan, plain, found.loops)
        # The text is read three times at most.
        declined |= {one.start for one in found.phrases if one.proof} if declined else doubtful
    return read(plain)
