"""What is known of one phone's secrets."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict

from agent.errors import JournalError
from agent.runs.journal import MOST_PLACES, Journal
from agent.safety.secrets.masking import Secrets
from agent.safety.secrets.places import Place

_MOST_SECRETS = 1000


class PhoneSecrets(Secrets):
    """The values that this process knows, and the places where any process has seen one."""

    def __init__(self) -> None:
        super().__init__(_MOST_SECRETS)
        self._places_lock = threading.Lock()
        self._places: dict[Place, None] = {}
        self._unsaved: list[Place] = []
        self._names: set[str] = set()
        self._journal: Journal | None = None

    def recall(self, journal: Journal, name: str) -> None:
        """Take in the places that are stored under one of the phone's names. New ones are stored under it too."""
        stored = [Place(**json.loads(place)) for place in journal.secret_places(name)]
        with self._places_lock:
            self._journal = journal
            self._names.add(name)
            self._places = dict.fromkeys([*stored, *self._places][-MOST_PLACES:])

    def note(self, place: Place) -> None:
        with self._places_lock:
            if place not in self._places:
                self._places[place] = None
                self._unsaved = [*self._unsaved[-MOST_PLACES:], place]

    def save(self) -> None:
        """Store the new places. If the journal can't take them now, they are kept for the next time."""
        with self._places_lock:
            places, journal, names = list(self._unsaved), self._journal, list(self._names)
        if places and journal:
            with suppress(JournalError):
                journal.add_secret_places([(name, json.dumps(asdict(place))) for place in places for name in names])
                with self._places_lock:
                    self._unsaved = [place for place in self._unsaved if place not in places]

    def places_in(self, package: str) -> list[Place]:
        with self._places_lock:
            return [place for place in self._places if place.package == package]
