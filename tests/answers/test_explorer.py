"""The explorer's server. test_explorer_browser.py has what needs a browser."""

import random
import re
import socket
from collections import Counter, deque
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from nerpipe.pages import spans
from nerpipe.storage.workspace import Workspace
from tests.answers.county import article, refresh
from tests.answers.exploring import ORIGIN, Visitor
from tests.answers.town import HOSTILE
from tests.pipeline.harness import Project


@pytest.fixture(scope="module")
def in_town(town):
    with Visitor(town, read_only=True) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def in_county(county):
    with Visitor(county, read_only=True) as visitor:
        yield visitor


@pytest.fixture
def reviewer(own_county):
    with Visitor(own_county) as visitor:
        yield visitor


def totals(page):
    line = page.select_one("[data-totals]").text
    return dict(zip(("Mentions", "Sentences", "Documents"), re.findall(r"\d+", line), strict=True))


@pytest.mark.parametrize(
    ("visitor", "start"),
    [("in_county", "/overview"), ("in_town", "/overview"), ("in_town", "/overview?corpus=energy")],
)
def test_every_kind_of_link_leads_somewhere(request, visitor, start):
    visitor, waiting, kinds = request.getfixturevalue(visitor), deque([start]), set()
    while waiting:
        url = waiting.popleft()
        options = parse_qs(urlsplit(url).query)
        choices = [options.get(name, [""])[0] for name in ("only", "by", "format")]
        rare = options.keys() & {
            "beside",
            "inside",
            "holding",
            "spelling",
            "back",
            "sort",
            "at",
            "a",
        }
        if (kind := (urlsplit(url).path, *choices, *sorted(rare))) in kinds:
            continue
        kinds.add(kind)
        if "format" in options:
            assert visitor.table(url), url
            continue
        page = visitor.page(url)
        assert page.h1.text and not page.select("[aria-busy]")
        assert "None" not in re.sub("None[:. ]", "", page.main.text), url
        waiting += [link["href"] for link in page.select("a[href^='/']")]
    assert {"/subject", "/sentences", "/document", "/compare"} <= {kind[0] for kind in kinds}


@pytest.mark.parametrize(
    ("visitor", "url"),
    [
        ("in_county", "/overview?outlet=Arden+Herald"),
        ("in_county", "/subject?name=Ada+Quill"),
        ("in_county", "/subject?name=flood&since=2031-04-06"),
        ("in_county", "/compare?by=outlets"),
        ("in_town", "/subject?name=harbour+ferry"),
        ("in_town", "/subject?name=sold+ticket&only=timeline&unit=month"),
        ("in_town", "/terms?since=2031-04-01"),
        ("in_town", "/trends"),
        ("in_town", "/trends?since=2031-04-01&until=2031-04-20&only=new"),
        ("in_county", "/search?q=quill&outlet=Arden+Herald"),
        ("in_county", "/search?q=flood&since=2031-04-06"),
        ("in_county", "/subject?name=Quill&until=2031-04-01&only=stands-for"),
        ("in_town", "/compare?a=flood&b=HF"),
    ],
)
def test_a_count_equals_that_of_the_sentences_behind_it(request, visitor, url):
    visitor, checked = request.getfixturevalue(visitor), 0
    for table in visitor.page(url).select("table"):
        labels = [heading.text for heading in table.select("thead th")]
        for row in table.select("tbody tr")[:3]:
            for label, cell in zip(labels, row.select("th, td"), strict=True):
                if label in ("Documents", "Mentions") and cell.select("a[href^='/sentences']"):
                    assert totals(visitor.page(cell.a["href"]))[label] == cell.text, cell.a["href"]
                    checked += 1
    assert checked


def test_corpora_are_compared_in_the_chosen_documents(in_town, town):
    page = in_town.page("/compare?by=corpora&corpus=news&since=2031-04-01")
    assert "All of energy is compared, since it has no dates." in page.main.text
    for side in ("#side-1", "#shared", "#side-2"):
        for link in page.select_one(f"{side} tbody tr").select("a[href^='/sentences']"):
            assert totals(in_town.page(link["href"]))["Mentions"] == link.text
    [whole] = town.column("SELECT freq FROM shared_terms('news', 'energy')")
    assert 0 < int(page.select_one("#shared tbody a[href^='/sentences']").text) < whole


def test_a_type_chooses_sentences_and_documents(in_county, county):
    [term] = county.column("SELECT group_id FROM terms WHERE term = 'Arden'")

    def mentions(kind):
        return int(totals(in_county.page(f"/sentences?id={term}&type={kind}"))["Mentions"])

    assert mentions("person") and mentions("place")
    assert mentions("person") + mentions("place") == mentions("")
    listed = in_county.page("/documents?type=place")
    assert {row.a.text for row in listed.select("tbody tr")} == {"tom", "open", "nickname", "act"}
    assert "4 documents with a mention of the type place" in listed.main.text


def test_a_subject_has_its_names_and_its_company(in_county):
    url = "/subject?name=ada+b.+quill"
    assert in_county.page(url).h1.text == "Ada Quill"
    assert {"Quill", "Ada B. Quill"} <= set(in_county.names(url, "spellings"))
    assert in_county.names(url, "appears-with") == ["Nia Yarrow"]
    assert in_county.names(f"{url}&type=place", "appears-with") == []


def test_words_in_quotation_marks_count_wherever_they_stand(in_county):
    page = in_county.page("/subject?name=House")
    words = in_county.page(page.find("a", string="Count the words in the text.")["href"])
    assert (totals(page)["Mentions"], totals(words)["Mentions"]) == ("1", "2")


def test_a_link_outlives_its_id(in_county):
    assert in_county.page("/subject?id=12345&name=Nia+Yarrow").h1.text == "Nia Yarrow"


def test_the_overview_tells_of_the_refresh_and_its_rejects(in_town):
    facts = in_town.page("/overview").select_one(".facts").text
    assert "60 new documents" in facts and "1 rejected record" in facts
    assert "first.jsonl" in in_town.page("/status").select_one("#rejects").text


def test_a_corpus_with_no_dates_outlets_or_names_offers_none(in_town):
    page = in_town.page("/overview?corpus=energy")
    assert not page.select(".filters, .chart, .empty") and "Entities" not in page.nav.text
    assert "turbine" in page.select_one("#subjects").text.lower()


def test_pages_of_a_list_hold_each_row_once(in_town):
    first, second = (in_town.page(f"/documents?page={number}") for number in (1, 2))
    titles = [cell.text for page in (first, second) for cell in page.select("tbody th")]
    assert sorted(titles) == sorted(f"Day {number}" for number in range(60))
    assert first.select("[rel=next]") and not second.select("[rel=next]")
    assert len(in_town.table("/documents?only=documents&format=csv")) == 60


def test_the_sql_that_is_shown_gives_the_rows_that_are_shown(in_town, town):
    for url, panel in (
        ("/terms?sort=freq&until=2031-02-01", "terms"),
        ("/documents?page=2", "documents"),
    ):
        query = in_town.page(url).select_one(f"#{panel} pre").text
        assert [row[0] for row in town.query(query)] == in_town.names(url, panel)


def test_text_stays_text(in_town):
    page = in_town.page("/sentences?name=tram")
    assert "</script><img src=x" in page.select_one(".passage").text and not page.select("img")
    [row] = in_town.table("/sentences?name=tram&only=sentences&format=csv")
    assert row["sentence"] == f"'{HOSTILE}"
    words = "x'); DROP TABLE terms; -- <img src=x> $corpus `a`"
    for view, option in (
        ("subject", "name"),
        ("search", "q"),
        ("compare", "a"),
        ("terms", "outlet"),
    ):
        page = in_town.page(f"/{view}?{urlencode({option: words})}")
        assert not page.select("img") and page.select(".empty")


def test_only_a_web_address_becomes_a_link(tmp_path):
    urls = ["javascript:alert(1)", "https://news.example/a", "http://[broken"]
    records = [
        article(f"n{n}", f"A flood came {n} times.") | {"url": u} for n, u in enumerate(urls)
    ]
    with Visitor(refresh(Project(tmp_path), *records), read_only=True) as visitor:
        links = visitor.page("/sentences?name=flood").select("a.away")
    assert [link["href"] for link in links] == ["https://news.example/a"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("/nowhere/else", "no view"),
        ("/overview?corpus=nwes", "These do: news, energy"),
        ("/terms?since=April", "not a date"),
        ("/terms?page=-1", "whole number"),
        ("/terms?sort=1;--", "Use one of"),
        ("/terms?only=nothing", "no table"),
        (f"/subject?id={2**63}", "whole number"),
        (f"/search?q={'a' * 501}", "at most 500"),
        ("/search?q=a%00b", "plain text"),
        ("/document?doc=7", "no such document"),
        ("/document", "no such document"),
    ],
)
def test_a_bad_address_says_what_to_do(in_town, url, message):
    assert message in in_town.page(url, 404).select_one("[role=alert]").text


@pytest.mark.parametrize("view", ["overview", "trends", "subject?name=flood", "compare?a=flood"])
@pytest.mark.parametrize(
    "dates", ["since=9999-12-31", "until=0001-01-01", "view=x&unit=day&back=99999"]
)
def test_dates_far_from_the_corpus_give_empty_panels(in_town, view, dates):
    assert in_town.page(f"/{view}{'&' if '?' in view else '?'}{dates}").select(".panel")


def test_suggestions_cover_spellings_and_the_text(in_town):
    assert [one["label"] for one in in_town.get("/suggest?q=hf").json()] == ["heart failure"]
    assert [one["label"] for one in in_town.get("/suggest?q=CAFE").json()] == ["café"]
    [found] = in_town.get("/suggest?q=clinics+fill&of=texts").json()
    assert "clinics fill" in in_town.page(found["href"]).select_one(".text").text


def test_a_long_document_comes_in_parts_that_lose_nothing(tmp_path):
    text = "\n\n".join(f"Ada Quill saw the flood barrier 𝄞 on day {n}." for n in range(700))
    with Visitor(refresh(Project(tmp_path), article("long", text)), read_only=True) as visitor:
        first = visitor.page(visitor.page("/documents").select_one("tbody a")["href"])
        parts = [visitor.page(link["href"]) for link in first.select(".parts a")]
        last = visitor.page(
            visitor.page("/sentences?name=flood&page=28").select(".source a")[-1]["href"]
        )
    shown = "".join(page.select_one(".text").text for page in parts)
    assert len(parts) == 3 and shown.split() == text.split()
    assert "".join(piece.text for piece in last.select(".focus")).endswith("on day 699.")


@pytest.mark.parametrize("seed", range(20))
def test_pieces_keep_the_text_and_each_mention_in_its_own_lane(seed):
    rng, text = random.Random(seed), "abcdefghij" * 4
    edges = [sorted(rng.sample(range(5, 56), 2)) for _ in range(12)]
    marks = spans.in_lanes(
        {"start_char": a, "end_char": b, "n": n} for n, (a, b) in enumerate(edges)
    )
    pieces = spans.pieces(text, marks, offset=10)
    assert "".join(piece.text for piece in pieces) == text
    for number, (start, end) in enumerate(edges):
        covered = [piece.text for piece in pieces if number in [mark["n"] for mark in piece.marks]]
        assert "".join(covered) == text[max(start - 10, 0) : max(end - 10, 0)]
    for piece in pieces:
        assert max(Counter(mark["lane"] for mark in piece.marks).values(), default=1) == 1


def test_a_decision_lands_in_the_commands_store(reviewer, own_county):
    answer = reviewer.review(action="reject", name="dredger")
    assert reviewer.names("/review", "decisions") == ["dredger"]
    assert reviewer.page("/subject?name=dredger").select_one("[aria-pressed=true]").text == "Reject"
    reviewer.wait_for(answer)
    assert "dredger" not in own_county.do("terms", "--corpus", "news").out
    reviewer.wait_for(reviewer.review(action="undecide", name="dredger"))
    own_county.do("review", "--corpus", "news", "--accept", "Ferry", "--reject", "budget")
    assert reviewer.names("/terms?status=accepted", "terms") == ["ferry"]
    assert reviewer.names("/terms?status=rejected", "terms") == ["budget"]


def test_edits_show_and_can_be_undone(reviewer, own_county):
    before = reviewer.names("/entities", "entities")
    answers = [
        reviewer.review(action="merge", name="Tom Quill", to="Ada Quill", type="person"),
        reviewer.review(action="rename", name="Harbour Trust", to="The Trust"),
        reviewer.review(action="split", name="CWB", source="County Water Board"),
        reviewer.review(action="retype", name="Port Elva", to="organisation"),
        reviewer.review(action="retype", name="dredger", to="ship"),
        reviewer.review(action="watch", name="kick the can"),
    ]
    reviewer.wait_for(answers[-1])
    after = reviewer.names("/entities?type=organisation", "entities")
    assert {"The Trust", "CWB", "Port Elva"} <= set(after)
    assert "Tom Quill" not in reviewer.names("/entities", "entities")
    assert reviewer.names("/terms?type=ship", "terms") == ["dredger"]
    assert "kick the can" in own_county.do("edits", "--corpus", "news").out
    reviewer.wait_for([reviewer.review(**answer["undo"]) for answer in answers][-1])
    assert reviewer.names("/entities", "entities") == before


def test_a_faulty_review_stores_nothing(reviewer, own_county):
    assert (
        "Did you mean" in reviewer.review(400, action="merge", name="ferry", to="flod")["message"]
    )
    for faulty, message in (
        ({"action": "split", "name": "Nia Yarrow", "source": "Ada Quill"}, "no spelling of"),
        ({"action": "split", "name": "Ada Quill", "source": "Ada Quill"}, "own name"),
        ({"action": "merge", "name": "Tom Quill", "to": "Ada Quill", "type": "place"}, "`retype`"),
    ):
        assert message in reviewer.review(400, **faulty)["message"]
    reviewer.review(400, action="drop", name="ferry")
    reviewer.review(400, action="accept", name="")
    reviewer.review(400, action="accept", name="ferry", corpus="../news")
    reviewer.review(413, action="watch", name="x" * 30_000)
    stored = Workspace(own_county.workspace).reviews("news")
    assert not stored.edits and not stored.terms


def test_it_follows_a_refresh_and_keeps_a_review_made_during_one(reviewer, own_county):
    assert "Jon Reed" not in reviewer.names("/entities", "entities")[:1]
    with Workspace(own_county.workspace).publishing():  # As the last stage of a refresh does.
        answer = reviewer.review(action="accept", name="ferry")
        assert (
            reviewer.page("/subject?name=ferry").select_one("[aria-pressed=true]").text == "Accept"
        )
    refresh(own_county, *(article(f"r{n}", f"Jon Reed rowed {n} miles.") for n in range(9)))
    reviewer.wait_for(answer)
    assert reviewer.names("/entities", "entities")[0] == "Jon Reed"
    assert reviewer.names("/terms?status=accepted", "terms") == ["ferry"]


def test_other_sites_are_refused(reviewer, own_county):
    for host in ("news.example", "localhost.news.example:4300", ""):
        assert reviewer.get("/overview", headers={"Host": host}).status_code == 403
    body = {"corpus": "news", "action": "reject", "name": "ferry"}
    for headers in ({}, {"Origin": "https://news.example"}, {"Origin": f"{ORIGIN}1"}):
        assert reviewer.post("/review", json=body, headers=headers).status_code == 403
    assert not Workspace(own_county.workspace).reviews("news").terms


def test_read_only_offers_and_takes_no_review(in_county):
    assert not in_county.page("/subject?name=ferry").select("[data-decide], [data-review]")
    assert "read-only" in in_county.review(403, action="reject", name="ferry")["message"]


def test_a_busy_port_and_a_missing_workspace_are_one_message(town, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in town.fail("explore", "--port", taken.getsockname()[1])
    assert str(tmp_path) in Project(tmp_path).fail("explore")
