"""`nerpipe explore` in Chromium, on the sample with the bundled models and on the invented town."""

import re

import pytest
from playwright.sync_api import expect

from tests.answers.exploring import served, watched_page
from tests.pipeline.harness import ROOT, Project

expect.set_options(timeout=60_000)
VIEWS = ["overview", "entities", "terms", "trends", "compare?a=wind+farm&b=turbines", "documents"]
VIEWS += ["review", "status", "subject?name=wind+farm", "sentences?name=wind", "search?q=wind"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sample"))
    project.do(
        "run", ROOT / "examples" / "invented-news.jsonl", "--corpus", "sample", "--workers", 1
    )
    return project


@pytest.fixture(scope="module")
def home(sample):
    with served(sample) as url:
        yield url


@pytest.fixture
def page(browser, home):
    with watched_page(browser, home, base_url=home) as page:
        yield page


def test_from_a_search_by_keyboard_to_a_document_and_back(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("california st")
    expect(page.get_by_role("option").first).to_contain_text("California State")
    page.keyboard.type("ate u")
    expect(page.get_by_role("option").first).to_contain_text("California State University")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("California State University")
    expect(page.locator("h1")).to_be_focused()
    expect(page.locator("#holds")).to_contain_text("State University")
    expect(page.locator("#appears-with")).not_to_contain_text("Counting")
    page.locator("#sentences .source a").last.click()
    page.locator(".focus .mention", has_text=re.compile("^California$")).last.click()
    expect(page.locator(".popover")).to_contain_text("California State University organisation")
    page.go_back()
    expect(page.locator("h1")).to_have_text("California State University")
    page.reload()
    expect(page).to_have_title("California State University · nerpipe")


def test_a_bar_shows_its_value_and_leads_to_its_sentences(page):
    page.goto("/subject?name=wind+turbines&unit=month")
    expect(page.locator(".ytitle")).to_have_text("Documents per month")
    bar = page.locator(".bars .point path").first.bounding_box()
    page.mouse.move(bar["x"] + bar["width"] / 2, bar["y"] + bar["height"] / 2)
    expect(page.locator(".hoverlayer")).to_contain_text(re.compile(r"Jan 2025\d of \d documents"))
    count = re.search(r"2025(\d)", page.locator(".hoverlayer").text_content())[1]
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("[data-totals]")).to_contain_text(f"of {count} document")
    assert "until=2025-01-31" in page.url


def test_a_filter_stays_from_view_to_view(page):
    page.goto("/overview")
    page.get_by_label("From").fill("2025-03-01")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="Clear").wait_for()
    page.get_by_label("Views").get_by_role("link", name="Documents").click()
    expect(page.locator("#documents")).to_contain_text("Mar 2025")
    expect(page.locator("#documents")).not_to_contain_text("Jan 2025")


def test_a_chart_and_a_table_can_be_taken_away(page):
    page.goto("/compare?a=wind+farm&b=turbines")
    expect(page.locator(".legendtext")).to_have_count(2)
    for role, name, start in (
        ("button", "Image", b"\x89PNG"),
        ("link", "CSV", b"\xef\xbb\xbfterm,"),
    ):
        with page.expect_download() as download:
            page.locator("#timeline").get_by_role(role, name=name).click()
        assert download.value.path().read_bytes().startswith(start)
    page.locator("#timeline").get_by_role("button", name="SQL").click()
    expect(page.locator("#timeline pre")).to_be_visible()


def test_a_decision_shows_at_once_and_can_be_undone(page):
    page.goto("/terms")
    reject = page.get_by_role("group", name="Review wind turbines").get_by_text("Reject")
    reject.click()
    expect(reject).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Took back")
    page.goto("/subject?name=wind+turbines")
    expect(reject).to_have_attribute("aria-pressed", "false")


def test_a_renaming_shows_and_is_undone_from_the_list_of_reviews(page):
    page.goto("/subject?name=city+council")
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("Show it as").fill("<b>town</b> hall")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("h1")).to_have_text("<b>town</b> hall")
    page.get_by_role("link", name="Review", exact=True).click()
    page.locator("#edits").get_by_role("button", name="Undo").click()
    expect(page.locator("#edits")).to_contain_text("None yet")


def test_the_next_round_leaves_out_what_was_decided(browser, own_town):
    with served(own_town) as url, watched_page(browser, url) as page:
        page.goto(f"{url}/terms?status=candidate")
        page.get_by_role("group", name="Review budget").get_by_text("Accept").click()
        page.get_by_role("button", name="Next round").click()
        expect(page.locator("#terms")).not_to_contain_text("budget")
        expect(page.locator("#terms")).to_contain_text("ferry")


def test_a_page_says_when_a_refresh_has_come(browser, own_town):
    with served(own_town, "--read-only") as url, watched_page(browser, url) as page:
        page.goto(f"{url}/terms")
        expect(page.locator("#terms")).to_contain_text("budget")
        own_town.do("review", "--corpus", "news", "--reject", "budget")
        page.get_by_role("button", name="Show it").click()
        expect(page.locator("#terms")).not_to_contain_text("budget")


def test_a_lost_server_is_said_and_can_be_tried_again(page):
    page.goto("/overview")
    page.route("**/status*", lambda route: route.abort())
    page.get_by_role("link", name="Status", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("does not answer")
    page.unroute("**/status*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("Status")


def test_every_view_fits_a_phone_and_names_its_controls(browser, home):
    phone = {"viewport": {"width": 340, "height": 700}, "color_scheme": "dark"}
    with watched_page(browser, home, base_url=home, **phone) as page:
        for view in VIEWS:
            page.goto(f"/{view}")
            expect(page.locator("[aria-busy], .chart .empty")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, view
            nameless = r"(?m)- (button|link|combobox|textbox|img|table|navigation):?$"
            assert not re.search(nameless, page.locator("body").aria_snapshot()), view
