import bz2
import gzip
import io
import pickle
import re
from collections import Counter
from datetime import date, datetime
from xml.sax.saxutils import escape

import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources import limits
from nerpipe.sources.opening import packed_file
from nerpipe.sources.records import (
    Deferred,
    ReadOptions,
    Record,
    Rejected,
    Skipped,
    SourceFile,
    Title,
)
from nerpipe.sources.wiki import batches, multistream
from nerpipe.sources.wiki.dump import read_dump, read_titles

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
  <siteinfo>
    <base>https://de.example.org/wiki/Projekt:Start/Seite</base>
    <namespaces>
      <namespace key="0" />
      <namespace key="1">Diskussion</namespace>
      <namespace key="14">Kategorie</namespace>
    </namespaces>
  </siteinfo>
"""
FOOTER = "</mediawiki>\n"


def revision(text, number=70, time="2020-03-04T05:06:07Z"):
    return (
        f"<revision><id>{number}</id><timestamp>{time}</timestamp>"
        f"<contributor><id>999</id></contributor><text>{escape(text)}</text></revision>"
    )


def page(title, text="Some prose.", *, number=7, fields="<ns>0</ns>", revisions=None):
    body = revision(text) if revisions is None else revisions
    return f"  <page>\n<title>{escape(title)}</title>{fields}<id>{number}</id>{body}</page>\n"


def dump(*pages):
    return (HEADER + "".join(pages) + FOOTER).encode()


def source(data, compression=None):
    name = "owls.xml" + {None: "", "gzip": ".gz", "bz2": ".bz2"}[compression]
    return packed_file(name, lambda: io.BytesIO(data), limits.Expansion(name, stored=len(data)))


def stream_items(data, compression=None):
    for deferred in read_dump(source(data, compression), ReadOptions()):
        yield from pickle.loads(pickle.dumps(deferred)).parse()


def read(data, compression=None):
    return list(stream_items(data, compression))


def titles_kept(items):
    return [item.title for item in items if isinstance(item, Record)]


def read_until_damage(data, compression=None):
    items = []
    with pytest.raises(DamagedSourceError, match=r"owls\.xml"):
        items.extend(stream_items(data, compression))
    return items


NAMES = [f"Owl {number}" for number in range(60)]
PAGES = [page(name, f"{name} hunts in Zürich.", number=n) for n, name in enumerate(NAMES)]
ALIGNED = [
    piece.encode()
    for piece in (HEADER, *("".join(PAGES[n : n + 5]) for n in range(0, 60, 5)), FOOTER)
]


def streams(pieces):
    return b"".join(map(bz2.compress, pieces))


def cut_every(size, data):
    return [data[start : start + size] for start in range(0, len(data), size)]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 2000)
    monkeypatch.setattr(multistream, "GROUP_BYTES", 500)


def test_an_article_becomes_a_title_and_a_record():
    assert read(dump(page("Salt & Ash?", "A '''novel'''.[[Kategorie:Romane]]"))) == [
        Title("Salt & Ash?"),
        Record(
            position='page "Salt & Ash?"',
            text="A novel.",
            title="Salt & Ash?",
            url="https://de.example.org/wiki/Salt_%26_Ash%3F",
            published=date(2020, 3, 4),
            revised=datetime(2020, 3, 4, 5, 6, 7),
            page="de.example.org:7",
            meta={"revision_id": "70"},
        ),
    ]


@pytest.mark.parametrize(
    ("article", "other"), [("<ns>0</ns>", "<ns>1</ns>"), ("", "")], ids=["with ns", "without"]
)
def test_other_namespaces_are_counted_and_a_colon_is_no_namespace(article, other):
    items = read(
        dump(
            page("Talk:Orbit", fields=other),
            page("Diskussion:Orbit", "#REDIRECT [[Orbit]]", fields=other),
            page("Orbit: A Novel", fields=article),
        )
    )
    assert items[:3] == [Skipped("other namespace")] * 2 + [Title("Orbit: A Novel")]
    assert titles_kept(items) == ["Orbit: A Novel"]


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ('<ns>0</ns><redirect title="Barn owl#Diet" />', "#SOMETHING [[x]]"),
        ("<redirect />", "#REDIRECT [[Barn owl]]"),
        ("", " #redirect:[[barn_owl#Diet|owls]] {{R from plural}}"),
        ("", "#WEITERLEITUNG [[Barn%20owl]]"),
        ("", "#ПЕРЕНАПРАВЛЕНИЕ[[Barn owl]]"),
    ],
)
def test_a_redirect_is_an_alias_and_no_document(fields, text):
    assert read(dump(page("Tyto", text, fields=fields))) == [
        Title("Tyto", "Barn owl"),
        Skipped("redirect"),
    ]


def test_a_numbered_list_is_no_redirect():
    assert titles_kept(read(dump(page("Steps", "#Feed [[owls]]", fields="")))) == ["Steps"]


@pytest.mark.parametrize("text", ["<text/>", '<text deleted="deleted" />', "<text>{{stub}}</text>"])
def test_an_empty_page_leaves_the_next_intact(text):
    items = read(dump(page("Blank", revisions=f"<revision>{text}</revision>"), page("Owl")))
    assert items[:3] == [Title("Blank"), Skipped("empty"), Title("Owl")]
    assert items[3].text == "Some prose."


def test_the_newest_revision_wins_wherever_it_stands():
    history = (
        revision("Old.", 1, "2001-01-01T00:00:00Z")
        + revision("New.", 10, "2003-01-01T00:00:00Z")
        + revision("Same second.", 9, "2003-01-01T00:00:00Z")
    )
    _, record = read(dump(page("Owl", revisions=history)))
    assert (record.text, record.meta) == ("New.", {"revision_id": "10"})


def test_without_siteinfo_no_host_is_guessed():
    _, record = read(f"<mediawiki>{page('Owl')}</mediawiki>".encode())
    assert (record.page, record.url, record.id) == (None, None, "7")


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        (b"prose", b"a & b"),
        (b"prose", b"&secret;"),
        (b"prose", b"\xff"),
        (b"prose", b"<b>bold</b>"),
        (b"</revision>", b""),
        (b"</page>", b""),
        (b"<page>", b""),
        (b"<page>", b'<!DOCTYPE page [<!ENTITY a "b">]><page a="&a;">'),
        (b"2020-03-04", b"yesterday"),
        (b"<text>", b"<model>json</model><text>"),
    ],
)
def test_a_malformed_page_is_rejected_and_the_rest_goes_on(sound, broken):
    bad = page("B & B").encode().replace(sound, broken)
    items = read((HEADER + page("A")).encode() + bad + (page("C") + FOOTER).encode())
    assert titles_kept(items) == ["A", "C"]
    assert [item.position for item in items if isinstance(item, Rejected)] == ['page "B & B"']


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig", "utf-32", "iso-8859-1"])
@pytest.mark.parametrize("compression", [None, "bz2"])
def test_encodings_give_the_same_pages(encoding, compression, small_batches):
    xml = f'<?xml version="1.0" encoding="{encoding}"?>{dump(*PAGES).decode()}'.encode(encoding)
    data = streams(cut_every(3001, xml)) if compression else xml
    assert read(data, compression) == read(dump(*PAGES))


LAYOUTS = {
    "one stream": [dump(*PAGES)],
    "multistream": ALIGNED,
    "cut anywhere": cut_every(701, dump(*PAGES)),
    "aligned at first": ALIGNED[:7] + cut_every(333, b"".join(ALIGNED[7:])),
    "one page split": [*ALIGNED[:4], *cut_every(40, ALIGNED[4]), *ALIGNED[5:]],
    "empty streams": [part for piece in ALIGNED for part in (piece, b"")],
    "two dumps joined": [dump(*PAGES[:30]), dump(*PAGES[30:])],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_of_bz2_streams_gives_every_article(layout, small_batches):
    items = read(streams(LAYOUTS[layout]), "bz2")
    assert titles_kept(items) == NAMES
    assert items == read(gzip.compress(dump(*PAGES)), "gzip")


def test_workers_get_a_multistream_dump_still_compressed(small_batches):
    *shared, _last = read_dump(source(streams(ALIGNED), "bz2"), ReadOptions())
    assert len(shared) > 3
    assert all(deferred.parse.args[0].startswith(b"BZh") for deferred in shared)


@pytest.mark.parametrize("compression", [None, "bz2"])
def test_items_do_not_depend_on_the_size_of_reads(compression, small_batches, monkeypatch):
    def payloads():
        file = source(streams(ALIGNED) if compression else dump(*PAGES), compression)
        return [deferred.parse.args[0] for deferred in read_dump(file, ReadOptions())]

    expected = payloads()
    monkeypatch.setattr("nerpipe.sources.wiki.dump._CHUNK_BYTES", 7)
    assert len(expected) > 3
    assert payloads() == expected


def test_the_first_batch_comes_before_the_file_is_read():
    stream = io.BytesIO(dump(*PAGES * 1000))
    stream.close = lambda: None

    def reopen():
        stream.seek(0)
        return stream

    file = SourceFile(name="owls.xml", compression=None, open=reopen, open_raw=reopen)
    assert isinstance(next(read_dump(file, ReadOptions())), Deferred)
    assert stream.tell() < 2_000_000 < len(stream.getvalue())


@pytest.mark.parametrize(("missing", "kept"), [(3, 60), (len(FOOTER), 60), (50, 59)])
def test_a_cut_off_dump_gives_its_sound_pages_and_then_fails(missing, kept, small_batches):
    assert titles_kept(read_until_damage(dump(*PAGES)[:-missing])) == NAMES[:kept]


@pytest.mark.parametrize(
    ("data", "kept"),
    [
        (streams(ALIGNED)[:-2], 60),
        (streams(ALIGNED[:-1]), 60),
        (streams(ALIGNED[:9])[:-100], 35),
        (dump(*PAGES)[:60], 0),
    ],
    ids=["in the checksum", "between streams", "in a stream", "no bz2 at all"],
)
def test_a_cut_off_archive_gives_its_sound_pages_and_then_fails(data, kept, small_batches):
    assert titles_kept(read_until_damage(data, "bz2")) == NAMES[:kept]


def test_a_dump_cut_off_in_its_header_is_damaged():
    assert read_until_damage(dump(*PAGES)[:120]) == []


@pytest.mark.parametrize("offset", [0, 11, 150], ids=["header", "checksum", "data"])
@pytest.mark.parametrize("stream", [4, 5, 12])
def test_a_corrupt_stream_fails_and_none_of_it_is_kept(stream, offset, small_batches):
    data = bytearray(streams(ALIGNED))
    data[len(streams(ALIGNED[:stream])) + offset] ^= 0xFF
    kept = titles_kept(read_until_damage(bytes(data), "bz2"))
    assert kept == NAMES[: (stream - 1) * 5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_dtd_is_refused(encoding):
    xml = '<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + dump(page("Owl")).decode()
    with pytest.raises(SourceError, match=r"owls\.xml.*DTD"):
        read(xml.encode(encoding))


def test_other_xml_is_refused():
    with pytest.raises(SourceError, match="not a MediaWiki dump"):
        read(b"<book><page>One</page></book>")


def test_an_endless_page_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "MAX_PAGE_BYTES", 100_000)
    with pytest.raises(SourceError, match="more than 100,000 bytes"):
        read(dump(page("Owl", "a" * 3_000_000)))


def test_a_decompression_bomb_is_refused(monkeypatch):
    monkeypatch.setattr("nerpipe.sources.compression.MAX_BZ2_STEP_OUTPUT_BYTES", 1_000_000)
    bomb = streams(ALIGNED[:2]) + bz2.compress(b" " * 300_000) * 10_000
    with pytest.raises(SourceError, match="decompression bomb"):
        read(bomb, "bz2")


@pytest.mark.parametrize("one_stream", [False, True], ids=["on a worker", "in the caller"])
def test_the_limit_on_expansion_holds_for_bz2_dumps(one_stream, small_batches, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 500_000)
    bomb = page("Bomb", " " * 6_000_000).encode()
    pieces = [*ALIGNED[:3], bomb, *ALIGNED[3:]]
    data = streams([b"".join(pieces)] if one_stream else pieces)
    with pytest.raises(SourceError, match="more than 500 times its size"):
        read(data, "bz2")


def test_titles_are_read_alone_with_a_warning_for_a_bad_page(caplog):
    data = dump(
        page("Owl"),
        page("Tyto", "#REDIRECT [[Owl]]"),
        page("Talk:Owl", fields="<ns>1</ns>"),
        page("Bad", revisions="<revision>"),
    )
    assert list(read_titles(source(bz2.compress(data), "bz2"))) == [
        Title("Owl"),
        Title("Tyto", "Owl"),
    ]
    assert 'owls.xml.bz2, page "Bad"' in caplog.text


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("enwiki-2016-*", {"kept": 106, "redirect": 99, "other namespace": 1}),
        ("enwiki-2019-*", {"kept": 68, "redirect": 85, "other namespace": 43}),
        ("enwiki-table-markup*", {"kept": 5}),
        ("bgwiki-*", {"kept": 1, "other namespace": 2}),
        ("enwiktionary-*.xml.bz2", {"kept": 271, "empty": 3, "redirect": 1, "other namespace": 25}),
    ],
)
def test_real_dumps_are_accounted_for_and_leave_no_residue(public_data, name, counts):
    [path] = (public_data / "wikipedia").glob(name)
    items = [item for item in read(path.read_bytes(), "bz2") if not isinstance(item, Title)]
    assert Counter(getattr(item, "reason", "kept") for item in items) == counts
    text = "\n".join(item.text for item in items if isinstance(item, Record))
    assert (
        re.findall(r"\{\{|\}\}|\[\[|\]\]|\{\||</?ref|<!--|&nbsp;|thumb\||\( \)| , |\0", text) == []
    )
