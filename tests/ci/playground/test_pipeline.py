"""The pipeline view, against SciPy's shortest paths and the native library."""

import json
import re
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.sparse.csgraph import shortest_path
from sklearn.neighbors import kneighbors_graph

import isomap_ref as ir
from tools.catalog import BUILD

POINTS = np.random.default_rng(0).uniform(-9, 9, (12, 2)).round(2)


def read_entry(page, symbol):
    text = page.locator(f"[data-formula={symbol}] b").inner_text()
    return float(text.replace("−", "-").replace("∞", "inf"))


def wait_until_linked_points(page, condition):
    """The link is written after a delay, so until then it can hold an earlier state."""

    def is_match(url):
        query = parse_qs(url.partition("?")[2])
        return "points" in query and condition(np.array(json.loads(query["points"][0])))

    page.wait_for_url(is_match)


def locate_point(page, index):
    box = page.locator("[data-panel=X] .point").nth(index).bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def hover_entry(page, symbol, i, j, n):
    heatmap = page.locator(f"[data-panel={symbol}] svg")
    cell_size = heatmap.bounding_box()["width"] / n
    heatmap.hover(position={"x": (j + 0.5) * cell_size, "y": (i + 0.5) * cell_size})
    expect(page.locator(f"[data-formula={symbol}] sub")).to_have_text(f"{i},{j}")


def capture_panels(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("[data-panel]")].map(
            (panel) => panel.querySelector("canvas")?.toDataURL() ?? panel.innerHTML)"""
    )


def test_pipeline_first_visit_shows_results_and_loads_python_on_demand(open_page):
    with open_page() as page:
        page.goto("playground/index.html", wait_until="networkidle")
        hover_entry(page, "G", 2, 20, 30)
        assert read_entry(page, "G") > 2 * read_entry(page, "D")
        assert page.workers == []
        page.get_by_role("button", name="Ring").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.locator("[data-panel=Y] .point")).to_have_count(20)
        expect(page.get_by_role("progressbar")).to_be_hidden()


def test_pipeline_linked_points_equal_native_results(page, open_view):
    open_view(f"pipeline?k=4&points={json.dumps(POINTS.tolist())}")
    native = ir.isomap(POINTS, n_neighbors=4, cut_shortcuts=False)
    G = shortest_path(kneighbors_graph(POINTS, 4, mode="distance"), directed=False)
    matrices = {"D": native.distances, "W": native.graph, "G": G, "B": native.gram}
    for symbol, (i, j) in zip("DWGB", [(0, 11), (3, 4), (7, 2), (5, 5)], strict=True):
        hover_entry(page, symbol, i, j, len(POINTS))
        for name, matrix in matrices.items():
            assert read_entry(page, name) == pytest.approx(matrix[i, j], abs=0.0051)
        distance = np.linalg.norm(native.embedding[i] - native.embedding[j])
        expect(page.locator("[data-panel=Y]")).to_contain_text(f"are {round(distance, 2):g} apart")
    expect(page.locator("[data-panel=λ]")).to_contain_text(f"= {round(native.eigenvalues[0], 2)}")


def test_pipeline_hovered_entry_shows_pair_path_and_formula(page, open_view):
    open_view("pipeline?preset=u")
    hover_entry(page, "B", 1, 4, 7)
    expect(page.locator("[data-formula=G]")).to_contain_text("= 4 + 3 + 3 = 10")
    expect(page.locator("[data-formula=D]")).to_contain_text("(0 − 6)² + (4 − 0)²")
    expect(page.locator(".heatmap .marker[x='4'][y='1']")).to_have_count(4)
    for symbol in "XY":
        expect(page.locator(f"[data-panel={symbol}] .selected-point")).to_have_text(["1", "4"])
        path = page.locator(f"[data-panel={symbol}] .shortest-path").get_attribute("d")
        assert path.count("M") == 3


def test_pipeline_drag_redraws_every_panel_and_updates_link(page, open_view, wait_until_idle):
    open_view("pipeline")
    start = locate_point(page, 29)
    page.mouse.move(*start)
    before = capture_panels(page)
    page.mouse.down()
    page.mouse.move(*(start + [-70, -10]), steps=8)
    wait_until_idle(page)
    assert [a != b for a, b in zip(before, capture_panels(page), strict=True)] == [True] * 7
    page.mouse.up()
    expected = pytest.approx(read_entry(page, "D"), abs=0.006)
    wait_until_linked_points(page, lambda X: np.linalg.norm(X[3] - X[29]) == expected)


def test_pipeline_tools_add_and_cut_edges_and_points(page, open_view):
    open_view("pipeline?preset=u")
    hover_entry(page, "G", 0, 6, 7)
    geodesic = page.locator("[data-formula=G] b")
    page.get_by_role("button", name="Link or cut").click()
    page.mouse.click(*locate_point(page, 0))
    page.mouse.click(*locate_point(page, 6))
    expect(geodesic).to_have_text("6")
    page.mouse.click(*(locate_point(page, 0) + locate_point(page, 6)) / 2)
    expect(geodesic).to_have_text("22")
    page.get_by_role("button", name="Add").click()
    page.mouse.click(*(locate_point(page, 0) + locate_point(page, 6)) / 2)
    expect(geodesic).to_have_text("6")
    page.get_by_role("button", name="Delete").click()
    page.mouse.click(*locate_point(page, 7))
    expect(page.locator("[data-panel=Y] .point")).to_have_count(7)


def test_pipeline_two_components_has_no_embedding_until_joined(page, open_view):
    open_view("pipeline?preset=components")
    assert read_entry(page, "G") == np.inf
    expect(page.locator("[data-panel=Y]")).to_contain_text("No embedding")
    page.get_by_label("Join them").check()
    expect(page.locator("[data-panel=Y] .point")).to_have_count(20)


def test_pipeline_swiss_roll_turns_and_unrolls(page, open_view):
    open_view("pipeline?preset=roll")
    roll = page.get_by_label("The Swiss roll in 3-D")
    roll.focus()
    before = locate_point(page, 299)
    roll.press("ArrowLeft")
    assert not np.allclose(before, locate_point(page, 299))
    page.get_by_role("button", name="Unroll").click()
    expect(page.get_by_role("button", name="Roll up")).to_be_visible()
    x = page.locator("[data-panel=X] .point").evaluate_all(
        "all => all.map(c => c.cx.baseVal.value)"
    )
    assert abs(np.corrcoef(x, np.arange(300))[0, 1]) > 0.97  # the rows are sorted along the roll


def test_pipeline_keyboard_moves_links_and_deletes_points(page, open_view):
    open_view("pipeline?preset=u")
    editor = page.get_by_label("The points and their neighbor graph")
    for key in ["Enter", "p", "Enter"]:
        editor.press(key)
    expect(page.locator("[data-formula=G] b")).to_have_text("6")
    editor.press("ArrowRight")
    wait_until_linked_points(page, lambda X: X[6, 0] > 6)
    page.get_by_label("G, shortest paths").press("ArrowDown")
    expect(page.locator("[data-formula=G] sub")).to_have_text("1,6")
    editor.press("Delete")
    expect(page.locator("[data-panel=Y] .point")).to_have_count(6)


@pytest.mark.parametrize("query", ["k=0", "points=[[1,2],[3", "preset=other", "points=[[1,2]]"])
def test_pipeline_invalid_link_is_reported(page, open_view, query):
    open_view(f"pipeline?{query}")
    expect(page.get_by_role("alert")).to_contain_text("link is incomplete or invalid")


def test_playground_on_dark_phone_fits_and_drags_by_touch(open_page, wait_until_idle):
    viewport = {"width": 360, "height": 740}
    with open_page(viewport=viewport, has_touch=True, is_mobile=True, color_scheme="dark") as page:
        page.goto("playground/index.html#pipeline?preset=u")
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", background))) < 50
        session = page.context.new_cdp_session(page)
        x, y = locate_point(page, 0)
        for kind, offset in [("touchStart", 0), ("touchMove", 20), ("touchMove", 50)]:
            touches = [{"x": x, "y": y + offset}]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert locate_point(page, 0) == pytest.approx([x, y + 50], abs=1)
        for index in range(5):
            page.get_by_role("navigation").get_by_role("link").nth(index).tap()
            wait_until_idle(page)
            assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_playground_from_file_reads_and_names_serve_command(open_page):
    with open_page() as page:
        page.goto((BUILD / "playground/index.html").as_uri())
        expect(page.get_by_text("python3 run.py serve")).to_be_visible()
        hover_entry(page, "G", 3, 9, 30)
        for index in range(5):
            page.get_by_role("navigation").get_by_role("link").nth(index).click()
            expect(page.locator("nav a").nth(index)).to_have_attribute("aria-current", "page")
            assert page.get_by_role("alert").count() == 0


def test_playground_failed_download_is_reported(open_page):
    with open_page() as page:
        page.context.route("**/*.wasm", lambda route: route.abort())
        page.goto("playground/index.html#paths")
        expect(page.get_by_text("Check your connection")).to_be_visible()
