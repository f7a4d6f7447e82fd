import io

import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.records import ReadOptions, Record, Rejected, Skipped, SourceFile
from nerpipe.sources.wiki.wikiextractor import read_wikiextractor


def doc(title, text="Some prose.", number=7):
    url = f"https://en.example.org/wiki?curid={number}"
    return f'<doc id="{number}" url="{url}" title="{title}">\n{title}\n\n{text}\n</doc>\n'


def read(text, stored_as="utf-8", **options):
    def opener():
        return io.BytesIO(text.encode(stored_as))

    file = SourceFile(name="wiki_00", compression=None, open=opener, open_raw=opener)
    return read_wikiextractor(file, ReadOptions(**options))


def test_a_doc_becomes_a_record_with_a_paragraph_for_each_line():
    assert list(read("\ufeff" + doc('"Salt" &amp; Ash', "One &lt; two.\r\nR&D &copy."))) == [
        Record(
            position="line 1",
            text="One < two.\n\nR&D &copy.",
            title='"Salt" & Ash',
            url="https://en.example.org/wiki?curid=7",
            page="en.example.org:7",
        )
    ]


def test_a_doc_with_only_its_title_is_empty():
    assert list(read(doc("Tyto", ""))) == [Skipped("empty")]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (doc("B").replace("</doc>\n", ""), "no closing </doc>"),
        (doc("B").partition("\n")[2], "no opening <doc"),
        (doc("B", "word " * 5000), "the limit is 100"),
    ],
)
def test_a_bad_doc_is_rejected_and_the_rest_goes_on(bad, reason):
    first, rejected, last = read(doc("A") + bad + doc("C"), max_document_chars=100)
    assert (first.title, last.title) == ("A", "C")
    assert isinstance(rejected, Rejected)
    assert rejected.position == "line 6"
    assert reason in rejected.reason


@pytest.mark.parametrize("end", [doc("B")[:-10], doc("B")[:10]])
def test_a_cut_off_file_gives_its_sound_docs_and_then_fails(end):
    items = read(doc("A") + end)
    assert next(items).title == "A"
    with pytest.raises(DamagedSourceError, match="wiki_00"):
        next(items)


def test_another_encoding_must_be_named():
    with pytest.raises(SourceError, match=r"wiki_00.*--encoding"):
        list(read(doc("Zürich"), "cp1252"))
    assert next(read(doc("Zürich"), "cp1252", encoding="cp1252")).title == "Zürich"
