"""Reports in headless Chromium. The environment variable HORO names the program."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

# The canvas's side and the disk's radius in drawing.js.
SIDE, RADIUS = 720, 350


def horo(*arguments):
    return subprocess.run([os.environ["HORO"], *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 1400}, offline=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert errors == []
    assert requests == [page.url]
    page.close()
