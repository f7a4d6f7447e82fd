import json

import lxml.html
import pytest
from markdown_it import MarkdownIt

from nerpipe.brief.writing import _text
from tests.answers.county import article, county_models, refresh
from tests.answers.town import HOSTILE


def brief(county, *arguments):
    return json.loads(county.do("brief", "--corpus", "news", "--format", "json", *arguments).out)


@pytest.fixture(scope="module")
def nights(county):
    """Three nights of two outlets, and then one in which the Coast Post is silent."""
    project = county.copy("nights")
    project.do("watch", "CWB", "red tape", "never said", "--corpus", "news")
    for night in range(1, 4):
        both = (
            article(
                f"{name}{night}", f"{name} had a ferry on day {night}.", f"2031-06-0{night}", name
            )
            for name in ("Coast Post", "Arden Herald")
        )
        refresh(project, *both, name=f"night{night}.jsonl")
    last = [
        article(f"last{n}", f"The County Water Board found a flood in ward {n}.", "2031-06-04")
        for n in range(8)
    ]
    hostile = article("*a* [b](c)", f"Our newsletter has red tape: {HOSTILE}", "2031-06-04")
    return refresh(
        project, *last, hostile | {"url": "https://news.example/a_(b)"}, name="last.jsonl"
    )


def test_it_says_what_the_latest_refresh_brought(nights):
    said = brief(nights)
    assert (said["run_id"], said["documents"]) == (5, 9)
    assert said["outlets"] == [{"outlet": "Arden Herald", "documents": 9}]
    assert [one["name"] for one in said["silent"]] == ["Coast Post"]
    assert [one["term"] for one in said["new"]] == ["newsletter"]
    assert said["rising"][0]["term"] == "County Water Board"
    assert said["rising"][0]["sentence"].startswith("The County Water Board found")
    assert {one["term"]: one["doc_freq"] for one in said["watched"]} == {
        "CWB": 8,
        "red tape": 1,
        "never said": 0,
    }
    assert brief(nights, "--run", 3)["documents"] == 2


def test_text_stays_text_in_its_page(nights, tmp_path):
    nights.do("brief", "--corpus", "news", "--out", file := tmp_path / "brief.html")
    page = lxml.html.fromstring(file.read_text())
    assert not page.xpath("//script | //img | //em")
    assert "</script><img src=x" in page.text_content()
    links = {link.text: link.get("href") for link in page.xpath("//a")}
    assert links == {"*a* [b](c)": "https://news.example/a_%28b%29"}


@pytest.mark.parametrize("sentence", ["1. Wind.", "12. Wind.", "1) Wind.", "- *Wind*", "# Wind"])
def test_a_sentence_that_looks_like_markup_stays_a_sentence(sentence):
    assert MarkdownIt().render(_text(sentence)) == f"<p>{sentence}</p>\n"


def test_a_refresh_that_fails_and_brings_nothing_says_so(nights):
    project = nights.copy("failing")
    with county_models():
        project.fail("run", project.write("bad.parquet", b"no"), "--corpus", "news")
    said = project.do("brief", "--corpus", "news").out
    assert "bad.parquet" in said.partition("## Failed")[2]
    assert "no new or changed documents. The last that brought any was run 5." in said
    assert "no refresh with run 99" in project.fail("brief", "--corpus", "news", "--run", 99)
