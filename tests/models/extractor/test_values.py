"""A text to type is typed exactly, whatever markup it looks like."""

import random
import string

import pytest

from models.extractor.document import UnreadableError
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean
from models.extractor.whole import whole_value

PARTS = [
    *string.punctuation,
    *"ab1 é«»—’",
    *[
        "**",
        "__",
        "~~",
        "<p>",
        "</p>",
        "<b>",
        "<!--",
        "-->",
        "&amp;",
        "{a=1}",
        "{% if a %}",
        ":tada:",
        "\\n",
        "->",
        "  ",
    ],
    *["btn:[a]", "[a](b)", "#. ", "1. ", ". Tap B", "[color=red]"],
]


def typed(source):
    """What is typed if the network finds all that stands between "Type" and "in"."""
    plain = clean(read_markup(source))
    start, end = plain.text.index("ype ") + len("ype "), plain.text.rindex(" in ")
    return plain.in_source(plain.span(*whole_value(plain, start, end)), value=True).text


@pytest.mark.parametrize(
    "form",
    [
        'Type "%s" in Title.',
        "1. Type `%s` in **Title**.",
        '#. Type "%s" in :guilabel:`Title`.',
        ". Type `%s` in btn:[Title].",
        'Scenario: a\n  When I type "%s" in "Title"',
    ],
)
def test_any_printable_value_between_marks_is_typed_exactly(form):
    chance, mark = random.Random(0), form[form.index("%") - 1]
    parts = [part for part in PARTS if part != mark]
    values = ["".join(chance.sample(["a", *chance.choices(parts, k=4)], 5)) for _ in range(300)]
    assert [value for value in values if typed(form % value) != value] == []


@pytest.mark.parametrize(
    ("source", "value"),
    [
        *((f"Type {value} in Title.", value) for value in ("zq*x77*vv", "__init__", "~ab~", "a_b_c", "2*3*4")),
        ("Type **hello** in Title.", "hello"),
        ("Type **a*b*c** in Title.", "a*b*c"),
        ("Type ~~old~~ new in Title.", "new"),
        ('<p>Type "a*b*c &amp; it’s" in Title.</p>', "a*b*c & it’s"),
        ("<p>Type <code>a*b*c&lt;</code> in Title.</p>", "a*b*c<"),
        ("#. Type ``a&amp;b`` in :guilabel:`Title`.", "a&amp;b"),
        ('Type "<p>" in Title.', "<p>"),
    ],
)
def test_marks_belong_to_a_value_unless_they_only_stress_it(source, value):
    assert typed(source) == value


def test_a_text_of_too_many_pieces_is_refused_before_the_network_runs(shipped_models):
    with pytest.raises(UnreadableError, match="at most 20,000"):
        shipped_models[0].extract("a\n" * 25_000)
