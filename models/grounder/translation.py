"""Whether a label is a name in the phone's language, for the places that compare words and ground no step."""

from dataclasses import dataclass

from models.english.guards.ordinary import is_ordinary
from models.english.prompts import is_main_switch_of
from models.languages.labels import page_of_main_switch
from models.languages.names import english_keys
from models.screen.grouping import LETTERS
from models.wording import fold, wording


@dataclass(frozen=True, slots=True)
class Translation:
    needed: bool
    """Not on an English screen, where a name is only its own words."""

    def is_foreign(self, label: str) -> bool:
        return self.needed and LETTERS.search(label) is not None and not is_ordinary(label)

    def translates(self, name: str, label: str) -> bool:
        """Whether the label is surely the English name in another language."""
        return self.needed and wording(name).key in english_keys(label)

    def is_name(self, name: str, label: str) -> bool:
        """In the same words or in another language."""
        return bool(name and label) and (wording(name).key == wording(label).key or self.translates(name, label))

    def is_main_switch(self, name: str, label: str) -> bool:
        """As "Use Wi-Fi" and "WLAN verwenden" are of "Wi-Fi"."""
        return is_main_switch_of(fold(label), fold(name)) or self.is_name(name, page_of_main_switch(label))
