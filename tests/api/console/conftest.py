import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.console import chromium
from tests.api.console.browsing import Console, require

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    """One context is quicker than many. The page stores nothing beyond its own tab."""
    require("chromium")
    with chromium() as browser:
        yield browser.new_context()


@pytest.fixture
def console(browser, tapwise):
    faults = []
    with ExitStack() as stack:

        def start(*apps, visit=True, **options):
            page = browser.new_page()
            one = Console(tapwise(*apps, **options), page)
            stack.callback(one.disconnect)
            stack.callback(page.close)
            page.on("pageerror", faults.append)
            page.on("console", lambda said: re.search("Security Policy|Trusted", said.text) and faults.append(said))
            page.on("request", lambda sent: one.url not in sent.url and faults.append(sent.url))
            if visit:
                page.goto(one.url)
            return one

        yield start
    assert not faults
