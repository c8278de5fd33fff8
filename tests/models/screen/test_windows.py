import pytest

from models.screen.objects import objects_of
from models.screen.pages import app_objects, dialog, focused_field, front_package, is_loading
from models.screen.windows import SYSTEM_UI, windows_of
from tests.models.screens import WHOLE, bars, button, field, icon, rows, screen_of, text, view, window

APP = window(icon("Search", (800, 105, 926, 231)), button("Save", (40, 1000, 400, 1100)))
VIDEO = "com.example.video"


def labels(screen):
    return {thing.label for thing in app_objects(screen)}


@pytest.mark.parametrize("height", [84, 173, 240])
def test_a_status_bar_of_any_height_is_a_bar(height):
    box = (0, 0, 1080, height)
    bar = window(view(box, text("9:41", (20, 0, 150, 80)), id=f"{SYSTEM_UI}:id/status_bar"), box=box, package=SYSTEM_UI)
    assert windows_of(screen_of(bar)).apps == ()
    assert len(windows_of(screen_of(bar, APP)).bars) == 1


def test_another_display_is_no_part_of_the_screen():
    shown = [field((0, 0, 600, 200), focused=True), view((0, 300, 100, 400), kind="ProgressBar")]
    cast = view((0, 0, 2560, 1440), button("Stop", (0, 900, 1280, 1200)), *shown, package=VIDEO, display_id=2)
    screen = screen_of(cast, APP)
    assert (screen.bounds, front_package(screen)) == (WHOLE, "com.example")
    assert [(thing.label, thing.obstacle) for thing in objects_of(screen)] == [("Search", None), ("Save", None)]
    assert not (focused_field(screen) or is_loading(screen))


@pytest.mark.parametrize(
    "overlay",
    [
        window(button("Archive", (150, 300, 400, 410)), box=(0, 0, 1080, 450), package=SYSTEM_UI),
        window(button("Pause", (600, 1700, 800, 1800)), box=(300, 1500, 1060, 2000), package=VIDEO),
        window(view((20, 1500, 1060, 2085), kind="SurfaceView"), box=(20, 1500, 1060, 2085), package=VIDEO),
        window(icon("Chat head", (900, 600, 1060, 760)), package=VIDEO),
        window(view(WHOLE), package="com.example.dimmer"),
    ],
)
def test_what_floats_over_the_app_is_not_the_app(overlay):
    screen = screen_of(overlay, APP, *bars())
    assert (front_package(screen), dialog(screen), labels(screen)) == ("com.example", None, {"Search", "Save"})
    assert next(thing for thing in app_objects(screen) if thing.label == "Save").point == (220, 1050)


@pytest.mark.parametrize("package", ["android", SYSTEM_UI, "com.google.android.gms"])
def test_a_dialog_of_another_package_is_still_a_dialog(package):
    shown = [text("Battery low", (120, 940, 900, 1020)), button("OK", (700, 1300, 960, 1400))]
    screen = screen_of(APP, window(*shown, box=(80, 900, 1000, 1440), package=package))
    assert dialog(screen).package == package


def test_the_smaller_half_of_a_split_screen_is_no_dialog():
    upper = window(*rows("Inbox"), box=(0, 0, 1080, 1600))
    lower = window(button("Play", (40, 1800, 400, 1900)), box=(0, 1630, 1080, 2400), package=VIDEO)
    screen = screen_of(lower, upper)
    assert (front_package(screen), dialog(screen), labels(screen)) == ("com.example", None, {"Inbox", "Play"})
