"""The errors of runs: those that refuse a request, and those that end a run."""

import logging
import traceback

from agent.codes import Cause, Reason
from agent.speech import describe_reason
from emulator.errors import TapwiseError


class EmptyInstructionError(TapwiseError):
    code = "empty_instruction"


class InstructionTooLongError(TapwiseError):
    code = "instruction_too_long"


class NoStepsError(TapwiseError):
    code = "no_steps"


class BadStepError(TapwiseError):
    code = "bad_step"


class UnknownValueError(TapwiseError):
    code = "unknown_value"


class TooManyStepsError(TapwiseError):
    code = "too_many_steps"


class DeviceNeededError(TapwiseError):
    code = "device_needed"


class DeviceNameError(TapwiseError):
    code = "device_name_refused"


class QueueFullError(TapwiseError):
    code = "queue_full"


class ShuttingDownError(TapwiseError):
    code = "shutting_down"


class UnknownRunError(TapwiseError):
    code = "unknown_run"


class UnknownScreenError(TapwiseError):
    code = "unknown_screen"


class StaleQuestionError(TapwiseError):
    code = "stale_question"


class BadAnswerError(TapwiseError):
    code = "bad_answer"


class RunActiveError(TapwiseError):
    code = "run_active"


class NothingToUndoError(TapwiseError):
    code = "nothing_to_undo"


class NotMendableError(TapwiseError):
    code = "not_mendable"


class AlreadyMendedError(TapwiseError):
    code = "already_mended"


class PhoneMovedError(TapwiseError):
    code = "phone_moved"


class PhoneInUseError(TapwiseError):
    code = "device_busy"

    def __init__(self) -> None:
        super().__init__("Another run has this phone. Wait for it to end, or cancel it.")


class NoDemoError(TapwiseError):
    code = "not_a_demo"

    def __init__(self) -> None:
        super().__init__("Only a demo phone of `tapwise serve --device demo` can be reset.")


class KeyReusedError(TapwiseError):
    code = "idempotency_key_reused"


class JournalError(TapwiseError):
    code = "journal_unavailable"


class RequestTooLargeError(TapwiseError):
    code = "body_too_large"


class FleetError(TapwiseError):
    """Temporal or a worker can't be reached, or a fleet is not set up."""

    code = "fleet_unavailable"


class BadFileError(TapwiseError):
    code = "bad_file"


class NoLibraryError(TapwiseError):
    code = "no_library"


class NotSavedError(TapwiseError):
    code = "not_saved"


class AlreadySavedError(TapwiseError):
    code = "already_saved"


class RelayedError(TapwiseError):
    """Another process raised it, and only its code and message have come across."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class StopError(TapwiseError):
    """Ends a run at its current step."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(describe_reason(reason))
        self.code, self.reason = reason.cause.code, reason


class NotFoundError(StopError):
    """A step's target is not there. The run goes on if the step is optional or has a fallback."""


class Skip(Exception):
    """Ends a step that need not be done."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.cause.code)
        self.reason = reason


def unforeseen(error: Exception) -> StopError:
    """Its message may quote a secret, so only its type and place are logged."""
    logging.getLogger("tapwise").error("%s\n%s", type(error), "".join(traceback.format_tb(error.__traceback__)))
    return StopError(Reason(Cause.INTERNAL_ERROR))
