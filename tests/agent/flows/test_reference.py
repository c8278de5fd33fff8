"""Each sentence in the tables of the reference pages works."""

import re
from pathlib import Path

import pytest

from tests.conftest import SUCCEEDED, ending

ROOT = Path(__file__).parents[3]
ROWS = [line for page in ("flows", "maestro") for line in (ROOT / f"docs/{page}.md").read_text().splitlines()]
SENTENCES = sorted({one for row in ROWS if row.startswith("|") for one in re.findall(r"`([A-Z][^`]* [^`]*\.)`", row)})


def test_the_pages_have_their_sentences():
    assert len(SENTENCES) > 50


@pytest.mark.parametrize("text", SENTENCES)
def test_a_sentence_of_the_reference_works(basket, text):
    run = basket.do(text, inputs={"EMAIL": "ada@example.com"}, confirm="none")
    assert (ending(run), run.get("passed_over")) == (SUCCEEDED, None)
