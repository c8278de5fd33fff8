"""The actions that only a phone behind adb has, judged by what the virtual phone made of them."""

import traceback

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from emulator.action import Action
from emulator.errors import ActionRefusedError, DeviceUnavailableError, OutcomeUnknownError
from emulator.flow_actions import LONGEST_ADDRESS
from emulator.geometry import Box, Point
from emulator.packages import read_state
from emulator.virtual import Delays
from emulator.virtual.pages import App, Page
from emulator.virtual.wire import shell, uiautomator
from emulator.virtual.wire.sh import Outcome
from tests.emulator.conftest import BASKET, SETTINGS

CAMERA, MICROPHONE = "android.permission.CAMERA", "android.permission.RECORD_AUDIO"
VIEW = ["am", "start", "-a", "android.intent.action.VIEW", "-d"]
STOP = Action("STOP", text=BASKET)
GRANT = Action("GRANT", text=BASKET, permissions=(CAMERA,))
REVOKE = Action("REVOKE", text=BASKET, permissions=(CAMERA,))
LANDSCAPE = Action("ROTATE", text="landscape")
ACTIONS = [
    Action("DRAG", Point(500, 400), Point(500, 700)),
    Action("LINK", text="basket://orders/7"),
    STOP,
    Action("CLEAR_DATA", text=BASKET),
    GRANT,
    REVOKE,
    LANDSCAPE,
    Action("PANEL", text="notifications"),
]


@pytest.fixture
def basket(rig):
    """Signed in."""
    r = rig(start=BASKET)
    r.phone.state["basket user"] = "ada@example.com"
    r.phone.system.stop(BASKET)
    r.phone.system.launch(BASKET)
    return r


def answer(monkeypatch, word, reply):
    """Have the shell give this reply to commands with this word, and not run them."""
    real = shell._output
    monkeypatch.setattr(shell, "_output", lambda phone, words: reply if word in words else real(phone, words))


def test_each_arrives_once_if_its_reply_is_lost_and_never_if_the_phone_is_gone(rig):
    r = rig(start=BASKET)
    for action in ACTIONS:
        r.phone.fail_next("drop")
        with pytest.raises(OutcomeUnknownError):
            r.device.perform(action)
    r.phone.disconnect(60)
    for action in ACTIONS:
        with pytest.raises(DeviceUnavailableError):
            r.device.perform(action)
    assert [entry.op for entry in r.phone.record.inputs] == [action.op for action in ACTIONS]


@pytest.mark.parametrize(("action", "change"), [(STOP, "stop"), (GRANT, "set_permission"), (LANDSCAPE, "rotate")])
def test_a_phone_that_goes_before_the_check_leaves_the_outcome_unknown(basket, monkeypatch, action, change):
    monkeypatch.setattr(basket.phone, change, lambda *_, **__: setattr(basket.phone, "authorized", False))
    with pytest.raises(OutcomeUnknownError):
        basket.device.perform(action)


def test_bad_actions_are_refused_and_change_nothing(basket):
    for action, words in [
        (Action("DRAG", Point(1, 1)), "lacks"),
        (Action("LINK", text=""), "lacks"),
        (Action("LINK", text="basket://orders/1\0"), "character"),
        (Action("LINK", text="basket://orders/\ud800"), "character"),
        (Action("LINK", text="basket://orders/" + "'" * (LONGEST_ADDRESS // 2)), "too long"),
        (Action("STOP", text="com.example.missing"), "no app com.example.missing"),
        (Action("STOP", text=f"{BASKET}; echo x"), "not the name of a package"),
        (Action("CLEAR_DATA", text=f"{BASKET}\n"), "not the name of a package"),
        (Action("CLEAR_DATA", text="--user"), "not the name of a package"),
        (Action("GRANT", text=BASKET, permissions=(MICROPHONE, "; echo x")), "does not ask"),
        (Action("REVOKE", text=BASKET), "does not ask"),
        (Action("ROTATE", text="left"), "portrait or landscape"),
        (Action("PANEL", text="volume"), "no such panel"),
    ]:
        with pytest.raises(ActionRefusedError, match=words):
            basket.device.perform(action)
    assert basket.phone.record.inputs == []


def test_a_drag_reorders_the_list_and_a_swipe_does_not(basket):
    basket.tap("Shopping list")
    start, end = (basket.node(name).bounds.centre for name in ("Cheese", "Apples"))
    assert basket.node("Cheese").resource_id == f"{BASKET}:id/item"
    basket.device.perform(Action("SWIPE", start, end))
    assert "First: Apples" in basket.labels()
    basket.device.perform(Action("DRAG", start, end))
    assert "First: Cheese" in basket.labels()
    assert basket.phone.state["basket items"] == ("Cheese", "Apples", "Bread")
    assert basket.phone.record.inputs[-1].label == "Cheese"


def test_a_link_opens_its_page_signed_in_or_not(basket):
    basket.device.perform(Action("LINK", text="basket://orders/A%2042?token=x"))
    assert basket.node("Order A 42").resource_id == f"{BASKET}:id/order"
    basket.press("back")
    assert basket.phone.page == "Basket"
    basket.device.perform(Action("CLEAR_DATA", text=BASKET))
    basket.device.perform(Action("LINK", text="basket://orders/7"))
    assert "Order 7" in basket.labels()


def test_a_link_that_no_app_opens_is_refused_without_being_quoted(basket):
    action = Action("LINK", text="other://x?token=hunter2")
    with pytest.raises(ActionRefusedError, match="No app") as caught:
        basket.device.perform(action)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_any_address_arrives_exactly_and_runs_nothing_else(rig):
    r = rig([App("test.app", "Test", Page("Any"), links={".*": lambda found: None})])
    pieces = st.sampled_from([*"'\"`\\;&|<>()#*~ \n-", "$(", "${", "}", "$?", "am force-stop test.app"])
    characters = st.characters(exclude_characters="\0", codec="utf-8")

    @settings(max_examples=60, deadline=None, derandomize=True)
    @given(st.lists(pieces | characters, min_size=1).map("".join))
    @example("--user")
    @example("x://app_process/X4EXIT:1")
    @example("x://\nError: Activity not started, unable to resolve")
    def check(address):
        r.phone.record.commands.clear()
        assert r.device.perform(Action("LINK", text=address)) == "done"
        assert r.phone.record.commands == [[*VIEW, address], ["echo", "X4EXIT:0"]]
        assert r.phone.record.inputs[-1].text == address

    check()


def test_stopping_keeps_what_was_saved_and_clearing_keeps_nothing(rig):
    r = rig(start=BASKET)
    r.tap("Email")
    r.type("ada@example.com")
    assert not r.node("Sign in").enabled
    r.tap("Password")
    r.type("secret")
    r.tap("Sign in", "Add", "Note")
    r.type("unsaved")
    r.tap("Photo")
    r.device.perform(GRANT)
    r.device.perform(STOP)
    assert r.phone.page == "Home"
    assert r.launch(BASKET) == "done"
    assert {"Hello, ada@example.com", "Count 1", "Note"} <= set(r.labels())
    r.press("back")
    assert r.phone.page == "Home"
    r.phone.state["Wi-Fi"] = True
    r.device.perform(Action("CLEAR_DATA", text=BASKET))
    r.launch(BASKET)
    state = r.phone.state
    assert (r.phone.page, state["basket count"], state[f"{BASKET} {CAMERA}"]) == ("Sign in", 0, False)
    assert state["Wi-Fi"]


def test_only_requested_permissions_are_set_and_losing_one_ends_the_app(basket):
    basket.tap("Status")
    assert "Denied" in basket.labels()
    basket.device.perform(Action("GRANT", text=BASKET, permissions=(MICROPHONE, CAMERA)))
    assert "Allowed" in basket.labels()
    basket.device.perform(REVOKE)
    assert (basket.phone.page, basket.phone.state[f"{BASKET} {CAMERA}"]) == ("Home", False)
    assert [(one.op, one.label) for one in basket.phone.record.inputs[1:]] == [("GRANT", CAMERA), ("REVOKE", CAMERA)]


def test_a_permission_that_this_android_lacks_is_left_out(rig, monkeypatch):
    r = rig([App(BASKET, "Test", Page("Any"), permissions=(CAMERA, MICROPHONE))])
    unknown = f"java.lang.IllegalArgumentException: Unknown permission: {MICROPHONE}\n"
    answer(monkeypatch, MICROPHONE, Outcome(errors=unknown, status=255))
    assert r.device.perform(Action("GRANT", text=BASKET, permissions=(MICROPHONE, CAMERA))) == "done"
    with pytest.raises(ActionRefusedError, match="would not grant"):
        r.device.perform(Action("GRANT", text=BASKET, permissions=(MICROPHONE,)))


def test_a_command_that_does_nothing_is_not_reported_done(basket, monkeypatch):
    answer(monkeypatch, "--user", "")
    answer(monkeypatch, "-d", Outcome(errors="Security exception: Permission Denial\n"))
    monkeypatch.setattr(uiautomator, "call", lambda phone, method, params: False)
    for action in (STOP, Action("CLEAR_DATA", text=BASKET), GRANT, ACTIONS[1], ACTIONS[-1]):
        with pytest.raises(ActionRefusedError, match="would not"):
            basket.device.perform(action)


def test_a_package_is_read_for_one_user_and_without_its_factory_copy():
    dumpsys = f"""Packages:
  Package [a.b] (1):
    requested permissions:
      {CAMERA}
      android.permission.READ_SMS: restricted=true
    install permissions:
      android.permission.INTERNET: granted=true
    User 0: installed=true stopped=false
      runtime permissions:
        {CAMERA}: granted=false, flags=[ ]
    User 10: installed=true stopped=true
      runtime permissions:
        {CAMERA}: granted=true, flags=[ ]
    User 11: installed=false stopped=true

Hidden system packages:
  Package [a.b] (2):
    User 0: installed=true stopped=true
""".replace("\n", "\r\n")
    owner, work, guest = (read_state(dumpsys, user) for user in ("0", "10", "11"))
    assert owner.requested == [CAMERA, "android.permission.READ_SMS"]
    assert (owner.installed, owner.stopped, CAMERA in owner.granted) == (True, False, False)
    assert (work.stopped, CAMERA in work.granted, guest.installed) == (True, True, False)


def test_a_rotation_is_waited_for_and_turns_the_dump(basket):
    basket.phone.delays = Delays(transition=0.5)
    basket.device.perform(LANDSCAPE)
    basket.phone.delays = Delays()
    screen = basket.device.observe()
    assert '<hierarchy rotation="1">' in screen.xml and screen.bounds == Box(0, 0, 2400, 1080)
    basket.drag(900, 300)
    basket.tap("Status")
    assert "Landscape" in basket.labels()
    basket.device.perform(Action("ROTATE", text="portrait"))
    assert "Portrait" in basket.labels()


def test_an_app_that_does_not_turn_refuses_but_the_next_one_turns(rig):
    r = rig()
    with pytest.raises(ActionRefusedError, match="does not turn"):
        r.device.perform(LANDSCAPE)
    r.launch(SETTINGS)
    assert r.device.observe().bounds.width == 2400


def test_a_tablet_is_turned_from_its_natural_landscape(basket, monkeypatch):
    answer(monkeypatch, "wm", "Physical size: 2560x1600")
    basket.device.perform(Action("ROTATE", text="portrait"))
    assert basket.phone.system.rotation == 1


def test_the_quick_settings_have_more_than_the_shade_and_fold_into_it(basket):
    basket.device.perform(Action("PANEL", text="notifications"))
    assert basket.phone.page == "shade" and "Flashlight" not in basket.labels()
    basket.device.perform(Action("PANEL", text="quick_settings"))
    tile = next(node for node in basket.device.observe().nodes if node.text == "Flashlight")
    basket.device.perform(Action("CLICK", tile.bounds.centre))
    assert (basket.phone.page, basket.phone.state["Flashlight"]) == ("quick settings", True)
    for page in ("shade", "Basket"):
        basket.press("back")
        assert basket.phone.page == page
