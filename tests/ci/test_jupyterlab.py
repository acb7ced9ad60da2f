"""`run.py course` in Chromium, from the handout zip and with an empty trust database."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from tools import catalog, trust
from tools.handout import ARCHIVE_ROOT, write_handout

from support import TIMEOUT_MS

# run.py itself, with the current Python in place of a new virtual environment.
LAUNCHER = """import pathlib, run, sys
run.prepare_venv = lambda extras: pathlib.Path(sys.executable)
run.main(sys.argv[1:])"""
SERVER_OPTIONS = [
    *["--no-browser", "--allow-root", "--port=0", "--ip=127.0.0.1", "--expose-app-in-browser"],
    *["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"],
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
HANDLER_HTML = '<button class="probe" onclick="window.hasRun = true">Probe</button>'
# The two lessons that the fixture modifies, before the server starts.
REPLACED_LESSON = "notebooks/01_distances.ipynb"
ANNOTATED_LESSON = "notebooks/02_neighbors.ipynb"


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def prepend_cell(path, cell):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, cell)
    nbformat.write(notebook, path)


def find_player_cells(path):
    """Return the index of each cell that stores a player."""
    cells = nbformat.read(path, as_version=4).cells
    return [
        index
        for index, cell in enumerate(cells)
        for output in cell.get("outputs", [])
        if 'class="player"' in output.get("data", {}).get("text/html", "")
    ]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("student")
    write_handout(directory / "handout.zip")
    with ZipFile(directory / "handout.zip") as archive:
        archive.extractall(directory)
    root = directory / ARCHIVE_ROOT
    output = new_output("display_data", {"text/html": HANDLER_HTML})
    cell = new_code_cell("pass", outputs=[output], metadata={"trusted": True})
    prepend_cell(root / REPLACED_LESSON, cell)
    prepend_cell(root / ANNOTATED_LESSON, new_markdown_cell(HANDLER_HTML))
    return root


@pytest.fixture(scope="module")
def server(course):
    """The URL and token of JupyterLab, which has its own settings and trust database."""
    directory = course.parent / "jupyter"
    variables = ["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]
    environment = os.environ | dict.fromkeys(variables, str(directory))
    command = [sys.executable, "-c", LAUNCHER, "course", *SERVER_OPTIONS]
    with subprocess.Popen(command, cwd=course, env=environment) as process:
        try:
            path = directory / f"jpserver-{process.pid}.json"
            wait_until(lambda: process.poll() is not None or path.exists() and path.stat().st_size)
            yield json.loads(path.read_text())
        finally:
            process.terminate()


@pytest.fixture
def open_notebook(browser, server):
    """A context manager that opens a notebook, by default the start page, with a new kernel."""

    @contextmanager
    def open_page(name=None):
        route = f"lab/tree/{name}?reset&" if name else "?"
        with browser.new_page(viewport={"width": 1280, "height": 1000}) as page:
            page.set_default_timeout(TIMEOUT_MS)
            page.goto(f"{server['url']}{route}token={server['token']}")
            page.get_by_text("| Idle").wait_for()
            yield page
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            execute_command(page, "application:close-all")

    return open_page


def execute_command(page, command):
    page.evaluate("async command => void await jupyterapp.commands.execute(command)", command)


def select_cell(page, index):
    """Scroll to a cell, which JupyterLab may not have rendered yet, and return its locator."""
    page.evaluate(
        """async index => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index);
        }""",
        index,
    )
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def assert_players_work(page, path):
    indices = find_player_cells(path)
    assert indices
    for index in set(indices):
        players = select_cell(page, index).locator(".player")
        expect(players).to_have_count(indices.count(index))
        for player in players.all():
            labels = player.locator("img").evaluate_all("all => all.map(i => i.dataset.label)")
            expect(player.locator("small")).to_have_count(0)
            player.locator("input").press("End")
            page.keyboard.press("ArrowLeft")
            assert player.locator("img:visible").get_attribute("data-label") == labels[-2]
            player.get_by_role("button", name="Play").click()
            expect(player.locator("output")).to_have_text(labels[-1])
            assert player.locator("button").inner_text() == "Play"


@pytest.mark.parametrize("path", catalog.list_executed_notebooks(), ids=catalog.get_relative_path)
def test_manifest_lists_stored_notebook(path):
    is_shipped = trust.is_shipped(nbformat.read(path, as_version=4))
    assert is_shipped, f"run: python3 run.py refresh {catalog.get_relative_path(path)}"


def test_tour_before_and_after_run_all_plays(open_notebook, course):
    path = course / "notebooks/00_tour.ipynb"
    shipped_content = path.read_bytes()
    with open_notebook() as page:
        assert_players_work(page, path)
        execute_command(page, "notebook:clear-all-cell-outputs")
        execute_command(page, "notebook:run-all-cells")
        execute_command(page, "docmanager:save")
    assert path.read_bytes() != shipped_content
    assert find_player_cells(path) == find_player_cells(catalog.NOTEBOOKS / path.name)
    cells = [c for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]
    assert all(cell.execution_count for cell in cells if cell.source)
    assert not [o for cell in cells for o in cell.outputs if o.output_type == "error"]
    with open_notebook("notebooks/00_tour.ipynb") as page:
        assert_players_work(page, path)


@pytest.mark.parametrize(
    "name",
    [
        name
        for path in catalog.list_lessons()
        if find_player_cells(path) and (name := catalog.get_relative_path(path)) != REPLACED_LESSON
    ],
)
def test_players_before_any_run_play(open_notebook, course, name):
    with open_notebook(name) as page:
        assert_players_work(page, course / name)


def test_players_after_partial_run_save_and_reopening_play(open_notebook, course):
    name = "notebooks/04_floyd.ipynb"
    path = course / name
    with open_notebook(name) as page:
        select_cell(page, find_player_cells(path)[0] + 1)
        execute_command(page, "notebook:run-all-above")
        execute_command(page, "notebook:insert-cell-above")
        page.evaluate(
            "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource('6 * 7')"
        )
        execute_command(page, "notebook:run-cell")
        execute_command(page, "docmanager:save")
    assert not trust.is_shipped(nbformat.read(path, as_version=4))
    with open_notebook(name) as page:
        assert_players_work(page, path)


@pytest.mark.parametrize("name", [REPLACED_LESSON, ANNOTATED_LESSON], ids=["output", "markdown"])
def test_handler_by_another_author_does_not_run(open_notebook, name):
    with open_notebook(name) as page:
        select_cell(page, 0).locator(".probe").click()
        assert page.evaluate("window.hasRun") is None
