"""What a virtual phone saw happen to it, for judging whoever drove it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from emulator.action import Op
from emulator.geometry import Point


@dataclass(frozen=True, slots=True)
class Input:
    op: Op
    time: float
    app: str
    page: str
    """The page that was really there, whatever the dumps showed."""
    label: str | None = None
    """The object that really took the touch or the text, if any did. GRANT and REVOKE: the permission."""
    point: Point | None = None
    end: Point | None = None
    text: str | None = None
    miss: bool = False
    """A touch outside the targets of a scripted page, or one that a transition has swallowed."""


@dataclass(slots=True)
class Record:
    path: Path | None = None
    """A JSON-lines file that gets each input as it arrives."""
    inputs: list[Input] = field(default_factory=list)
    shell: list[str] = field(default_factory=list)
    """Each command line, as it arrived."""
    commands: list[list[str]] = field(default_factory=list)
    """The words of each command that the shell made of those lines, and ran."""
    faults: list[tuple[float, str]] = field(default_factory=list)
    """When each fault struck, and which."""
    dumps: int = 0
    refreshes: int = 0
    """How often a page was pulled past its top far enough to reload."""
    log: list[str] = field(default_factory=list)
    """The typed text that the server has written to the phone's log."""

    @property
    def taps(self) -> list[str | None]:
        """What each touch hit."""
        return [entry.label for entry in self.inputs if entry.op in ("CLICK", "LONG_CLICK")]

    def add(self, entry: Input) -> None:
        self.inputs.append(entry)
        if self.path:
            with self.path.open("a") as file:
                print(json.dumps(asdict(entry)), file=file)
