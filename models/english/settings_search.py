"""What Settings' own search says, and what is left out of a name that is typed into it."""

import re

from models.wording import word_set

SEARCHES_SETTINGS = re.compile(r"search(?: in| for| all)? settings?\W*")
"""The label of the search of all Settings, as against that of one list."""
NO_RESULTS = re.compile(r"\bno (?:search )?(?:results?|match)|nothing (?:was )?found|couldn't find")
RECENT_SEARCHES = re.compile(r"recent(?: search(?:es)?| results)?|search history|suggest(?:ions|ed)")
ALL_RESULTS = re.compile(r"(?:search |top |all )?(?:results?|settings)\W*\d*\W*")
"""Headings that are no page of Settings."""
JOINING_WORD = re.compile(r" (?:and|&) ")
"""One phone writes "&" where another writes "and", and a search takes neither for the other."""
NEEDLESS_WORDS = word_set(
    "my your a setting settings option options feature function switch toggle slider checkbox check box button menu "
    "page section item entry row"
)
"""Those around a setting's name that make no other setting of it."""
AFTER_A_FULL_NAME = word_set("mode screen")
"""Needless after "Do Not Disturb", and not after "Dark" or "Lock"."""

_PAGES = (
    "Network & internet, Wi-Fi, Wi-Fi preferences, Mobile network, Data usage, Data Saver, Hotspot & tethering, "
    "Wi-Fi hotspot, More connection settings, VPN, Connected devices, Connection preferences, Bluetooth, NFC, USB, "
    "Apps, Default apps, Special app access, Notifications, Conversations, Bubbles, Battery, Battery Saver, "
    "Battery Manager, Battery usage, Adaptive preferences, More battery settings, Device care, Display, Lock screen, "
    "Ambient display, Status bar, Screen saver, Display size and text, Home screen, Sound, Other sounds, "
    "Other sounds and vibrations, System sound, Vibration & haptics, Media, Do Not Disturb, Exceptions, People, Calls, "
    "Alarms & other interruptions, Storage, Privacy, Privacy controls, Location, Location services, Scanning, "
    "Wi-Fi and Bluetooth scanning, Improve accuracy, Security, More security settings, Other security settings, "
    "More security & privacy, App pinning, Encryption & credentials, Accounts, Accessibility, Vision, Hearing, "
    "Visibility enhancements, Vision enhancements, Hearing enhancements, Interaction and dexterity, Text and display, "
    "Color and motion, Audio adjustment, System controls, Caption preferences, Digital Wellbeing, Safety & emergency, "
    "System, Languages & input, Keyboard, Physical keyboard, On-screen keyboard, Gestures, Motions and gestures, "
    "Advanced features, Power menu, Device controls, Cards & passes, Date & time, Multiple users, Backup, "
    "Reset options, Developer options, About phone, Software information, General, Device, Personal, Advanced, More"
)
PAGES = tuple(_PAGES.split(", "))
"""Pages that Settings has had, on some version or maker's phone. A tap on one only leads further. Model-written."""
MODES = ("Do Not Disturb", "Battery Saver", "Data Saver", "Wi-Fi hotspot", "Screen saver", "Multiple users")
"""The pages among them whose settings hold only for that mode, and may have namesakes outside it."""
OWNERS = re.compile(r"\b(?:modes?|routines?|bedtime|driving|profile|private space|secure folder|guest|android auto)\b")
"""In the name of a page whose settings are a mode's or a profile's own, whatever a maker calls it."""
APP_LISTS = ("Apps", "See all apps", "App notifications")
"""A page under these that is not known is most likely one app's."""
UNDOES = re.compile(
    r"(?:turn off|switch off|disable|remove|reduce|hide|block|mute|silence|pause|stop|prevent|restrict|limit|ignore)\b"
)
"""The start of a label whose switch is on when the thing that it names is off."""
LIMITS = re.compile(
    r"\b(?:(?:only )?(?:in|inside|on|for|at|after|before|until|till|during|when|while|from|every|except)"
    r"|tomorrow|tonight|later)\b.*"
)
"""What follows a setting's name to say whose it is, or when it is to hold."""
NO_LIMIT = re.compile(
    r"(?:in|on|for|from) (?:(?:the|your|my|this) )?(?:(?:android|system|device|phone|tablet)(?:'s)? ?)*"
    r"(?:settings(?: app| menu)?|me|now)?(?: please| now)?"
)
END_OF_LIMIT = re.compile(r"[,;!?]|\.(?: |$)| (?:and|then|to|so) ")
ENDS_WITH_STATE = re.compile(r"\b(?:on|enable|activate|off|disable|deactivate)\W+(?:(?:the|my|your)\W+)?$")
STATE_FIRST = re.compile(r"^(?:\w+ )?(?:on|off)\b ?")
"""The "on" of "Turn Wi-Fi on" begins no limit."""
