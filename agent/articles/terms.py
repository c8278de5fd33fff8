"""What holds for every procedure of a check, whichever phone takes it."""

from dataclasses import dataclass, field

from agent.articles.retrying import Retries
from agent.runs.request import Request


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a result tells only if asked, as finding it out costs the phone time."""

    pictures: bool = False
    risks: bool = False


@dataclass(frozen=True, slots=True)
class Terms:
    settings: Request
    """A request without steps, which holds the inputs, secrets, values and confirmation."""
    setup: Request | None = None
    retries: Retries = field(default_factory=Retries)
    pictures: bool = False

    @property
    def wanted(self) -> Wanted:
        may_repeat_risk = self.settings.confirm == "none" and self.retries.count > 0
        return Wanted(self.pictures, risks=may_repeat_risk and not self.retries.after_risk)
