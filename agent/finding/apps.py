"""From an app's name to its package. Android tells no labels over adb, so the rest is left to the launcher."""

import re
from collections.abc import Collection

from agent.runs.phone import Phone
from models.english.instructions import app_name
from models.wording import word_set

SETTINGS_PACKAGE = "com.android.settings"

_KNOWN = {
    "settings": SETTINGS_PACKAGE,
    "clock": "com.google.android.deskclock com.android.deskclock com.sec.android.app.clockpackage",
    "phone": "com.google.android.dialer com.android.dialer com.samsung.android.dialer",
    "contacts": "com.google.android.contacts com.android.contacts com.samsung.android.app.contacts",
    "messages": "com.google.android.apps.messaging com.android.messaging com.samsung.android.messaging",
    "camera": "com.google.android.GoogleCamera com.android.camera2 com.sec.android.app.camera",
    "calculator": "com.google.android.calculator com.android.calculator2 com.sec.android.app.popupcalculator",
    "files": "com.google.android.apps.nbu.files com.google.android.documentsui com.android.documentsui",
    "gmail": "com.google.android.gm",
    "google": "com.google.android.googlequicksearchbox",
    "playstore": "com.android.vending",
    "play": "com.android.vending",
    "drive": "com.google.android.apps.docs",
    "docs": "com.google.android.apps.docs.editors.docs",
    "home": "com.google.android.apps.chromecast.app",
    "meet": "com.google.android.apps.tachyon",
    "messenger": "com.facebook.orca",
    "facebook": "com.facebook.katana",
    "edge": "com.microsoft.emmx",
}
_COMMON_PARTS = word_set("com org net android google app apps mobile client main free pro")


def is_settings(package: str) -> bool:
    """Pixel and Samsung keep its search in a package of its own."""
    return package == SETTINGS_PACKAGE or package.endswith(".settings.intelligence")


def package_named(target: str, phone: Phone) -> str | None:
    """The installed app that surely has this name."""
    name = app_name(target)
    if name in phone.packages:
        return phone.packages[name]
    installed = phone.device.apps()
    if target in installed:
        return target
    key = re.sub(r"\W", "", name.removeprefix("google "))
    fitting = [package for package in _KNOWN.get(key, "").split() if package in installed][:1]
    if not fitting and key not in _COMMON_PARTS:
        # The name must be the last telling part: com.google.android.apps.youtube.music is not YouTube.
        fitting = [package for package in set(installed) if key in _endings(package) or _is_makers(package, name)]
    if len(fitting) != 1 or _is_shared(fitting[0], installed):
        return None
    phone.packages[name] = fitting[0]
    return fitting[0]


def name_for(package: str) -> str:
    """A name by which a how-to can open it."""
    known = (name for name, packages in _KNOWN.items() if package in packages.split())
    return next(known, min(_endings(package), key=len, default=package)).capitalize()


def learn_app(name: str, package: str, phone: Phone) -> None:
    if not _is_shared(package, phone.device.apps()):
        phone.packages[name] = package


def _is_shared(package: str, installed: Collection[str]) -> bool:
    """Where Phone and Contacts share a package, only their icons tell which opens."""
    return package != SETTINGS_PACKAGE and list(installed).count(package) > 1


def _is_makers(package: str, name: str) -> bool:
    """As com.microsoft.office.outlook is "Microsoft Outlook"."""
    maker, _, rest = name.partition(" ")
    key = re.sub(r"\W", "", rest)
    return package.split(".")[1:2] == [maker] and (key in _endings(package) or package in _KNOWN.get(key, "").split())


def is_name_of(package: str, name: str, phone: Phone) -> bool:
    """By what is known already, without a word to the phone."""
    name = name.casefold()
    key = re.sub(r"\W", "", name)
    return phone.packages.get(name) == package or package in _KNOWN.get(key, "").split() or key in _endings(package)


def _endings(package: str) -> set[str]:
    parts = [part for part in package.casefold().replace("_", "").split(".") if part not in _COMMON_PARTS]
    return {"".join(parts[start:]) for start in range(len(parts))}
