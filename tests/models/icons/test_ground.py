"""`POST /ground` with a screenshot."""

import base64
import io

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from agent.runs.journal import Journal
from agent.runs.service import Service
from api.routes import Engine
from api.server import create_app
from emulator.geometry import Box
from tests.agent.dumps import dump, label, view
from tests.conftest import step
from tests.models.icons.drawing import TOOLBAR, button, encoded, picture

ICONS = dict(zip(TOOLBAR, ("lines", "lens", "plus", "dots"), strict=True))
SCREEN, PICTURE = dump(*map(button, TOOLBAR)), encoded(picture(ICONS))


@pytest.fixture(scope="module")
def http(shipped_models, tmp_path_factory):
    extractor, grounder = shipped_models
    service = Service(grounder, Journal(tmp_path_factory.mktemp("data")), list)
    with TestClient(create_app(Engine(extractor, service), None), "http://127.0.0.1:8000") as client:
        yield client
    service.close()


def ground(http, target, screen=SCREEN, screenshot=PICTURE, **fields):
    asked = {"screen": screen, "step": step("tap", target, **fields), "screenshot": screenshot}
    reply = http.post("/ground", json=asked).json()
    return reply["status"], [(one["label"], Box(*one["bounds"])) for one in reply["candidates"]]


@pytest.mark.parametrize(
    ("target", "name", "place"),
    [
        ("hamburger menu", "three lines icon", 0),
        ("magnifying glass", "magnifying glass icon", 1),
        ("Search", "magnifying glass icon", 1),
        ("+ button", "plus icon", 2),
        ("three dots", "three dots icon", 3),
        ("More options", "three dots icon", 3),
    ],
)
def test_an_icon_is_found_by_its_look_or_its_purpose(http, target, name, place):
    status, candidates = ground(http, target)
    assert (status, candidates[0]) == ("found", (name, TOOLBAR[place]))
    assert ground(http, target, screenshot=None)[0] != "found"


@pytest.mark.parametrize(
    "style", [{"scale": 0.4, "form": "WEBP"}, {"ink": "white", "ground": "#123456", "form": "PNG", "scale": 0.7}]
)
def test_scale_colours_format_and_line_breaks_do_not_matter(http, style):
    status, candidates = ground(http, "plus sign", screenshot=base64.encodebytes(picture(ICONS, **style)).decode())
    assert (status, candidates[0][1]) == ("found", TOOLBAR[2])


@pytest.mark.parametrize("target", ["trash can", "X", "gear icon", "minus sign", "back arrow", "Search history"])
def test_no_other_icon_stands_in_for_a_missing_one(http, target):
    assert ground(http, target)[0] != "found"


def test_twins_are_told_apart_only_by_what_the_step_says(http):
    bins = [Box(900, top, 1032, top + 132) for top in (400, 600)]
    names = [label(name, Box(42, box.top, 800, box.bottom)) for name, box in zip(("Milk", "Eggs"), bins, strict=True)]
    shown = dump(*names, *map(button, bins)), encoded(picture(dict.fromkeys(bins, "trash")))
    assert ground(http, "trash can", *shown)[0] == "ambiguous"
    assert ground(http, "trash can", *shown, context="next to Bread")[0] != "found"
    for status, candidates in (
        ground(http, "trash can", *shown, context="next to Eggs"),
        ground(http, "second trash can", *shown),
    ):
        assert (status, candidates[0]) == ("found", ("trash icon", bins[1]))


def test_a_label_beats_a_picture(http):
    row = Box(42, 400, 1038, 540)
    status, candidates = ground(http, "Search", dump(*map(button, TOOLBAR), view("Search", row)))
    assert (status, candidates[0]) == ("found", ("Search", row))


@pytest.mark.parametrize("target", ["left-pointing arrow", "arrow pointing to the left", "outlined left arrow icon"])
def test_where_an_arrow_points_is_not_where_it_lies(http, target):
    status, candidates = ground(http, target, dump(button(TOOLBAR[3])), encoded(picture({TOOLBAR[3]: "back"})))
    assert (status, candidates[0]) == ("found", ("back arrow icon", TOOLBAR[3]))


def test_a_disabled_icon_is_not_found(http):
    assert ground(http, "plus sign", dump(button(TOOLBAR[2], enabled="false")))[0] == "absent"


def blank(size):
    file = io.BytesIO()
    Image.new("1", size).save(file, "PNG")
    return encoded(file.getvalue())


@pytest.mark.parametrize("size", [(1080, 2400), (2400, 1080), (1, 1)])
def test_a_black_picture_or_one_of_another_display_changes_nothing(http, size):
    assert ground(http, "plus sign", screenshot=blank(size)) == ground(http, "plus sign", screenshot=None)


@pytest.mark.parametrize(
    ("screenshot", "refusal"),
    [
        ("no picture", (422, "bad_screenshot")),
        ("é", (422, "bad_screenshot")),
        (PICTURE[:2000], (422, "bad_screenshot")),
        (blank((4000, 4000)), (413, "screenshot_too_large")),
    ],
    ids=["text", "not ASCII", "cut off", "huge"],
)
def test_a_bad_screenshot_is_refused(http, screenshot, refusal):
    reply = http.post("/ground", json={"screen": SCREEN, "step": step("tap", "plus sign"), "screenshot": screenshot})
    assert (reply.status_code, reply.json()["code"]) == refusal
