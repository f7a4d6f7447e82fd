import pytest
from playwright.sync_api import expect

from nerpipe.database.query import reading
from nerpipe.report.content import report_content
from nerpipe.storage.workspace import Workspace
from tests.answers.exploring import watched_page

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def report(town, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    town.do("report", "--out", file)
    return file.as_uri()


@pytest.fixture
def page(browser, report):
    with watched_page(browser, report, offline=True) as page:
        page.goto(report)
        yield page


def open_view(page, name):
    page.get_by_label("Views").get_by_role("link", name=name).click()


def test_search_finds_a_term_by_its_variant_and_back_returns(page):
    page.get_by_label("Search").fill("hf")
    page.get_by_role("option", name="heart failure").click()
    expect(page.locator(".facts")).to_contain_text("Documents3 Mentions6")
    expect(page.locator(".ytitle")).to_be_visible()
    expect(page.locator(".passage mark")).to_have_count(3)
    page.go_back()
    expect(page.locator("h1")).to_have_text("news")


def test_a_link_can_name_a_term(page, report):
    page.goto(f"{report}#subject?name=harbour+ferry")
    expect(page.locator("#held-by")).to_contain_text("night harbour ferry")
    page.goto(f"{report}#subject?name=zeppelin")
    expect(page.locator("main")).to_contain_text("nerpipe explore")


def test_columns_sort(page):
    open_view(page, "Terms")
    page.get_by_role("button", name="Mentions").click()
    counts = list(map(int, page.locator("#terms tbody td:nth-child(3)").all_inner_texts()))
    assert len(counts) > 10 and counts == sorted(counts, reverse=True)


def test_every_view_has_its_content(page, town):
    expect(page.locator("#samples .mention .mention").first).to_be_visible()
    expect(page.locator(".about")).to_contain_text("It leaves out")
    for view, text in (("Trends", "flood"), ("Compare", "urbine"), ("Status", "first.jsonl")):
        open_view(page, view)
        expect(page.locator("main")).to_contain_text(text)
    assert str(town.folder) not in page.content()
    page.get_by_role("link", name="left out").click()
    expect(page.locator("#terms")).to_contain_text("newsletter")
    page.get_by_label("Corpus").select_option("energy")
    expect(page.locator("#terms")).to_contain_text("urbine")


def test_markup_in_the_corpus_stays_text(page):
    page.get_by_label("Search").fill("tram")
    page.keyboard.press("Enter")
    expect(page.locator(".passage")).to_contain_text("</script><img src=x")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.reload()
    expect(page.locator(".ytitle")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_it_holds_the_chosen_corpora_and_as_many_terms_as_asked(town):
    workspace = Workspace(town.workspace)
    with reading(workspace) as connection:
        pages = report_content(connection, workspace, ["news"], 3).pages
    assert pages["terms\ncorpus=news"].count("scope=row") == 3
    assert not any("urbine" in page or "energy" in page for page in pages.values())
