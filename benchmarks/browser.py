"""The explorer in the system's Chromium, for its benchmark and its tests."""

import contextlib
import json
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
IS_SETTLED = "() => document.querySelector('.cm-content') && !document.querySelector('[aria-busy=true]')"


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


@contextlib.contextmanager
def exploring(*arguments, folder=None):
    """Runs `biasengine explore`, and gives its address and its process."""
    command = [sys.executable, "-m", "biasengine", "explore", "--no-browser", "--json", *map(str, arguments)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], process
        finally:
            process.kill()


def settle(page):
    """Waits until the page has every answer that it has asked for."""
    page.wait_for_function(IS_SETTLED, polling=20)


def write_plan(page, text):
    page.get_by_label("The plan", exact=True).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
