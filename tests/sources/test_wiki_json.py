"""Wikimedia Enterprise and CirrusSearch dumps, with invented pages."""

import json
from datetime import date

import pytest

from nerpipe.sources.records import Rejected, Skipped, Title

WIKITEXT = "A '''tide mill''' uses the [[tide]].<ref>A book.</ref>\n\nIt is invented."
HTML = (
    "<html><head><title>Tide mill</title></head><body><section><table><tr><td>Type</td></tr></table>"
    '<p>A <b>tide mill</b> uses the tide.<sup class="mw-ref reference">[1]</sup></p>'
    "<p>It is invented.</p></section><section><h2>References</h2><p>A book.</p></section></body></html>"
)
PARAGRAPHS = ["A tide mill uses the tide.", "It is invented."]
ENTERPRISE = {
    "name": "Tide mill",
    "identifier": 12,
    "abstract": "A tide mill.",
    "date_modified": "2024-03-04T10:00:00Z",
    "url": "https://en.wikipedia.org/wiki/Tide_mill",
    "namespace": {"identifier": 0},
    "redirects": [{"name": "Tidal mill"}],
}
CIRRUS = {
    "title": "Tide mill",
    "namespace": 0,
    "wiki": "enwiki",
    "timestamp": "2024-03-04T10:00:00Z",
    "text": "A tide mill uses the tide. It is invented. A book.",
    "source_text": WIKITEXT,
    "redirect": [{"namespace": 0, "title": "Tidal mill"}, {"namespace": 4, "title": "TM"}],
}
SECTIONS = [
    {"name": "Abstract", "has_parts": [{"type": "paragraph", "value": p} for p in PARAGRAPHS]}
]


def lines(*pages):
    return "".join(json.dumps(page) + "\n" for page in pages)


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("enwiki_0.ndjson", [ENTERPRISE | {"article_body": {"wikitext": WIKITEXT, "html": "<p>"}}]),
        ("enwiki_0.ndjson", [ENTERPRISE | {"article_body": {"html": HTML}}]),
        ("enwiki_0.jsonl", [ENTERPRISE | {"sections": SECTIONS}]),
        ("content.json", [{"index": {"_type": "page", "_id": "12"}}, CIRRUS]),
        ("content.json", [CIRRUS | {"page_id": 12}]),
    ],
)
def test_a_page_has_its_article_id_title_and_date(read, name, pages):
    *titles, record = read(name, lines(*pages))
    assert titles == [Title("Tide mill"), Title("Tidal mill", "Tide mill")]
    assert (record.text, record.page) == ("\n\n".join(PARAGRAPHS), "en.wikipedia.org:12")
    assert (record.title, record.published) == ("Tide mill", date(2024, 3, 4))
    assert record.url == ENTERPRISE["url"]


def test_every_page_is_accounted_for(read):
    index = {"index": {"_id": "1"}}
    skipped, rejected = read(
        "a.json", lines(index, CIRRUS | {"namespace": 1}, index) + '{"title":\n'
    )
    assert skipped == Skipped("other namespace")
    assert isinstance(rejected, Rejected) and rejected.position == "line 4"
