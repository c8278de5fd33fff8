"""The Python examples of the manual run as written, imports included."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["extractor", "virtual-phone"])
def test_the_python_of_a_page_runs(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / f"docs/{page}.md").read_text(), re.S | re.M)
    assert blocks
    # A new interpreter, as a reader's is: here, what other tests imported could hide a circular import.
    done = subprocess.run([sys.executable, "-c", "".join(blocks)], cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
