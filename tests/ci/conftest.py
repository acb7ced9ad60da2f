"""Debian's Chromium. Nothing here is skipped when a tool is missing."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.catalog import BUILD

from support import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def exported():
    assert (BUILD / "index.html").exists(), "first run: python3 run.py export"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need Chromium, which .ci/run installs"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page with no network. A failed request or an uncaught exception fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(TIMEOUT_MS)
    problems = []
    context.on("requestfailed", lambda request: problems.append(request.url))
    context.on("weberror", lambda problem: problems.append(problem.error))
    yield context.new_page()
    context.close()
    assert problems == []
