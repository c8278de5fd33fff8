"""Whether a label is a name in the phone's language."""

from dataclasses import dataclass

from models.english.guards.ordinary import is_ordinary
from models.english.prompts import is_main_switch_of
from models.languages.judge import SURE, Judge
from models.languages.labels import page_of_main_switch, stock_meanings
from models.languages.names import english_keys
from models.screen.grouping import LETTERS
from models.screen.language import is_english
from models.wording import fold, wording

_NEARLY_SURE = SURE - 0.01


@dataclass(frozen=True, slots=True)
class Translation:
    needed: bool
    """Not on an English screen, where a name is only its own words."""
    judge: Judge

    def is_foreign(self, label: str) -> bool:
        return self.needed and LETTERS.search(label) is not None and not is_ordinary(label)

    def chance(self, name: str, label: str) -> float:
        """That the label is the English name in another language. It is 1 only for Android's own names."""
        if not (self.needed and name and label):
            return 0.0
        if wording(name).key in english_keys(label):
            return 1.0
        if not (self.is_foreign(label) and _may_be_english(name)):
            return 0.0
        # A word that is known to have another meaning is never sure.
        most = _NEARLY_SURE if english_keys(label) or stock_meanings(label) else 0.999
        return min(self.judge.chance(wording(name).plain, label), most)

    def opposes(self, name: str, label: str) -> bool:
        """Whether the label is rather a contrary of the English name, or has another number."""
        return self.is_foreign(label) and _may_be_english(name) and self.judge.opposes(wording(name).plain, label)

    def translates(self, name: str, label: str) -> bool:
        """Whether the label is surely the English name in another language."""
        return self.chance(name, label) >= SURE

    def is_name(self, name: str, label: str) -> bool:
        """In the same words or in another language."""
        return bool(name and label) and (wording(name).key == wording(label).key or self.translates(name, label))

    def is_main_switch(self, name: str, label: str) -> bool:
        """As "Use Wi-Fi" and "WLAN verwenden" are of "Wi-Fi"."""
        return is_main_switch_of(fold(label), fold(name)) or self.is_name(name, page_of_main_switch(label))


def _may_be_english(name: str) -> bool:
    """A name in the phone's own words is only those words."""
    return LETTERS.search(name) is not None and is_english(name) is not False
