"""The inputs of `tapwise check` reach the step that they name, and approve nothing."""

import re
import shlex

import pytest

from emulator.virtual.pages import App, Button, Field, Page, Row

SHOP = [App("shop.app", "Shop", Page("Shop", [Field("Name"), Row("Offers"), Button("Delete account")]))]
ARTICLE = """\
# Sign up
1. Open Shop.
2. Enter your name in the Name field.

# Sign up as a guest
1. Open Shop.
2. Type "Guest" in the Name field.

# Leave
1. Open Shop, and then tap "Delete account".
"""


@pytest.fixture
def shop(plug_in, tmp_path):
    (tmp_path / "my help").mkdir()
    (tmp_path / "my help/shop.md").write_text(ARTICLE)
    return plug_in(SHOP)


def typed(phone):
    return [one.text for one in phone.record.inputs if one.op == "TEXT"]


def test_its_own_advice_answers_that_step_and_no_other(cli, shop, plug_in):
    (advice,) = re.findall(r"Answer it with (--input .*)\.$", cli("check", "my help")[1], re.M)
    shop = plug_in(SHOP)
    _, _, errors = cli("check", "my help", *shlex.split(advice))
    assert (typed(shop), errors) == (["VALUE", "Guest"], ""), _


@pytest.mark.parametrize("given", ["Delete account=yes", "shop.md:10:2=yes"])
def test_no_input_approves_a_risky_step(cli, shop, given):
    _, output, errors = cli("check", "my help", "--input", given)
    assert ("Delete account" in shop.record.taps, "--allow-risky" in output) == (False, True)
    assert "was not used" in errors


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("1=yes", "file and line"),
        ("shop.md:4=x", "No step stands at"),
        ("shop.md:10=x", "shop.md:10:1, my help/shop.md:10:2"),
        ("shpo.md:3=x", "exactly one of the files"),
    ],
)
def test_a_key_that_names_no_single_step_is_refused_before_any_touch(cli, shop, given, said):
    status, _, errors = cli("check", "my help", "--input", given)
    assert (status, shop.record.inputs) == (2, []) and said in errors


def test_a_secret_for_every_how_to_of_an_agent_takes_no_index(cli, monkeypatch):
    monkeypatch.setenv("PIN", "4711")
    status, _, errors = cli("mcp", "--secret", "2=PIN")
    assert status == 2 and "An index" in errors
