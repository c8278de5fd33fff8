"""The keys under which Android stores some of Settings' switches, as the `settings` command sees them."""

from emulator.virtual.apps.settings import SETTINGS
from emulator.virtual.pages import State, first_state

SWITCHES = {
    ("system", "status_bar_show_battery_percent"): "Battery percentage",
    ("system", "dtmf_tone"): "Dial pad tones",
    ("system", "sound_effects_enabled"): "Touch sounds",
    ("system", "master_mono"): "Mono audio",
    ("secure", "notification_badging"): "Notification dot on app icon",
    ("system", "lockscreen_sounds_enabled"): "Screen locking sound",
}
_DEFAULTS = first_state(SETTINGS)


def get(state: State, switch: str) -> str:
    """As on a new phone, a key is unset until something writes it."""
    is_unset = state[switch] == _DEFAULTS[switch] and f"{switch} stored" not in state
    return "null" if is_unset else str(int(state[switch]))


def put(state: State, switch: str, value: str) -> None:
    state |= {switch: value != "0", f"{switch} stored": True}


def delete(state: State, switch: str) -> None:
    state[switch] = _DEFAULTS[switch]
    state.pop(f"{switch} stored", None)
