"""Whether a procedure is run again, and what its attempts add up to."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.articles.results import Checked, Finding

_IN_THE_TEXT = ("unknown_value", "bad_file", "bad_step", "too_many_steps", "unread")
"""The codes of faults that no phone has a part in, and that every attempt would meet."""
_AFTER_RISK = "it may have taken a risky action. Allow that with --retry-risky."


@dataclass(frozen=True, slots=True)
class Retries:
    count: int = 0
    after_risk: bool = False
    """Even where an attempt has taken a risky action."""

    def allow(self, attempts: Sequence[Checked]) -> bool:
        return self._are_left_for(attempts) and not attempts[-1].took_risk

    def outcome(self, attempts: Sequence[Checked], hindrance: str = "") -> Checked:
        """Only a pass outweighs a broken attempt. Whatever else stopped a later one must not hide it.

        `hindrance` says why an attempt that was allowed could not be made.
        """
        numbered = [one.model_copy(update={"attempt": number}) for number, one in enumerate(attempts, 1)]
        result = numbered[-1]
        if result.result not in ("passed", "drifted"):
            result = next((one for one in numbered if one.result == "broken"), result)
        elif len(numbered) > 1:
            finding = Finding(result="flaky", code="flaky", message=f"It passed only at attempt {result.attempt}.")
            result.result, result.findings = "flaky", [finding, *result.findings]
        if self._are_left_for(attempts) and (cause := _AFTER_RISK if attempts[-1].took_risk else hindrance):
            remark = Finding(result="passed", code="not_retried", message=f"It was not run again, as {cause}")
            result.findings = [*result.findings, remark]
        result.other_attempts = [one for one in numbered if one is not result]
        return result

    def _are_left_for(self, attempts: Sequence[Checked]) -> bool:
        codes = [one.code for one in attempts[-1].findings if one.result in ("broken", "not checked")]
        return len(attempts) <= self.count and bool(codes) and not any(code in _IN_THE_TEXT for code in codes)
