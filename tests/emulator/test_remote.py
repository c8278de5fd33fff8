"""A front end as a device."""

from typing import get_args

import pytest

from emulator.action import Action, FlowOp
from emulator.errors import UnsupportedError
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


@pytest.mark.parametrize("op", get_args(FlowOp))
def test_what_needs_adb_is_refused_by_name_and_not_sent(op):
    device, calls = RemoteDevice("mine"), []
    device.connect(calls.append)
    with pytest.raises(UnsupportedError, match=op):
        device.perform(Action(op))
    assert calls == []
