"""The exported site, served under a sub-path. A request to any other address fails the test."""

from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect

from tools.catalog import BUILD
from tools.serve import create_server

from support import TIMEOUT_MS


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    assert (BUILD / "playground/index.html").exists(), "first run: python3 run.py export"
    root = tmp_path_factory.mktemp("server")
    (root / "course").symlink_to(BUILD)
    with create_server(root, 0) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def open_page(browser, site_url):
    """Return a context manager for a page in a new browser context with the given options."""

    @contextmanager
    def open_page(**options):
        problems = []

        def check_request(request):
            if request.method != "GET" or not request.url.startswith((site_url, "blob:", "file:")):
                problems.append(f"{request.method} {request.url}")

        defaults = {"base_url": site_url, "viewport": {"width": 1280, "height": 1000}}
        with browser.new_context(**defaults | options) as context:
            context.set_default_timeout(TIMEOUT_MS)
            context.on("request", check_request)
            context.on(
                "response", lambda response: response.status < 400 or problems.append(response)
            )
            context.on("weberror", lambda event: problems.append(event.error))
            yield context.new_page()
        assert problems == []

    return open_page


@pytest.fixture(scope="module")
def page(open_page):
    """One page for the module, so that Python starts once."""
    with open_page() as page:
        yield page


@pytest.fixture
def wait_until_idle():
    """Return a function that waits until a page has drawn the results of all its requests."""

    def wait_until_idle(page):
        while True:  # one result can start another request, as a loaded table does
            page.evaluate(
                "async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }"
            )
            busy = page.locator("[aria-busy=true]")
            if not busy.count():
                return
            expect(busy).to_have_count(0)

    return wait_until_idle


@pytest.fixture
def open_view(page, wait_until_idle):
    """Return a function that shows a URL fragment in ``page``, without restarting Python."""

    def open_view(fragment):
        page.goto("playground/index.html#exercises")
        expect(page.get_by_role("heading", level=1)).to_contain_text("exercises")
        page.goto(f"playground/index.html#{fragment}")
        wait_until_idle(page)

    return open_view
