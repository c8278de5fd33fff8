"""Why a run stops, skips a step or departs from its text: every cause, with the code that callers see."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

Meaning = Literal["wrong", "undecided", "trouble", "harmless"]
"""What a cause says of the text.

wrong: the phone was read well, and it is not as the text says. undecided: the text may well be right, but only a person
could tell. trouble: the phone or tapwise failed, which says nothing of the text. harmless: the run goes on.
"""

QuestionCode = Literal[
    "risky", "confirm", "needs_input", "ambiguous", "alternatives", "manual_step", "unexpected_dialog", "no_switch",
    "unclear", "condition", "unsure", "unsaved_work", "how_to", "which_setting",
]  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class _Row:
    """Never equal to another, so that causes which share a code stay apart in the enum."""

    code: str
    meaning: Meaning = "harmless"


class Cause(Enum):
    """Codes are a contract, listed in docs/runs.md. Causes that differ only in what is said share one."""

    # The run stops.
    NOT_FOUND = _Row("not_found", "wrong")
    APP_NOT_FOUND = _Row("not_found", "wrong")
    NOT_IN_SETTINGS = _Row("not_found", "wrong")
    DISABLED = _Row("disabled", "wrong")
    ONLY_A_LABEL = _Row("no_effect", "wrong")
    SWITCH_UNCHANGED = _Row("switch_unchanged", "wrong")
    VALUE_NOT_SET = _Row("value_not_set", "wrong")
    NOT_A_FIELD = _Row("not_a_field", "wrong")
    TEXT_MISMATCH = _Row("text_mismatch", "wrong")
    PASSWORD_UNREADABLE = _Row("text_mismatch", "wrong")
    SHOULD_BE_SHOWN = _Row("check_failed", "wrong")
    SHOULD_BE_ABSENT = _Row("check_failed", "wrong")
    SHOULD_BE_IN_STATE = _Row("check_failed", "wrong")
    SHOULD_NOT_BE_IN_STATE = _Row("check_failed", "wrong")
    STILL_LOADING = _Row("wait_expired", "wrong")
    DID_NOT_APPEAR = _Row("wait_expired", "wrong")
    DID_NOT_BECOME = _Row("wait_expired", "wrong")
    DID_NOT_GO_AWAY = _Row("wait_expired", "wrong")
    DID_NOT_COMPARE = _Row("wait_expired", "wrong")
    SHOULD_COMPARE = _Row("check_failed", "wrong")
    SHOULD_COUNT = _Row("check_failed", "wrong")
    NEVER_CAME_TRUE = _Row("repeat_expired", "wrong")
    TOO_MANY_ROUNDS = _Row("repeat_expired", "wrong")
    NO_PACKAGE = _Row("not_found", "wrong")
    NO_PLACE_TO_DROP = _Row("not_found", "wrong")
    NOT_ROTATED = _Row("no_effect", "wrong")
    STAYS_OPEN = _Row("no_effect", "wrong")
    HOLDS_NOTHING = _Row("no_value", "wrong")
    SEVERAL = _Row("no_value", "wrong")
    NOT_SAVED = _Row("unknown_value", "wrong")
    EMPTY_NAME = _Row("bad_value", "wrong")
    BAD_VALUE = _Row("bad_value", "wrong")
    VALUES_TOO_LONG = _Row("bad_value", "wrong")
    NO_SCREENSHOT = _Row("action_refused", "trouble")
    COVERED = _Row("covered", "undecided")
    UNSTEADY = _Row("unsteady", "undecided")
    CLOSED_BY_SCROLL = _Row("unsteady", "undecided")
    ENDLESS_LIST = _Row("endless_list", "undecided")
    SWITCH_HIDDEN = _Row("not_confirmed", "undecided")
    NO_FOCUS = _Row("no_focus", "undecided")
    NO_DIRECTION = _Row("unclear", "undecided")
    NOTHING_DONE = _Row("nothing_done", "undecided")
    NO_ALTERNATIVE = _Row("no_alternative", "undecided")
    NOT_UNDONE = _Row("not_undone", "undecided")
    DECLINED = _Row("declined", "undecided")
    APP_NOT_OPENED = _Row("app_not_opened", "trouble")
    NO_MAIN_PAGE = _Row("no_main_page", "trouble")
    ASKS_TO_SAVE = _Row("unsaved_work", "trouble")
    POLICY_REFUSED = _Row("policy_refused", "trouble")
    OUTCOME_UNKNOWN = _Row("outcome_unknown", "trouble")
    LOCKED = _Row("locked", "trouble")
    NO_SCREEN = _Row("no_screen", "trouble")
    DEVICE_BUSY = _Row("device_busy", "trouble")
    CLAIM_FAILED = _Row("device_busy", "trouble")
    TIMEOUT = _Row("timeout", "trouble")
    QUESTION_EXPIRED = _Row("question_expired", "trouble")
    GUIDE_EXPIRED = _Row("question_expired", "trouble")
    CANCELLED = _Row("cancelled", "trouble")
    INTERRUPTED = _Row("interrupted", "trouble")
    WORKER_CUT_OFF = _Row("interrupted", "trouble")
    WORKER_LOST = _Row("worker_lost", "trouble")
    INTERNAL_ERROR = _Row("internal_error", "trouble")

    # A step is skipped. NOT_FOUND, ON_THE_PAGE and MISSING_ROW may skip one too.
    ALREADY_SET = _Row("already_set")
    NO_KEYBOARD = _Row("already_set")
    SO_ALREADY = _Row("already_set")
    NO_ROUNDS = _Row("condition_not_met")
    WITHHELD = _Row("withheld")
    NOT_ASKED_FOR = _Row("optional")
    OTHER_ALTERNATIVE = _Row("other_alternative")
    ANNOUNCES_ALTERNATIVES = _Row("announcement")
    FALLBACK_NOT_NEEDED = _Row("fallback_not_needed")
    FALLBACK_STOOD_IN = _Row("fallback_stood_in")
    CONDITION_NOT_MET = _Row("condition_not_met")
    OTHER_BRANCH = _Row("condition_not_met")
    UNSURE_AND_ABSENT = _Row("unsure")
    UNSURE_AND_FAILED = _Row("unsure")
    BYPASSED = _Row("searched")
    LEFT_OUT = _Row("left_out")
    DONE_EARLIER = _Row("done_earlier")
    SKIPPED_BY_PERSON = _Row("skipped_by_person")
    DONE_BY_PERSON = _Row("done_by_person")

    # The run departs from the text, and goes on.
    RENAMED = _Row("renamed")
    REREAD = _Row("reread")
    ON_THE_PAGE = _Row("already_done")
    MISSING_ROW = _Row("missing_row")
    EXPANDED = _Row("expanded")
    MOVED = _Row("moved")
    SEARCHED = _Row("searched")
    POPUP_DECLINED = _Row("popup")
    DIALOG_IN_THE_WAY = _Row("popup")
    NOTHING_CHANGED = _Row("no_effect")
    NO_VISIBLE_EFFECT = _Row("no_effect")

    @property
    def code(self) -> str:
        return self.value.code


def meaning_of_error(code: str) -> Meaning:
    """The errors of the phone and the journal are classes of their own, and are all trouble."""
    rows = (cause.value for cause in Cause)
    return next((row.meaning for row in rows if row.code == code and row.meaning != "harmless"), "trouble")


@dataclass(frozen=True, slots=True)
class Reason:
    """A cause with its particulars, from which `agent.speech` makes the sentence. It may hold a secret."""

    cause: Cause
    target: str = ""
    """The text's words for the thing."""
    label: str = ""
    """The screen's words for it."""
    heading: str = ""
    """The page's title, or what a dialog says."""
    state: str = ""
    """on, off, a value, or an end of a list."""
    detail: str = ""
    nearest: tuple[str, ...] = ()
    seconds: float = 0
