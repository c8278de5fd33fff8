"""Each markup gives the same blocks and marks, and each word keeps its place."""

import pytest

from models.extractor.document import Mark, UnreadableError
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean

PAGES = {
    "markdown": """\
---
title: Tap Front matter
---
# Dark theme {#dark}

1. Open **Settings**.
2. Tap **Network & internet** → **Wi-Fi**.

   ![Tap Picture](Settings.png)

!!! note
    It takes a while.
""",
    "html": """\
<!doctype html><html><head><title>Tap Title</title></head><body><nav>Tap Site</nav><main>
<h1>Dark theme</h1>
<ol><li>Open <a name="Settings"></a><b>Settings</b>.
<li>Tap <strong>Network &amp;&#160;internet</strong> <img alt="and then" src="a.png"> <b>Wi-Fi</b>.</ol>
<p hidden>Tap Hidden.</p><div class="admonition"><p>It takes a while.</p></div></main></body></html>
""",
    "rst": """\
.. _dark:

Dark theme
==========

#. Open :guilabel:`Settings`.
#. Tap :menuselection:`Network & internet --> Wi-Fi`.

   .. image:: Settings.png
      :alt: Tap Picture

.. warning:: It takes a while.
""",
    "asciidoc": """\
= Dark theme
:toc: left

. Open btn:[Settings].
. Tap menu:Network & internet[Wi-Fi].
+
image::Settings.png[Tap Picture]

NOTE: It takes a while.
""",
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("markup", PAGES)
def test_each_markup_gives_the_same_blocks_marks_and_places(markup, named, ending):
    source = PAGES[markup].replace("\n", ending)
    document = read_markup(source, markup if named else None)
    assert [(one.kind, one.marker, one.words.text.removeprefix("NOTE: ")) for one in document.blocks] == [
        ("heading", "", "Dark theme."),
        ("item", "1.", "Open Settings."),
        ("item", "2.", "Tap Network & internet > Wi-Fi."),
        ("note", "", "It takes a while."),
    ]
    plain = clean(document)
    for label in ("Settings", "Wi-Fi"):
        span = plain.in_source(plain.span(at := plain.text.index(label), at + len(label)))
        assert source[span.start : span.end] == label
        assert document.marks[span.start] == Mark.BOLD
        assert source[span.end] in "*<`]"


def test_gherkin_keeps_its_keywords_and_placeholders():
    source = '@smoke\nScenario Outline: Log in\n  # slow\n  When I type "<name>" in User\n\tThen I see "Hi"\n'
    assert [(one.kind, one.words.text) for one in read_markup(source).blocks] == [
        ("heading", "Scenario Outline: Log in."),
        ("item", 'When I type "<name>" in User.'),
        ("item", 'Then I see "Hi".'),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Tap <your app> > Storage.", "Tap <your app> > Storage."),
        ("Tap <title>. Tap Save.", "Tap <title>. Tap Save."),
        ("Tap \x1b[1;32mSave\x1b[0m.", "Tap Save."),
        ("Tap :material-menu: > Help.", "Tap menu > Help."),
        ("Dial *#*#4636#*#* now.", "Dial *#*#4636#*#* now."),
        (r"Tap \"Sync\".\nTap OK.", 'Tap "Sync". Tap OK.'),
        ("Tap ~~Old~~ New. <!-- Tap Hidden. -->", "Tap New."),
    ],
)
def test_what_only_looks_like_markup_stays_and_the_rest_goes(source, expected):
    assert clean(read_markup(source)).text == expected


def nested(depth):
    return "".join(f"{'  ' * level}- Tap Row{level}\n" for level in range(depth))


def test_a_deep_list_is_read_whole_or_refused():
    assert [block.depth for block in read_markup(nested(30)).blocks] == list(range(1, 31))
    for source in (nested(80), "> " * 500 + "Tap OK.", "<div>" * 5000 + "Tap OK."):
        with pytest.raises(UnreadableError, match="nested"):
            read_markup(source)


def test_rst_reads_no_file(tmp_path):
    (tmp_path / "secret.txt").write_text("Tap Secret.")
    assert "Secret" not in plain_of(f"Tap OK.\n\n.. raw:: html\n   :file: {tmp_path}/secret.txt\n")


def plain_of(source):
    return clean(read_markup(source)).text


RST, ADOC = "#. Tap A.\n\n", "= T\n\n. Tap A.\n"


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("Open Settings.\nThen tap A.\nAnd tap B.\n@Sam then tap C.", "@Sam then tap C."),
        ("Open Settings.\nThen tap A.\nAnd tap B.\n# Tap C", "Tap C."),
        ("Tap A.\n... then wait\n[Tap B]\n// Tap C", "Tap C."),
        (ADOC + "\n[Tap B]", "Tap B"),
        (RST + ".. admonition:: Never do this\n\n   Tap B.", "Never do this:\nTap B."),
        ("T\n===\n\n.. include:: names.rst\n\n" + RST, "include names.rst"),
        (RST + ".. step:: Tap Frobnicate.", "Tap Frobnicate."),
        ("Tap A.\n\n::: details Never do this\nTap B.\n:::", "Never do this:\nTap B."),
        ("Tap A.\n\n:::note[Never do this]\nTap B.\n:::", "Never do this:\nTap B."),
        ('Tap A.\n\n{% include tip.html content="Tap B." %}', "Tap B."),
        ("Tap A. Write `{% if a %}` there.\n\n```\n{% include a.md %}\n```", "Tap A."),
        ("<ol><li>Tap A</li><li class='toc-item'>Tap B</li></ol>", "Tap B."),
        ("<p>Tap <span class='breadcrumb'>A > B</span></p>", "Tap A > B."),
        ("<div class='sidebar-layout'><ol><li>Tap B</li></ol></div>", "Tap B."),
        ("<p>Do <sup>not</sup> tap B<sup>[1]</sup>.</p>", "Do not tap B."),
        ("<p>Do <span class='warning'>not</span> tap B.</p>", "Do not tap B."),
    ],
)
def test_what_a_reader_sees_is_kept(source, seen):
    assert seen in plain_of(source)


@pytest.mark.parametrize(
    "source",
    [
        "Background: fresh install\n\n1. Tap A.\n2. ~~Tap Unseen~~",
        "Scenario: dark\n<ol><li>Tap A.</li><li hidden>Tap Unseen</li></ol>",
        "Tap A.\n\n{% comment %}\nTap Unseen. {% if a %}\n{% endcomment %}\n\n{/* Tap Unseen. */}",
        RST + ".. todo:: Tap Unseen.\n\n   Tap Unseen.",
        ADOC + ". [.line-through]#Tap Unseen#",
        "<p>Tap A.</p><p style='text-decoration: line-through'>Tap Unseen.</p>",
        "<p>Tap A.</p><p style='visibility:hidden'>Tap Unseen.</p>",
        "<ul class='toc-list'><li><a href='#a'>Tap Unseen</a></li></ul><p>Tap A.</p>",
    ],
)
def test_what_no_reader_sees_is_left_out(source):
    assert "Tap A." in plain_of(source) and "Unseen" not in plain_of(source)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (RST + ".. include:: rest.rst", "another file"),
        (ADOC + "include::rest.adoc[]", "another file"),
        ("Tap A.\n\n{% include rest.md %}", "another file"),
        (RST + "|the rest|", "substitution"),
        ("{% if ios %}Tap A.{% else %}Tap B.{% endif %}", "condition"),
        (RST + ".. only:: ios\n\n   Tap B.", "condition"),
        (ADOC + "ifdef::ios[]\n. Tap B.\nendif::[]", "condition"),
        (RST + "a-" * 10_000, "at most 500 characters"),
        (RST + "9" * 5000 + ". Tap A.\n", "reStructuredText"),
        *((RST + f"{mark}a " * 16_000, "at most 500 marks") for mark in "*`|"),
        ("![" * 25_000, "brackets"),
    ],
    ids=lambda value: value[:40],
)
def test_what_cannot_be_read_is_refused_with_its_cause(source, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_markup(source)
