"""What a replay tells: lines for each task as it ends, and totals for all of them."""

from collections import Counter, defaultdict

from agent.replay.offline import ScoredTask
from agent.replay.online import VERDICTS, ComparedTask

_MEASURES = {"exact": "exact object", "row": "same row"}


class RecordedReport:
    def __init__(self) -> None:
        self._tasks = self._unscored = 0
        self._sums: defaultdict[str, float] = defaultdict(float)

    @property
    def complete(self) -> float:
        return self._percent("row complete")

    def add(self, task: ScoredTask) -> list[str]:
        self._tasks += 1
        self._unscored += len(task.unscored_text)
        self._sums["unasked"] += task.unasked
        for name, measure in (("exact", task.exact), ("row", task.row)):
            self._sums[f"{name} complete"] += measure.complete
            self._sums[f"{name} partial"] += measure.partial
        exact, row = task.exact.failure, task.row.failure
        failures = [(exact if exact != row else None, " (exact object only)"), (row, "")]
        return [f"{task.id}: step {one.step + 1}{scope}: {one.message}" for one, scope in failures if one]

    def totals(self) -> dict[str, object]:
        figures = {name: {of: self._percent(f"{name} {of}") for of in ("complete", "partial")} for name in _MEASURES}
        rest = {"unasked": self._percent("unasked"), "unscored_text": self._unscored}
        return {"measured_on": "recorded", "n": self._tasks, **figures, **rest}

    def summary(self) -> list[str]:
        lines = [f"{_tasks(self._tasks)} on recorded screens, in percent:", f"{'complete':>24}{'partial':>10}"]
        for name, title in _MEASURES.items():
            lines.append(f"{title:14}{self._percent(f'{name} complete'):10.1f}{self._percent(f'{name} partial'):10.1f}")
        if self._unscored:
            lines.append(f"Typed text is unscored in {self._unscored} of the steps. A TFRecord needs --vocab for it.")
        return lines

    def _percent(self, name: str) -> float:
        return round(100 * self._sums[name] / self._tasks, 1)


class LiveReport:
    """`measured_on` is `virtual` or `live`."""

    def __init__(self, device: str, measured_on: str) -> None:
        self._device, self._measured_on = device, measured_on
        self._tasks: Counter[str] = Counter()
        self._steps: Counter[str] = Counter()

    @property
    def complete(self) -> float:
        return round(100 * (1 - self._tasks["diverged"] / self._tasks.total()), 1)

    def add(self, task: ComparedTask) -> list[str]:
        self._tasks[task.verdict] += 1
        self._steps.update(step.verdict for step in task.steps)
        lines = [f"{task.id}: {task.verdict}" + (f" (run {task.run})" if task.run else "")]
        for step in task.steps:
            labels = (("recorded", step.recorded), ("touched", step.touched))
            told = ", ".join(f'{name} "{label}"' for name, label in labels if label is not None)
            lines.append(f"    step {step.step + 1}: {step.verdict}: {'. '.join(filter(None, [told, step.reason]))}")
        return lines

    def totals(self) -> dict[str, object]:
        return {
            "measured_on": self._measured_on,
            "device": self._device,
            "n": self._tasks.total(),
            "complete": self.complete,
            "steps": {verdict: self._steps[verdict] for verdict in VERDICTS},
        }

    def summary(self) -> list[str]:
        steps = ", ".join(f"{self._steps[verdict]} {verdict}" for verdict in VERDICTS if self._steps[verdict])
        return [
            f"{_tasks(self._tasks.total())} on {self._device}: {self.complete}% complete. Steps: {steps or 'none'}."
        ]


def _tasks(count: int) -> str:
    return f"{count} task{'s' * (count != 1)}"
