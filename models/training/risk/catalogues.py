"""Interface texts and names in many languages, from gettext catalogues and the packages of the `train-risk` extra."""

import gettext
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from models.risk import LANGUAGES
from models.training.risk.corpus import Entry

_PACKAGES = ("django", "wagtail", "oscar")
_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]|\{\w*\}")
_NOT_PROSE = re.compile(r"[<>%_/\\\n]")
_SHORTCUT = re.compile(r" ?\([_&]\w\)|[_&](?=\w)")
_LONGEST = 150
_NAMED_IN = (
    *("en_US", "en_GB", "en_IN", "es_ES", "pt_BR", "de_DE", "fr_FR", "it_IT", "pl_PL", "ru_RU", "tr_TR", "id_ID"),
    *("vi_VN", "zh_CN", "ja_JP", "ko_KR", "hi_IN", "ar_AA", "nl_NL", "sv_SE", "fi_FI", "cs_CZ", "ro_RO", "hu_HU"),
)


def translations() -> list[Entry]:
    """Of the web frameworks, in all their languages."""
    return _entries(path for package in _PACKAGES for path in sorted(_folder(package).rglob("*.mo")))


def programs(folder: Path, languages: Container[str] = LANGUAGES) -> Iterator[Entry]:
    """Of each desktop program in a folder like /usr/share/locale."""
    paths = [path for path in sorted(folder.glob("*/LC_MESSAGES/*.mo")) if _language(path) in languages]
    if not paths:
        raise FileNotFoundError(f"{folder} holds no gettext catalogues. docs/training.md says how to fill it.")
    for name in sorted({path.name for path in paths}):
        yield from _entries(path for path in paths if path.name == name)


def _language(path: Path) -> str:
    """A language's regional forms count as that language, but for traditional Chinese, which stands beside it."""
    locale = path.parents[1].name
    return "zh_Hant" if re.match("zh_(Hant|TW|HK)", locale) else re.split("[_@]", locale)[0]


def _entries(paths: Iterable[Path]) -> list[Entry]:
    entries: dict[str, Entry] = defaultdict(dict)
    for path in paths:
        language = _language(path)
        for english, text in _catalogue(path):
            entries[english].setdefault(language, text)
    return [entry | {"en": english} for english, entry in entries.items()]


def names(each: int, seed: int) -> Iterator[str]:
    """Of people, places and firms. They belong to no language, however foreign they look."""
    _folder("faker")
    for locale in _NAMED_IN:
        fake = import_module("faker").Faker(locale)
        fake.seed_instance(seed)
        makers = (fake.name, fake.name, fake.first_name, fake.city, fake.street_address, fake.company, fake.email)
        yield from (makers[number % len(makers)]() for number in range(each))


def _folder(package: str) -> Path:
    if not (spec := find_spec(package)) or not spec.origin:
        raise ModuleNotFoundError(f"Training the risk networks needs {package}: pip install 'tapwise[train-risk]'")
    return Path(spec.origin).parent


def _catalogue(path: Path) -> Iterator[tuple[str, str]]:
    try:
        with path.open("rb") as file:
            messages = vars(gettext.GNUTranslations(file))["_catalog"]
    except (ValueError, LookupError):  # A few have a broken header.
        return
    for message, translation in messages.items():
        if isinstance(message, str) and message and translation:
            pair = (message.rpartition("\x04")[2], translation)
            english, text = (_SHORTCUT.sub("", _PLACEHOLDER.sub("{1}", one)) for one in pair)
            if text != english and len(english) < _LONGEST and not _NOT_PROSE.search(english + text):
                yield english, text
