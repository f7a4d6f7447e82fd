import gzip
import json
from datetime import date, datetime

import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources import limits
from nerpipe.sources.reading import read_file
from nerpipe.sources.records import Deferred, ReadOptions, Record, Rejected, Skipped

PARAGRAPHS = [
    "This news is invented. The tidal park at Port Example opened on Monday, and the harbour "
    "café stayed open late for the engineers who had built its twelve turbines.",
    "The council expects tidal power to light four thousand homes by winter, although the "
    "fishing fleet has asked for a second study of the currents in the bay.",
]
ARTICLE = "\n\n".join(PARAGRAPHS)
PAGE = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Tidal park opens</title>
<link rel="canonical" href="https://example.org/tide">
<meta property="article:published_time" content="2024-03-04T09:00:00Z">
<script>var tracker = 1;</script></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><p>{PARAGRAPHS[0].replace("tidal park", '<a href="/p">tidal park</a>')}</p>
<p>{PARAGRAPHS[1]}</p></article>
<footer>Cookie settings</footer></body></html>"""

RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Invented news</title>
<item><title>Salt &amp; Ash</title><link>https://example.org/a</link>
<guid isPermaLink="false">007</guid><pubDate>Mon, 04 Mar 2024 23:30:00 -0800</pubDate>
<description>Short.</description>
<content:encoded><![CDATA[<p>One café.</p><p>Two.</p>]]></content:encoded></item>
<item><description>R&amp;D says 1 &lt; 2 &amp;amp; so on.</description></item>
<item><link>https://example.org/no-text</link></item>
</channel></rss>"""


@pytest.fixture
def text_of(read):
    return lambda cell: read("news.jsonl", json.dumps({"text": cell}))[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_page_gives_its_article_and_what_it_says_of_itself(read, encoding):
    [record] = read("a.html", PAGE.replace("utf-8", encoding).encode(encoding))
    assert record.text == ARTICLE
    assert (record.title, record.url) == ("Tidal park opens", "https://example.org/tide")
    assert record.published == date(2024, 3, 4)


def test_a_home_page_is_no_address_for_an_article(read):
    assert read("a.html", PAGE.replace("example.org/tide", "example.org/"))[0].url is None


def test_an_oversize_page_is_rejected(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_CHARS", 100)
    assert "limit of 100" in read("a.html", PAGE)[0].reason


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (PAGE, ARTICLE),
        ("<html><body><p>One.</p><p>Two.</p></body></html>", "One.\n\nTwo."),
        ("<p>Salt &amp;\n <b>ash</b>es.</p><p>Two<br>lines", "Salt & ashes.\n\nTwo\nlines"),
        ("<!-- x --><div>One.<script>x<y</script><aside>Advert</aside></div>", "One."),
        ('See <a href="/x">the park</a>.\n\nTwo.', "See the park.\n\nTwo."),
        ("One.<br />Two.", "One.\nTwo."),
        ("<ul><li>wind<li>power</ul><iframe src=x>Kept.", "wind\n\npower\n\nKept."),
    ],
    ids=lambda value: value[:20],
)
def test_html_in_a_text_column_gives_its_prose(text_of, cell, text):
    assert text_of(cell) == text


@pytest.mark.parametrize(
    "text",
    [
        "If a <b and c> d,  then x<y & p > 0.05.\n",
        "<ann@example.org> wrote:\n> Hello",
        "<Laughter>  The firm <ACME.O> rose.",
        "Use <b> for bold, as in <b>this</b>.",
        "The <br> tag  breaks a line.",
        "<p> is the tag for a paragraph.",
        "A long  text. " * 500 + "x<sup>2</sup>",
    ],
    ids=lambda value: value[:20],
)
def test_plain_text_with_angle_brackets_stays_as_read(text_of, text):
    assert text_of(text) == text


def test_html_is_deferred_in_repeatable_batches_and_in_order(write):
    bodies = [f"<p>{'word ' * 20_000}</p>" if n % 2 else "Plain." for n in range(50)]
    path = write("news.csv", "id,text\n" + "".join(f"{n},{b}\n" for n, b in enumerate(bodies)))
    items, again = (list(read_file(path, ReadOptions())) for _ in range(2))
    sizes = [item.size for item in items if isinstance(item, Deferred)]
    assert sizes == [item.size for item in again if isinstance(item, Deferred)]
    assert len(sizes) == 3 and max(sizes) < 1_200_000
    parsed = [r for item in items for r in (item.parse() if isinstance(item, Deferred) else [item])]
    assert [record.id for record in parsed] == list(map(str, range(50)))


def test_rss_entries_are_documents(read):
    first, second, empty = read("news.xml", RSS.encode("latin-1"))
    assert first == Record(
        position="entry 1",
        id="007",
        title="Salt & Ash",
        url="https://example.org/a",
        published=date(2024, 3, 4),
        text="One café.\n\nTwo.",
        meta={"summary": "Short."},
    )
    assert (second.text, empty) == ("R&D says 1 < 2 & so on.", Skipped("empty"))


def test_atom_entries_are_documents(read):
    [record] = read(
        "news.atom",
        """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:a</id>
        <updated>2024-03-04T01:00:00+02:00</updated>
        <content type="text">Invented &lt;b&gt;news&lt;/b&gt;.</content></entry></feed>""",
    )
    assert (record.id, record.text) == ("urn:a", "Invented <b>news</b>.")
    assert (record.published, record.revised) == (date(2024, 3, 4), datetime(2024, 3, 3, 23))


def test_a_cut_feed_gives_only_its_whole_entries(write, stream):
    items = stream(write("news.rss", RSS[: RSS.index("says")].encode("latin-1")))
    assert next(items).id == "007"
    with pytest.raises(DamagedSourceError, match=r"news\.rss: the feed is cut off"):
        next(items)


@pytest.mark.parametrize("root", ["rss", "mediawiki"])
@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "local.txt"'])
def test_xml_entities_are_refused(read, root, entity):
    with pytest.raises(SourceError, match=r"news\.xml: it declares XML entities"):
        read("news.xml", f"<!-- <a> --><!DOCTYPE x [<!ENTITY e {entity}>]><{root}>&e;</{root}>")


@pytest.mark.parametrize(("content", "message"), [("<urlset/>", "<urlset>"), ("Oops", "as XML")])
def test_other_xml_is_refused(read, content, message):
    with pytest.raises(SourceError, match=message):
        read("news.xml", content)


def capture(kind, body, content_type="text/plain"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.org/seen\r\n"
        f"WARC-Date: 2024-05-01T10:00:00Z\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def response(body, headers="Content-Type: text/html", status="200 OK"):
    http = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode()
    return capture("response", http + body, "application/http; msgtype=response")


def test_a_crawl_accounts_for_every_response(read):
    captures = [
        capture("warcinfo", b"software: invented"),
        response(PAGE.encode("cp1252"), "Content-Type: text/html; charset=ISO-8859-1"),
        response(gzip.compress(PAGE.encode()), "Content-Type: text/html\r\nContent-Encoding: gzip"),
        response(b"", status="404 Not Found"),
        response(b"GIF89a", "Content-Type: image/gif"),
        response(PAGE.encode("cp1252")),
    ]
    first, second, *skipped, rejected = read("a.warc.gz", b"".join(map(gzip.compress, captures)))
    assert first.text == second.text == ARTICLE
    assert (first.url, first.published) == ("https://example.org/seen", date(2024, 3, 4))
    assert first.revised == datetime(2024, 5, 1, 10)
    assert skipped == [Skipped("failed request"), Skipped("not a web page")]
    assert isinstance(rejected, Rejected) and rejected.position == "record 6"


@pytest.mark.parametrize("second", [capture("conversion", b"Two."), response(b"<p>Two.</p>")])
def test_a_crawl_cut_anywhere_gives_its_whole_records_and_an_error(write, stream, second):
    first = capture("conversion", "One <b>café</b>.\n".encode())
    for end in range(1, len(second) - 4):
        items = stream(write("a.warc.wet", first + second[:end]))
        assert next(items).text == "One <b>café</b>.\n"
        with pytest.raises(DamagedSourceError, match=r"a\.warc\.wet: .* record 2"):
            next(items)
