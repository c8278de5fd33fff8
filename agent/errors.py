"""The errors of runs: those that refuse a request, and those that end a run."""

import logging
import traceback

from emulator.errors import TapwiseError


class EmptyInstructionError(TapwiseError):
    code = "empty_instruction"


class InstructionTooLongError(TapwiseError):
    code = "instruction_too_long"


class NoStepsError(TapwiseError):
    code = "no_steps"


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


class StopError(TapwiseError):
    """Ends a run at its current step. docs/runs.md lists the codes."""

    def __init__(self, code: str, message: str, nearest: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.code, self.nearest = code, nearest


class Skip(Exception):
    """Ends a step that need not be done, with the reason."""


class LookAgain(Exception):
    """The screen may have changed behind the step's back, so its skill must start over from a new one."""


def unforeseen(error: Exception) -> StopError:
    """Its message may quote a secret, so only its type and place are logged."""
    logging.getLogger("tapwise").error("%s\n%s", type(error), "".join(traceback.format_tb(error.__traceback__)))
    return StopError("internal_error", "tapwise itself went wrong, and has stopped. Its log says where.")
