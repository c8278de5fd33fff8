"""What a screenshot makes of each answer that the hierarchy may give."""

import pytest

from emulator.geometry import Box
from emulator.screen import Screen
from emulator.screenshots import decode
from models.grounder.grounding import Candidate, Grounding
from models.icons.sights import Glimpse
from models.screen.objects import objects_of
from models.step import Span, Step
from tests.agent.dumps import dump, view
from tests.models.icons.drawing import TOOLBAR, button, picture

LINES, LENS, PLUS, DOTS = TOOLBAR
ROW, OTHER_ROW = Box(42, 400, 1038, 540), Box(42, 600, 1038, 740)
SCREEN = Screen(
    dump(
        *map(button, (LINES, LENS, PLUS)),
        button(DOTS, **{"content-desc": "Menu"}),
        view("Search history", ROW),
        view("Get Plus today", OTHER_ROW),
    )
)
PICTURE = decode(picture(dict(zip(TOOLBAR, ("lines", "lens", "plus", "dots"), strict=True))))


@pytest.mark.parametrize(
    ("target", "before", "guess", "after", "offered"),
    [
        ("magnifying glass", "absent", ROW, "found", {LENS}),
        ("magnifying glass", "ambiguous", ROW, "found", {LENS}),
        ("magnifying glass", "found", ROW, "found", {LENS}),
        ("magnifying glass", "found", PLUS, "found", {LENS}),
        ("hamburger icon", "found", DOTS, "found", {LINES}),
        ("three dots", "found", DOTS, "found", {DOTS}),
        ("plus button", "found", OTHER_ROW, "ambiguous", {PLUS, OTHER_ROW}),
        ("Search", "ambiguous", ROW, "ambiguous", {LENS, ROW}),
        ("trash can", "found", PLUS, "ambiguous", {PLUS}),
        ("trash can", "found", ROW, "found", {ROW}),
    ],
)
def test_the_picture_has_a_say_whatever_the_status(shipped_models, target, before, guess, after, offered):
    thing = next(thing for thing in objects_of(SCREEN) if thing.bounds == guess)
    by_words = Grounding(before, (Candidate(thing, guess.centre, 0.9, literal=False),))
    step = Step("tap", target=Span(target))
    grounding = shipped_models[1].pictures.ground(step, by_words, Glimpse(SCREEN, lambda: PICTURE))
    assert (grounding.status, {one.object.bounds for one in grounding.candidates if one.score > 0.2}) == (
        after,
        offered,
    )
