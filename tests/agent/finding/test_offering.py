"""What is offered when the text leaves the choice to the person."""

import pytest

from emulator.virtual.pages import Header, Icon, Page, Row, Switch
from tests.conftest import step

NETWORKS = [Row("Home"), Row("Guest network"), Row("Add network"), Row("Saved networks"), Row("Wi-Fi preferences")]
DEVICES = [Header("Paired devices"), Row("Buds"), Row("Car"), Header("Other"), Row("Received files")]
APPS = [Switch("Use notifications", bar=True), Row("History"), Switch("Maps"), Switch("Mail")]


@pytest.mark.parametrize(
    ("items", "how_to", "options"),
    [
        ([Switch("Use Wi-Fi"), *NETWORKS], "Tap the network that you want.", ["Home", "Guest network"]),
        ([Switch("Bluetooth"), *DEVICES], "Tap the device you want to connect.", ["Buds", "Car"]),
        (APPS, [step("on", "the app you want", needs_input=True)], ["Maps", "Mail"]),
        (APPS[2:], "Tap the app you want.", ["Maps", "Mail"]),
    ],
)
def test_the_options_are_of_the_sort_that_the_text_names(tapwise, items, how_to, options):
    t = tapwise(Page("Settings", items, actions=[Icon("Search")]))
    assert t.do(how_to)["question"]["options"] == options
