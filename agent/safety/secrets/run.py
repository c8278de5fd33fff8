"""One run's secrets, which grow as its screens tell more, and its plan and messages without them."""

from dataclasses import replace

from agent.runs.record import PassedClause, Run
from agent.runs.request import Request
from agent.runs.values import is_only_names
from agent.safety.secrets.keypad import asks_for_pin, spellings, stated_keys, without_digits, without_quoted_digits
from agent.safety.secrets.masking import MASK, Secrets, masked
from agent.safety.secrets.phone import PhoneSecrets
from agent.safety.secrets.places import Place
from agent.safety.secrets.planned import Planned, Value
from agent.safety.secrets.screens import Sight, is_for_secret, sight_of
from agent.safety.secrets.shapes import secret_shapes
from agent.speech import quoted
from emulator.screen import Screen
from models.english.guards.statements import looks_made_up
from models.screen.pages import focused_fields, front_package
from models.step import Span, words

_SPANS = ("verb", "target", "argument", "context", "option", "unless", "condition")


class RunSecrets:
    """A text to type is *held back*, which masks it like a secret, until its field is seen to be a plain one."""

    def __init__(self, request: Request, phone: PhoneSecrets) -> None:
        self._request, self._phone, self._known = request, phone, Secrets()
        self._planned = planned = Planned(request)
        self._values, self._held = list(planned.secrets()), planned.held_back()
        self._typing_secrets = set(planned.typing_secrets)
        self._held_in_messages, self._held_on_screens = Secrets(), Secrets()
        self._changes: dict[str, str] = {}
        self._numbers = spellings(request.steps)
        self.keys = stated_keys(request)
        """The steps that tap a digit of a PIN."""
        for value in self._values:
            value.add_to(self._known)
        labels = {words(step.target).casefold() for step in request.steps if step.kind == "tap" and not step.unsure}
        for value in self._held.values():
            for spelling in value.spellings:
                # Plain words are likely to be a row's label too, which the person must still be able to hear.
                if looks_made_up(spelling):
                    self._held_on_screens.add(spelling)
                if spelling.casefold() not in labels or looks_made_up(spelling):
                    self._held_in_messages.add(spelling, value.lead)

    def share(self) -> None:
        """Let the phone's later runs know them, as the person may type one by hand."""
        for value in self._values:
            for spelling in value.spellings if value.sure else ():
                self._phone.add(spelling)

    def keep(self, text: str, index: int | None) -> bool:
        """The step is to type this in secret. Whether that is news."""
        news = self._phone.add(text)
        value = Value(tuple(self._request.quotes.spellings(text)))
        if index is not None and index not in self._typing_secrets:
            self._typing_secrets.add(index)
            if own := self._planned.typed(index):
                self._values.append(own)
                news = own.add_to(self._known) or news
        return value.add_to(self._known) or news

    def is_secret(self, text: str, index: int, screen: Screen) -> bool:
        """Whether the step is about to type a secret into the field that has the focus. If so, the app is noted."""
        fields = focused_fields(screen)
        secret = index in self._typing_secrets or any(is_for_secret(screen, field) for field in fields)
        if secret := secret or any(secret_shapes(text)):
            self._phone.note(Place(fields[0].package if fields else front_package(screen), len(text)))
        return secret

    def is_known(self, value: str) -> bool:
        return self._known.fills(value, field=True) or bool(self._known.places(value))

    def learn_keys(self, index: int, screen: Screen) -> bool:
        """Whether it is news that the step taps a digit of a PIN."""
        number = next((number for number in self._numbers if index in number), None)
        if not number or index in self.keys or not asks_for_pin(screen):
            return False
        self.keys.update(number)
        return True

    def release(self, index: int) -> bool:
        """The step's field is a plain one. Whether its text had been held back."""
        if not (value := self._held.pop(index, None)):
            return False
        for spelling in value.spellings:
            if not any(spelling in other.spellings for other in self._held.values()):
                self._held_in_messages.discard(spelling)
                self._held_on_screens.discard(spelling)
        return True

    def see(self, screen: Screen) -> Sight:
        sight = sight_of(screen, self._phone, self._known, self._held_on_screens)
        self._changes = sight.changes
        return sight

    def mask_stored(self, xml: str) -> str:
        return sight_of(Screen(xml), self._phone, self._known).xml

    def mask_label(self, label: str) -> str:
        """For the screen's words."""
        return self._changes.get(label) or self._mask(label, self._held_on_screens)

    def mask_typed(self, text: str, index: int) -> str:
        whole = index in self._typing_secrets or any(one.fills(text, field=True) for one in (self._known, self._phone))
        return MASK * len(text) if whole else self._mask(text, self._held_on_screens)

    def mask(self, message: str) -> str:
        for text, hidden in self._changes.items():
            message = message.replace(quoted(text), quoted(hidden))
        return self._mask(without_quoted_digits(message) if self.keys else message, self._held_in_messages)

    def write_plan(self, record: Run) -> None:
        """Give the record the request's text and steps, masked by what is known now."""
        request, source = self._request, self._request.instruction or ""
        places = [value.place for value in (*self._values, *self._held.values()) if value.place]
        places += [(key.start, key.end) for index in self.keys if (key := request.steps[index].target)]
        text = masked(self._mask(source, self._held_on_screens), places)

        def mask(span: Span | None, *, whole: bool = False) -> Span | None:
            """A span may hold only a part of a secret, which its place in the text tells."""
            if not span:
                return None
            written, hidden = source[span.start : span.end], text[span.start : span.end]
            if written == span.text:
                return replace(span, text=hidden)
            said = self._mask(span.text, self._held_in_messages)
            in_doubt = hidden != written and said.count(MASK) < hidden.count(MASK) - (len(written) - len(span.text))
            return replace(
                span, text=MASK * len(said) if whole or in_doubt or (hidden != written and said == span.text) else said
            )

        record.instruction = request.instruction and text
        record.passed_over = [
            PassedClause.of(replace(one, span=mask(one.span) or one.span)) for one in request.passed_over
        ]
        for index, (step, stored) in enumerate(zip(request.steps, record.steps, strict=True)):
            hides_text = not step.needs_input and (index in self._typing_secrets or index in self._held)
            hides_text = hides_text and not is_only_names(words(step.argument))
            stored.repeats = tuple(mask(repeat) or repeat for repeat in step.repeats)
            for name in _SPANS:
                setattr(stored, name, mask(getattr(step, name), whole=hides_text and name == "argument"))
            if index in self.keys and stored.target:
                stored.target = replace(stored.target, text=without_digits(stored.target.text))
            stored.readings = tuple(replace(reading, target=mask(reading.target)) for reading in step.readings)
        record.name_itself()

    def _mask(self, text: str, held: Secrets) -> str:
        return masked(text, (place for one in (self._known, self._phone, held) if one for place in one.places(text)))
