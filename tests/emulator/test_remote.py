"""A front end as a device."""

import pytest

from emulator.remote import RemoteDevice


@pytest.mark.parametrize("result", [None, 7, "", "not base64!", "PHN2Zz48L3N2Zz4="])
def test_a_reply_that_is_no_picture_counts_as_none(result):
    device = RemoteDevice("mine")
    device.connect(lambda call: device.receive({"id": call["id"], "result": result}))
    assert device.screenshot() is None


def test_a_front_end_that_ignores_the_call_for_a_screenshot_is_not_waited_for_again():
    device, calls = RemoteDevice("mine", timeout=0.01), []
    device.connect(calls.append)
    assert (device.screenshot(), device.screenshot(), len(calls)) == (None, None, 1)
