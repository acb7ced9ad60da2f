"""The decks in build/, measured in a browser with no network."""

from io import BytesIO
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tools import catalog
from tools.execute import read_notebook
from tools.publishing.slides import get_deck_name

pytestmark = pytest.mark.usefixtures("exported")

MEASURE_SLIDES = Path(__file__).with_name("measure_slides.js").read_text()
# On a slide of 1280 × 720: font sizes in pixels, and a figure's share of the width or the height.
MINIMUMS = {"text_size": 25, "code_size": 18, "figure_fraction": 0.45}


def open_deck(page, lesson, query=""):
    page.goto((catalog.BUILD / get_deck_name(lesson)).as_uri() + query)
    page.wait_for_selector(".reveal.ready")


def show_first_slide_with(page, selector):
    open_deck(page, catalog.find_notebook("dijkstra"))
    script = "selector => Reveal.getSlides().findIndex(slide => slide.querySelector(selector))"
    index = page.evaluate(script, selector)
    assert index >= 0
    page.evaluate("index => Reveal.slide(index)", index)
    return index


def get_position(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]")


@pytest.mark.parametrize("lesson", catalog.list_lessons(), ids=get_deck_name)
def test_deck_of_lesson_fits_and_is_legible(page, lesson):
    specs = [*cell.metadata.get("slides", []) for cell in read_notebook(lesson).cells]
    open_deck(page, lesson)
    slides = page.evaluate(MEASURE_SLIDES)
    assert page.locator("section:is(.authored-slide, .prediction-slide)").count() == len(specs) > 0
    assert [slide["name"] for slide in slides if slide["overflows"]] == []
    assert [slide["name"] for slide in slides if slide["formula_errors"]] == []
    too_small = [(s["name"], key) for s in slides for key in MINIMUMS if s[key] < MINIMUMS[key]]
    assert too_small == [], "shorten the text, the formula or the code, or split the slide"


def test_steps_next_key_reveals_one_at_a_time(page):
    show_first_slide_with(page, ".step + .step")
    steps = page.locator("section.present .step")
    expect(steps.first).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(steps.first).to_be_visible()
    expect(steps.nth(1)).to_be_hidden()


def test_speaker_notes_next_slide_follow(page):
    open_deck(page, catalog.find_notebook("dijkstra"))
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    for index in range(3):
        page.evaluate("index => Reveal.slide(index)", index)
        first_words = page.locator("section.present .notes").text_content().split()[:2]
        expect(notes).to_contain_text(" ".join(first_words))
        assert notes.locator("math:visible").count() == 0, "each formula would be shown twice"


def test_player_slider_arrow_key_changes_frame_not_slide(page):
    show_first_slide_with(page, ".player")
    position, player = get_position(page), page.locator("section.present .player")
    player.locator("input").press("Home")
    first_frame = player.locator("img:visible").screenshot()
    page.keyboard.press("ArrowRight")
    assert player.locator("img:visible").screenshot() != first_frame
    assert get_position(page) == position


@pytest.mark.parametrize(
    ("control", "key"), [("button", "PageDown"), ("button", "ArrowRight"), ("input", "PageDown")]
)
def test_player_after_click_navigation_key_advances_deck(page, control, key):
    show_first_slide_with(page, ".player")
    position = get_position(page)
    page.locator(f"section.present .player {control}").click()
    page.keyboard.press(key)
    assert get_position(page) > position


def test_player_enter_key_plays(page):
    show_first_slide_with(page, ".player")
    slider = page.locator("section.present .player input")
    initial_value = slider.input_value()
    page.keyboard.press("Enter")
    expect(slider).not_to_have_value(initial_value)


def test_deck_print_view_has_one_page_for_each_slide(page):
    open_deck(page, catalog.find_notebook("dijkstra"), "?print-pdf")
    page.wait_for_selector(".pdf-page")
    pdf = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    assert len(pdf.pages) == page.locator(".frame").count()
