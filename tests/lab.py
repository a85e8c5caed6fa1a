"""A real JupyterLab on loopback, and a real browser to drive it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, BROWSERS)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TOKEN = "test"
PATIENCE_MS = 90_000
SETTINGS = {
    "@jupyterlab/notebook-extension/tracker": {
        "windowingMode": "none",
        "codeCellConfig": {"autoClosingBrackets": False},
    },
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}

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
        page.goto(f"{address}doc/tree/{path}?token={TOKEN}")
        expect(page.locator(".jp-Notebook .jp-Cell").first).to_be_visible()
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
