import pytest

from nerpipe.errors import SourceError
from nerpipe.sources.records import Record, Rejected, Skipped

TEXT = " Invented café news.\r\n<p>As written</p>\r"


@pytest.mark.parametrize(
    ("actual", "stated"),
    [
        ("utf-8", None),
        ("utf-8-sig", None),
        ("utf-16", None),
        ("utf-32", None),
        ("utf-8-sig", "cp1252"),
        ("cp1252", "cp1252"),
        ("utf-16-le", "utf-16-le"),
    ],
)
def test_a_text_file_is_one_document_as_written(read, actual, stated):
    assert read("Tide 1.2.txt", TEXT.encode(actual), encoding=stated) == [
        Record(position="", title="Tide 1.2", text=TEXT)
    ]


@pytest.mark.parametrize(
    ("actual", "stated"),
    [("cp1252", None), ("utf-16-le", None), ("utf-8", "ascii"), ("utf-8", "no-such-encoding")],
)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("news.txt", "café"),
        ("news.csv", "text\ncafé\n"),
        ("news.jsonl", '{"text": "café"}'),
        ("news.json", '[{"text": "café"}]'),
        ("news.html", "<p>café</p>"),
    ],
)
def test_a_wrong_encoding_names_the_file_and_the_option(read, name, content, actual, stated):
    with pytest.raises(SourceError, match=rf"{name}: .*--encoding"):
        read(name, content.encode(actual), encoding=stated)


def test_a_wrong_byte_far_into_a_file_is_found(read):
    with pytest.raises(SourceError, match=r"0xE9 after.*caf.*--encoding"):
        read("news.csv", b"text\n" + (b"x" * 999 + b"\n") * 600 + b"caf\xe9\n")


def test_a_blank_file_is_counted(read):
    assert read("a.txt", " \n") == [Skipped("empty")]


@pytest.mark.parametrize(
    ("name", "template", "position"),
    [("a.txt", "{}", ""), ("a.csv", "text\n{}", "line 2"), ("a.html", "<p>{}</p>", "")],
)
def test_the_size_limit_holds_for_every_reader(read, name, template, position):
    content = template.format("x" * 1001)
    assert len(read(name, content, max_document_chars=1001)[0].text) == 1001
    assert read(name, content, max_document_chars=1000) == [
        Rejected(
            position,
            "the text has 1,001 characters; the limit is 1,000. "
            "Split it or raise --max-document-chars.",
        )
    ]


def test_a_missing_file_is_named(stream, tmp_path):
    with pytest.raises(SourceError, match=r"gone\.txt: it can't be read"):
        list(stream(tmp_path / "gone.txt"))
