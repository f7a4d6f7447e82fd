"""Files that are easily misread without a word. All the news in them is invented."""

import json
from datetime import date

import brotli
import pytest

from nerpipe.errors import SourceError
from nerpipe.sources.compression import zstd
from nerpipe.sources.records import Record, Skipped
from nerpipe.sources.wiki.wikitext.cleaner import clean_wikitext
from tests.sources.test_web import ARTICLE, PAGE, PARAGRAPHS, response

LATER = [
    "A ferry company said that the invented turbines would slow its boats by several minutes a day.",
    "The harbour master answered that the channel was wide enough for both, even at the lowest tide.",
]
GRAPH = [
    {"@type": "WebSite", "datePublished": "2001-01-01"},
    {
        "@type": "NewsArticle",
        "video": {"@type": "VideoObject", "datePublished": "2002-01-01"},
        "datePublished": "2020-05-14",
    },
]


def rss(item):
    namespaces = (
        'xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:pod="http://www.itunes.com/dtds/podcast-1.0.dtd"'
    )
    return f'<rss version="2.0" {namespaces}><channel><item>{item}</item></channel></rss>'


def page(head="", above="", below="", body=None):
    body = body or "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    return (
        f"<!DOCTYPE html><html><head><title>Tide</title>{head}</head><body>{above}"
        f"<article><h1>Tide</h1>{below}{body}</article></body></html>"
    )


@pytest.mark.parametrize(
    "extension",
    [
        '<media:content url="a"><media:description>A long caption of a pier.</media:description>'
        "<media:title>Pier</media:title></media:content>",
        "<pod:summary>A long note on the programme.</pod:summary><pod:subtitle>Ep</pod:subtitle>",
        "<dc:description>A long catalogue entry.</dc:description>",
    ],
)
@pytest.mark.parametrize("order", ["{own}{extension}", "{extension}{own}"])
def test_an_extension_never_replaces_an_entrys_own_text(read, extension, order):
    own = "<title>Tide</title><description>The story.</description>"
    [record] = read("a.rss", rss(order.format(own=own, extension=extension)))
    assert (record.title, record.text) == ("Tide", "The story.")


@pytest.mark.parametrize(
    ("item", "text"),
    [
        ("<media:group><media:description>A film.</media:description></media:group>", "A film."),
        ("<description></description>", "Tide & time"),
        ('<description>&lt;img src="a.png"&gt;</description>', "Tide & time"),
        ("<description>It turned [&amp;#8230;]</description>", "It turned"),
    ],
)
def test_an_entry_gives_its_next_best_text(read, item, text):
    assert read("a.rss", rss(f"<title>Tide &amp; time</title>{item}"))[0].text == text


def test_a_row_without_text_gives_its_summary(read):
    rows = [
        {"content": "Whole.", "description": "In short."},
        {"content": None, "description": "In brief."},
    ]
    first, second, notice = read("a.json", json.dumps({"articles": rows}))
    assert (first.text, second.text, second.meta) == ("Whole.", "In brief.", {})
    assert '1 row(s) have no text, so "description" was read' in notice.message
    assert not isinstance(read("a.json", json.dumps(rows), text_column="content")[1], Record)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("The tide tur… [+1200 chars]", "The tide"),
        ("The tide turned. … [+12 chars]", "The tide turned."),
        ("The tide tur... [3400 chars]", "The tide"),
        ("<ul><li>The tide</li><li>tur… [+9 chars]", "The tide"),
    ],
)
def test_a_cut_text_loses_its_marker_and_is_announced(read, cell, text):
    record, notice = read("a.jsonl", json.dumps({"content": cell}))
    assert record.text == text and "cut short" in notice.message


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("R&amp;D at the board&#8217;s &quot;site&quot;", 'R&D at the board’s "site"'),
        ("R&amp;amp;D", "R&D"),
        ("&lt;p&gt;R&amp;amp;D &lt;b&gt;rose&lt;/b&gt;&lt;/p&gt;", "R&D rose"),
        ("Tides <table><tr><td>rose", "Tides rose"),
        ('<p>Tides rose <a href="https://example.org/a', "Tides rose"),
        (
            "See example.org/?a=1&copy=2 and AT&T; soon",
            "See example.org/?a=1&copy=2 and AT&T; soon",
        ),
    ],
)
def test_escaped_or_cut_markup_gives_prose(read, cell, text):
    [record] = read("a.jsonl", json.dumps({"title": cell, "text": cell}))
    assert " ".join(record.text.split()) == record.title == text


@pytest.mark.parametrize("delimiter", [",", "\t", ";"])
def test_a_table_without_a_header_is_refused_by_its_cause_and_read_by_number(read, delimiter):
    rows = "".join(
        delimiter.join([str(n), "article", f'"{p}"']) + "\n" for n, p in enumerate(LATER)
    )
    with pytest.raises(SourceError, match=r'no header row.*--text-column "column 3"'):
        read("a.csv", rows)
    assert [record.text for record in read("a.csv", rows, text_column="column 3")] == LATER


def test_an_entry_loses_its_footer_and_keeps_a_bare_ampersand(read):
    link = "https://example.org/tide"
    body = f'<p>It rose.</p><p>The post <a href="{link}">Tide</a> appeared first on Coast.</p>'
    item = f"<title>AT&T and tides</title><link>{link}</link><description><![CDATA[{body}]]></description>"
    [record] = read("a.rss", rss(item))
    assert (record.title, record.text) == ("AT&T and tides", "It rose.")


def test_saved_pages_of_an_api_give_their_articles(read):
    pages = [
        {"status": "ok", "articles": items}
        for items in ([{"content": "One."}, {"content": "NA"}], [])
    ]
    assert [getattr(item, "text", item) for item in read("a.json", json.dumps(pages))] == [
        "One.",
        Skipped("empty"),
    ]


def test_a_lead_and_a_paywalled_half_belong_to_the_body(read):
    body = (
        f'<div class="story__lead">{LATER[0]}</div><div class="article-body"><p>{"</p><p>".join(PARAGRAPHS)}'
        f'</p></div><div class="paywall"><p>{LATER[1]}</p></div>'
    )
    assert read("a.html", page(body=body))[0].text.endswith(
        f"{LATER[0]}\n\n{ARTICLE}\n\n{LATER[1]}"
    )


@pytest.mark.parametrize("second", ["article-body", "article-body after-advert"])
def test_a_body_in_several_boxes_is_read_whole(read, second):
    def box(name, paragraphs):
        return (
            f'<div class="row"><div class="{name}"><p>{"</p><p>".join(paragraphs)}</p></div></div>'
        )

    body = (
        box("article-body", PARAGRAPHS) + '<div class="ad">Advertisement</div>' + box(second, LATER)
    )
    [record] = read("a.html", page(body=body).replace("article>", "main>"))
    assert record.text.endswith("\n\n".join(PARAGRAPHS + LATER))


@pytest.mark.parametrize(
    ("parts", "day"),
    [
        (
            {
                "above": '<div id="date">18 Dec 2023</div>',
                "below": "<div>By Ann, 14 May 2020</div>",
            },
            14,
        ),
        ({"above": '<header><time datetime="2023-12-18">Today</time></header>'}, None),
        ({"head": '<meta property="article:modified_time" content="2023-12-18">'}, None),
        ({"below": "<p>Updated 18 Dec 2023</p><p>Published 14 May 2020</p>"}, 14),
        ({"below": "<ul><li>The mill was first built on 18 May 2020</li></ul>"}, None),
        (
            {"head": '<script type="application/ld+json">{"datePublished": "2020-05-14"}</script>'},
            14,
        ),
        ({"head": '<meta name="date" content="05/06/2020">', "below": "<p>May 6, 2020</p>"}, 6),
        ({"head": '<meta name="pubdate" content="Wed, 05/06/2020 - 09:15">'}, 6),
        ({"head": f'<script type="application/ld+json">{json.dumps(GRAPH)}</script>'}, 14),
        ({"head": '<link rel="canonical" href="https://example.org/2020/05/14/tide">'}, 14),
    ],
)
def test_a_page_has_its_day_of_publication_or_none(read, parts, day):
    assert read("a.html", page(**parts))[0].published == (day and date(2020, 5, day))


def test_an_archive_page_may_be_of_any_year(read):
    head = '<meta property="article:published_time" content="1923-02-17">'
    assert read("a.html", page(head))[0].published == date(1923, 2, 17)


def test_a_page_date_that_is_open_needs_the_option(read):
    html = page('<meta name="pubdate" content="05/06/2020 - 09:15">')
    record, notice = read("a.html", html)
    assert record.published is None and "--date-order" in notice.message
    assert read("a.html", html, date_order="mdy")[0].published == date(2020, 5, 6)


@pytest.mark.parametrize(
    ("packing", "pack"), [("br", brotli.compress), ("zstd", zstd.compress), ("br", bytes)]
)
@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_crawled_page_may_be_packed(read, packing, pack, is_chunked):
    body, headers = pack(PAGE.encode()), f"Content-Type: text/html\r\nContent-Encoding: {packing}"
    if is_chunked:
        body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        headers += "\r\nTransfer-Encoding: chunked"
    assert read("a.warc", response(body, headers))[0].text == ARTICLE


def test_the_users_encoding_is_used_whatever_the_file_looks_like(read):
    text = "An invented boardâ€™s news. " + "word " * 20_000 + "café"
    assert read("a.txt", text.encode("cp1252"), encoding="cp1252")[0].text == text


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("du {{s-|XIX}}, refait au {{XXe siècle}}.", "du XIXe siècle, refait au XXe siècle."),
        (
            "aux {{s2-|XVI|e|XVII|e}} et au {{-s|I|er}}.",
            "aux XVIe et XVIIe siècles et au Ier siècle av. J.-C..",
        ),
        ("du {{sp-|XII|au|XIV}}", "du XIIe au XIVe siècle"),
        (
            "le {{1er}} mai, la 2{{e}} fois, sous Louis {{XIV}}",
            "le 1er mai, la 2e fois, sous Louis XIV",
        ),
        ("il dit {{citation|oui}}", "il dit « oui »"),
        ("del {{siglo|XIX||s}}", "del siglo XIX"),
        ("a{{sp}}mill{{citation|title=Mills}}", "a mill"),
    ],
)
def test_centuries_and_ordinals_stay_in_their_sentences(wikitext, text):
    assert clean_wikitext(wikitext) == text
