"""Markdown, HTML and text, read into procedures by the shipped extractor."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.articles.directions import covers
from agent.articles.reading import read_article
from agent.errors import BadFileError
from models.step import words

MARKDOWN = """\
---
title: Tap Front matter
---
# Screen and sound

These pages tell you about your phone.

- [Turn on Dark theme](#dark)

## Dark theme

To turn on Dark theme:

1. Open **Settings**.
2. Tap [Display](https://example.com/display).
   Note: Tap Remark if it is hidden.
3. Turn on `Dark theme`.

> Tap Quotation.

```
Tap Fence.
```

    Tap Indented.

!!! tip
    Tap Admonition.

:::warning
Tap Container.
:::

<figure><img src="a.png"><figcaption>Tap Caption.</figcaption></figure>
<!-- Tap Comment. -->

## Sound

Open Settings. Tap
Sound.

**Tip:** Tap Advice.
"""
HTML = """\
<!doctype html>
<html><head><title>Tap Title</title><script>"Tap Script."</script></head>
<body class="has-sidebar"><div><ul><li>Tap Site menu.</ul></div>
<main>
<h2>Wi-Fi <a class="headerlink" href="#w">¶</a></h2>
<ol>
  <li>Open Settings.
  <li>Tap <b>Network &amp;
      internet</b> <img alt="and then" src="arrow.png"> <b>Wi-Fi</b>.
      <div class="note"><p>Tap Note.</p></div>
</ol>
<pre>Tap Code.
</pre><aside>Tap Aside.</aside><p hidden>Tap Hidden.</p>
<ol start="3"><li>Turn on Wi-Fi.</ol>
</main>
<div>Tap Footer.</div></body></html>
"""


@pytest.fixture
def read(shipped_models):
    return lambda source, name="help.md": read_article(source, Path(name), shipped_models[0]).procedures


def outline(procedures):
    return [
        (one.title, [(line, words(step.target)) for line, step in zip(one.lines, one.steps, strict=True)])
        for one in procedures
    ]


def targets(procedures):
    return [[words(step.target) for step in one.steps] for one in procedures]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_markdown_gives_steps_with_lines_and_none_from_asides(read, ending):
    assert outline(read(MARKDOWN.replace("\n", ending))) == [
        ("Dark theme", [(14, "Settings"), (15, "Display"), (17, "Dark theme")]),
        ("Sound", [(39, "Settings"), (40, "Sound")]),
    ]


def test_html_gives_the_article_without_the_site(read):
    assert outline(read(HTML, "help.HTML")) == [
        ("Wi-Fi", [(7, "Settings"), (8, "Network & internet"), (9, "Wi-Fi"), (14, "Wi-Fi")])
    ]


def test_text_has_titles_without_markup_and_keeps_its_stars(read):
    source = 'Dark theme\n\n1. Open Settings\n2. Tap Display\n\nA note\nOpen Notes. Type "*a* <b" in Title.\n'
    first, second = read(source, "help.txt")
    assert outline([first]) == [("Dark theme", [(3, "Settings"), (4, "Display")])]
    assert (second.title, second.lines[0], words(second.steps[1].argument)) == ("A note", 7, "*a* <b")


@pytest.mark.parametrize(
    "source",
    [
        "Open Settings.\n\nTap Display.\n\nTap Font size.",
        "Open Settings\nTap Display\nTap Font size",
        "- Open Settings.\n- Tap Display.\n- Tap Font size.\n\nThe text gets larger.",
        "1. Open Settings.\n\n**A long list**\n\n2. Tap Display.\n3. Tap Font size.",
        "Back up your data first.\n\n1. Open Settings.\n2. Tap Display.\n3. Tap Font size.",
        "1. [Tap Sound](#sound)\n\n# Font\n## Step 1\n1. Open Settings.\n## Step 2\n1. Tap Display > Font size.",
        "Open Settings, then:\n\n1. Tap Display.\n2. Tap Font size.",
        "1. Open Settings.\n2. Tap Display.\n\nThen tap Font size.",
        "1. Open Settings.\n\n![A list](a.png)\n\nThe list is long.\n\n2. Tap Display.\n3. Tap Font size.",
        "1. Open Settings.\n   - Tap Display.\n2. Tap Font size.\n\nTips:\n\n- Open Clock.",
        "# Font\n## Step 1: Open Settings\n## Step 2: The screen\nTap Display.\n## Step 3\nTap Font size.",
        "1. [Open Settings.](https://example.com)\n2. Tap `Display > Font size`.\n\n`adb shell input tap 5 5`",
        "<!-- tapwise start: Settings > Display -->\n1. Tap Font size.",
        "| No. | Do |\n|-|-|\n| 1 | Open Settings. |\n| 2 | Tap Display. |\n| 3 | Tap Font size. |",
        '+++\ntitle = "Tap Front"\n+++\n1. Open Settings.[^1]\n2. Tap Display.\n3. Tap Font size.\n\n[^1]: Tap Foot.',
    ],
)
def test_each_layout_is_one_procedure(read, source):
    assert targets(read(source)) == [["Settings", "Display", "Font size"]]


@pytest.mark.parametrize(
    "source",
    [
        "1. Open Settings.\n2. Tap Display.\n\nFor sound:\n\n1. Open Settings.\n2. Tap Sound.",
        "- Open Settings > Display.\n- Open Settings > Sound.",
        "Open Settings. Tap Display.\n\nOpen Settings. Tap Sound.",
        "- Open Settings > Display.\n\n  <div><img src=a.png>\n\n## Sound\n\nOpen Settings. Tap Sound.",
    ],
)
def test_starting_over_is_a_new_procedure(read, source):
    found = read(source)
    assert targets(found) == [["Settings", "Display"], ["Settings", "Sound"]]
    assert found[0].title != found[1].title


@pytest.mark.parametrize(
    "beside",
    [
        "[NOTE]\n====\nTap Sound.\n====",
        "[TIP]\nTap Sound.",
        "____\nTap Sound.\n____",
        "****  \nTap Sound.\n****",
        "////\nTap Sound.\n////",
    ],
)
def test_asciidocs_notes_quotations_and_comments_give_no_steps(read, beside):
    source = f". Open Settings.\n. Tap Display.\n\n{beside}\n\nThen tap Font size."
    assert targets(read(source, "help.adoc")) == [["Settings", "Display", "Font size"]]


def test_a_numbered_item_without_a_step_is_noticed(read):
    assert read("1. Open Settings.\n2. A long list appears.\n3. Tap Display.")[0].passed_over[0].line == 2


def test_alternatives_stay_with_their_procedure(read):
    source = "1. Open Settings.\n2. Tap Display.\n\nDo one of the following:\n\n- Tap Font size.\n- Tap Night Light."
    (found,) = read(source)
    assert [bool(step.option) for step in found.steps if step.target] == [False, False, True, True]


def test_a_comment_holds_for_its_section_and_those_under_it(read):
    source = """\
# All
<!-- tapwise start: Settings -->
## One
Tap Display.

<!-- tapwise: android="9-11" start="Settings > System" -->
## Two
Tap Reset options.
## Three
Open Settings. Tap Sound.
"""
    found = read(source)
    assert targets(found) == [["Settings", "Display"], ["Settings", "System", "Reset options"], ["Settings", "Sound"]]
    assert [(one.approach, one.android) for one in found] == [(1, None), (2, "9-11"), (0, None)]
    assert [version for version in range(8, 18) if covers("9, 12-14, 16+", version)] == [9, 12, 13, 14, 16, 17]


@pytest.mark.parametrize("comment", ["tapwise", "tapwise begin: Settings", "tapwise android: new"])
def test_a_mistyped_comment_names_its_line(read, comment):
    with pytest.raises(BadFileError, match=r"help\.md, line 3: "):
        read(f"# Title\n\n<!-- {comment} -->\nOpen Settings.")


def test_lines_hold_in_a_very_long_file(read):
    assert read("\n" * 70_000 + "<p>Open\nSettings.</p>", "long.html")[0].lines == [70_002]


PIECES = [
    *("<li>", "</li>", "<ol>", "</ul>", "<table>", "<tr>", "<td>", "<h2>", "</h2>", "<a href=x>", "</a>", "<main>"),
    *("<code>", "<br>", "<div class=note>", "</div>", "</body>", "</html>", "<!--", "-->", "<?x?>", "\0", "\x0c"),
    *("\n", "\n\n", "  ", "# ", "1. ", "- ", "> ", "```", "---", "Note:", "Step 2", "Open Settings.", "Tap Sound"),
]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["a.md", "a.html", "a.txt"]))
def test_any_markup_gives_steps_on_the_lines_that_hold_them(shipped_models, pieces, name):
    source = "".join(pieces)
    for procedure in read_article(source, Path(name), shipped_models[0]).procedures:
        for step, line in zip(procedure.steps, procedure.lines, strict=True):
            if words(step.target) in ("Settings", "Sound"):
                assert words(step.target) in source.split("\n")[line - 1]
            assert all(procedure.text[span.start : span.end] == span.text for span in step.spans)


@pytest.mark.parametrize(
    ("source", "steps"),
    [
        ("Open Basket.\n\nStop Basket.\n\nOpen Basket.", 3),
        ("- Open Basket.\n- Press Home.\n- Open Basket.\n- Clear the data of Basket.", 4),
        ("Rotate to landscape.\n\n1. Open Basket.\n2. Tap Add.", 3),
        ("Stop Basket\nOpen Basket.\nTap Add.", 3),
        ("Run login.txt\n\n1. Open Basket.\n2. Tap Add.", 3),
        ("Repeat 2 times:\n\n1. Open Basket.\n2. Go back.\n\nRepeat 3 times:\n\n1. Open Basket.", 3),
        ("Clear the data of Maps\n\n1. Open Maps.\n2. Tap Storage.", 2),
    ],
)
def test_a_flow_stays_in_one_piece(shipped_models, source, steps):
    (flow,) = read_article(source, Path("flow.txt"), shipped_models[0]).procedures
    assert len(flow.steps) == steps
    assert all(step.repeats for step in flow.steps) == source.startswith("Repeat")
