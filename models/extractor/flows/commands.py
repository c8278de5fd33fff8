"""Makes the steps of a flow's command."""

import re
from dataclasses import replace

from models.english.expectations import is_written_as_label
from models.english.flows.commands import ADDRESS, COMMANDS, DESCRIBES, FILE_FORMAT, FLOW_FILE, NO_DESTINATION, PACKAGE
from models.english.flows.parts import BY_ID
from models.extractor.flows.clause import Clause
from models.extractor.flows.found import Phrase, Proof
from models.step import APP_KINDS, VALUE, Kind, Span, Step, resource_id, words


def command_at(clause: Clause, at: int) -> Phrase | None:
    for kind, form in COMMANDS:
        if (said := form.match(clause.text, at)) and _is_meant(step := _step(clause, kind, said), said):
            steps = (step, replace(step, kind="open")) if _has(said, "again") else (step,)
            return Phrase(clause.start + at, clause.start + said.end(), steps, _proof(step, said))
    return None


def _has(said: re.Match[str], *groups: str) -> bool:
    return any(said.groupdict().get(group) is not None for group in groups)


def _step(clause: Clause, kind: Kind, said: re.Match[str]) -> Step:
    step = Step(kind, verb=clause.span(*said.span("verb")))
    if _has(said, "same"):
        step = replace(step, target=clause.span(*said.span("same")))
    if _has(said, "target"):
        target, exact = clause.target(*said.span("target"))
        step = replace(step, target=target, exact=exact)
    if _has(said, "context"):
        step = replace(step, context=clause.target(*said.span("context"))[0])
    if _has(said, "argument"):
        step = replace(step, argument=clause.literal(*said.span("argument")))
    if kind == "save" and step.argument and (braced := VALUE.fullmatch(step.argument.text)):
        # It names the value, and does not stand for it.
        step = replace(step, argument=Span(braced["name"], step.argument.start + 2, step.argument.end - 1))
    return step


def _is_meant(step: Step, said: re.Match[str]) -> bool:
    """The patterns do not see what is quoted."""
    argument = words(step.argument)
    names = filter(None, (said.groupdict().get(group) for group in ("target", "context")))
    if step.kind != "save" and any(DESCRIBES.search(name) and not BY_ID.fullmatch(name) for name in names):
        return False
    match step.kind:
        case "run":
            return FLOW_FILE.fullmatch(argument) is not None
        case "link":
            is_named = re.search(r"link|url", said.string[said.end("verb") : said.start("argument")], re.I)
            return bool(ADDRESS.fullmatch(argument) and (is_named or re.search(r"://|\}/", argument)))
        case "open":
            return _has(said, "same") or PACKAGE.fullmatch(words(step.target)) is not None
        case "save":
            return VALUE.fullmatch(f"${{{argument}}}") is not None and " as " not in said["target"].casefold()
        case "drag":
            named = all(is_written_as_label(one) or _is_sure(one) for one in (said["target"], said["context"]))
            return _has(said, "called", "marked") or (named and not NO_DESTINATION.match(words(step.context)))
    return True


def _is_sure(name: str) -> bool:
    return bool(VALUE.search(name) or PACKAGE.fullmatch(name) or BY_ID.fullmatch(name) or '"' in name)


def _proof(step: Step, said: re.Match[str]) -> Proof | None:
    name = words(step.target)
    if _has(said, "same"):
        return "same_app"
    if step.kind in APP_KINDS:
        is_app = step.kind in ("grant", "revoke") or (
            (step.kind != "stop" or _has(said, "forced")) and name[:1].isupper()
        )
        sure = is_app or _has(said, "marked", "called") or _is_sure(name)
        return None if sure else "opened_app"
    if step.kind == "clear" and name:
        return None if _has(said, "called") or resource_id(step) else "typed_field"
    if step.kind == "save":
        variable = words(step.argument)
        is_upper = variable.isupper() and not FILE_FORMAT.fullmatch(variable)
        is_variable = (
            "$" in said["argument"] or "_" in variable or _has(said, "variable") or (is_upper and len(variable) > 3)
        )
        says_as = said.string[: said.start("argument")].casefold().endswith(" as ")
        return None if is_variable or (_has(said, "marked") and (says_as or is_upper)) else "used_value"
    return None
