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
    assert "Secret" not in clean(read_markup(f"Tap OK.\n\n.. include:: {tmp_path}/secret.txt\n")).text
