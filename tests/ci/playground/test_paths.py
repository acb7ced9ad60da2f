"""Dijkstra against Floyd."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import isomap_ref as ir

TEXT = "New York - Oslo 4\nOslo -> Rome 1.5\nRome,Bern,2\nBern->Oslo 7\nSaint-Malo"
# Bern, New York, Oslo, Rome, Saint-Malo
EXPECTED_G = [
    [0, 11, 7, 2, np.inf],
    [7.5, 0, 4, 5.5, np.inf],
    [3.5, 4, 0, 1.5, np.inf],
    [2, 13, 9, 0, np.inf],
    [np.inf, np.inf, np.inf, np.inf, 0],
]


def get_panel(page, algorithm):
    return page.get_by_role("region", name=algorithm)


def read_matrix(page, algorithm):
    cells = get_panel(page, algorithm).locator("td").all_inner_texts()
    values = [float(cell.replace("−", "-").replace("∞", "inf")) for cell in cells]
    return np.reshape(values, (round(len(values) ** 0.5), -1))


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_paths_typed_graph_ends_with_its_distances(page, open_view, wait_until_idle):
    open_view("paths")
    click_button(page, "Draw or type a graph")
    page.get_by_label("Edges").fill(TEXT)
    wait_until_idle(page)
    click_button(page, "End")
    expect(page.get_by_text("Both found the same G.")).to_be_visible()
    for algorithm in ("Dijkstra", "Floyd"):
        np.testing.assert_array_equal(read_matrix(page, algorithm), EXPECTED_G)
    expect(get_panel(page, "Floyd")).to_contain_text(f"finished in {5**3} operations")

    page.wait_for_url(re.compile("floyd="))
    fragment = page.url.partition("#")[2]
    open_view("paths")
    open_view(fragment)
    np.testing.assert_array_equal(read_matrix(page, "Floyd"), EXPECTED_G)


def test_paths_step_shows_line_variables_queue_and_pivot(page, open_view):
    open_view("paths")
    W = read_matrix(page, "Floyd")
    dijkstra, floyd = get_panel(page, "Dijkstra"), get_panel(page, "Floyd")
    click_button(page, "Step")
    expect(dijkstra.locator("[aria-current]")).to_contain_text("heappop(queue)")
    expect(floyd.locator("[aria-current]")).to_contain_text("if G[i][m] + G[m][j] < G[i][j]")

    page.get_by_label("Step by").select_option("vertex or pivot")
    click_button(page, "Step")
    click_button(page, "Step")
    expect(dijkstra.locator(".queue-entry")).to_have_text(["B 5", "B 7", "E 10"])
    expect(dijkstra.locator(".variables")).to_contain_text("[0, 5, 2, inf, 10, inf]")
    expect(floyd.locator(".algorithm-state")).to_have_text("PivotB")
    expect(floyd.locator(".shaded")).to_have_count(11)
    np.testing.assert_array_equal(read_matrix(page, "Floyd"), list(ir.floyd_steps(W))[1].geodesics)
    click_button(page, "Back")
    expect(dijkstra.locator(".queue-entry")).to_have_text(["C 2", "B 7"])


def test_paths_play_on_negative_edge_marks_dijkstras_errors(page, open_view):
    open_view("paths?preset=negative-edge")
    page.get_by_label("Speed").select_option("fast")
    click_button(page, "Play")
    expect(page.get_by_text("Dijkstra is wrong in 2 entries")).to_be_visible()
    expect(page.locator(".wrong")).to_have_text(["2", "3"])
    assert read_matrix(page, "Floyd")[0].tolist() == [0, 1, 3, 2]


def test_paths_negative_cycle_is_reported(page, open_view):
    open_view("paths?preset=negative-cycle")
    click_button(page, "End")
    expect(page.get_by_text("The graph has a negative cycle")).to_be_visible()
    assert read_matrix(page, "Floyd").diagonal().min() < 0


def test_paths_drawing_updates_text(page, open_view):
    open_view("paths?preset=negative-edge")
    click_button(page, "Draw or type a graph")
    panel = get_panel(page, "Floyd")

    def click_vertex(name):
        panel.locator(".vertex", has_text=name).click()

    click_button(page, "Add")
    panel.get_by_role("application").click(position={"x": 230, "y": 190})
    click_button(page, "Link or cut")
    page.get_by_label("Weight").fill("-3")
    page.get_by_label("One way").check()
    click_vertex("D")
    click_vertex("E")
    click_button(page, "Delete")
    click_vertex("C")
    expect(page.get_by_label("Edges")).to_have_value("A -> B 2\nB -> D 1\nD -> E -3")


def test_paths_typed_weight_survives_render(page, open_view):
    open_view("paths?preset=negative-edge")
    click_button(page, "Draw or type a graph")
    click_button(page, "Link or cut")
    page.get_by_label("Weight").select_text()
    step_button = page.get_by_role("button", name="Step", exact=True)
    for key in "-0.05":
        page.keyboard.type(key)
        step_button.dispatch_event("click")  # renders the view, and leaves the focus in the field
    assert page.get_by_label("Weight").input_value() == "-0.05"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A - B 1\nB - C", "Line 2 must be an edge with a weight"),
        ("A - B 1\nB -> A 2", "Line 2 repeats"),
        ("A - A 1", "to itself"),
        ("\n".join("ABCDEFGHIJKLM"), "limit of 12 vertices"),
    ],
)
def test_paths_invalid_text_names_its_line(page, open_view, text, message):
    open_view("paths")
    click_button(page, "Draw or type a graph")
    page.get_by_label("Edges").fill(text)
    expect(page.get_by_role("alert")).to_contain_text(message)
