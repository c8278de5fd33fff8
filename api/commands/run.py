"""`tapwise run`."""

import getpass
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from agent.errors import BadAnswerError, StaleQuestionError
from agent.runs.request import OFFER_INPUT, Confirm, Request
from api.commands import options
from api.commands.display import say
from api.commands.outputs import make_folder, save_screenshots

if TYPE_CHECKING:
    from agent.runs.record import Event, Question, Run, RunAction
    from agent.runs.service import Service

_NO_DEVICE_CODES = ("device_unavailable", "unknown_device", "no_device")


def run(
    text: options.Text = None,
    file: options.File = None,
    device: options.Device = None,
    inputs: options.Inputs = None,
    secrets: options.Secrets = None,
    env_file: options.EnvFile = None,
    confirm: Annotated[Confirm, Option(help="Which steps need your approval.")] = "risky",
    timeout: Annotated[float | None, Option(min=0.001, max=86_400, help="Stop after this many seconds.")] = None,
    library: options.Library = None,
    title: Annotated[
        str | None, Option("--save", metavar="TITLE", help="If the run succeeds, add it to the library.")
    ] = None,
    screenshots: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Write the screenshots that it names to this folder.")
    ] = None,
    as_json: options.Json = False,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
    policy: options.Policy = "skills",
) -> None:
    """Carry out one how-to or goal, with questions at the prompt."""
    from api.commands.networks import Networks

    networks = Networks(models, provider)
    from agent.library.goals import request_for_goal
    from agent.library.saving import check_names, save
    from agent.runs.planning import describe_passed_over
    from api.startup import open_service
    from models.policy.policy import load_policy

    given = options.input_values(inputs), options.secret_values(secrets)
    settings = Request((), None, *given, confirm, timeout, values=options.env_values(env_file))
    extractor = networks.extractor
    if file:
        request = options.request(text, file, extractor, settings)
    else:
        text, planned = options.plain_plan(text, None, extractor)
    if screenshots:
        make_folder(screenshots)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    learned = load_policy(policy, networks.folder, provider)
    with open_service([device] if device else [], data, networks.grounder, policy=learned) as service:
        if library:
            service.library.open(library)
        if title is not None:
            check_names(service.library, title)
        if not file:
            request = request_for_goal(text or "", planned, settings, service.library, extractor)
        result = _attend(service, service.submit(request), to_stderr=as_json)
        pictures = save_screenshots(result, service.journal, screenshots) if screenshots else {}
    for name, value in result.outputs.items():
        say(f"{name} = {value}", to_stderr=as_json)
    for name, path in pictures.items():
        say(f'The screenshot "{name}" is {path}.', to_stderr=True)
    for clause in (clause for clause in result.passed_over if clause.role != "title"):
        say(f"Passed over {describe_passed_over(clause.text, clause.role)}.", to_stderr=True)
    for key in result.unused_inputs:
        say(f'The input "{key}" was not used.', to_stderr=True)
    if as_json:
        print(result.model_dump_json(ensure_ascii=True))
    if result.status != "succeeded":
        raise Exit(2 if result.error and result.error.code in _NO_DEVICE_CODES and not result.actions else 1)
    if title is not None:
        say(f"Saved as {save(result, title, (), service.library, extractor)[0]}.", to_stderr=True)


def _attend(service: "Service", run_id: str, *, to_stderr: bool) -> "Run":
    """Show the run's progress and put its questions. With nobody to ask, the result is the run at its question."""
    unanswered, seen = None, 0
    while True:
        try:
            for event in service.follow(run_id, seen):
                seen = event.id
                _show(event, to_stderr=to_stderr)
                if event.question and not _put(service, run_id, event.question):
                    unanswered = service.run(run_id)
                    key = OFFER_INPUT if event.question.code == "how_to" else event.step
                    sure = ", which holds only for a sure match" * (key == OFFER_INPUT)
                    advice = f"Answer in advance with --input {key}=ANSWER{sure}."
                    say(f"Nobody is here to answer. {advice}", to_stderr=True)
                    service.cancel(run_id)
            return unanswered or service.run(run_id)
        except KeyboardInterrupt:
            service.cancel(run_id)


def pair(action: "RunAction") -> str:
    label, point = action.label and f'"{action.label}"', action.point and f"at {action.point}"
    typed = f'with "{action.text}"' if action.op == "TEXT" else None
    what = " ".join(filter(None, [action.op, label, point, typed]))
    return f"    screen {action.screen[:8]} -> {what}: {action.outcome}"


def _show(event: "Event", *, to_stderr: bool) -> None:
    if event.action:
        say(pair(event.action), to_stderr=to_stderr)
    elif event.step_status != "done":
        indent = "    " if event.type == "departure" or event.step_status == "skipped" else ""
        say(indent + event.message, to_stderr=to_stderr)


def _put(service: "Service", run_id: str, question: "Question") -> bool:
    """Whether there was someone to ask."""
    if question.options:
        say(f"    {' | '.join(question.options)}", to_stderr=True)
    while sys.stdin.isatty():
        print("> ", end="", file=sys.stderr, flush=True)
        try:
            service.answer(run_id, question.id, getpass.getpass("") if question.secret else input())
        except BadAnswerError as error:
            say(str(error), to_stderr=True)
        except StaleQuestionError:
            return True
        except EOFError:
            break
        else:
            return True
    return False
