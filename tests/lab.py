"""A real JupyterLab on loopback, and a real browser to drive it."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, BROWSERS)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TOKEN = "test"
PATIENCE_MS = 90_000
REDRAW_MS = 20_000
SETTINGS = {
    "@jupyterlab/notebook-extension/tracker": {
        "windowingMode": "none",
        "codeCellConfig": {"autoClosingBrackets": False},
    },
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}

needs_browser = pytest.mark.skipif(
    BROWSER is None and not os.environ.get("CI"), reason="no Chromium or Chrome found"
)

expect.set_options(timeout=PATIENCE_MS)


@contextlib.contextmanager
def jupyterlab(folder, theme="JupyterLab Light", command=(sys.executable, "-m", "jupyterlab")):
    """Serve a folder with settings of its own, and yield the server's address."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        themed = SETTINGS | {"@jupyterlab/apputils-extension/themes": {"theme": theme}}
        for plugin, values in themed.items():
            path = home / "settings" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        server_settings = {
            "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True, "open_browser": False},
            "IdentityProvider": {"token": TOKEN},
            "LabApp": {"open_browser": False, "extension_manager": "readonly"},
        }
        (home / "jupyter_server_config.json").write_text(json.dumps(server_settings))
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": name,
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            yield _address(home, server)
        finally:
            server.terminate()
            server.wait(60)


def _address(home, server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            # The server may say so before it has written this file.
            with contextlib.suppress(StopIteration, ValueError):
                return json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError((home / "log").read_text())


@contextlib.contextmanager
def browser_page(width=1100, height=1400):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


class Notebook:
    """One notebook, open in the browser, with its kernel ready."""

    def __init__(self, page, address, path):
        self.page = page
        self._url = f"{address}doc/tree/{path}?token={TOKEN}"
        self.reopen()

    def reopen(self):
        self.page.goto(self._url)
        expect(self.page.locator(".jp-Notebook .jp-Cell").first).to_be_visible()
        # The toolbar's indicator says "idle" even before there is a kernel.
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        self.wait_until_idle()

    def wait_until_idle(self):
        indicator = self.page.locator(".jp-Notebook-ExecutionIndicator").first
        expect(indicator).to_have_attribute("data-status", "idle")
        expect(self.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)

    def cell(self, text):
        """The first code cell whose source holds the text."""
        editor = self.page.locator(".jp-InputArea-editor", has_text=text)
        return self.page.locator(".jp-CodeCell", has=editor).first

    def menu(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run_all(self):
        self.menu("Run", "Run All Cells")
        last = self.page.locator(".jp-CodeCell .jp-InputPrompt").last
        expect(last).not_to_have_text("[ ]:")
        self.wait_until_idle()

    def run(self, cell):
        prompt = cell.locator(".jp-InputPrompt").first
        before = prompt.inner_text()
        prompt.click()
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        self.wait_until_idle()

    def write(self, cell, source):
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def save(self):
        with self.page.expect_response(
            lambda response: response.request.method == "PUT" and "/api/contents/" in response.url
        ):
            self.page.keyboard.press("Control+s")


class Workbench(Notebook):
    """A notebook with one cell for a simulator, and one for other work beside it."""

    NAME = "workbench.ipynb"

    def __init__(self, page, address, folder):
        cells = [nbformat.v4.new_code_cell() for _ in range(2)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / self.NAME)
        super().__init__(page, address, self.NAME)
        self.first, self.second = (page.locator(".jp-CodeCell").nth(n) for n in range(2))

    def simulate(self, source):
        self._execute(self.first, source)
        simulator = SimulatorOnPage(self)
        expect(simulator.screen.or_(self.first.get_by_text("Traceback"))).to_be_visible()
        assert simulator.screen.is_visible(), self.first.inner_text()
        return simulator

    def evaluate(self, source):
        self._execute(self.second, source)
        return self.second.locator(".jp-OutputArea").inner_text().strip()

    def _execute(self, cell, source):
        # Not `run`, which waits for an idle kernel: a simulator may be playing.
        prompt = cell.locator(".jp-InputPrompt").first
        before = prompt.inner_text()
        self.write(cell, source)
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(re.compile(rf"{re.escape(before)}|\*"))


class SimulatorOnPage:
    def __init__(self, notebook):
        self.notebook, self.page = notebook, notebook.page
        self.box = notebook.first.locator(".nn-simulator")
        self.screen = self.box.locator(".nn-screen").first

    def control(self, label):
        labelled = self.page.locator("label").get_by_text(label, exact=True)
        return self.box.locator(".widget-inline-hbox", has=labelled)

    def press(self, label, times=1):
        self.box.get_by_role("button", name=label, exact=True).click(click_count=times)

    def choose(self, label, option):
        self.control(label).locator("select").select_option(label=option)

    def type(self, label, value):
        field = self.control(label).locator("input")
        field.fill(str(value))
        field.press("Enter")

    def slide(self, label, value):
        readout = self.control(label).locator(".widget-readout")
        readout.fill(str(value))
        readout.press("Enter")

    def pixel(self, surface, x, y):
        """Where a point of a picture is on the page."""
        self.screen.scroll_into_view_if_needed()
        return self.screen.evaluate(
            """(screen, [surface, x, y]) => {
                const drawing = screen.querySelector(`[data-surface="${surface}"]`);
                const place = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
                return [place.x, place.y];
            }""",
            [surface, x, y],
        )

    def shows(self, *texts):
        for text in texts:
            expect(self.screen).to_contain_text(text, timeout=REDRAW_MS)

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def holds(self, label, value):
        expect(self.control(label).locator("input")).to_have_value(value, timeout=REDRAW_MS)

    def fits(self):
        """Whether nothing sticks out sideways."""
        return self.box.evaluate("box => box.scrollWidth <= box.clientWidth")

    def warns(self, text):
        expect(self.box.get_by_role("alert")).to_contain_text(text, timeout=REDRAW_MS)
