"""A page of the console, a server for it that can go away and come back, and nginx to put between them."""

import asyncio
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from emulator.virtual.pages import Button, Field, Page, Row, Switch

MARKUP = "<img src=x onerror=alert(1)><b>Hi</b>"
OPTIONS = Page("Options", [Row("Battery"), Row("Display", tap=Page("Screen", [Switch("Dark theme")]))])
HOW_TO = "Tap Display. Turn on Dark theme."
# A time limit of seconds, and the pause before a retry, pass at once while the page thinks that it is cut off.
HASTE = """{
  const wait = setTimeout;
  setTimeout = (work, time) => wait(work, time === 1000 ? 50 : time > 1000 && window.suspended ? 200 : time);
}"""
LOGIN = Page("Account", [Field("Password", password=True), Button("Next")])
CONTACT = "Open Contacts. Tap Create contact. Type Ada in First name. Type Countess in Birthday. Tap Save."
_AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))"""
_NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port};
    location / {{ proxy_pass http://127.0.0.1:{upstream}; proxy_set_header Host $http_host; error_page 502 = @away; }}
    location @away {{ return 503; }}
  }}
}}
"""


def require(program):
    if not (found := shutil.which(program) or shutil.which(program, path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"The console's tests need {program} on PATH.")
    return found


class Console:
    def __init__(self, app, page):
        self.app, self.page, self.port = app, page, 0
        self._awake = threading.Event()
        self._awake.set()
        self.connect()
        self.url = f"http://127.0.0.1:{self.port}/"

    def connect(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            self._serve, interface="asgi3", log_config=None, lifespan="off", timeout_graceful_shutdown=0.01
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([listener],))
        self.thread.start()

    def disconnect(self):
        self.server.should_exit = True
        self.thread.join()

    def stop_cleanly(self):
        """As `api.server.Server` does."""
        self.app.http.app.state.closing.set()
        self.app.service.interrupt()
        self.server.config.timeout_graceful_shutdown = 5
        self.disconnect()

    @contextmanager
    def suspended(self):
        """Connections are taken, and nothing is answered."""
        self._awake.clear()
        self.page.evaluate("window.suspended = true")
        yield
        self.page.evaluate("window.suspended = false")
        self._awake.set()

    async def _serve(self, scope, receive, send):
        while not self._awake.is_set():
            await asyncio.sleep(0.02)
        await self.app.http.app(scope, receive, send)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def run(self, text, confirm="risky"):
        self["#instruction"].fill(text)
        self["#confirm"].select_option(confirm)
        self.press("Run")

    def open(self, run):
        self.page.goto(f"{self.url}#/runs/{run['id']}")

    def reaches(self, status):
        expect(self["#run-status:visible"]).to_have_text(status)

    def tab_to(self, selector):
        for _ in range(30):
            self.page.keyboard.press("Tab")
            if self[selector].and_(self[":focus"]).count():
                return
        pytest.fail(f"Tab never reaches {selector}.")

    def audit(self, name=None):
        """The colours do not depend on the width, so two passes cover both schemes and both layouts."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        for scheme, width in (("light", 320), ("dark", 1280)):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size({"width": width, "height": 800})
            self.picture(name and f"{name}-{scheme}-{width}")
            assert not self.page.evaluate(_AXE), (scheme, width)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width

    def picture(self, name):
        """For a person to look at, if CONSOLE_PICTURES names a folder."""
        if name and (folder := os.environ.get("CONSOLE_PICTURES")):
            self.page.screenshot(path=Path(folder, f"{name}.png"), full_page="-" in name)

    def outline(self):
        """In the phone's pixels."""
        phone, box = self["#phone"].bounding_box(), self["#phone .chosen"].bounding_box()
        left, top = box["x"] - phone["x"], box["y"] - phone["y"]
        return [side * 1080 / phone["width"] for side in (left, top, left + box["width"], top + box["height"])]


@contextmanager
def nginx(program, upstream, folder):
    """Yields its address. It answers 503 while its upstream is away."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder := folder / "nginx").mkdir()
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, upstream=upstream))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            # It writes this once it is listening.
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()
