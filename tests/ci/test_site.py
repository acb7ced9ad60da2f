"""The site in build/, as `run.py export` left it, opened from its directory with no network."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from isomap_ref import __all__ as PUBLIC_NAMES
from tools import catalog
from tools.catalog import BUILD
from tools.checksums import get_code_cells
from tools.execute import read_notebook
from tools.publishing.outputs import get_caption

pytestmark = pytest.mark.usefixtures("exported")

NOTEBOOKS = catalog.list_lessons() + catalog.list_labs()
MANUAL = ["index.html", *(f"docs/{path.stem}.html" for path in catalog.ROOT.glob("docs/*.md"))]
PHONE, PAPER = {"width": 390, "height": 844}, {"width": 700, "height": 990}

FIND_CLIPPED = """selector => [...document.querySelectorAll(selector)]
    .filter(e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth)
    .map(e => e.textContent)"""
GET_BRIGHTNESS = """([selector, property]) => getComputedStyle(document.querySelector(selector))
    [property].match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0)"""


def get_page_name(notebook):
    return notebook.relative_to(catalog.NOTEBOOKS).with_suffix(".html").as_posix()


def open_page(page, name):
    page.goto((BUILD / name).as_uri())
    page.evaluate("window.MathJax?.startup.promise")


@cache
def parse_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def list_ids(path):
    return {element["id"] for element in parse_html(path).select("[id]")}


def test_site_links_resolve_and_reach_every_page():
    pending, visited = [BUILD / "index.html"], {BUILD / "index.html"}
    while pending:
        origin = pending.pop()
        elements = parse_html(origin).select("a[href], link[href], [src]:not([src^='data:'])")
        links = [urljoin(origin.as_uri(), e.get("href") or e.get("src")) for e in elements]
        for link in {urlsplit(link) for link in links if link.startswith("file:")}:
            target = Path(url2pathname(link.path))
            assert target.is_file(), f"{origin} links to {target}"
            assert target.is_relative_to(BUILD)
            if link.fragment and target.parent.name != "playground":  # there, it is a route
                anchor = unquote(link.fragment)
                assert anchor in list_ids(target), f"{origin} links to {target}#{anchor}"
            if target.suffix == ".html" and target not in visited:
                visited.add(target)
                pending.append(target)
    assert set(BUILD.rglob("*.html")) == visited


def test_site_has_no_unresolved_references():
    """Sphinx keeps the text of a link that it cannot resolve, and marks them."""
    assert [path for path in BUILD.rglob("*.html") if parse_html(path).select(".xref.myst")] == []


@pytest.mark.parametrize("name", [*map(get_page_name, NOTEBOOKS), *MANUAL])
def test_page_on_phone_and_in_print_is_not_clipped(page, name):
    page.set_viewport_size(PHONE)
    open_page(page, name)
    assert page.locator(".math:not(:has(svg)), [data-mjx-error], [fill=red]").count() == 0
    assert page.locator("img:not([alt]), img[alt='']").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate(FIND_CLIPPED, "pre:not(.columns), article img, .math-wrapper") == []

    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert page.evaluate(FIND_CLIPPED, "pre, .math-wrapper, .table-wrapper") == []
    assert page.eval_on_selector_all("pre", "all => all.every(pre => pre.checkVisibility())")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=get_page_name)
def test_notebook_page_and_download_are_complete(path):
    cells, html = get_code_cells(read_notebook(path)), parse_html(BUILD / get_page_name(path))
    assert [pre.text.strip() for pre in html.select(".cell_input pre")] == [
        cell.source.strip() for cell in cells
    ]
    captions = [caption for cell in cells for caption in map(get_caption, cell.outputs) if caption]
    assert [caption.text for caption in html.select("figcaption")] == captions
    for folded in html.select("details:not([open]) .cell_input"):
        assert not re.search(r"^(\w+ =|def |for )", folded.text.strip(), re.MULTILINE)
    link = html.select_one("a[download]")["href"]
    download = read_notebook((BUILD / get_page_name(path)).parent / link)
    assert [cell.source for cell in get_code_cells(download)[1:]] == [cell.source for cell in cells]


def test_lesson_in_print_contains_all_code(page):
    open_page(page, get_page_name(lesson := catalog.find_notebook("eigendecomposition")))
    pdf_pages = PdfReader(BytesIO(page.pdf())).pages
    printed = "".join("".join(pdf_page.extract_text().split()) for pdf_page in pdf_pages)
    lines = [
        line for cell in get_code_cells(read_notebook(lesson)) for line in cell.source.splitlines()
    ]
    assert [line for line in lines if line.isascii() and "".join(line.split()) not in printed] == []
    assert "Skiptocontent" not in printed


def test_site_contains_no_solution():
    published = [path for path in BUILD.rglob("*") if path.suffix in (".html", ".ipynb", ".js")]
    for path in published:
        text = path.read_text(encoding="utf-8")
        assert not any(key in text for key in ("BEGIN SOLUTION", "BEGIN HIDDEN", ": correct\\n"))
        assert not {"solutions", "exercises"} & set(path.relative_to(BUILD).parts)


def test_api_reference_lists_every_public_name():
    ids = {
        entry["id"] for path in BUILD.glob("api/*") for entry in parse_html(path).select("dt[id]")
    }
    assert {f"isomap_ref.{name}" for name in PUBLIC_NAMES} <= ids


@pytest.mark.parametrize(
    ("query", "lesson"),
    [("pivot", "floyd"), ("dijkstra", "dijkstra"), ("eigenvalue", "eigendecomposition")],
)
def test_search_term_ranks_lesson_first_with_excerpt(page, query, lesson):
    open_page(page, "index.html")
    page.get_by_placeholder("Search").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    links = page.eval_on_selector_all("ul.search > li > a", "links => links.map(a => a.href)")
    is_reference = ["/api/" in link or "/docs/" in link for link in links]
    assert is_reference == sorted(is_reference)
    assert any(get_page_name(catalog.find_notebook(lesson)) in link for link in links[:3])
    expect(page.locator("ul.search .context").first).to_contain_text(query, ignore_case=True)


def test_phone_menu_keyboard_opens_it_and_skips_it_when_closed(page):
    page.set_viewport_size(PHONE)
    open_page(page, "03_dijkstra.html")
    focused_labels = []
    for _ in range(8):
        page.keyboard.press("Tab")
        assert page.locator(".sidebar-drawer :focus, .toc-drawer :focus").count() == 0
        focused_labels.append(page.evaluate("document.activeElement.ariaLabel"))
    assert "Menu" in focused_labels
    menu = page.get_by_role("button", name="Menu")
    menu.press("Enter")
    expect(page.locator(".sidebar-drawer :focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()


def test_start_page_links_to_zip_with_every_notebook():
    link = parse_html(BUILD / "docs/start.html").select_one("a[download]")["href"]
    with ZipFile(BUILD / "docs" / link) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    assert "run.py" in names
    assert {n for n in names if n.endswith(".ipynb")} == {
        *map(catalog.get_relative_path, NOTEBOOKS)
    }


def test_page_in_dark_theme_has_light_text(page):
    page.emulate_media(color_scheme="dark")
    open_page(page, "06_double_centering.html")
    assert page.evaluate(GET_BRIGHTNESS, ["body", "backgroundColor"]) < 0.2
    for selector in ("article p", ".math svg", "figcaption", ".output pre", ".cell_input .n"):
        assert page.evaluate(GET_BRIGHTNESS, [selector, "color"]) > 0.55, selector


def test_player_slider_changes_frame(page):
    open_page(page, "03_dijkstra.html")
    player = page.locator(".player").first
    player.locator("input").press("Home")
    first = player.locator("img:visible").screenshot()
    player.locator("input").press("End")
    assert player.locator("img:visible").screenshot() != first
    expect(player.locator("small")).to_have_count(0)
