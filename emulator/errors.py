"""Every error that a user can meet, each with a stable code and a message fit to be spoken."""


class TapwiseError(Exception):
    code = "error"


class BadScreenError(TapwiseError):
    code = "bad_screen"


class ScreenTooLargeError(BadScreenError):
    code = "screen_too_large"


class UnknownDeviceError(TapwiseError):
    code = "unknown_device"


class NoDeviceError(TapwiseError):
    code = "no_device"


class DeviceUnavailableError(TapwiseError):
    """The phone can't be reached. If an action raised this, the action was certainly not sent."""

    code = "device_unavailable"


class OutcomeUnknownError(TapwiseError):
    """An action may have reached the phone, but no reply says so. It must never be sent again."""

    code = "outcome_unknown"


class ActionRefusedError(TapwiseError):
    """The phone answered that it did not carry out the action."""

    code = "action_refused"


class UnsupportedError(ActionRefusedError):
    """This sort of device has no such action, so nothing was sent."""

    code = "unsupported"


class WeightsError(TapwiseError):
    code = "bad_weights"


class ProviderError(TapwiseError):
    code = "provider_unavailable"
