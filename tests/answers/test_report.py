import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(town, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    town.do("report", "--out", file)
    return file


@pytest.fixture
def page(browser, report):
    """Fails the test if the page raises an error, opens a dialog or asks for anything."""
    page, trouble = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda happening: trouble.append(happening))
    page.on("request", lambda sent: sent.url == report.as_uri() or trouble.append(sent.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert trouble == []


def listed(page):
    return page.locator("#terms td.term").all_inner_texts()


def test_search_finds_a_term_by_its_variant(page):
    page.get_by_label("Search terms").fill("hf")
    assert listed(page) == ["heart failure"]
    page.locator("#terms td.term").click()
    panel = page.locator(".panel")
    assert "6 mentions in 3 documents" in panel.inner_text()
    assert panel.locator("svg").count() and panel.locator("blockquote mark").count() == 3


def test_columns_sort(page):
    page.get_by_role("button", name="Mentions", exact=True).click()
    counts = list(map(int, page.locator("#terms td.freq").all_inner_texts()))
    assert len(counts) > 10 and counts == sorted(counts, reverse=True)


def test_every_section_has_its_content(page):
    assert "flood" in page.locator("#rising").inner_text()
    assert "turbine" in page.locator("#overlap").inner_text().lower()
    assert "newsletter" in page.locator("#rejected").inner_text()
    assert "first.jsonl" in page.locator("#rejected").inner_text()
    assert page.locator("#sample i.lane-1").count() > 0
    page.get_by_label("Corpus").select_option(label="energy")
    assert page.locator("h1").inner_text() == "energy"


def test_markup_in_the_corpus_stays_text(page):
    page.get_by_label("Search terms").fill("tram")
    page.locator("#terms td.term").click()
    assert "</script><img src=x" in page.locator(".panel blockquote").inner_text()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
