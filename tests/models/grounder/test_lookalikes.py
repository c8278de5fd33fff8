import pytest

from tests.models.screens import field, icon, page, rows, step

GERMAN = ("Weitere Einstellungen", "Über das Telefon")
SPANISH = ("Ajustes de pantalla", "Más opciones")


@pytest.fixture
def grounder(shipped_models):
    return shipped_models[1]


def touched(grounder, target, *views, kind="tap"):
    grounding = grounder.ground(step(target, kind), page(*views))
    return grounding.candidates[0].object.label if grounding.status == "found" else None


@pytest.mark.parametrize(
    ("target", "meant", "lookalike"),
    [
        ("Price low to high option", "Price: low to high", "Price: high to low"),
        ("Copy from phone to SIM", "Copy from phone to SIM", "Copy from SIM to phone"),
        ("A-Z option", "A-Z", "Z-A"),
        ("Season 2 Episode 3 row", "Season 2, episode 3", "Season 3 Episode 2"),
        ("Terminal A", "Terminal A", "Terminal B"),
        ("Anna Schmidt", "Anna Schmidt", "Anna Schmitt"),
        ("conversation with Sarah", "Sarah", "Sara"),
        ("Like button", "Like", "Liked"),
        ("York suggestion", "York", "New York"),
        ("Friends option", "Friends", "Friends of friends"),
        ("Delete photo", "Delete photo", "Delete photo album"),
        ("New tab group", "New tab group", "New tab"),
    ],
)
def test_a_lookalike_is_not_found_in_place_of_the_target(grounder, target, meant, lookalike):
    assert touched(grounder, target, *rows(lookalike, "Help")) is None
    assert touched(grounder, target, *rows(lookalike, meant, "Help")) == meant


def test_the_reverse_is_not_even_offered(grounder):
    assert grounder.ground(step("USD to EUR"), page(*rows("EUR to USD", "Help"))).status == "absent"


@pytest.mark.parametrize("verb", ["Reply", "Delete", "Download"])
def test_an_icon_is_not_found_with_another_scope(grounder, verb):
    assert touched(grounder, f"{verb} icon", icon(f"{verb} all", (900, 100, 1040, 240))) is None


@pytest.mark.parametrize(
    ("target", "hint"), [("Phone number field", "Account number"), ("First name field", "Surname")]
)
def test_a_field_of_another_sort_is_not_found(grounder, target, hint):
    fields = field((40, 300, 1040, 420), hint=hint), field((40, 460, 1040, 580), hint="City")
    assert touched(grounder, target, *fields, kind="type") is None


@pytest.mark.parametrize(
    ("target", "labels"),
    [
        ("Mark as read", ("Marcar todo como leído", *SPANISH)),
        ("Close all tabs", ("Tutup tab", "Setelan layar", "Tentang ponsel")),
        ("Price low to high", ("Preis absteigend", *GERMAN)),
        ("Front camera", ("Cámara trasera", *SPANISH)),
    ],
)
def test_another_scope_or_direction_is_not_found_in_another_language(grounder, target, labels):
    assert touched(grounder, target, *rows(*labels)) is None


def test_the_same_scope_is_found_in_another_language(grounder):
    labels = ("Marcar como leído", "Marcar todo como leído", *SPANISH)
    assert touched(grounder, "Mark as read", *rows(*labels)) == labels[0]
    assert touched(grounder, "Mark all as read", *rows(*labels)) == labels[1]


@pytest.mark.parametrize("target", ["First name field", "first name field"])
def test_the_first_name_is_not_typed_as_the_last_in_another_language(grounder, target):
    last, first = field((40, 700, 1040, 820), hint="Nachname"), field((40, 860, 1040, 980), hint="Vorname")
    assert touched(grounder, target, *rows(*GERMAN), last, kind="type") is None
    assert touched(grounder, target, *rows(*GERMAN), last, first, kind="type") == "Vorname"
