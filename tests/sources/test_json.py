import json

import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources import limits
from nerpipe.sources.formats import json_document
from nerpipe.sources.records import Record, Skipped

ARTICLES = [{"id": "007", "text": "Invented 😀 news."}, {"id": 7, "text": 'More "news".\n'}]
LINES = "".join(json.dumps(article) + "\n" for article in ARTICLES)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff\r\n" + LINES.replace("}\n", "}\r\n\r\n"),
        json.dumps(ARTICLES),
        json.dumps(ARTICLES, indent=2),
        json.dumps({"total": 1234567, "articles": ARTICLES, "next": None}),
        json.dumps({"description": "Feed", "tags": [{"name": "x"}], "items": ARTICLES}, indent=2),
        json.dumps({"response": {"docs": ARTICLES}}),
        json.dumps({"train": ARTICLES[:1], "test": ARTICLES[1:]}),
        "".join(json.dumps(article, indent=2) for article in ARTICLES),
    ],
)
@pytest.mark.parametrize("window", [1, 1 << 16])
def test_every_shape_gives_the_same_documents(read, monkeypatch, content, window):
    monkeypatch.setattr(json_document, "_WINDOW_CHARS", window)
    assert [(record.id, record.text) for record in read("news.json", content)] == [
        (str(article["id"]), article["text"]) for article in ARTICLES
    ]


def test_an_array_may_be_named_as_lines(read):
    assert [record.id for record in read("news.jsonl", json.dumps(ARTICLES))] == ["007", "7"]


def test_an_article_with_comments_is_one_document(read):
    [record] = read("a.json", json.dumps({"comments": [{"text": "Hi"}], "body": "Invented."}))
    assert (record.text, record.meta) == ("Invented.", {"comments": '[{"text": "Hi"}]'})


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "cut', "isn't valid JSON"),
        ("[" * 100_000, "too deep"),
        ("[1]", "no JSON object"),
        ('{"title": "No text"}', "no text field"),
        ('{"text": [{"a": 1}]}', "nested values"),
        (r'{"text": "\ud83d"}', r"\ud83d"),
        (r'{"text": "Fine.", "by": "\ud83d"}', r"\ud83d"),
        (r'{"\ud83d": 1}', r"\ud83d"),
    ],
    ids=lambda value: value[:30],
)
@pytest.mark.parametrize("name", ["news.jsonl", "news.json"])
def test_a_bad_line_costs_only_itself(read, name, line, reason):
    first, rejected, last = read(name, f'{{"text": "One."}}\n{line}\n{{"text": "Two."}}')
    assert (first.text, rejected.position, last.text) == ("One.", "line 2", "Two.")
    assert reason in rejected.reason


def test_a_lone_surrogate_in_an_array_is_rejected(read):
    rejected, record = read("news.json", r'[{"text": "\ud83d"}, {"text": "Two."}]')
    assert (rejected.position, record.text) == ("item 1", "Two.")


def test_only_line_ends_end_a_line(read):
    text = "One\u2028two\u2029three\x85four\x0cfive\tsix"
    assert [record.text for record in read("news.jsonl", f'{{"text": "{text}"}}\n')] == [text]


def test_each_line_has_its_own_columns(read):
    lines = [
        {"text": None},
        {"Content": ["One.", "Two."], "id": 2**70, "source": {"name": "Post"}, "tags": []},
        {"text": "Three.", "score": float("nan"), "free": False, "words": 0},
    ]
    assert read("news.jsonl", "\n".join(map(json.dumps, lines))) == [
        Skipped("empty"),
        Record(position="line 2", text="One.\n\nTwo.", id=str(2**70), meta={"source.name": "Post"}),
        Record(position="line 3", text="Three.", meta={"free": "false", "words": "0"}),
    ]


@pytest.mark.parametrize("content", ['{"nr": 1}\n{"tekst": "x"}', '{"a": [{"nr": 1, "tekst": 2}]}'])
def test_no_text_field_lists_the_fields(read, content):
    with pytest.raises(SourceError, match=r'"nr", "tekst".*--text-column'):
        read("news.json", content)


def test_a_cut_array_gives_its_sound_items_and_then_an_error(write, stream):
    content = json.dumps({"articles": ARTICLES}, indent=1)
    for end in range(content.index("}") + 1, len(content)):
        items = stream(write("news.json", content[:end]))
        assert next(items).id == "007"
        with pytest.raises(DamagedSourceError, match=r"news\.json, line \d+"):
            list(items)


def test_oversize_lines_and_items_are_not_parsed(read, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_OVERHEAD_CHARS", 0)
    huge = json.dumps({"text": "x" * 1000})
    rejected, *records = read("news.jsonl", f"{huge}\n{LINES}", max_document_chars=50)
    assert "the line has 1,013 characters; the limit is 100" in rejected.reason
    assert [record.position for record in records] == ["line 2", "line 3"]
    with pytest.raises(SourceError, match="--max-document-chars"):
        read("news.json", f"[{huge}]", max_document_chars=50)


def test_wikiextractor_json_gives_page_identities(read):
    line = {"id": "12", "url": "https://en.example.org/wiki?curid=12", "text": "Invented."}
    assert read("AA/wiki_00", json.dumps(line))[0].page == "en.example.org:12"
