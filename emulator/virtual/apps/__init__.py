"""The demo apps, written as data."""

from emulator.virtual.apps.basket import BASKET
from emulator.virtual.apps.clock import CLOCK
from emulator.virtual.apps.contacts import CONTACTS
from emulator.virtual.apps.notes import NOTES
from emulator.virtual.apps.settings import NEWER_SETTINGS, SETTINGS

DEMO_APPS = (SETTINGS, CLOCK, CONTACTS, NOTES, BASKET)
NEWER_APPS = (NEWER_SETTINGS, CLOCK, CONTACTS, NOTES, BASKET)
