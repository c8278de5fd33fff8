"""The loop's side of a step: the run that it belongs to, and what must outlast an attempt. No skill sees it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, takewhile

from agent.errors import NotFoundError
from agent.finding.bearings import Bearings
from agent.runs.control import RunControl
from agent.runs.inputs import Input, Inputs
from agent.runs.questions import Answer, Asking, understand
from agent.runs.values import Values
from agent.safety.secrets import types_secret
from agent.speech import quoted
from agent.steps.moves import Move, Moves
from agent.steps.settle import Watcher
from agent.steps.view import View
from emulator.action import Action
from emulator.device import TimesOut
from emulator.remote import RemoteDevice
from emulator.screen import Screen
from models.english.instructions import reply_in
from models.extractor.branches import order_of_doing
from models.grounder.grounder import Grounder
from models.screen.identity import Page

_STEPS_IN_SIGHT = 8
_MOST_DECLINES = 5
_MOST_OUTAGES = 5
_KEEPER_PAUSE = 1.0


class ActiveRun:
    """What the steps of one run share. It belongs to the run's own thread."""

    def __init__(self, control: RunControl, grounder: Grounder) -> None:
        self.control, self.grounder = control, grounder
        self.watcher = Watcher(control.phone.device, control.phone.clock, control.phone.outcomes)
        self.inputs = Inputs(control.request, control.recorder.use_input)
        self.values = Values(control.request)
        self.sequence = [one for one in order_of_doing(control.request.steps) if one not in control.request.settled]
        """The steps' indexes, in the order of doing."""
        self.touched: set[str] = set()
        self.counter: tuple[Action, str | None] | None = None
        """The last action with its label, if that was a tap on a counter's button."""
        self.bearings = Bearings(control.phone.clock)
        self.visited: dict[Page, Screen] = {}
        """In guide mode, the last screen of each page on which directions were given."""

    def stay_awake(self) -> None:
        """A phone whose screen times out may lock, and tapwise enters no PIN."""
        if isinstance(device := self.control.phone.device, TimesOut):
            device.stay_awake()

    @contextmanager
    def kept_awake(self) -> Iterator[None]:
        """For while the run's own thread waits for the person."""
        over = threading.Event()

        def keep() -> None:
            while not over.wait(_KEEPER_PAUSE):
                self.stay_awake()

        keeper = threading.Thread(target=keep, name="keeps the phone awake", daemon=True)
        keeper.start()
        try:
            yield
        finally:
            over.set()
            keeper.join()


class ActiveStep:
    def __init__(self, run: ActiveRun, place: int) -> None:
        """`place` is its position in the run's sequence."""
        self.run, self.place, self.index = run, place, run.sequence[place]
        self.last_move: Move | None = None
        """The last that was sent of the step's own, as against those on the way."""
        self.switch_deferred = False
        self.doubles = False
        """The first half of a double tap is held, to be sent with the second."""
        self.outdated_by_picture = False
        """The last move's target went while its screenshot was taken."""
        self._named_label, self._preface = False, ""
        self._declines_left, self._outages, self._input_spent = _MOST_DECLINES, 0, False
        self._awaited: dict[Asking, Answer] = {}
        self._lasting: dict[Asking, Answer] = {}
        self.view = self._view()
        run.bearings.ends.clear()

    @property
    def input(self) -> Input | None:
        return None if self._input_spent else self.run.inputs.of(self.index)

    def stretch(self, belongs: Callable[[int], bool]) -> list[int]:
        """Its index, and those of the steps that follow for as long as they belong with it."""
        return [self.index, *takewhile(belongs, islice(self.run.sequence, self.place + 1, None))]

    def spend_input(self) -> None:
        assert self.input
        self.run.inputs.use(self.input)
        self._input_spent = True

    def is_wanted(self) -> bool:
        """Any input but a no asks for an optional step. One that is the step's value is left for its skill."""
        if not self.input:
            return False
        reply = reply_in(self.input.value)
        if reply or not self.view.step.needs_input:
            self.spend_input()
        return reply not in ("no", "skip")

    def ask(self, asking: Asking) -> Answer | None:
        """The answer from earlier in the step, from the inputs, or from the person.

        The phone is theirs while they think. So an answer that lets the step go on is held until the same question
        comes up on the new screen, and None is returned for now.
        """
        answer = self._lasting.get(asking) or self._awaited.pop(asking, None)
        foreseen = asking.foreseen and self.run.inputs.may_answer(self.index, asking.code)
        if not answer and foreseen and self.input and (answer := understand(asking, self.input.value)):
            self.spend_input()
        if not answer:
            with self.run.kept_awake():
                put = replace(asking, message=self._preface + asking.message)
                answer = self.run.control.ask(put, self.run.watcher.screen)
            self._named_label = asking.kind == "choose" and not answer.reply and answer.value not in asking.options
            self._preface = ""
            self.run.watcher.stale = True
            if answer.reply not in ("no", "skip"):
                self._awaited = {asking: answer}
                return None
        if asking.lasting and (answer.reply == "yes" or answer.value in asking.options):
            self._lasting[asking] = answer
        return answer

    def asking_again(self, moves: Callable[[], Moves[None]]) -> Moves[None]:
        """A label that the person names may have been misheard. If it is not there, the step starts again."""
        while True:
            try:
                return (yield from moves())
            except NotFoundError as missing:
                if not self._named_label or self.last_move:
                    raise
                self._named_label, self._preface = False, f"I can't find {quoted(missing.reason.target)}. "

    def watch(self, deadline: float, *, closely: bool = False) -> bool:
        """Watch until the screen changes or the deadline passes, and tell which.

        `closely` is for a person's touches, which may follow each other fast after any pause.
        """
        start = self.view.now
        while (remaining := deadline - self.view.now) > 0:
            self.run.control.check()
            self.run.stay_awake()
            # The person may ask what is on the screen meanwhile.
            self.run.control.recorder.notice(self.view.screen)
            if self.run.watcher.settle(min(remaining, 0.25), quiet=0 if closely else self.view.now - start):
                return True
        return False

    def rides_out_outage(self) -> bool:
        self._outages += 1
        return self._outages <= _MOST_OUTAGES

    def count_decline(self, *, closed: bool) -> None:
        """A pop-up that will not close is tapped once, and is then a dialog like any other."""
        self._declines_left = self._declines_left - 1 if closed else 0

    def _view(self) -> View:
        run, index, request = self.run, self.index, self.run.control.request
        following = run.sequence[self.place + 1 : self.place + 1 + _STEPS_IN_SIGHT]
        written = request.steps[index]
        # A value's words must not count among those that say what is expected.
        fill = str if written.kind in ("check", "wait") else run.values.filled_if_known
        return View(
            step=run.values.in_step_if_known(written),
            index=index,
            quote=fill(request.quote(index)),
            clause=fill(request.quotes.around(index)),
            remark=request.remark(index),
            text_so_far=lambda: request.quotes.of_clauses(range(max(0, index - _STEPS_IN_SIGHT), index + 1)),
            step_before=run.values.in_step_if_known(request.steps[index - 1]) if index else None,
            later_steps=tuple(run.values.in_step_if_known(request.steps[later]) for later in following),
            input=self.input,
            types_secret=types_secret(request, index),
            may_decline_popup=lambda: self._declines_left > 0,
            touched=run.touched,
            bearings=run.bearings,
            has_adb=not (request.guide or isinstance(run.control.phone.device, RemoteDevice)),
            fill=run.values.filled,
            written=written,
            _watcher=run.watcher,
            _grounder=run.grounder,
            _phone=run.control.phone,
        )
