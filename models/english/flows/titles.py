"""Tells a flow's first step from a title, when it stands on a line without a full stop."""

from models.english.flows.commands import COMMANDS, FLOW_FILE
from models.english.flows.repeating import BARE_LEAD, REPEAT_LEAD
from models.step import APP_KINDS


def starts_flow(line: str, below: str, *, above_list: bool) -> bool:
    """An article may be called "Clear the data of Maps", and go on with a list or with another app."""
    for kind, form in COMMANDS:
        if not (said := form.match(line)):
            continue
        target, argument = (said.groupdict().get(name) or "" for name in ("target", "argument"))
        if (kind == "run" and FLOW_FILE.fullmatch(argument.strip('"'))) or (kind == "link" and "://" in argument):
            return True
        prepares = (
            target and target.casefold() in below.casefold() if kind in APP_KINDS else kind == "rotate" and argument
        )
        if prepares and not above_list:
            return True
    return bool(REPEAT_LEAD.match(line) or BARE_LEAD.match(line))
